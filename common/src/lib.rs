//! The model that all of floodq shares: boards, their referee, doubts and messages.
//!
//! A [`Board`] is a board as someone wrote it. [`Puzzle::new`] checks it, and everything downstream trusts the result.
//! A [`Job`] asks for a board to be solved, and an [`Outcome`] answers it.

mod board;
pub mod colors;
mod doubt;
mod duration;
pub mod limits;
mod message;
mod names;
mod printable;
pub mod puzzle;
mod topology;

pub use board::{Board, Move, Rules, Start, Swatch};
pub use doubt::{Assumption, Cure, Doubt, Spelling};
pub use duration::{BadDuration, parse_duration};
pub use message::{Algorithm, Job, Outcome, Stats, Status};
pub use names::UnknownName;
pub use printable::{Printable, escape_json, is_unprintable};
pub use puzzle::checked::Puzzle;
pub use puzzle::error::PuzzleError;
pub use puzzle::referee::Game;
pub use topology::{Cell, GraphError, Lattice, Outlines, Topology};
