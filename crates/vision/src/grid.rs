//! The cells of a regular lattice, seen upright.

use floodq_common::{Cell, Lattice};

use crate::hints::{Crop, Size};
use crate::point::{self, Point, side_of};

/// The share of a cell's width that is sampled. The rim holds outlines, shadows and the blur of its neighbors.
const SAMPLED: f32 = 0.72;
/// The most samples along one side of a cell.
const MOST_STEPS: f32 = 16.0;

/// The place and size of a board's cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub lattice: Lattice,
    pub size: Size,
    /// The board's top left corner.
    pub origin: Point,
    /// From one column and one row to the next. A triangle is two rows high.
    pub pitch: Point,
    /// The share of the pitch that a cell covers. The rest is a gap.
    pub fill: Point,
    /// The columns that the screen cuts off at the left and at the right, each less than one.
    pub hidden: [f32; 2],
}

impl Grid {
    /// Cells with no gaps, all in view.
    pub fn new(lattice: Lattice, size: Size, origin: Point, pitch: Point) -> Self {
        Self { lattice, size, origin, pitch, fill: Point::new(1.0, 1.0), hidden: [0.0; 2] }
    }

    /// The grid that fills `area` exactly.
    pub fn filling(area: Crop, lattice: Lattice, size: Size) -> Self {
        let unit = Self::new(lattice, size, Point::default(), Point::new(1.0, 1.0)).end();
        let pitch = Point::new(area.width as f32 / unit.x, area.height as f32 / unit.y);
        Self::new(lattice, size, Point::new(area.x as f32, area.y as f32), pitch)
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        let Size { rows, cols } = self.size;
        (0..rows * cols).map(move |index| Cell::new(index / cols, index % cols))
    }

    /// The place of `cell` among [`Self::cells`].
    pub fn index(&self, cell: Cell) -> usize {
        cell.row * self.size.cols + cell.col
    }

    pub fn neighbors(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.lattice.neighbors(cell, self.size.rows, self.size.cols)
    }

    /// The pixels that the board covers.
    pub fn bounds(&self) -> Crop {
        Crop::around([self.origin, self.end()])
    }

    pub fn center(&self, cell: Cell) -> Point {
        point::mean(&self.outline(cell))
    }

    /// The corners of the part of `cell` that is in view, in order around it.
    pub fn outline(&self, cell: Cell) -> Vec<Point> {
        let whole = self.whole_outline(cell);
        let [left, right] = self.visible_span();
        match cell.col {
            0 if self.hidden[0] > 0.0 => point::clip(&whole, |point| point.x - left),
            col if col + 1 == self.size.cols && self.hidden[1] > 0.0 => point::clip(&whole, |point| right - point.x),
            _ => whole,
        }
    }

    /// The corners of `cell`. A triangle's tip is the second.
    pub fn whole_outline(&self, cell: Cell) -> Vec<Point> {
        let (col, row) = (cell.col as f32, cell.row as f32);
        match self.lattice {
            Lattice::Triangles => {
                let (base, tip) = if self.lattice.touches_left(cell) { (col, col + 1.0) } else { (col + 1.0, col) };
                // The first and last rows are halves.
                let (top, bottom) = ((row - 1.0).max(0.0), (row + 1.0).min((self.size.rows - 1) as f32));
                vec![self.at(base, top), self.at(tip, row), self.at(base, bottom)]
            }
            _ => [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(x, y)| self.at(col + x, row + y)).into(),
        }
    }

    /// Points spread evenly over the inside of `cell`.
    pub fn sample_points(&self, cell: Cell) -> Vec<Point> {
        let outline = self.outline(cell);
        let center = point::mean(&outline);
        let scale = Point::new(self.fill.x * SAMPLED, self.fill.y * SAMPLED);
        let steps = ((self.pitch.x * scale.x).min(self.pitch.y * scale.y) - 1.0).clamp(1.0, MOST_STEPS) as usize;
        let share = |step: usize| (step as f32 + 0.5) / steps as f32;
        let [low, high] = point::extremes(outline.iter().copied());
        let points = (0..steps * steps).map(|index| {
            Point::new(low.x + (high.x - low.x) * share(index % steps), low.y + (high.y - low.y) * share(index / steps))
        });
        let is_inside = |&at: &Point| {
            self.lattice == Lattice::Squares
                || point::sides(&outline).all(|side| side_of(side, at) * side_of(side, center) >= 0.0)
        };
        let shrunk = |at: Point| center.plus((at.x - center.x) * scale.x, (at.y - center.y) * scale.y);
        let points: Vec<_> = points.filter(is_inside).map(shrunk).collect();
        if points.is_empty() { vec![center] } else { points }
    }

    /// The board's bottom right corner.
    pub fn end(&self) -> Point {
        let (cols, rows) = (self.size.cols as f32, self.size.rows as f32);
        match self.lattice {
            Lattice::Triangles => self.at(cols, rows - 1.0),
            _ => self.at(cols, rows),
        }
    }

    /// The left and right ends of what is in view.
    pub fn visible_span(&self) -> [f32; 2] {
        [self.origin.x + self.hidden[0] * self.pitch.x, self.end().x - self.hidden[1] * self.pitch.x]
    }

    /// The point that is `cols` and `rows` from the board's top left corner.
    pub fn at(&self, cols: f32, rows: f32) -> Point {
        self.origin.plus(cols * self.pitch.x, rows * self.pitch.y)
    }

    pub fn holds(&self, point: Point) -> bool {
        let (start, end) = (self.origin, self.end());
        (start.x..end.x).contains(&point.x) && (start.y..end.y).contains(&point.y)
    }

    /// The share of this board that lies within `other`.
    pub fn share_within(&self, other: &Self) -> f32 {
        let along = |part: fn(Point) -> f32| {
            let shared = part(self.end()).min(part(other.end())) - part(self.origin).max(part(other.origin));
            shared.max(0.0) / (part(self.end()) - part(self.origin))
        };
        along(|point| point.x) * along(|point| point.y)
    }

    /// The pixels that each cell has to itself.
    pub fn cell_area(&self) -> f32 {
        self.pitch.x * self.pitch.y
    }
}
