//! Where a board's cells lie in its picture.

use floodq_common::Cell;

use crate::grid::Grid;
use crate::hints::{Corners, Crop, Size};
use crate::point::{self, Point};
use crate::transform::Transform;

/// Where a board's cells lie in its picture, whether it is upright or tilted.
#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    grid: Grid,
    /// From the view in which the grid is upright, to the picture.
    to_picture: Transform,
    nodes: Option<Nodes>,
}

/// A point inside each node of a graph.
#[derive(Clone, Debug, PartialEq)]
struct Nodes {
    centers: Vec<Point>,
    /// Every node reaches this far from its center.
    radius: f32,
}

impl Geometry {
    pub(crate) fn new(grid: Grid, to_picture: Transform) -> Self {
        Self { grid, to_picture, nodes: None }
    }

    /// For a graph, whose nodes reach `radius` from their `centers`.
    pub(crate) fn with_nodes(self, centers: Vec<Point>, radius: f32) -> Self {
        Self { nodes: Some(Nodes { centers, radius }), ..self }
    }

    /// The same board after it has moved by so many pixels, as it does when a page scrolls.
    #[must_use]
    pub fn moved(&self, right: f32, down: f32) -> Self {
        Self { to_picture: self.to_picture.then(Transform::translate(right, down)), ..self.clone() }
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
        self.to_picture
            .apply(self.node_square(cell).map_or_else(|| self.grid.center(cell), |square| point::mean(&square)))
    }

    /// The corners of `cell`, in order around it.
    ///
    /// For a node of a graph, this is a small square inside it. The board's `outlines` have its whole shape.
    pub fn outline(&self, cell: Cell) -> Vec<Point> {
        self.in_picture(self.node_square(cell).unwrap_or_else(|| self.grid.outline(cell)))
    }

    /// Every cell, row by row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.grid.cells()
    }

    /// Points spread evenly over the inside of `cell`.
    pub(crate) fn sample_points(&self, cell: Cell) -> Vec<Point> {
        self.in_picture(self.node_square(cell).unwrap_or_else(|| self.grid.sample_points(cell)))
    }

    /// About how many pixels a cell is across, at its narrowest.
    pub(crate) fn cell_width(&self) -> f32 {
        if self.nodes.is_some() {
            return self.to_picture.scale_at(self.grid.origin) * self.grid.cell_area().sqrt().min(30.0) * 0.7;
        }
        let [origin, right, below] =
            [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)].map(|(x, y)| self.to_picture.apply(self.grid.at(x, y)));
        origin.distance(right).min(origin.distance(below))
    }

    fn node_square(&self, cell: Cell) -> Option<Vec<Point>> {
        let nodes = self.nodes.as_ref()?;
        let center = nodes.centers.get(cell.col)?;
        Some(point::rectangle([-nodes.radius, nodes.radius].map(|step| center.plus(step, step))).into())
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
