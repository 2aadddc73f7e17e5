//! The outline of each cell of a board.

use super::polygon::{self, Point};
use super::{Cell, Lattice, Topology, layout};

/// A corner in whole numbers, so that the sides of neighbors match exactly.
type Corner = [i32; 2];

/// Clockwise from its center, for a hexagon with its point up.
const HEXAGON: [Corner; 6] = [[0, -2], [1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1]];
const HALF_ROOT_3: f32 = 0.866_025_4;
/// The whole numbers across one node of a graph that is laid out.
const NODE_SIZE: f32 = 256.0;
const NODE_CORNERS: u8 = 20;
/// Holes past this many do not move the center of an outline, which keeps the cost of a dense graph linear.
const MAX_HOLES: usize = 16;

/// Where the cells of a board lie. A cell is about 1 across, y runs downward, and the top left is 0,0.
#[derive(Clone, Debug)]
pub struct Outlines {
    /// The width of the whole board.
    pub width: f32,
    /// Its height.
    pub height: f32,
    topology: Topology,
    /// The corner at the top left.
    origin: Corner,
    /// The length of one whole number along each axis.
    unit: Point,
    /// The centers of a graph's nodes, if it has no outlines of its own.
    places: Vec<Corner>,
}

impl Topology {
    /// The outlines of the cells. A graph that has none of its own is laid out, so keep the result.
    pub fn outlines(&self) -> Outlines {
        let graph = self.graph.as_deref();
        let places = graph.filter(|graph| graph.outlines.is_empty()).map(layout::place_nodes).unwrap_or_default();
        let places = places.into_iter().map(|place| place.map(|value| (value * NODE_SIZE) as i32)).collect();
        let unit = match (self.lattice(), graph) {
            (Lattice::Triangles, _) => [HALF_ROOT_3, 0.5],
            (Lattice::Hexagons, _) => [0.5, HALF_ROOT_3 / 3.0],
            (Lattice::HexagonColumns, _) => [HALF_ROOT_3 / 3.0, 0.5],
            (_, Some(graph)) if graph.outlines.is_empty() => [1.0 / NODE_SIZE; 2],
            (_, Some(graph)) => [1.0 / typical_size(&graph.outlines); 2],
            (_, None) => [1.0; 2],
        };
        let mut outlines = Outlines { width: 0.0, height: 0.0, topology: self.clone(), origin: [0; 2], unit, places };
        let on_rim = |cell: &Cell| cell.row < 2 || cell.row + 2 >= self.rows();
        let corners: Vec<Corner> = self.cells().filter(on_rim).flat_map(|cell| outlines.corners(cell)).collect();
        outlines.origin = [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).min().unwrap_or(0));
        let [_, size] = polygon::bounds(corners.iter().map(|&corner| outlines.point(corner)));
        [outlines.width, outlines.height] = size.map(|length| length.max(0.1));
        outlines
    }
}

/// The side of a square as large as the median outline.
fn typical_size(outlines: &[Vec<Corner>]) -> f32 {
    let area = |corners: &Vec<Corner>| polygon::area(&Vec::from_iter(corners.iter().map(|at| at.map(|v| v as f32))));
    let mut areas: Vec<f32> = outlines.iter().map(area).collect();
    areas.select_nth_unstable_by(outlines.len() / 2, f32::total_cmp).1.sqrt().max(1.0)
}

impl Outlines {
    /// The corners of `cell`, in whole numbers that [`point`](Self::point) places. On a lattice they go clockwise.
    pub fn corners(&self, cell: Cell) -> Vec<Corner> {
        let (x, y, rows) = (cell.col as i32, cell.row as i32, self.topology.rows() as i32);
        let around = |[x, y]: Corner, [across, down]: Corner| [x + across, y + down];
        match (self.topology.lattice(), &self.topology.graph) {
            (Lattice::Triangles, _) => {
                // As in Kami 2, the top and bottom triangles are halves.
                let (above, below) = if rows > 2 { ((y - 1).max(0), (y + 1).min(rows - 1)) } else { (y - 1, y + 1) };
                match Lattice::Triangles.touches_left(cell) {
                    true => vec![[x, above], [x + 1, y], [x, below]],
                    false => vec![[x + 1, above], [x + 1, below], [x, y]],
                }
            }
            (Lattice::Hexagons, _) => HEXAGON.map(|corner| around([2 * x + y % 2, 3 * y], corner)).into(),
            (Lattice::HexagonColumns, _) => HEXAGON.map(|[a, b]| around([3 * x, 2 * y + x % 2], [-b, a])).into(),
            (_, Some(graph)) if self.places.is_empty() => graph.outlines[cell.col].clone(),
            (_, Some(_)) => {
                let angle = |corner: u8| f32::from(corner) / f32::from(NODE_CORNERS) * std::f32::consts::TAU;
                let corner =
                    |angle: f32| [angle.cos(), angle.sin()].map(|part| (part * NODE_SIZE / 2.0).round() as i32);
                (0..NODE_CORNERS).map(|step| around(self.places[cell.col], corner(angle(step)))).collect()
            }
            (_, None) => vec![[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]],
        }
    }

    /// Where a corner lies.
    pub fn point(&self, corner: Corner) -> Point {
        [0, 1].map(|axis| (i64::from(corner[axis]) - i64::from(self.origin[axis])) as f32 * self.unit[axis])
    }

    /// The outline of `cell`.
    pub fn polygon(&self, cell: Cell) -> Vec<Point> {
        self.corners(cell).into_iter().map(|corner| self.point(corner)).collect()
    }

    /// A point well inside `cell`, where no other cell covers it.
    pub fn center(&self, cell: Cell) -> Point {
        let outer = self.polygon(cell);
        let Some(graph) = self.topology.graph.as_ref().filter(|_| self.places.is_empty()) else {
            return polygon::mean(&outer);
        };
        let [least, most] = polygon::bounds(outer.iter().copied());
        let is_inside = |&corner: &Corner| {
            let point = self.point(corner);
            (0..2).all(|axis| least[axis] < point[axis] && point[axis] < most[axis])
        };
        let holes = self.topology.neighbors(cell).filter(|next| graph.outlines[next.col].iter().all(is_inside));
        polygon::inner_point(&outer, &Vec::from_iter(holes.take(MAX_HOLES).map(|hole| self.polygon(hole))))
    }

    /// The radius of the largest disc in a typical cell.
    pub fn inradius(&self) -> f32 {
        match self.topology.lattice() {
            Lattice::Triangles => HALF_ROOT_3 / 3.0,
            Lattice::Graph if self.places.is_empty() => 0.35,
            _ => 0.5,
        }
    }

    /// Whether the cells fit together side to side, so that none covers another.
    pub fn is_tiling(&self) -> bool {
        self.topology.graph.is_none()
    }

    /// The cells to join by a line, since their outlines do not show that they touch: a laid-out graph's edges.
    pub fn links(&self) -> Vec<[Cell; 2]> {
        let mut links = Vec::new();
        if !self.places.is_empty() {
            self.topology.for_each_contact(|a, b| links.push([a, b].map(|index| self.topology.cell(index))));
        }
        links
    }

    /// Every cell, in an order in which none hides one that lies on top of it.
    pub fn drawing_order(&self) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.topology.cells().collect();
        if !self.is_tiling() && self.places.is_empty() {
            // The bits of floats that are not negative sort as the floats do.
            cells.sort_by_cached_key(|&cell| std::cmp::Reverse(polygon::area(&self.polygon(cell)).to_bits()));
        }
        cells
    }
}
