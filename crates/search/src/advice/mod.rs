//! Hints and reviews for a player, on top of [`Solver`].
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

mod hint;
mod reason;
mod review;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use floodq_common::puzzle::IllegalMove;
use floodq_common::{Algorithm, Game, Move, Puzzle};
pub use hint::{Hint, hint};
pub use reason::{Reason, Suggestion};
pub use review::{Judgment, Review, review};

use crate::{Solution, SolveError, Solver};

/// Why there is no advice.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AdviceError {
    /// One of the player's moves is against the rules.
    #[error("move {number} cannot be played: {cause}")]
    #[non_exhaustive]
    Illegal {
        /// Which move, counted from 1.
        number: usize,
        /// What is wrong with it.
        cause: IllegalMove,
    },
    /// The solver failed.
    #[error(transparent)]
    Solve(#[from] SolveError),
}

/// The board after `moves`. Moves on it may still use every color of `puzzle`.
pub fn position(puzzle: &Puzzle, moves: &[Move]) -> Result<Puzzle, AdviceError> {
    let mut game = Game::new(puzzle);
    for (&step, number) in moves.iter().zip(1..) {
        game.play(step).map_err(|cause| AdviceError::Illegal { number, cause })?;
    }
    Ok(game.position())
}

/// Many searches under one time limit.
#[derive(Clone)]
struct Searches {
    solver: Solver,
    began: Instant,
}

impl Searches {
    fn new(solver: &Solver) -> Self {
        Self { solver: solver.clone().algorithm(Algorithm::Optimal), began: Instant::now() }
    }

    fn time_left(&self) -> Duration {
        let (time_limit, _) = self.solver.limits();
        if self.solver.stop.is_stopped() { Duration::ZERO } else { time_limit.saturating_sub(self.began.elapsed()) }
    }

    fn solve(&self, position: &Puzzle, at_most: Duration) -> Result<Solution, SolveError> {
        self.solver.clone().time_limit(at_most.min(self.time_left())).solve(position)
    }

    /// The same, for one of many searches that run side by side on the solver's threads.
    fn side_by_side(&self) -> Self {
        let threads = self.solver.pool().map_or(1, |pool| pool.current_num_threads());
        let (_, memory_limit) = self.solver.limits();
        Self { solver: self.solver.clone().threads(1).memory_limit(memory_limit / threads as u64), began: self.began }
    }
}
