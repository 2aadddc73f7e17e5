//! The position that a player's moves lead to.

use floodq_common::puzzle::IllegalMove;
use floodq_common::{Game, Move, Puzzle};

use crate::SolveError;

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
