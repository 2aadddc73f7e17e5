//! Boards, board formats and messages of floodq.
//!
//! A [`Board`] is a board as someone wrote it. [`Puzzle::new`] checks it, and everything downstream trusts the result.
//! A [`Job`] asks for a board to be solved, and an [`Outcome`] answers it.

mod colors;
pub mod format;
pub mod limits;
pub mod message;
mod printable;
pub mod puzzle;

#[doc(hidden)]
pub use colors::shades;
pub use message::{Algorithm, Board, Job, Outcome, Stats, Status, Swatch};
#[doc(hidden)]
pub use printable::Printable;
pub use puzzle::{Cell, Game, Lattice, Move, Puzzle, PuzzleError, Rules, Start};
