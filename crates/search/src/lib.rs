//! Proves the shortest solution of Color Flood, Flood-It and Kami boards.
//!
//! ```
//! use floodq_search::{Board, Puzzle, Solver};
//!
//! let puzzle = Puzzle::new(&Board::new(["aab", "cab", "ccb"]))?;
//! let solution = Solver::new().solve(&puzzle)?;
//! assert!(solution.is_optimal());
//! assert_eq!(solution.moves.len(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod advice;
mod allocation;
mod budget;
mod cache;
mod engine;
mod fixed;
mod free;
mod pool;
mod progress;
mod solution;
mod solver;
#[cfg(test)]
mod tests;
mod vector;

pub use budget::{Budget, StopFlag};
pub use cache::Cache;
pub use floodq_common::{Algorithm, Board, Cell, Job, Lattice, Move, Outcome, Puzzle, Rules, Stats, Status};
pub use floodq_proof::LostSets;
pub use progress::Progress;
pub use solution::{Solution, SolveError};
pub use solver::Solver;
pub use vector::{check_vector_path, vector_path};
