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
mod history;
mod ida;
mod layer;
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

use floodq_common::puzzle::RegionGraph;

pub(crate) use self::analysis::{ALGORITHMS, Analysis};
use self::executor::Executor;
use crate::budget::Budget;
use crate::engine::{Method, Plan};

/// Every region of `graph` must be connected to `start`.
pub(crate) fn solve(graph: &RegionGraph, start: usize, method: Method, budget: Budget<'_>) -> Plan {
    Analysis::new(graph, start).search(&[], 0..usize::MAX, method, Executor::new(budget))
}

/// As [`solve`], from whichever start takes the fewest moves. The steps name it.
pub(crate) fn solve_from_best_start(graph: &RegionGraph, method: Method, budget: Budget<'_>) -> Plan {
    best_start::solve(graph, method, budget, |start, shorter_than, method| {
        Analysis::new(graph, start).search(&[], 0..shorter_than, method, Executor::new(budget.unobserved()))
    })
}
