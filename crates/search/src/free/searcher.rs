//! What can be asked of the blob search, whatever the size of the piece.

use std::ops::Add;

use floodq_common::puzzle::RegionGraph;

use super::pass::Pass;
use super::set::Colors;
use super::terrain::Terrain;
use crate::budget::Budget;
use crate::engine::Step;

/// What a pass looks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    /// The most moves.
    pub limit: usize,
    /// The last colors that will do for a plan of exactly `limit` moves.
    pub colors: Colors,
    /// The most blobs of one cost to build on.
    pub width: Option<usize>,
}

pub(super) enum Verdict {
    Found(Vec<Step>),
    /// Proven. Where some colors will not do, that holds only if no plan is shorter than the limit.
    Impossible,
    /// Nothing found, but the width left blobs out.
    Cut,
    /// Out of time or memory.
    Stopped,
}

/// Counts of blobs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Work {
    pub weighed: u64,
    pub dominated: u64,
    pub expanded: u64,
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            weighed: self.weighed + other.weighed,
            dominated: self.dominated + other.dominated,
            expanded: self.expanded + other.expanded,
        }
    }
}

/// Runs passes over one piece, whatever the size of its sets.
pub(super) trait Searcher {
    fn run(&self, goal: Goal, budget: Budget<'_>, work: &mut Work) -> Verdict;
}

/// A searcher for a connected graph, unless it has too many regions or its tables do not fit the memory.
pub(super) fn new(graph: &RegionGraph, budget: Budget<'_>) -> Option<Box<dyn Searcher>> {
    fn sized<const W: usize>(graph: &RegionGraph, memory: usize) -> Option<Box<dyn Searcher>> {
        Some(Box::new(Terrain::<W>::new(graph, memory)?))
    }
    match graph.region_count().div_ceil(64) {
        1 => sized::<1>(graph, budget.memory()),
        2 => sized::<2>(graph, budget.memory()),
        3..=4 => sized::<4>(graph, budget.memory()),
        5..=8 => sized::<8>(graph, budget.memory()),
        _ => None,
    }
}

impl<const W: usize> Searcher for Terrain<W> {
    fn run(&self, goal: Goal, budget: Budget<'_>, work: &mut Work) -> Verdict {
        let mut pass = Pass::new(self, goal, budget);
        let verdict = pass.run().unwrap_or(Verdict::Stopped);
        *work = *work + pass.work();
        verdict
    }
}
