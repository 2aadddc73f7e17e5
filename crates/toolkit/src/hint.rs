//! The best next moves.

use floodq_common::{Move, Rules};
use floodq_search::Solver;
use floodq_search::advice::{Detail, Notebook, Reason};
use serde::Serialize;

use crate::{Advice, Error, Position, Report};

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
    /// If it was asked for, each legal move whose `cost` was proven in time.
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
    /// How much longer it makes the shortest game: 0 for a best move.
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
    detail: Detail,
    notebook: &mut Notebook,
) -> Result<Report<Advice<Hint, floodq_duel::Hint>>, Error> {
    let Position { job, puzzle, moves, .. } = position;
    if puzzle.rules() == Rules::TwoPlayer {
        let hint = solver.with_duel_limits(|limits| floodq_duel::hint(puzzle, moves, limits))?;
        return Ok(Report::new(job, Advice::Duel(hint)));
    }
    let found = notebook.hint(solver, puzzle, moves, detail)?;
    let costs = found.costs.iter().map(|legal| Choice { cost: Some(legal.cost), ..Choice::new(position, legal.step) });
    let hint = Hint {
        length: found.length,
        lower_bound: found.lower_bound,
        moves: found
            .moves
            .iter()
            .map(|best| Choice { reason: best.reason, ..Choice::new(position, best.step) })
            .collect(),
        undecided: (detail != Detail::One).then_some(found.undecided),
        costs: (detail == Detail::Costs).then(|| costs.collect()),
    };
    Ok(Report::new(job, Advice::Solitaire(hint)))
}
