//! A player's game, judged move by move.

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Move, Puzzle};
use serde::Serialize;

use super::position::{AdviceError, position};
use super::reason::{Explainer, Suggestion};
use super::searches::Searches;
use crate::Solver;

/// How a game compares with the best.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// Whether the board is won after the last move.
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
    position(puzzle, moves)?;
    let graph = RegionGraph::new(puzzle);
    let mut searches = Searches::new(solver, puzzle, &graph);
    let last = searches.finish(moves, 0..usize::MAX)?;
    let unjudged = |&step| Judgment { step, remaining: None, lost: None, better: None };
    let mut judgments: Vec<Judgment> = moves.iter().map(unjudged).collect();

    // Backward, since late positions are the easy ones: a hard opening then costs only its own verdicts.
    let (mut length, mut lower_bound) = (last.moves.len(), last.lower_bound);
    for (played, judgment) in judgments.iter_mut().enumerate().rev() {
        judgment.remaining = (length == lower_bound).then_some(length);
        // Under fixed rules a move never makes the finish longer, unless it spoils a won board or chooses the start.
        let has_start = puzzle.start().is_some() && (played > 0 || !puzzle.has_best_start());
        lower_bound = if has_start && lower_bound > 1 { lower_bound } else { 0 };
        // The player's move and the best finish after it are a finish too, so only a shorter one is looked for.
        length += 1;
        if played > 0 && searches.time_left().is_zero() {
            continue;
        }
        let finish = searches.finish(&moves[..played], lower_bound..length)?;
        (length, lower_bound) = (length.min(finish.moves.len()), lower_bound.max(finish.lower_bound));
        judgment.lost = judgment.remaining.filter(|_| length == lower_bound).map(|after| after + 1 - length);
        if let Some(&step) = finish.moves.first().filter(|_| judgment.lost > Some(0)) {
            let before = position(puzzle, &moves[..played])?;
            judgment.better = Some(Explainer::new(&before, &RegionGraph::new(&before)).suggest(step));
        }
    }
    Ok(Review { won: last.moves.is_empty(), length, lower_bound, moves: judgments, finish: last.moves })
}
