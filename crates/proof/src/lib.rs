//! Checks a proof that a flood puzzle under fixed rules has no shorter solution.
//!
//! The checker trusts the board model and its referee, and shares nothing with the engines: it even finds the regions
//! for itself. `docs/guide/proofs.md` gives the file format, and proves the lemmas that `check.rs` relies on.
//!
//! ```
//! use floodq_common::{Board, Cell, Move, Puzzle};
//!
//! let puzzle = Puzzle::new(&Board::new(["abc"]))?;
//! let moves = ['b', 'c'].map(|color| Move::new(Cell::new(0, 0), color));
//! let mut file = Vec::new();
//! floodq_proof::write(&mut file, &puzzle, &moves, 2, &floodq_proof::LostSets::default())?;
//! assert!(floodq_proof::verify(&file[..], Some(&puzzle))?.is_optimal());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod error;
mod file;
mod index;
mod lanes;
mod lost;
mod reach;
mod regions;
#[cfg(test)]
mod tests;

use std::io::BufRead;

pub use error::{MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_SET_BYTES, ProofError};
pub use file::{write, write_outcome};
use floodq_common::{Assumption, Board, Doubt, Game, Puzzle, Rules};
pub use lost::LostSets;

/// What a proof has shown.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// The proof's moves win, and there are this many.
    pub length: usize,
    /// No solution is shorter than this.
    pub lower_bound: usize,
    /// How many sets the proof lists.
    pub sets: usize,
    /// The board that the proof is about.
    pub board: Board,
    /// The doubts about how that board was read. If one is blocking, the real puzzle may be another one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    /// The settings of the board that nothing in its picture or page gave.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<Assumption>,
}

impl Verified {
    /// Whether the moves are proven to be the fewest.
    pub fn is_optimal(&self) -> bool {
        self.length == self.lower_bound
    }
}

/// Checks the proof in `file`, and that it is about `board` if one is given. The colors may have other names there.
pub fn verify(file: impl BufRead, board: Option<&Puzzle>) -> Result<Verified, ProofError> {
    verify_until(file, board, &|| false)
}

/// As [`verify`], but gives up when `must_stop` says so. A stranger's file can take hours to check.
pub fn verify_until(
    file: impl BufRead,
    board: Option<&Puzzle>,
    must_stop: &dyn Fn() -> bool,
) -> Result<Verified, ProofError> {
    let mut reader = file::Reader::new(file);
    let header = reader.header()?;
    let puzzle = Puzzle::new(&header.board)?;
    if puzzle.rules() != Rules::Fixed {
        return Err(ProofError::Rules(puzzle.rules()));
    }
    if let Some(difference) = board.and_then(|board| regions::difference(&puzzle, board)) {
        return Err(ProofError::OtherBoard { difference });
    }
    if !Game::is_won_by(&puzzle, &header.moves)? {
        return Err(ProofError::NoWin);
    }
    let regions = regions::Regions::new(&puzzle);
    let order = header.regions.iter().map(|&cell| regions.at(cell).ok_or(ProofError::NoRegion { cell }));
    let order = order.collect::<Result<Vec<usize>, _>>()?;
    let mut index = index::Index::new(regions.count());
    while let Some(set) = reader.set(order.len())? {
        index.insert(set.need, set.line, set.bits.into_iter().map(|bit| order[bit]))?;
        check::go_on(must_stop)?;
    }
    index.finish();
    check::Checker { regions: &regions, index: &index, must_stop }.check(header.lower_bound)?;
    let file::Header { lower_bound, board, moves, doubts, assumed, .. } = header;
    Ok(Verified { length: moves.len(), lower_bound, sets: index.len(), board, doubts, assumed })
}
