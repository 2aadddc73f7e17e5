//! The best next moves.

use floodq_common::{Algorithm, Move, Rules};
use floodq_search::Solver;
use floodq_search::advice::{self, Reason};
use serde::Serialize;

use crate::tools::with_duel_limits;
use crate::{Advice, Error, Position, Report};

/// How much to find out about the next move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Breadth {
    /// Stop at the first best move.
    One,
    /// Find every best move, and its reason.
    #[default]
    All,
    /// Also find what each legal move costs.
    Costs,
}

/// The best moves in a position.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Hint {
    /// The moves still needed, by the best solution found.
    pub length: usize,
    /// No finish is shorter than this. If it equals `length`, the moves are proven best.
    pub lower_bound: usize,
    /// Moves that each begin a finish of `length` moves. There are none if the game is won.
    pub moves: Vec<Choice>,
    /// How many other moves were neither shown to be as good nor ruled out in time. Left out if only one was sought.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undecided: Option<usize>,
    /// Every legal move with its `cost`, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub costs: Option<Vec<Choice>>,
}

/// A move that can be played next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Choice {
    /// The move. In JSON its `row`, `col` and `color` stand beside the other fields.
    #[serde(flatten)]
    pub step: Move,
    /// The name of the node to touch, on a graph whose nodes have names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// Why it is good, if a rule of thumb says so: a `rule`, and perhaps a `color`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<serde_json::Map<String, serde_json::Value>>"))]
    pub reason: Option<Reason>,
    /// How much longer it makes the shortest game: 0 for a best move. Left out if that was not proven in time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<usize>,
}

impl Choice {
    fn new(position: &Position, step: Move) -> Self {
        Self { step, node: position.job.board.nodes.get(step.col).cloned(), reason: None, cost: None }
    }
}

/// The best moves in `position`. A game for two always gets every move, with its score.
pub fn hint(
    solver: &Solver,
    position: &Position,
    breadth: Breadth,
) -> Result<Report<Advice<Hint, floodq_duel::Hint>>, Error> {
    let hint = match breadth {
        _ if position.puzzle.rules() == Rules::TwoPlayer => Advice::Duel(with_duel_limits(solver, |limits| {
            floodq_duel::hint(&position.puzzle, &position.moves, limits)
        })?),
        Breadth::One => Advice::Solitaire(first_best_move(solver, position)?),
        Breadth::All | Breadth::Costs => Advice::Solitaire(best_moves(solver, position)?),
    };
    Ok(Report::new(&position.job, hint))
}

fn first_best_move(solver: &Solver, position: &Position) -> Result<Hint, Error> {
    let solution = solver.clone().algorithm(Algorithm::Optimal).solve(&position.now)?;
    let moves = Vec::from_iter(solution.moves.first().map(|&step| Choice::new(position, step)));
    Ok(Hint { length: solution.moves.len(), lower_bound: solution.lower_bound, moves, ..Hint::default() })
}

fn best_moves(solver: &Solver, position: &Position) -> Result<Hint, Error> {
    let found = advice::hint(solver, &position.puzzle, &position.moves)?;
    Ok(Hint {
        length: found.length,
        lower_bound: found.lower_bound,
        moves: found
            .moves
            .iter()
            .map(|best| Choice { reason: best.reason, ..Choice::new(position, best.step) })
            .collect(),
        undecided: Some(found.undecided),
        costs: None,
    })
}
