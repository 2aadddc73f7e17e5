//! Every next move that keeps the optimum.

use std::time::Duration;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Move, Puzzle};
use rayon::prelude::*;
use serde::Serialize;

use super::{AdviceError, Searches, Suggestion, position};
use crate::Solver;

/// Most moves are settled by a bound long before their own optimum is proven, and one hard move must not starve the rest.
/// So all get a short search, and those still open get longer ones.
const FIRST_SLICE: Duration = Duration::from_micros(500);
const SLICE_GROWTH: u32 = 4;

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
    let (searches, position) = (Searches::new(solver), position(puzzle, after)?);
    let solution = searches.solve(&position, Duration::MAX)?;
    let (length, lower_bound) = (solution.moves.len(), solution.lower_bound);
    let Some(&known) = solution.moves.first() else {
        return Ok(Hint { length, lower_bound, moves: Vec::new(), undecided: 0 });
    };
    let graph = RegionGraph::new(&position);
    let mut open = candidates(&position, &graph, known);
    let mut best = vec![known];

    let (searches, mut slice) = (searches.side_by_side(), FIRST_SLICE);
    while solution.is_optimal() && !open.is_empty() {
        let is_last_round = slice >= searches.time_left();
        let judge = |&step: &Move| keeps_optimum(&searches, &position, step, length, slice);
        let verdicts: Result<Vec<_>, _> = match solver.pool() {
            Some(pool) => pool.install(|| open.par_iter().with_max_len(1).map(judge).collect()),
            None => open.iter().map(judge).collect(),
        };
        let judged: Vec<(Move, Option<bool>)> = open.into_iter().zip(verdicts?).collect();
        let with = |wanted| judged.iter().filter(move |&&(_, verdict)| verdict == wanted).map(|&(step, _)| step);
        best.extend(with(Some(true)));
        open = with(None).collect();
        if is_last_round {
            break;
        }
        slice = slice.saturating_mul(SLICE_GROWTH);
    }

    best.sort_by_key(|step| (step.cell(), step.color));
    let moves = best.into_iter().map(|step| Suggestion::explained(&position, &graph, step)).collect();
    Ok(Hint { length, lower_bound, moves, undecided: open.len() })
}

/// The moves other than `known` that could be best.
fn candidates(position: &Puzzle, graph: &RegionGraph, known: Move) -> Vec<Move> {
    let color_of = |region: usize| position.colors()[usize::from(graph.colors()[region])];
    let mut moves = Vec::new();
    if let Some((start, region)) = position.start().and_then(|start| Some((start, graph.region_at(start)?))) {
        // A move that floods nothing is wasted.
        moves.extend(graph.neighbors(region).iter().map(|&next| Move::new(start, color_of(next as usize))));
        moves.sort_by_key(|step| step.color);
        moves.dedup();
    } else {
        // Under free rules a move that joins nothing can still be best: a piece may have no neighbor at all.
        for region in 0..graph.region_count() {
            let others = position.colors().iter().filter(|&&color| color != color_of(region));
            moves.extend(others.map(|&color| Move::new(graph.anchor(region), color)));
        }
    }
    moves.retain(|&step| step != known);
    moves
}

/// Whether `step` leaves fewer than `optimum` moves, if `slice` is time enough to tell.
fn keeps_optimum(
    searches: &Searches,
    before: &Puzzle,
    step: Move,
    optimum: usize,
    slice: Duration,
) -> Result<Option<bool>, AdviceError> {
    if searches.time_left().is_zero() {
        return Ok(None);
    }
    let rest = searches.solve(&position(before, &[step])?, slice)?;
    let keeps = rest.moves.len() < optimum;
    Ok((keeps || rest.lower_bound >= optimum).then_some(keeps))
}
