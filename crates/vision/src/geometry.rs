//! Where a board's cells lie in its picture.

use floodq_common::{Cell, Lattice};

use super::{Crop, Size};

/// A place in a picture, in pixels from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Pixels from the left.
    pub x: f32,
    /// Pixels from the top.
    pub y: f32,
}

impl Point {
    /// The point at `x` and `y`.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The point that is `share` of the way to `other`.
    pub(super) fn toward(self, other: Self, share: f32) -> Self {
        Self::new(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)
    }
}

/// Where a board's cells lie in its picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    pub(super) lattice: Lattice,
    pub(super) size: Size,
    /// The board's top left corner.
    pub(super) origin: Point,
    /// From one column and one row to the next. A triangle is two rows high.
    pub(super) pitch: Point,
    /// The share of the pitch that a cell covers. The rest is a gap.
    pub(super) fill: Point,
}

impl Geometry {
    #[doc(hidden)]
    pub fn moved(self, right: f32, down: f32) -> Self {
        Self { origin: Point { x: self.origin.x + right, y: self.origin.y + down }, ..self }
    }

    /// The board's rows and columns.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The pixels that the board covers.
    pub fn bounds(&self) -> Crop {
        let (start, end) = (self.origin, self.end());
        let [left, top, right, bottom] = [start.x, start.y, end.x, end.y].map(|value| value.round() as u32);
        Crop::new(left, top, right.saturating_sub(left), bottom.saturating_sub(top))
    }

    /// A point well inside `cell`: the place to click.
    pub fn center(&self, cell: Cell) -> Point {
        let corners = self.outline(cell);
        let mean = |part: fn(&Point) -> f32| corners.iter().map(part).sum::<f32>() / corners.len() as f32;
        Point::new(mean(|corner| corner.x), mean(|corner| corner.y))
    }

    /// The corners of `cell`, in order around it.
    pub fn outline(&self, cell: Cell) -> Vec<Point> {
        let (col, row) = (cell.col as f32, cell.row as f32);
        if self.lattice == Lattice::Squares {
            return [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(x, y)| self.at(col + x, row + y)).into();
        }
        let (base, tip) = if self.lattice.touches_left(cell) { (col, col + 1.0) } else { (col + 1.0, col) };
        // The first and last rows are halves.
        let (top, bottom) = ((row - 1.0).max(0.0), (row + 1.0).min(self.height_in_rows()));
        vec![self.at(base, top), self.at(tip, row), self.at(base, bottom)]
    }

    /// Every cell, row by row.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let Size { rows, cols } = self.size;
        (0..rows * cols).map(move |index| Cell::new(index / cols, index % cols))
    }

    /// The board's bottom right corner.
    pub(super) fn end(&self) -> Point {
        self.at(self.size.cols as f32, self.height_in_rows())
    }

    /// The point that is `cols` and `rows` from the board's top left corner.
    pub(super) fn at(&self, cols: f32, rows: f32) -> Point {
        Point::new(self.origin.x + cols * self.pitch.x, self.origin.y + rows * self.pitch.y)
    }

    pub(super) fn holds(&self, point: Point) -> bool {
        let (start, end) = (self.origin, self.end());
        (start.x..end.x).contains(&point.x) && (start.y..end.y).contains(&point.y)
    }

    /// The share of this board that lies within `other`.
    pub(super) fn share_within(&self, other: &Self) -> f32 {
        let along = |part: fn(Point) -> f32| {
            let shared = part(self.end()).min(part(other.end())) - part(self.origin).max(part(other.origin));
            shared.max(0.0) / (part(self.end()) - part(self.origin))
        };
        along(|point| point.x) * along(|point| point.y)
    }

    /// The pixels that each cell has to itself.
    pub(super) fn cell_area(&self) -> f32 {
        self.pitch.x * self.pitch.y
    }

    fn height_in_rows(&self) -> f32 {
        (self.size.rows - usize::from(self.lattice == Lattice::Triangles)) as f32
    }
}
