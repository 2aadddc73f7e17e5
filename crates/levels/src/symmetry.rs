//! Which cells a symmetry gives one color.

use std::collections::HashMap;

use crate::geometry::{Geometry, Point, distance, order};
use crate::recipe::Symmetry;

/// Centers are looked up to within one part in this many of a cell.
const PRECISION: f32 = 16.0;

/// For each cell, the first cell of its *orbit*: the cells that the symmetry moves onto one another.
pub(crate) struct Orbits(pub Vec<usize>);

impl Orbits {
    /// Each cell alone.
    pub fn none(cell_count: usize) -> Self {
        Self((0..cell_count).collect())
    }

    /// The orbits, unless the board lacks the symmetry. One line of cells along an edge may be left without partners,
    /// as every second row of hexagons leaves one.
    pub fn new(geometry: &Geometry, symmetry: Symmetry) -> Option<Self> {
        let key = |point: &Point| point.map(|part| (part * PRECISION).round() as i32);
        let cell_at: HashMap<[i32; 2], usize> = geometry.centers.iter().map(key).zip(0..).collect();
        let find = |point: Point| {
            let [x, y] = point.map(|part| (part * PRECISION).floor() as i32);
            [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].iter().find_map(|key| cell_at.get(key).copied())
        };
        let most_unpaired = geometry.size.rows.max(geometry.size.cols).min(geometry.centers.len() / 4);
        pivots(geometry).into_iter().find_map(|pivot| {
            let mut orbits = Self::none(geometry.centers.len());
            for transform in transforms(symmetry) {
                let mut unpaired = 0;
                for (cell, &[x, y]) in geometry.centers.iter().enumerate() {
                    let [x, y] = transform([x - pivot[0], y - pivot[1]]);
                    match find([x + pivot[0], y + pivot[1]]) {
                        Some(partner) => orbits.0[cell] = orbits.0[cell].min(partner),
                        None if unpaired < most_unpaired => unpaired += 1,
                        None => return None,
                    }
                }
            }
            Some(orbits)
        })
    }
}

/// Every way in which the symmetry moves a point, about the origin.
fn transforms(symmetry: Symmetry) -> Vec<fn(Point) -> Point> {
    let [mirror, flip, turn, left, right]: [fn(Point) -> Point; 5] =
        [|[x, y]| [-x, y], |[x, y]| [x, -y], |[x, y]| [-x, -y], |[x, y]| [y, -x], |[x, y]| [-y, x]];
    match symmetry {
        Symmetry::None => vec![],
        Symmetry::Mirror => vec![mirror],
        Symmetry::Flip => vec![flip],
        Symmetry::Both => vec![mirror, flip, turn],
        Symmetry::Turn => vec![turn],
        Symmetry::QuarterTurn => vec![left, turn, right],
    }
}

/// The points that a symmetry might keep in place, from the middle outward. Each lies halfway between two cells.
fn pivots(geometry: &Geometry) -> Vec<Point> {
    let from_middle = |point: &Point| order(distance(*point, geometry.middle));
    let mut near = geometry.centers.clone();
    near.sort_by_cached_key(from_middle);
    near.truncate(8);
    let halfway = near.iter().flat_map(|a| near.iter().map(move |b| [(a[0] + b[0]) / 2.0, (a[1] + b[1]) / 2.0]));
    let mut pivots: Vec<Point> = [geometry.middle].into_iter().chain(halfway).collect();
    pivots.sort_by_key(from_middle);
    pivots
}
