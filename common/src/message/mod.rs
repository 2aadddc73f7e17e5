//! The JSON messages that other tools rely on. Unknown fields are ignored, and fields are only ever added.

mod board;
mod job;
mod outcome;

pub use board::{Board, Swatch};
pub use job::{Algorithm, Job};
pub use outcome::{Outcome, Stats, Status};
