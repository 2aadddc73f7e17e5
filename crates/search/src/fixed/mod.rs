//! Fixed rules: every move recolors the region of the start cell. `docs/internals/search.md` explains the methods.

mod analysis;
mod astar;
mod batch;
mod beam;
mod bounds;
mod dominance;
mod executor;
mod expand;
mod flood;
mod greedy;
mod history;
mod ida;
mod layer;
mod mcts;
mod measure;
mod memory;
mod optimal;
mod packed;
mod search;
mod slices;
#[cfg(test)]
mod tests;
mod transpositions;

use floodq_common::puzzle::RegionGraph;

pub(crate) use self::analysis::{ALGORITHMS, Analysis};
use self::executor::Executor;
use crate::budget::Budget;
use crate::engine::{Method, Plan};

/// Every region of `graph` must be connected to `start`.
pub(crate) fn solve(graph: &RegionGraph, start: usize, method: Method, budget: Budget<'_>) -> Plan {
    Analysis::new(graph, start).search(&[], 0..usize::MAX, method, Executor::new(budget))
}
