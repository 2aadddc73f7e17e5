//! The game: a checked board, its regions, and the referee that plays moves on it.

mod bitboard;
mod checked;
mod error;
mod lattice;
mod random;
mod referee;
mod regions;
mod rules;

pub use checked::{BLANK, Puzzle};
pub use error::PuzzleError;
pub use lattice::{Cell, Lattice};
pub use random::RandomBoards;
pub use referee::{Game, IllegalMove};
#[doc(hidden)]
pub use regions::RegionGraph;
pub(crate) use rules::named_enum;
pub use rules::{Move, Rules, Start, UnknownName};
