//! A board as someone wrote it, and the words that describe its game.

mod json;
mod rules;
mod start;
mod swatch;
mod written;

pub use rules::{Move, Rules};
pub use start::Start;
pub use swatch::Swatch;
pub use written::Board;
