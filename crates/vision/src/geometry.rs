//! Where a board's cells lie in its picture.

use floodq_common::Cell;
use imageproc::geometric_transformations::Projection;

use crate::grid::Grid;
use crate::hints::{Corners, Crop, Size};
use crate::point::Point;
use crate::view::Transform;

/// Where a board's cells lie in its picture, whether it is upright or tilted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    grid: Grid,
    /// From the view in which the grid is upright, to the picture.
    to_picture: Transform,
}

impl Geometry {
    pub(crate) fn new(grid: Grid, to_picture: Transform) -> Self {
        Self { grid, to_picture }
    }

    #[doc(hidden)]
    pub fn moved(self, right: f32, down: f32) -> Self {
        Self { to_picture: self.to_picture.then(Projection::translate(right, down)), ..self }
    }

    /// The board's rows and columns.
    pub fn size(&self) -> Size {
        self.grid.size
    }

    /// The pixels that the board covers.
    pub fn bounds(&self) -> Crop {
        Crop::around(self.frame(self.grid.visible_span()))
    }

    /// The board's four corners. Given as a hint, along with the size, they read the same cells again.
    pub fn corners(&self) -> Corners {
        let frame = self.frame([self.grid.origin.x, self.grid.end().x]);
        Corners(frame.map(|corner| [corner.x.round() as i32, corner.y.round() as i32]))
    }

    /// A point well inside `cell`: the place to click.
    pub fn center(&self, cell: Cell) -> Point {
        self.to_picture.apply(self.grid.center(cell))
    }

    /// The corners of `cell`, in order around it.
    pub fn outline(&self, cell: Cell) -> Vec<Point> {
        self.in_picture(self.grid.outline(cell))
    }

    /// Every cell, row by row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.grid.cells()
    }

    /// Points spread evenly over the inside of `cell`.
    pub(crate) fn sample_points(&self, cell: Cell) -> Vec<Point> {
        self.in_picture(self.grid.sample_points(cell))
    }

    /// About how many pixels a cell is across, at its narrowest.
    pub(crate) fn cell_width(&self) -> f32 {
        let [origin, right, below] =
            [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)].map(|(x, y)| self.to_picture.apply(self.grid.at(x, y)));
        origin.distance(right).min(origin.distance(below))
    }

    fn in_picture(&self, points: Vec<Point>) -> Vec<Point> {
        points.into_iter().map(|point| self.to_picture.apply(point)).collect()
    }

    fn frame(&self, [left, right]: [f32; 2]) -> [Point; 4] {
        let (top, bottom) = (self.grid.origin.y, self.grid.end().y);
        [(left, top), (right, top), (right, bottom), (left, bottom)]
            .map(|(x, y)| self.to_picture.apply(Point::new(x, y)))
    }
}
