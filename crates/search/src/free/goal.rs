//! What a pass is asked, and what it answers.

use std::ops::Add;

use super::bit_set::Colors;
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

pub(super) enum PassResult {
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
    /// Tested against the bounds. This is the measure of effort by which passes take turns.
    pub tested: u64,
    pub dominated: u64,
    /// Kept, and built on.
    pub expanded: u64,
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            tested: self.tested + other.tested,
            dominated: self.dominated + other.dominated,
            expanded: self.expanded + other.expanded,
        }
    }
}
