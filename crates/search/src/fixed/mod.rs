//! Fixed rules: every move recolors the region of the start cell. `docs/internals/search.md` explains the methods.

mod analysis;
mod astar;
mod batch;
mod beam;
mod best_start;
mod bounds;
mod cut;
mod dominance;
mod evidence;
mod executor;
mod expand;
mod flood;
mod greedy;
mod guided;
mod history;
mod ida;
mod knowledge;
mod landmarks;
mod layer;
mod learn;
mod lost;
mod mcts;
mod measure;
mod memory;
mod optimal;
mod packed;
mod refute;
mod search;
mod slices;
mod split;
#[cfg(test)]
mod tests;
mod transpositions;
mod tuning;
mod unite;

use floodq_common::Algorithm;
use floodq_common::puzzle::RegionGraph;
use floodq_proof::LostSets;

pub(crate) use self::analysis::{ALGORITHMS, Analysis, Learned};
use self::executor::Executor;
use self::tuning::Tuning;
use crate::budget::Budget;
use crate::engine::{Method, Plan};

/// Every region of `graph` must be connected to `start`.
pub(crate) fn solve(graph: &RegionGraph, start: usize, method: Method, budget: Budget<'_>) -> Plan {
    Analysis::new(graph, start).search(&[], 0..method.shorter_than, method, Executor::new(budget))
}

/// As [`solve`], from whichever start takes the fewest moves. The steps name it.
pub(crate) fn solve_from_best_start(graph: &RegionGraph, method: Method, budget: Budget<'_>) -> Plan {
    best_start::solve(graph, method, budget, |start, shorter_than, method| {
        Analysis::new(graph, start).search(&[], 0..shorter_than, method, Executor::new(budget.unobserved()))
    })
}

/// The optimal search from `start`, or else from the best start, with the sets that prove its lower bound.
pub(crate) fn prove(graph: &RegionGraph, start: Option<usize>, method: Method, budget: Budget<'_>) -> (Plan, LostSets) {
    prove_with(graph, start, method, Tuning::default(), budget)
}

fn prove_with(
    graph: &RegionGraph,
    start: Option<usize>,
    method: Method,
    tuning: Tuning,
    budget: Budget<'_>,
) -> (Plan, LostSets) {
    let mut all = LostSets::default();
    let mut search = |start, shorter_than, method: Method, budget: Budget<'_>| {
        let mut analysis = Analysis::new(graph, start);
        analysis.tuning = Tuning { needs_evidence: true, ..tuning };
        // The other half is for the sets, which take more room once they span the whole board.
        let budget = Budget { memory: budget.memory.saturating_sub(2 * all.bytes()) / 2, ..budget };
        let plan = analysis.search(&[], 0..shorter_than, method, Executor::new(budget));
        if method.algorithm == Algorithm::Optimal {
            let sets = analysis.into_lost_sets();
            if all.is_empty() { all = sets } else { all.append(&sets) }
        }
        plan
    };
    let plan = match start {
        Some(start) => search(start, method.shorter_than, method, budget),
        None => best_start::solve(graph, method, budget, |start, shorter_than, method| {
            search(start, shorter_than, method, budget.unobserved())
        }),
    };
    (plan, all)
}
