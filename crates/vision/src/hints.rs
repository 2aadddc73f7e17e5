//! What a user may tell the reader, to settle a doubt.

use std::fmt;
use std::str::FromStr;

use floodq_common::limits::{MAX_CELLS, MAX_COLORS};
use floodq_common::{Lattice, Rules};

use crate::point::{self, Point};

/// What is known about the board beforehand. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hints {
    /// The board's rows and columns.
    pub size: Option<Size>,
    /// How many colors the board shows, not counting blanks.
    pub colors: Option<usize>,
    /// The part of the picture to look in.
    pub crop: Option<Crop>,
    /// The board's corners, to which the picture is straightened. They take the place of a crop.
    pub corners: Option<Corners>,
    /// The shape of the cells.
    pub lattice: Option<Lattice>,
    /// The rules of the game.
    pub rules: Option<Rules>,
}

impl Hints {
    /// Whether the reader of `lattice` may run. Boards that touch at corners or wrap around look like any squares.
    pub(crate) fn allows(&self, lattice: Lattice) -> bool {
        match self.lattice {
            Some(Lattice::Diagonals | Lattice::Torus) => lattice == Lattice::Squares,
            given => given.is_none_or(|given| given == lattice),
        }
    }

    pub(crate) fn check(&self) -> Result<(), BadHint> {
        if self.colors.is_some_and(|colors| !(1..=MAX_COLORS).contains(&colors)) {
            return Err(BadHint::Colors);
        }
        if self.size.is_some_and(|size| !size.is_possible()) {
            return Err(BadHint::Size);
        }
        if self.corners.is_some_and(|corners| !corners.are_clockwise()) {
            return Err(BadHint::Corners);
        }
        if self.crop.is_some_and(Crop::is_empty) { Err(BadHint::Crop) } else { Ok(()) }
    }
}

/// A hint that is malformed or out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum BadHint {
    #[error("a size is ROWSxCOLS, such as 14x14, with 1 to {MAX_CELLS} cells")]
    Size,
    #[error("a board has 1 to {MAX_COLORS} colors")]
    Colors,
    #[error("a crop is X,Y,WIDTH,HEIGHT in pixels from the top left, such as 40,300,1000,1000")]
    Crop,
    #[error("corners are X,Y,X,Y,X,Y,X,Y in pixels, clockwise from the board's top left")]
    Corners,
}

/// Rows and columns, written `ROWSxCOLS`, or as one number for a square board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
}

impl Size {
    /// A size of `rows` by `cols`.
    pub const fn new(rows: usize, cols: usize) -> Self {
        Self { rows, cols }
    }

    fn is_possible(self) -> bool {
        (1..=MAX_CELLS).contains(&self.rows.saturating_mul(self.cols))
    }
}

impl FromStr for Size {
    type Err = BadHint;

    fn from_str(text: &str) -> Result<Self, BadHint> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let number = |text: &str| text.trim().parse().map_err(|_| BadHint::Size);
        Some(Self::new(number(rows)?, number(cols)?)).filter(|size| size.is_possible()).ok_or(BadHint::Size)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

/// A rectangle of pixels, written `X,Y,WIDTH,HEIGHT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crop {
    /// Pixels from the left.
    pub x: u32,
    /// Pixels from the top.
    pub y: u32,
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
}

impl Crop {
    /// The rectangle whose top left pixel is at `x` and `y`.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// The rectangle around `points`, less what lies above or to the left of the picture.
    pub(crate) fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let [start, end] = point::extremes(points);
        let [left, top, right, bottom] = [start.x, start.y, end.x, end.y].map(|value| value.round() as u32);
        Self::new(left, top, right.saturating_sub(left), bottom.saturating_sub(top))
    }

    /// Clockwise from the top left.
    pub(crate) fn corners(self) -> [Point; 4] {
        let (start, width, height) = (Point::new(self.x as f32, self.y as f32), self.width as f32, self.height as f32);
        point::rectangle([start, start.plus(width, height)])
    }

    pub(crate) fn holds(self, point: Point) -> bool {
        let [start, _, end, _] = self.corners();
        (start.x..end.x).contains(&point.x) && (start.y..end.y).contains(&point.y)
    }

    pub(crate) fn pixels(self) -> f32 {
        self.width as f32 * self.height as f32
    }

    fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }
}

impl FromStr for Crop {
    type Err = BadHint;

    fn from_str(text: &str) -> Result<Self, BadHint> {
        match text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<u32>, _>>().as_deref() {
            Ok(&[x, y, width @ 1..=u32::MAX, height @ 1..=u32::MAX]) => Ok(Self::new(x, y, width, height)),
            _ => Err(BadHint::Crop),
        }
    }
}

impl fmt::Display for Crop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}

/// A board's four corners in pixels, clockwise from its top left, written `X,Y,X,Y,X,Y,X,Y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corners(pub [[i32; 2]; 4]);

impl Corners {
    pub(crate) fn points(self) -> [Point; 4] {
        self.0.map(|[x, y]| Point::new(x as f32, y as f32))
    }

    /// Whether they turn right at every corner, as those of a rectangle do from any viewpoint.
    fn are_clockwise(self) -> bool {
        let points = self.points();
        (0..4).all(|at| point::side_of((points[at], points[(at + 1) % 4]), points[(at + 2) % 4]) > 0.0)
    }
}

impl FromStr for Corners {
    type Err = BadHint;

    fn from_str(text: &str) -> Result<Self, BadHint> {
        let numbers = text.split([',', ' ']).filter(|number| !number.is_empty()).map(str::parse);
        match numbers.collect::<Result<Vec<i32>, _>>().as_deref().map(<[i32]>::as_chunks) {
            Ok((&[a, b, c, d], [])) if Self([a, b, c, d]).are_clockwise() => Ok(Self([a, b, c, d])),
            _ => Err(BadHint::Corners),
        }
    }
}

impl fmt::Display for Corners {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.map(|[x, y]| format!("{x},{y}")).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_put_rows_first() {
        assert_eq!("10x16".parse(), Ok(Size::new(10, 16)));
        assert_eq!("14".parse(), Ok(Size::new(14, 14)));
        for text in ["", "0x3", "3x", "-1x2", "3x4x5", "9999x9999", "99999999999x99999999999"] {
            assert_eq!(text.parse::<Size>(), Err(BadHint::Size), "{text}");
        }
    }

    #[test]
    fn corners_go_clockwise() {
        let corners = Corners([[-2, 5], [90, 0], [99, 80], [0, 88]]);
        assert_eq!(["-2,5 90,0 99,80 0,88".parse(), corners.to_string().parse()], [Ok(corners); 2]);
        for text in ["", "0,0,9,0,9,9", "0,0,0,9,9,9,9,0", "0,0,9,0,0,9,9,9", "0,0,0,0,0,0,0,0", "0,0,9,0,9,9,0,9,1"] {
            assert_eq!(text.parse::<Corners>(), Err(BadHint::Corners), "{text}");
        }
    }

    #[test]
    fn crops_have_four_numbers_and_an_area() {
        assert_eq!("0, 20,300,400".parse(), Ok(Crop::new(0, 20, 300, 400)));
        for text in ["", "1,2,3", "1,2,0,4", "1,2,3,4,5", "-1,2,3,4"] {
            assert_eq!(text.parse::<Crop>(), Err(BadHint::Crop), "{text}");
        }
    }
}
