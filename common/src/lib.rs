//! Boards, board formats and messages of floodq.
//!
//! A [`Board`] is a board as someone wrote it. [`Puzzle::new`] checks it, and everything downstream trusts the result.
//! A [`Job`] asks for a board to be solved, and an [`Outcome`] answers it.

mod board;
mod colors;
mod duration;
pub mod format;
pub mod limits;
pub mod message;
mod names;
mod printable;
pub mod puzzle;
mod topology;

#[doc(hidden)]
pub use colors::{hex, label_shade, shades};
#[doc(hidden)]
pub use duration::{BadDuration, parse_duration};
pub use message::{Algorithm, Board, Job, Outcome, Stats, Status, Swatch};
#[doc(hidden)]
pub use printable::{Printable, escape_json};
pub use puzzle::{Cell, Game, Lattice, Move, Puzzle, PuzzleError, Rules, Start};
#[doc(hidden)]
pub use topology::{Outlines, Topology};
