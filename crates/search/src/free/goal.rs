//! What a pass is asked, and what it answers.

use std::ops::Add;

use super::bit_set::Colors;
use super::unite::Uniting;
use crate::engine::Step;

/// What a pass looks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    /// The most moves.
    pub limit: usize,
    /// The last colors that will do for a plan of exactly `limit` moves.
    pub colors: Colors,
    pub width: Width,
}

/// What becomes of a layer that has many blobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    /// Only so many are built on. The pass may miss a plan.
    Beam(usize),
    /// The weak ones are united. The pass may see a win where there is none.
    Unions(Uniting),
}

pub(super) enum PassResult {
    Found(Vec<Step>),
    /// Proven. Where some colors will not do, that holds only if no plan is shorter than the limit.
    Impossible,
    /// No answer at this width: a beam left blobs out and found nothing, or a union won.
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
