//! Perfect play for two-player flood games, such as Filler and 7 Colors.
//!
//! Every score in an answer is the first player's cells less the other's, whoever is to move.
//!
//! ```
//! use floodq_common::{Board, Puzzle, Rules};
//! use floodq_duel::{Limits, solve};
//!
//! let mut board = Board::new(["abcd", "cdab", "badc"]);
//! board.rules = Some(Rules::TwoPlayer);
//! let solution = solve(&Puzzle::new(&board)?, Limits::default())?;
//! assert!(solution.is_optimal());
//! println!("play {} for a score of {}", solution.moves[0].color, solution.score);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod analysis;
mod budget;
mod error;
mod line;
mod lookahead;
mod position;
mod proof;
mod solve;
#[cfg(test)]
mod tests;
mod tuning;

pub use advice::{Hint, Judgment, Review, ScoredMove, hint, review};
pub use budget::Limits;
pub use error::DuelError;
pub use solve::{Solution, solve};
