//! Where a board's cells lie in a picture, and the outlines of sets of them.

use std::collections::{BTreeSet, HashSet};

use floodq_common::{Cell, Outlines, Puzzle, Topology};

use crate::picture::Point;

/// A corner of cells, in whole numbers, which let sides be matched exactly.
type Corner = [i32; 2];

/// A board's place in a picture.
pub(crate) struct Frame {
    pub origin: Point,
    /// The pixels across a cell.
    pub side: f32,
    pub outlines: Outlines,
    topology: Topology,
}

impl Frame {
    /// A frame with cells of side 1.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self {
            origin: [0.0; 2],
            side: 1.0,
            outlines: puzzle.topology().outlines(),
            topology: puzzle.topology().clone(),
        }
    }

    fn place(&self, [x, y]: Point) -> Point {
        [self.origin[0] + x * self.side, self.origin[1] + y * self.side]
    }

    fn point(&self, corner: Corner) -> Point {
        self.place(self.outlines.point(corner))
    }

    pub fn size(&self) -> Point {
        [self.outlines.width * self.side, self.outlines.height * self.side]
    }

    /// The radius of the largest disc in a typical cell.
    pub fn inradius(&self) -> f32 {
        self.side * self.outlines.inradius()
    }

    pub fn center(&self, cell: Cell) -> Point {
        self.place(self.outlines.center(cell))
    }

    /// A closed line around `cell`, without the corners that lie within a pixel or two of the one before.
    pub fn polygon(&self, cell: Cell) -> Vec<Point> {
        let mut points: Vec<Point> = self.outlines.corners(cell).into_iter().map(|corner| self.point(corner)).collect();
        let nearest = (self.side / 2.0).min(2.0);
        points.dedup_by(|next, kept| (next[0] - kept[0]).hypot(next[1] - kept[1]) < nearest);
        points.push(points[0]);
        points
    }

    fn edges(&self, cells: &[Cell]) -> impl Iterator<Item = (Corner, Corner)> {
        let edges =
            |corners: Vec<Corner>| (0..corners.len()).map(move |i| (corners[i], corners[(i + 1) % corners.len()]));
        cells.iter().flat_map(move |&cell| edges(self.outlines.corners(cell)))
    }

    /// Closed lines around `cells` and around their holes.
    pub fn outline(&self, cells: &[Cell]) -> Vec<Vec<Point>> {
        if !self.outlines.is_tiling() {
            return cells.iter().map(|&cell| self.polygon(cell)).collect();
        }
        // An inner edge is walked once each way, by the cells on its two sides.
        let mut outer = BTreeSet::new();
        for (from, to) in self.edges(cells) {
            if !outer.remove(&(to, from)) {
                outer.insert((from, to));
            }
        }
        self.chain(outer)
    }

    /// The edges of `cells` on a lattice, each once.
    pub fn mesh(&self, cells: &[Cell]) -> Vec<Vec<Point>> {
        self.chain(self.edges(cells).map(|(from, to)| (from.min(to), from.max(to))).collect())
    }

    /// Joins edges end to end, with no points in the middle of a straight run.
    fn chain(&self, mut edges: BTreeSet<(Corner, Corner)>) -> Vec<Vec<Point>> {
        let mut lines = Vec::new();
        while let Some((mut from, mut to)) = edges.pop_first() {
            let mut line = vec![self.point(from)];
            loop {
                let ahead = [2 * to[0] - from[0], 2 * to[1] - from[1]];
                if edges.remove(&(to, ahead)) {
                    (from, to) = (to, ahead);
                    continue;
                }
                line.push(self.point(to));
                let Some(&turn) = edges.range((to, [i32::MIN; 2])..=(to, [i32::MAX; 2])).next() else { break };
                edges.remove(&turn);
                (from, to) = turn;
            }
            lines.push(line);
        }
        lines
    }

    /// The point of a region that is safest to touch: in the middle of its thickest part.
    pub fn safest_point(&self, cells: &[Cell]) -> Point {
        let mut core = cells.to_vec();
        for _ in 0..4 {
            let inside: HashSet<Cell> = core.iter().copied().collect();
            let is_inner = |&cell: &Cell| {
                let around = || self.topology.neighbors(cell);
                around().all(|next| inside.contains(&next)) && around().count() >= self.outlines.corners(cell).len()
            };
            let inner: Vec<Cell> = core.iter().copied().filter(is_inner).collect();
            if inner.is_empty() {
                break;
            }
            core = inner;
        }
        let centers = || core.iter().map(|&cell| self.center(cell));
        let [x, y] = mean(centers());
        let distance = |point: &Point| (point[0] - x).hypot(point[1] - y);
        centers().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(self.origin)
    }
}

fn mean(points: impl ExactSizeIterator<Item = Point>) -> Point {
    let count = points.len() as f32;
    points.fold([0.0; 2], |sum, point| [sum[0] + point[0], sum[1] + point[1]]).map(|sum| sum / count)
}

#[cfg(test)]
mod tests {
    use floodq_common::puzzle::RandomBoards;
    use floodq_common::{Game, Lattice, Rules};

    use super::*;

    fn encloses(loops: &[Vec<Point>], [x, y]: Point) -> bool {
        let crosses = |edge: &&[Point]| {
            let [[x0, y0], [x1, y1]] = [edge[0], edge[1]];
            (y0 > y) != (y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
        };
        loops.iter().flat_map(|line| line.windows(2)).filter(crosses).count() % 2 == 1
    }

    #[test]
    fn an_outline_encloses_its_region_and_its_safest_point_and_nothing_else() {
        for (&lattice, rows) in Lattice::ALL.iter().flat_map(|lattice| [1, 2, 3, 8].map(|rows| (lattice, rows))) {
            for board in RandomBoards::new(rows, 7, 2, 5).unwrap().rules(Rules::Free).lattice(lattice).take(8) {
                let puzzle = Puzzle::new(&board).unwrap();
                let (frame, region) = (Frame::new(&puzzle), Game::new(&puzzle).region(Cell::new(puzzle.rows() / 2, 3)));
                let outline = frame.outline(&region);
                assert!(outline.iter().all(|line| line.first() == line.last()));
                assert!(encloses(&outline, frame.safest_point(&region).map(|value| value + 0.01)));
                for cell in puzzle.topology().cells() {
                    let center = frame.center(cell).map(|value| value + 0.01);
                    assert_eq!(encloses(&outline, center), region.contains(&cell), "{cell} of {board:?}");
                }
            }
        }
    }
}
