//! Seeded random boards.

use super::{BLANK, Lattice, PuzzleError, Rules};
use crate::Board;
use crate::limits::{MAX_CELLS, MAX_COLORS};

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

    /// Sets the lattice.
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
}

impl Iterator for RandomBoards {
    type Item = Board;

    fn next(&mut self) -> Option<Board> {
        let mut board = Board::new((0..self.rows).map(|_| (0..self.cols).map(|_| self.cell()).collect::<String>()));
        board.rules = self.rules;
        board.lattice = self.lattice;
        Some(board)
    }
}
