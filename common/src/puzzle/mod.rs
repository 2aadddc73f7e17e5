//! The game: a checked board, its regions, and the referee that plays moves on it.

mod bitboard;
mod checked;
mod error;
mod patches;
mod random;
mod referee;
mod regions;

pub use checked::{BLANK, Puzzle};
pub use error::PuzzleError;
pub use random::RandomBoards;
pub use referee::{Game, IllegalMove};
#[doc(hidden)]
pub use regions::RegionGraph;

pub use crate::board::{Move, Rules, Start};
pub use crate::names::UnknownName;
pub(crate) use crate::names::named_enum;
pub use crate::topology::{Cell, GraphError, Lattice};
