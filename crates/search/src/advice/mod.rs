//! Hints and reviews for a player, on top of [`Solver`](crate::Solver).
//!
//! Both always search for proofs, whatever the solver's algorithm, and its time limit covers the whole call. What is not
//! proven by then is marked as such.
//!
//! ```
//! use floodq_search::{Board, Puzzle, Solver, advice};
//!
//! let puzzle = Puzzle::new(&Board::new(["aab", "cab", "ccb"]))?;
//! let hint = advice::hint(&Solver::new(), &puzzle, &[])?;
//! assert_eq!((hint.length, hint.moves.len()), (2, 2));
//!
//! let review = advice::review(&Solver::new(), &puzzle, &[hint.moves[0].step])?;
//! assert_eq!((review.won, review.moves[0].lost), (false, Some(0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(test)]
pub(crate) mod brute_force;
mod candidates;
mod hint;
mod moves;
mod notebook;
mod position;
mod reason;
mod review;
mod searches;
#[cfg(test)]
mod tests;

pub use candidates::{Candidates, fixed_start};
pub use hint::{Detail, Hint, MoveCost, hint};
pub use moves::{MoveError, parse_moves};
pub use notebook::Notebook;
pub use position::{AdviceError, position};
pub use reason::{Reason, Suggestion};
pub use review::{Judgment, Review, review};
pub use searches::{Finish, Searches};
