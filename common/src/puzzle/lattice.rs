//! The shapes that cells can have, and which cells touch.

use serde::{Deserialize, Serialize};

use super::rules::named_enum;

/// A place on a board. Rows and columns count from 0. In JSON it is `[row, col]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "[usize; 2]", into = "[usize; 2]")]
pub struct Cell {
    /// Rows from the top.
    pub row: usize,
    /// Columns from the left.
    pub col: usize,
}

impl Cell {
    /// The cell at `row` and `col`.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }
}

impl From<[usize; 2]> for Cell {
    fn from([row, col]: [usize; 2]) -> Self {
        Self { row, col }
    }
}

impl From<Cell> for [usize; 2] {
    fn from(cell: Cell) -> Self {
        [cell.row, cell.col]
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}

named_enum! {
    /// The shape of a board's cells.
    #[derive(Default)]
    pub enum Lattice as "lattice" {
        /// Each cell touches the four beside, above and below it.
        #[default]
        Squares = "squares",
        /// Cell (r, c) touches those above and below it, and (r, c+1) when r+c is odd, else (r, c-1).
        Triangles = "triangles",
    }
}

impl Lattice {
    /// Whether `cell` touches the cell on its right.
    pub fn touches_right(self, cell: Cell) -> bool {
        self == Self::Squares || (cell.row + cell.col) % 2 == 1
    }

    /// Whether `cell` touches the cell on its left.
    pub fn touches_left(self, cell: Cell) -> bool {
        self == Self::Squares || (cell.row + cell.col).is_multiple_of(2)
    }

    /// The cells that touch `cell` on a board of `rows` by `cols`.
    pub fn neighbors(self, cell: Cell, rows: usize, cols: usize) -> impl Iterator<Item = Cell> {
        let Cell { row, col } = cell;
        [
            (row > 0).then(|| Cell::new(row - 1, col)),
            (col > 0 && self.touches_left(cell)).then(|| Cell::new(row, col - 1)),
            (col + 1 < cols && self.touches_right(cell)).then(|| Cell::new(row, col + 1)),
            (row + 1 < rows).then(|| Cell::new(row + 1, col)),
        ]
        .into_iter()
        .flatten()
    }
}
