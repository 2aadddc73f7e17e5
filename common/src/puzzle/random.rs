//! Seeded random boards.

use super::BLANK;
use crate::PuzzleError;
use crate::board::{Board, Rules};
use crate::limits::{MAX_CELLS, MAX_COLORS};
use crate::topology::Lattice;

const SYMBOLS: &[u8; MAX_COLORS] = b"abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ+@";

/// An endless series of boards whose cells are drawn uniformly. A seed gives the same series on every machine.
#[derive(Clone, Debug)]
pub struct RandomBoards {
    rows: usize,
    cols: usize,
    colors: u32,
    blanks: f64,
    rules: Option<Rules>,
    lattice: Option<Lattice>,
    random: fastrand::Rng,
}

impl RandomBoards {
    /// Boards of `rows` by `cols` squares, under fixed rules, in up to `colors` colors.
    pub fn new(rows: usize, cols: usize, colors: usize, seed: u64) -> Result<Self, PuzzleError> {
        match (rows.saturating_mul(cols), colors) {
            (0, _) => Err(PuzzleError::Empty),
            (_, 0) => Err(PuzzleError::AllBlank),
            (cells, _) if cells > MAX_CELLS => Err(PuzzleError::TooManyCells { rows, cols }),
            (_, colors) if colors > MAX_COLORS => Err(PuzzleError::TooManyColors),
            _ => {
                let random = fastrand::Rng::with_seed(seed);
                Ok(Self { rows, cols, colors: colors as u32, blanks: 0.0, rules: None, lattice: None, random })
            }
        }
    }

    /// Sets the rules.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules: Some(rules), ..self }
    }

    /// Sets the lattice. A graph gets all the cells in one row, and edges that join them into one piece.
    pub fn lattice(self, lattice: Lattice) -> Self {
        Self { lattice: Some(lattice), ..self }
    }

    /// Makes each cell blank with this chance. Blanks may leave a board that its rules refuse.
    pub fn blanks(self, chance: f64) -> Self {
        Self { blanks: chance, ..self }
    }

    fn cell(&mut self) -> char {
        if self.blanks > 0.0 && self.random.f64() < self.blanks {
            return BLANK;
        }
        char::from(SYMBOLS[self.random.u32(..self.colors) as usize])
    }

    /// A random tree, and as many further edges as give a node about four neighbors, as a square has.
    fn edges(&mut self, nodes: usize) -> Vec<[usize; 2]> {
        // `usize` would draw other numbers on a 32-bit machine.
        let mut earlier = |node: usize| self.random.u32(..node as u32) as usize;
        let mut edges: Vec<_> = (1..nodes).flat_map(|node| [[earlier(node), node], [earlier(node), node]]).collect();
        edges.dedup();
        edges
    }
}

impl Iterator for RandomBoards {
    type Item = Board;

    fn next(&mut self) -> Option<Board> {
        let mut board = Board::new((0..self.rows).map(|_| (0..self.cols).map(|_| self.cell()).collect::<String>()));
        board.rules = self.rules;
        board.lattice = self.lattice;
        if self.lattice == Some(Lattice::Graph) {
            (board.rows, board.edges) = (vec![board.rows.concat()], self.edges(self.rows * self.cols));
        }
        Some(board)
    }
}
