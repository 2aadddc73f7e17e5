//! The regular arrangements of cells, and which cells touch in each.

use super::Cell;
use crate::named_enum;

named_enum! {
    /// The shape of a board's cells, and which of them touch.
    #[derive(Default)]
    pub enum Lattice as "lattice" {
        /// Each cell touches the four beside, above and below it.
        #[default]
        Squares = "squares",
        /// Cell (r, c) touches those above and below it, and (r, c+1) when r+c is odd, else (r, c-1).
        Triangles = "triangles",
        /// Hexagons with their points up. Odd rows lie half a cell to the right.
        Hexagons = "hexagons",
        /// Hexagons with flat tops. Odd columns lie half a cell lower.
        HexagonColumns = "hexagon-columns",
        /// Squares that touch at their corners too.
        Diagonals = "diagonals",
        /// Squares on a board whose opposite edges touch.
        Torus = "torus",
        /// One row of nodes, which touch only by the board's `edges`.
        Graph = "graph",
    }
}

impl Lattice {
    /// The rows down and columns across from `cell` to each of its neighbors.
    pub(super) fn steps(self, Cell { row, col }: Cell) -> &'static [[isize; 2]] {
        match self {
            Self::Squares | Self::Torus => &[[-1, 0], [0, -1], [0, 1], [1, 0]],
            Self::Triangles if (row ^ col) % 2 == 0 => &[[-1, 0], [0, -1], [1, 0]],
            Self::Triangles => &[[-1, 0], [0, 1], [1, 0]],
            Self::Hexagons if row % 2 == 0 => &[[-1, -1], [-1, 0], [0, -1], [0, 1], [1, -1], [1, 0]],
            Self::Hexagons => &[[-1, 0], [-1, 1], [0, -1], [0, 1], [1, 0], [1, 1]],
            Self::HexagonColumns if col % 2 == 0 => &[[-1, -1], [-1, 0], [-1, 1], [0, -1], [0, 1], [1, 0]],
            Self::HexagonColumns => &[[-1, 0], [0, -1], [0, 1], [1, -1], [1, 0], [1, 1]],
            Self::Diagonals => &[[-1, -1], [-1, 0], [-1, 1], [0, -1], [0, 1], [1, -1], [1, 0], [1, 1]],
            Self::Graph => &[],
        }
    }

    /// Whether `cell` touches the cell on its right.
    pub fn touches_right(self, cell: Cell) -> bool {
        self.steps(cell).contains(&[0, 1])
    }

    /// Whether `cell` touches the cell on its left.
    pub fn touches_left(self, cell: Cell) -> bool {
        self.steps(cell).contains(&[0, -1])
    }

    /// The cells that touch `cell` on a board of `rows` by `cols`, each once.
    ///
    /// A graph's edges belong to its board, so there ask [`Puzzle::neighbors`](crate::Puzzle::neighbors).
    #[inline]
    pub fn neighbors(self, cell: Cell, rows: usize, cols: usize) -> impl Iterator<Item = Cell> {
        let moved = move |place: usize, step: isize, count: usize| match place.wrapping_add_signed(step) {
            inside if inside < count => Some(inside),
            // With fewer than three, wrapping around would lead to the cell itself, or to a neighbor again.
            _ if self == Self::Torus && count > 2 => Some(if step < 0 { count - 1 } else { 0 }),
            _ => None,
        };
        let steps = self.steps(cell).iter();
        steps.filter_map(move |&[down, across]| {
            Some(Cell::new(moved(cell.row, down, rows)?, moved(cell.col, across, cols)?))
        })
    }
}
