//! Where a board's cells lie in a picture, and the outlines of sets of them.

use std::collections::{BTreeSet, HashSet};

use floodq_common::{Cell, Lattice, Puzzle};

use super::Point;

/// A corner of cells, in columns and rows. Whole numbers let edges be matched exactly.
type Corner = [i32; 2];

/// A board's place in a picture.
#[derive(Clone, Copy)]
pub struct Frame {
    pub origin: Point,
    /// The side of a cell.
    pub side: f32,
    lattice: Lattice,
    rows: i32,
    cols: i32,
}

impl Frame {
    /// A frame with cells of side 1.
    pub fn new(puzzle: &Puzzle) -> Self {
        let (rows, cols) = (puzzle.rows() as i32, puzzle.cols() as i32);
        Self { origin: [0.0; 2], side: 1.0, lattice: puzzle.lattice(), rows, cols }
    }

    /// The first and last row of corners. As in Kami 2, the top and bottom triangles are halves.
    fn span(self) -> [i32; 2] {
        match self.lattice {
            Lattice::Triangles if self.rows > 2 => [0, self.rows - 1],
            Lattice::Triangles => [-1, self.rows],
            _ => [0, self.rows],
        }
    }

    fn point(self, [x, y]: Corner) -> Point {
        let [across, down] = if self.lattice == Lattice::Triangles { [0.75_f32.sqrt(), 0.5] } else { [1.0; 2] };
        [
            self.origin[0] + x as f32 * across * self.side,
            self.origin[1] + (y - self.span()[0]) as f32 * down * self.side,
        ]
    }

    pub fn size(self) -> Point {
        Self { origin: [0.0; 2], ..self }.point([self.cols, self.span()[1]])
    }

    /// The radius of the largest disc in a whole cell.
    pub fn inradius(self) -> f32 {
        self.side * if self.lattice == Lattice::Triangles { 0.289 } else { 0.5 }
    }

    /// Clockwise.
    fn corners(self, cell: Cell) -> Vec<Corner> {
        let (x, y, [top, bottom]) = (cell.col as i32, cell.row as i32, self.span());
        let (above, below) = ((y - 1).max(top), (y + 1).min(bottom));
        match self.lattice {
            Lattice::Triangles if self.lattice.touches_left(cell) => vec![[x, above], [x + 1, y], [x, below]],
            Lattice::Triangles => vec![[x + 1, above], [x + 1, below], [x, y]],
            _ => vec![[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]],
        }
    }

    pub fn center(self, cell: Cell) -> Point {
        mean(self.corners(cell).into_iter().map(|corner| self.point(corner)))
    }

    fn edges(self, cells: &[Cell]) -> BTreeSet<(Corner, Corner)> {
        let edges =
            |corners: Vec<Corner>| (0..corners.len()).map(move |i| (corners[i], corners[(i + 1) % corners.len()]));
        cells.iter().flat_map(|&cell| edges(self.corners(cell))).collect()
    }

    /// Closed lines around `cells` and around their holes.
    pub fn outline(self, cells: &[Cell]) -> Vec<Vec<Point>> {
        // An inner edge is walked once each way, by the cells on its two sides.
        let all = self.edges(cells);
        self.chain(all.iter().copied().filter(|&(from, to)| !all.contains(&(to, from))).collect())
    }

    /// The edges of `cells`, each once.
    pub fn mesh(self, cells: &[Cell]) -> Vec<Vec<Point>> {
        let edges: BTreeSet<_> = self.edges(cells).into_iter().map(|(from, to)| (from.min(to), from.max(to))).collect();
        self.chain(edges)
    }

    /// Joins edges end to end, with no points in the middle of a straight run.
    fn chain(self, mut edges: BTreeSet<(Corner, Corner)>) -> Vec<Vec<Point>> {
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
    pub fn heart(self, cells: &[Cell]) -> Point {
        let sides = if self.lattice == Lattice::Triangles { 3 } else { 4 };
        let neighbors = |cell| self.lattice.neighbors(cell, self.rows as usize, self.cols as usize);
        let mut core = cells.to_vec();
        for _ in 0..4 {
            let inside: HashSet<Cell> = core.iter().copied().collect();
            let inner_sides = |&cell: &Cell| neighbors(cell).filter(|next| inside.contains(next)).count();
            let inner: Vec<Cell> = core.iter().copied().filter(|cell| inner_sides(cell) == sides).collect();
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
    use floodq_common::{Game, Rules};

    use super::*;

    fn encloses(loops: &[Vec<Point>], [x, y]: Point) -> bool {
        let crosses = |edge: &&[Point]| {
            let [[x0, y0], [x1, y1]] = [edge[0], edge[1]];
            (y0 > y) != (y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
        };
        loops.iter().flat_map(|line| line.windows(2)).filter(crosses).count() % 2 == 1
    }

    #[test]
    fn an_outline_encloses_its_region_and_its_heart_and_nothing_else() {
        for (&lattice, rows) in Lattice::ALL.iter().flat_map(|lattice| [1, 2, 3, 8].map(|rows| (lattice, rows))) {
            for board in RandomBoards::new(rows, 7, 2, 5).unwrap().rules(Rules::Free).lattice(lattice).take(30) {
                let puzzle = Puzzle::new(&board).unwrap();
                let (frame, region) = (Frame::new(&puzzle), Game::new(&puzzle).region(Cell::new(rows / 2, 3)));
                let outline = frame.outline(&region);
                assert!(outline.iter().all(|line| line.first() == line.last()));
                assert!(encloses(&outline, frame.heart(&region).map(|value| value + 0.01)));
                for cell in (0..rows * 7).map(|index| Cell::new(index / 7, index % 7)) {
                    let center = frame.center(cell).map(|value| value + 0.01);
                    assert_eq!(encloses(&outline, center), region.contains(&cell), "{cell} of {board:?}");
                }
            }
        }
    }
}
