//! Every next move that keeps the optimum.

use std::time::Duration;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Move, Puzzle};
use serde::Serialize;

use super::candidates::Candidates;
use super::position::{AdviceError, position};
use super::reason::{Explainer, Suggestion};
use super::searches::Searches;
use crate::Solver;

/// A bound decides most moves at once, and one hard move must not use up the time of the rest. So all get a short
/// search, and those still undecided get longer ones.
const FIRST_TIME: Duration = Duration::from_micros(500);
const TIME_GROWTH: u32 = 4;

/// The best moves in a position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// The moves still needed, by the best solution found.
    pub length: usize,
    /// No finish is shorter than this.
    pub lower_bound: usize,
    /// Moves that begin a finish of `length` moves, row by row. Each names the start, or its region's first cell.
    pub moves: Vec<Suggestion>,
    /// How many other moves were neither shown to be as good nor ruled out in time.
    pub undecided: usize,
}

impl Hint {
    /// Whether `length` is proven to be the fewest moves.
    pub fn is_optimal(&self) -> bool {
        self.length == self.lower_bound
    }
}

/// Lists every move that keeps the optimum of `puzzle`, once the moves `after` have been played.
pub fn hint(solver: &Solver, puzzle: &Puzzle, after: &[Move]) -> Result<Hint, AdviceError> {
    let position = position(puzzle, after)?;
    let graph = RegionGraph::new(&position);
    let mut searches = Searches::new(solver, &position, &graph);
    let finish = searches.finish(&[], 0..usize::MAX)?;
    let (length, lower_bound) = (finish.moves.len(), finish.lower_bound);
    let Some(&known) = finish.moves.first() else {
        return Ok(Hint { length, lower_bound, moves: Vec::new(), undecided: 0 });
    };
    let mut undecided = Candidates::new(&position, &graph);
    let (mut best, mut time) = (vec![undecided.remove(known)], FIRST_TIME);
    while length == lower_bound && undecided.count() > 0 && !searches.time_left().is_zero() {
        let is_last_round = time >= searches.time_left();
        best.extend(searches.keeping_optimum(&[], &mut undecided, length, time)?);
        if is_last_round {
            break;
        }
        time = time.saturating_mul(TIME_GROWTH);
    }

    best.sort_by_key(|step| (step.cell(), step.color));
    let explainer = Explainer::new(&position, &graph);
    let moves = best.into_iter().map(|step| explainer.suggest(step)).collect();
    Ok(Hint { length, lower_bound, moves, undecided: undecided.count() })
}
