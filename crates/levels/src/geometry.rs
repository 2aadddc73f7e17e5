//! Where a lattice's cells lie, and the straight lines that their borders follow.

use floodq_common::{Board, Cell, Lattice, Puzzle, Rules};

use crate::error::GenerateError;
use crate::size::Size;

pub(crate) type Point = [f32; 2];

pub(crate) struct Geometry {
    pub size: Size,
    /// Each cell's center, row by row.
    pub centers: Vec<Point>,
    /// The middle of the whole picture.
    pub middle: Point,
    /// Two on squares, and three that add up to nothing on triangles and hexagons.
    pub axes: Vec<Axis>,
    /// One corner of each cell, if straight lines meet there. Otherwise the centers again.
    pub corners: Vec<Point>,
}

/// A direction in which the cells lie in straight *strips*, side by side.
pub(crate) struct Axis {
    /// A step across one strip has a product of 1 with this.
    across: Point,
    offset: f32,
}

impl Axis {
    /// How many strips `point` lies from a line between two strips.
    pub fn position(&self, point: Point) -> f32 {
        dot(self.across, point) - self.offset
    }
}

impl Geometry {
    pub fn new(size: Size, lattice: Option<Lattice>) -> Result<Self, GenerateError> {
        let mut board = Board::new(vec!["a".repeat(size.cols); size.rows]);
        board.rules = Some(Rules::Free);
        board.lattice = lattice;
        let puzzle = Puzzle::new(&board).map_err(|error| GenerateError::setting("size", error))?;
        let outlines = puzzle.topology().outlines();
        let cells = || (0..size.rows).flat_map(|row| (0..size.cols).map(move |col| Cell::new(row, col)));
        let polygon = outlines.polygon(Cell::new(size.rows / 2, size.cols / 2));
        let centers: Vec<Point> = cells().map(|cell| outlines.center(cell)).collect();
        let corners = match polygon.len() {
            ..=4 => cells().map(|cell| outlines.polygon(cell)[0]).collect(),
            _ => centers.clone(),
        };
        Ok(Self { size, centers, corners, middle: [outlines.width / 2.0, outlines.height / 2.0], axes: axes(&polygon) })
    }

    /// The place in `points` of the one that is nearest to `point`.
    pub fn nearest(points: &[Point], point: Point) -> usize {
        (0..points.len()).min_by_key(|&place| order(distance(points[place], point))).unwrap_or_default()
    }
}

fn axes(polygon: &[Point]) -> Vec<Axis> {
    let sides: &[usize] = match polygon.len() {
        3 => &[0, 1, 2],
        4 => &[0, 1],
        _ => &[0, 2, 4],
    };
    let axis = |&side: &usize| {
        let ([x0, y0], [x1, y1]) = (polygon[side], polygon[(side + 1) % polygon.len()]);
        // Strips of triangles and squares run along a side. Those of hexagons run across one, and overlap by a quarter.
        let (direction, share) =
            if polygon.len() <= 4 { ([y1 - y0, x0 - x1], 1.0) } else { ([x1 - x0, y1 - y0], 0.75) };
        let positions = || polygon.iter().map(|&corner| dot(direction, corner));
        let (least, most) = (positions().fold(f32::MAX, f32::min), positions().fold(f32::MIN, f32::max));
        let width = share * (most - least);
        Axis { across: direction.map(|part| part / width), offset: (least + most) / 2.0 / width - 0.5 }
    };
    sides.iter().map(axis).collect()
}

fn dot(a: Point, b: Point) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

pub(crate) fn distance(a: Point, b: Point) -> f32 {
    let step = [a[0] - b[0], a[1] - b[1]];
    dot(step, step).sqrt()
}

/// A key to sort distances by, under which those that differ only by rounding are equal.
pub(crate) fn order(distance: f32) -> u32 {
    (distance * 256.0).round() as u32
}
