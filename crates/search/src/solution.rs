//! What the solver answers, and the referee's check of it.

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Algorithm, Game, Move, Puzzle, Stats};

use crate::engine::Plan;

/// Winning moves, and how far from the shortest they can be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Moves that the referee has seen win.
    pub moves: Vec<Move>,
    /// No solution is shorter than this.
    pub lower_bound: usize,
    /// The size of the graph and the work done.
    pub stats: Stats,
}

impl Solution {
    /// Whether the moves are proven to be the fewest.
    pub fn is_optimal(&self) -> bool {
        self.moves.len() == self.lower_bound
    }
}

/// Why a puzzle got no solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The algorithm does not play by the puzzle's rules.
    #[error("the algorithm {0} plays fixed rules only: for free rules use optimal, beam or greedy")]
    NeedsFixedRules(Algorithm),
    /// The referee refused an engine's answer. This is a fault in floodq.
    #[error("the solver's answer was wrong ({0}): please report this board")]
    Refused(String),
    /// A proof was asked for, but the puzzle has free rules.
    #[error("there is no proof file under free rules, only under fixed rules")]
    NoProofUnderFreeRules,
    /// A proof was asked for, but the game is for two.
    #[error("there is no proof file for a game for two")]
    NoProofForTwoPlayers,
    /// A shortest solution was asked for, but the game is for two. [`Solver::run`](crate::Solver::run) scores it.
    #[error("a game for two has a score, not a shortest solution: solve it, or ask for a hint or a review")]
    TwoPlayers,
    /// This build has no engine for the algorithm.
    #[error("the algorithm {0} is not supported")]
    Unsupported(Algorithm),
}

/// The plan as moves on cells, once the referee has seen them win.
pub(crate) fn refereed_moves(puzzle: &Puzzle, graph: &RegionGraph, plan: &Plan) -> Result<Vec<Move>, String> {
    let start = puzzle.start().filter(|_| !puzzle.has_best_start());
    let cell = |region: u32| start.unwrap_or_else(|| graph.anchor(region as usize));
    let moves: Vec<Move> =
        plan.steps.iter().map(|step| Move::new(cell(step.region), puzzle.colors()[usize::from(step.color)])).collect();
    if !Game::is_won_by(puzzle, &moves).map_err(|error| error.to_string())? {
        return Err("its moves do not win".into());
    }
    if plan.lower_bound > moves.len() {
        return Err("its lower bound is above its own length".into());
    }
    Ok(moves)
}

#[cfg(test)]
mod tests {
    use floodq_common::Board;

    use super::*;
    use crate::engine::Step;

    #[test]
    fn the_referee_refuses_a_wrong_plan() {
        let puzzle = Puzzle::new(&Board::new(["abc"])).unwrap();
        let judge = |colors: &[u8], lower_bound| {
            let steps = colors.iter().map(|&color| Step { region: 0, color }).collect();
            refereed_moves(&puzzle, &RegionGraph::new(&puzzle), &Plan { steps, lower_bound, ..Plan::default() })
        };
        assert!(judge(&[1, 2], 2).is_ok());
        assert!(judge(&[2, 1], 2).is_err());
        assert!(judge(&[1, 2], 3).is_err());
    }
}
