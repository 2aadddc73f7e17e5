//! A player's game, judged move by move.

use std::time::Duration;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Move, Puzzle};
use serde::Serialize;

use super::{AdviceError, Searches, Suggestion, position};
use crate::{Solution, Solver};

/// How a game compares with the best.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// Whether the board has one color after the last move.
    pub won: bool,
    /// The shortest solution found for the board as it began.
    pub length: usize,
    /// No solution is shorter than this.
    pub lower_bound: usize,
    /// The player's moves, in order.
    pub moves: Vec<Judgment>,
    /// The best finish found after the last move. It is empty if the game is won.
    pub finish: Vec<Move>,
}

/// What one move did. A number that was not proven in time is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Judgment {
    /// The move. In JSON its `row`, `col` and `color` stand beside the other fields.
    #[serde(flatten)]
    pub step: Move,
    /// The fewest moves still needed after it.
    pub remaining: Option<usize>,
    /// How much longer it made the shortest game: 0 for a best move.
    pub lost: Option<usize>,
    /// A best move in its place, if it lost ground and the game was not already won.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub better: Option<Suggestion>,
}

/// Replays `moves` on `puzzle`, and finds those that lost ground.
pub fn review(solver: &Solver, puzzle: &Puzzle, moves: &[Move]) -> Result<Review, AdviceError> {
    let searches = Searches::new(solver);
    let last = searches.solve(&position(puzzle, moves)?, Duration::MAX)?;
    let optimum = |solution: &Solution| solution.is_optimal().then_some(solution.moves.len());
    let unjudged = |&step| Judgment { step, remaining: None, lost: None, better: None };
    let mut judgments: Vec<Judgment> = moves.iter().map(unjudged).collect();

    // Backward, since late positions are the easy ones: a hard opening then costs only its own verdicts.
    let (mut remaining, mut first) = (optimum(&last), moves.is_empty().then(|| last.clone()));
    for (played, judgment) in judgments.iter_mut().enumerate().rev() {
        judgment.remaining = remaining.take();
        if played > 0 && searches.time_left().is_zero() {
            continue;
        }
        let before = position(puzzle, &moves[..played])?;
        let solution = searches.solve(&before, Duration::MAX)?;
        remaining = optimum(&solution);
        judgment.lost = judgment.remaining.zip(remaining).map(|(after, before)| (after + 1).saturating_sub(before));
        let better = solution.moves.first().filter(|_| judgment.lost > Some(0));
        judgment.better = better.map(|&step| Suggestion::explained(&before, &RegionGraph::new(&before), step));
        first = Some(solution);
    }

    let (length, lower_bound) = first.map_or((0, 0), |first| (first.moves.len(), first.lower_bound));
    // Where time ran out, the player's own game may be the best one known.
    let length = length.min(moves.len() + last.moves.len());
    Ok(Review { won: last.moves.is_empty(), length, lower_bound, moves: judgments, finish: last.moves })
}
