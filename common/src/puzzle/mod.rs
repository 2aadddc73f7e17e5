//! The game: a checked board, its regions, and the referee that plays moves on it.

mod bitboard;
pub(crate) mod checked;
pub(crate) mod error;
mod patches;
mod random;
pub(crate) mod referee;
mod regions;

pub use checked::BLANK;
pub use random::RandomBoards;
pub use referee::IllegalMove;
pub use regions::RegionGraph;
