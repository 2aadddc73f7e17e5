//! The JSON messages that other tools rely on. Unknown fields are ignored, and fields are only ever added.

mod job;
mod outcome;

pub use job::{Algorithm, Job};
pub use outcome::{Outcome, Stats, Status};
