//! Free rules: a move recolors any region. `docs/internals/search-free.md` explains the search and why it is exact.
//!
//! Each connected piece of the board is solved alone. They only have to agree on the last color.

mod blob;
mod bound;
mod center;
mod centered;
mod dominance;
mod greedy;
mod joiners;
mod meter;
mod pass;
mod piece;
mod searcher;
mod set;
mod sliced;
mod terrain;
#[cfg(test)]
mod tests;

use floodq_common::Algorithm;
use floodq_common::puzzle::RegionGraph;

use self::piece::Piece;
use self::set::Colors;
use crate::budget::Budget;
use crate::engine::{Method, Plan};

/// The algorithms that play free rules.
pub(crate) const ALGORITHMS: &[Algorithm] = &[Algorithm::Optimal, Algorithm::Beam, Algorithm::Greedy];

/// The work that the pieces share in the first round, in blobs. Rounds keep a hard piece from starving the others.
const FIRST_ROUND: u64 = 1 << 14;

pub(crate) fn solve(graph: &RegionGraph, method: Method, budget: Budget<'_>) -> Plan {
    let mut pieces: Vec<Piece> = split(graph).into_iter().map(|regions| Piece::new(graph, regions, budget)).collect();
    let first_bound = Totals::of(graph, &pieces).lower_bound();
    match method.algorithm {
        Algorithm::Greedy => {}
        Algorithm::Beam => {
            let wanted = Totals::of(graph, &pieces).wanted();
            pieces.iter_mut().for_each(|piece| piece.beam(graph, method.beam_width, wanted, budget));
        }
        _ => prove(graph, &mut pieces, budget),
    }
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

fn prove(graph: &RegionGraph, pieces: &mut [Piece], budget: Budget<'_>) {
    let mut allowance = FIRST_ROUND.div_ceil(pieces.len() as u64);
    loop {
        let wanted = Totals::of(graph, pieces).wanted();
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

/// For each last color, the moves that the whole board takes: at least, and by the best plans so far.
struct Totals {
    least: Vec<usize>,
    known: Vec<usize>,
}

impl Totals {
    fn of(graph: &RegionGraph, pieces: &[Piece]) -> Self {
        let total = |moves: fn(&Piece, usize) -> usize| {
            (0..graph.color_count()).map(|color| pieces.iter().map(|piece| moves(piece, color)).sum()).collect()
        };
        Self { least: total(Piece::least_moves), known: total(Piece::known_moves) }
    }

    fn lower_bound(&self) -> usize {
        self.least.iter().copied().min().unwrap_or_default()
    }

    fn best_color(&self) -> usize {
        (0..self.known.len()).min_by_key(|&color| self.known[color]).unwrap_or_default()
    }

    /// The last colors that might still give a shorter solution.
    fn wanted(&self) -> Colors {
        let best = self.known[self.best_color()];
        (0..self.least.len()).filter(|&color| self.least[color] < best).collect()
    }
}
