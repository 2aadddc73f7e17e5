//! The model that all of floodq shares: boards, their referee, doubts and messages.
//!
//! A [`Board`] is a board as someone wrote it. [`Puzzle::new`] checks it, and everything downstream trusts the result.
//! A [`Job`] asks for a board to be solved, and an [`Outcome`] answers it.

mod address;
mod board;
pub mod colors;
mod doubt;
pub mod limits;
mod message;
mod names;
mod printable;
pub mod puzzle;
mod quantities;
mod topology;

pub use address::public_name;
pub use board::{Board, Move, Rules, Start, Swatch};
pub use doubt::{Assumption, Cure, Doubt, Spelling};
pub use message::{Algorithm, Job, Outcome, Stats, Status};
pub use names::UnknownName;
pub use printable::{Printable, escape_json, is_unprintable};
pub use puzzle::checked::Puzzle;
pub use puzzle::error::PuzzleError;
pub use puzzle::referee::Game;
pub use quantities::{BadDuration, parse_duration, parse_size};
pub use topology::{Cell, GraphError, Lattice, Outlines, Topology};
