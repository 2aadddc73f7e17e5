//! Picks the size of bit set that fits a piece, and hides it from the callers.

use floodq_common::puzzle::RegionGraph;

use super::goal::{Goal, PassResult, Work};
use super::pass::Pass;
use super::tables::{DistanceTables, SmallGraph};
use crate::budget::Budget;

/// Runs passes over one piece, whatever the size of its sets.
pub(super) trait Searcher {
    fn run(&self, goal: Goal, budget: Budget<'_>, work: &mut Work) -> PassResult;
}

/// The most regions that a set holds.
pub(super) const MAX_REGIONS: usize = 1024;

/// A searcher for a connected graph, unless it has too many regions or its tables do not fit the memory.
pub(super) fn new(graph: &RegionGraph, budget: Budget<'_>) -> Option<Box<dyn Searcher>> {
    (graph.region_count() <= MAX_REGIONS).then(|| for_small(&graph.into(), budget))?
}

/// As [`new`]. Each size of set is compiled apart, which takes time, so there are few.
pub(super) fn for_small(graph: &SmallGraph, budget: Budget<'_>) -> Option<Box<dyn Searcher>> {
    fn sized<const W: usize>(graph: &SmallGraph, memory: usize) -> Option<Box<dyn Searcher>> {
        Some(Box::new(DistanceTables::<W>::new(graph, memory)?))
    }
    match graph.colors.len().div_ceil(64) {
        ..=2 => sized::<2>(graph, budget.memory()),
        3..=4 => sized::<4>(graph, budget.memory()),
        5..=8 => sized::<8>(graph, budget.memory()),
        _ => sized::<{ MAX_REGIONS / 64 }>(graph, budget.memory()),
    }
}

impl<const W: usize> Searcher for DistanceTables<W> {
    fn run(&self, goal: Goal, budget: Budget<'_>, work: &mut Work) -> PassResult {
        let mut pass = Pass::new(self, goal, budget);
        let result = pass.run().unwrap_or(PassResult::Stopped);
        *work = *work + pass.work();
        result
    }
}
