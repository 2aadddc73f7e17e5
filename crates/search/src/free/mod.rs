//! Free rules: a move recolors any region. `docs/internals/search-free.md` explains the search and why it is exact.
//!
//! Each connected piece of the board is solved alone. They only have to agree on the last color, which
//! is the target if there is one.

mod bit_set;
mod blob;
mod bound;
mod center;
mod center_beams;
mod dominance;
mod goal;
mod greedy;
mod part_index;
mod pass;
mod pass_budget;
mod piece;
mod profile;
mod rings;
mod searcher;
mod sliced;
mod spread;
mod tables;
mod tail;
#[cfg(test)]
mod tests;
mod unite;

use std::ops::Range;

use floodq_common::Algorithm;
use floodq_common::puzzle::RegionGraph;

use self::bit_set::Colors;
use self::piece::Piece;
use crate::budget::Budget;
use crate::engine::{Method, Plan};

/// The algorithms that play free rules.
pub(crate) const ALGORITHMS: &[Algorithm] = &[Algorithm::Optimal, Algorithm::Beam, Algorithm::Greedy];

/// The work that the pieces share in the first round, in blobs. Taking turns keeps a hard piece from using all the time.
const FIRST_ROUND: u64 = 1 << 14;

pub(crate) fn solve(graph: &RegionGraph, method: Method, budget: Budget<'_>) -> Plan {
    if method.algorithm == Algorithm::Optimal && method.shorter_than < usize::MAX {
        return solve_within(graph, 0..method.shorter_than, budget);
    }
    search(graph, budget, |pieces| match method.algorithm {
        Algorithm::Greedy => {}
        Algorithm::Beam => {
            let wanted = Totals::of(graph, pieces).wanted(0..usize::MAX);
            pieces.iter_mut().for_each(|piece| piece.beam(graph, method.beam_width, wanted, budget));
        }
        _ => prove(graph, pieces, 0..usize::MAX, budget),
    })
}

/// Looks for the optimum among these `lengths`. The caller knows that no solution is shorter than the first of them.
/// The search ends as soon as it has shown that all of them are too short.
pub(crate) fn solve_within(graph: &RegionGraph, lengths: Range<usize>, budget: Budget<'_>) -> Plan {
    search(graph, budget, |pieces| {
        let least: usize = pieces.iter().map(Piece::lower_bound).sum();
        // A piece may end in another color a move sooner than it ends in the target.
        let floor = if pieces.len() == 1 { lengths.start.saturating_sub(graph.target().is_some().into()) } else { 0 };
        for piece in pieces.iter_mut() {
            piece.restrict(floor..lengths.end.saturating_sub(least - piece.lower_bound()));
        }
        prove(graph, pieces, lengths, budget);
    })
}

fn search(graph: &RegionGraph, budget: Budget<'_>, improve: impl FnOnce(&mut [Piece])) -> Plan {
    let mut pieces: Vec<Piece> = split(graph).into_iter().map(|regions| Piece::new(graph, regions, budget)).collect();
    let first_bound = Totals::of(graph, &pieces).lower_bound();
    improve(&mut pieces);
    let totals = Totals::of(graph, &pieces);
    let last_color = totals.best_color();
    Plan {
        steps: pieces.iter().flat_map(|piece| piece.steps_to(last_color)).collect(),
        lower_bound: totals.lower_bound(),
        first_bound,
        expanded: pieces.iter().map(|piece| piece.work().expanded).sum(),
        transpositions: pieces.iter().map(|piece| piece.work().dominated).sum(),
    }
}

fn prove(graph: &RegionGraph, pieces: &mut [Piece], lengths: Range<usize>, budget: Budget<'_>) {
    let mut allowance = FIRST_ROUND.div_ceil(pieces.len() as u64);
    loop {
        let totals = Totals::of(graph, pieces);
        budget.report(totals.length(), totals.lower_bound());
        let wanted = totals.wanted(lengths.clone());
        if budget.is_spent() || !pieces.iter().any(|piece| piece.can_improve(wanted)) {
            return;
        }
        pieces.iter_mut().for_each(|piece| piece.improve(graph, allowance, wanted, budget));
        allowance = allowance.saturating_mul(4);
    }
}

/// The sorted regions of each connected piece.
fn split(graph: &RegionGraph) -> Vec<Vec<u32>> {
    let mut seen = vec![false; graph.region_count()];
    let mut pieces = Vec::new();
    for first in 0..graph.region_count() {
        if std::mem::replace(&mut seen[first], true) {
            continue;
        }
        let (mut regions, mut visited) = (vec![first as u32], 0);
        while let Some(&region) = regions.get(visited) {
            visited += 1;
            let neighbors = graph.neighbors(region as usize).iter();
            regions.extend(neighbors.filter(|&&neighbor| !std::mem::replace(&mut seen[neighbor as usize], true)));
        }
        regions.sort_unstable();
        pieces.push(regions);
    }
    pieces
}

/// The moves that the whole board takes, for each color that it may end in.
struct Totals(Vec<Total>);

struct Total {
    color: usize,
    least: usize,
    /// By the best plans so far.
    known: usize,
}

impl Totals {
    fn of(graph: &RegionGraph, pieces: &[Piece]) -> Self {
        let colors = graph.target().map(usize::from).map_or(0..graph.color_count(), |target| target..target + 1);
        let mut totals = Vec::from_iter(colors.map(|color| Total { color, least: 0, known: 0 }));
        for piece in pieces {
            for total in &mut totals {
                total.least += piece.least_moves(total.color);
                total.known += piece.known_moves(total.color);
            }
        }
        Self(totals)
    }

    fn lower_bound(&self) -> usize {
        self.0.iter().map(|total| total.least).min().unwrap_or_default()
    }

    fn length(&self) -> usize {
        self.0.iter().map(|total| total.known).min().unwrap_or_default()
    }

    fn best_color(&self) -> usize {
        self.0.iter().min_by_key(|total| total.known).map_or(0, |total| total.color)
    }

    /// The last colors that might still give a shorter solution of one of these `lengths`.
    fn wanted(&self, lengths: Range<usize>) -> Colors {
        let end = self.length().min(lengths.end);
        self.0.iter().filter(|total| total.least.max(lengths.start) < end).map(|total| total.color).collect()
    }
}
