//! The best next moves, and their JSON.

use floodq_common::{Board, Move, Puzzle, PuzzleError};
use floodq_search::Solver;
use floodq_search::advice::{self, AdviceError, Reason};
use serde::Serialize;

/// How many best moves to look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// Stop at the first, which is much quicker under free rules.
    One,
    /// Find them all, and their reasons.
    All,
}

/// Why there is no hint.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HintError {
    /// The board cannot be played.
    #[error(transparent)]
    Board(#[from] PuzzleError),
    /// One of the moves played is illegal, or the solver failed.
    #[error(transparent)]
    Advice(#[from] AdviceError),
}

impl HintError {
    /// Whether the board or the moves are at fault, and not floodq.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Board(_) | Self::Advice(AdviceError::Illegal { .. }))
    }
}

/// The best moves in a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The moves still needed, by the best solution found.
    pub length: usize,
    /// No finish is shorter than this.
    pub lower_bound: usize,
    /// Moves that each begin a finish of `length` moves, with the rule of thumb that each follows.
    pub moves: Vec<(Move, Option<Reason>)>,
    /// How many other moves were neither shown to be as good nor ruled out in time. `None` if only one was sought.
    pub undecided: Option<usize>,
    board: Board,
}

/// The best moves on `board`, once the moves `played` have been played.
pub fn hint(solver: &Solver, board: &Board, played: &[Move], breadth: Breadth) -> Result<Hint, HintError> {
    let puzzle = Puzzle::new(board)?;
    if breadth == Breadth::All {
        return Ok(Hint::new(advice::hint(solver, &puzzle, played)?, board));
    }
    let solution = solver.solve(&advice::position(&puzzle, played)?).map_err(AdviceError::from)?;
    let moves = solution.moves.first().map(|&step| (step, None)).into_iter().collect();
    let (length, lower_bound) = (solution.moves.len(), solution.lower_bound);
    Ok(Hint { length, lower_bound, moves, undecided: None, board: board.clone() })
}

impl Hint {
    /// A hint that has already been found for `board`.
    pub fn new(found: advice::Hint, board: &Board) -> Self {
        let moves = found.moves.iter().map(|best| (best.step, best.reason)).collect();
        let (length, lower_bound) = (found.length, found.lower_bound);
        Self { length, lower_bound, moves, undecided: Some(found.undecided), board: board.clone() }
    }

    /// The hint as it is serialized.
    pub fn to_json(&self) -> HintJson {
        let suggestion = |&(step, reason): &(Move, Option<Reason>)| Suggestion {
            step,
            node: self.board.nodes.get(step.col).cloned(),
            reason,
        };
        let moves = self.moves.iter().map(suggestion).collect();
        HintJson { length: self.length, lower_bound: self.lower_bound, moves, undecided: self.undecided }
    }
}

/// The best moves in a position.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Hint"))]
pub struct HintJson {
    /// The moves still needed, by the best solution found.
    length: usize,
    /// No finish is shorter than this. If it equals `length`, the moves are proven best.
    lower_bound: usize,
    /// Moves that each begin a finish of `length` moves. There are none if the game is won.
    moves: Vec<Suggestion>,
    /// How many other moves were neither shown to be as good nor ruled out in time. Left out if only one was sought.
    #[serde(skip_serializing_if = "Option::is_none")]
    undecided: Option<usize>,
}

/// A move to play.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Suggestion {
    #[serde(flatten)]
    step: Move,
    /// The name of the node to touch, on a graph whose nodes have names.
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<String>,
    /// Why it is good, if a rule of thumb says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<serde_json::Map<String, serde_json::Value>>"))]
    reason: Option<Reason>,
}
