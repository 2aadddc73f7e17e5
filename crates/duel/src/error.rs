//! Why there is no answer.

use floodq_common::puzzle::IllegalMove;

/// Why a game for two got no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DuelError {
    /// The puzzle is for one player.
    #[error("the board does not have two-player rules")]
    OnePlayer,
    /// One of the given moves is against the rules.
    #[error("move {number} cannot be played: {cause}")]
    Illegal {
        /// Which move, counted from 1.
        number: usize,
        /// What is wrong with it.
        cause: IllegalMove,
    },
    /// The referee refused the engine's game. This is a fault in floodq.
    #[error("the solver's answer was wrong ({0}): please report this board")]
    Refused(String),
}
