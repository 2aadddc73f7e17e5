//! Every next move that keeps the optimum.

use std::time::Duration;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Move, Puzzle};
use serde::Serialize;

use super::candidates::{Candidates, fixed_start};
use super::notebook::Notebook;
use super::position::AdviceError;
use super::reason::{Explainer, Suggestion};
use super::searches::Searches;
use crate::{SolveError, Solver};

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
    /// Under [`Detail::Costs`], each legal move whose cost was proven in time, row by row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub costs: Vec<MoveCost>,
}

/// What one move would cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MoveCost {
    /// The move. In JSON its `row`, `col` and `color` stand beside `cost`.
    #[serde(flatten)]
    pub step: Move,
    /// How much longer it makes the shortest game: 0 for a best move.
    pub cost: usize,
}

/// How much a hint finds out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// One best move. The others count as undecided.
    One,
    /// Every best move.
    #[default]
    Best,
    /// Every best move, and the cost of each legal move.
    Costs,
}

impl Hint {
    /// Whether `length` is proven to be the fewest moves.
    pub fn is_optimal(&self) -> bool {
        self.length == self.lower_bound
    }
}

/// Lists every move that keeps the optimum of `puzzle`, once the moves `after` have been played.
///
/// A [`Notebook`] gives less or more detail, and is faster for the positions of one game.
pub fn hint(solver: &Solver, puzzle: &Puzzle, after: &[Move]) -> Result<Hint, AdviceError> {
    Notebook::default().hint(solver, puzzle, after, Detail::Best)
}

/// The hint for the `position` that the moves `played` lead to, where no finish is shorter than `least`.
pub(super) fn find(
    searches: &mut Searches<'_>,
    played: &[Move],
    (position, graph): (&Puzzle, &RegionGraph),
    least: usize,
    detail: Detail,
) -> Result<Hint, SolveError> {
    let time_limit = searches.time_left();
    let finish = searches.finish(played, least..usize::MAX)?;
    let (length, lower_bound) = (finish.moves.len(), finish.lower_bound);
    let Some(&known) = finish.moves.first() else {
        return Ok(Hint { length, lower_bound, moves: Vec::new(), undecided: 0, costs: Vec::new() });
    };
    let mut undecided = Candidates::new(position, graph);
    let mut best = vec![undecided.remove(known)];
    let mut time = searches.time_left() / u32::try_from(undecided.count()).unwrap_or(u32::MAX).max(1);
    if fixed_start(position).is_none() {
        // There are many moves. One seldom takes longer than the first search did, and a search cut short is wasted.
        time = time.min(time_limit.saturating_sub(searches.time_left()).saturating_mul(TIME_GROWTH));
    }
    time = time.max(FIRST_TIME);
    while detail != Detail::One && length == lower_bound && undecided.count() > 0 && !searches.time_left().is_zero() {
        let is_last_round = time >= searches.time_left();
        best.extend(searches.keeping_optimum(played, &mut undecided, length, time)?);
        if is_last_round {
            break;
        }
        time = time.saturating_mul(TIME_GROWTH);
    }

    best.sort_by_key(|step| (step.cell(), step.color));
    let mut costs = Vec::new();
    if detail == Detail::Costs && length == lower_bound {
        let (legal, mut region) = (Candidates::legal(position, graph), 0);
        for step in std::iter::repeat_with(|| legal.batch(&mut region, 1)).take_while(|own| !own.is_empty()).flatten() {
            let cost = if best.binary_search_by_key(&(step.cell(), step.color), |own| (own.cell(), own.color)).is_ok() {
                0
            } else if undecided.contains(step) {
                continue;
            } else if fixed_start(position).is_some() {
                // A larger flood is never worse, so a move is wasted at worst.
                1
            } else if searches.time_left().is_zero() {
                continue;
            } else {
                let finish = searches.finish(&[played, &[step]].concat(), length..usize::MAX)?;
                if finish.moves.len() > finish.lower_bound.max(length) {
                    continue;
                }
                finish.moves.len() + 1 - length
            };
            costs.push(MoveCost { step, cost });
        }
    }
    let explainer = Explainer::new(position, graph);
    let moves = best.into_iter().map(|step| explainer.suggest(step)).collect();
    Ok(Hint { length, lower_bound, moves, undecided: undecided.count(), costs })
}
