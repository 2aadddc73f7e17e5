//! What the solver asks of an engine, and what it gets back.

use floodq_common::Algorithm;

/// Where moves may be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// Free rules.
    Anywhere,
    /// Fixed rules, from this region.
    Start(usize),
    /// Fixed rules, from the region that takes the fewest moves.
    BestStart,
}

/// Which search to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Method {
    pub algorithm: Algorithm,
    pub beam_width: usize,
    pub seed: u64,
    /// The caller has a solution of this length, so only shorter ones are of interest.
    pub shorter_than: usize,
}

impl Method {
    /// The search for a proof, with the other settings at their defaults.
    pub const OPTIMAL: Self = Self { algorithm: Algorithm::Optimal, beam_width: 64, seed: 0, shorter_than: usize::MAX };
}

/// Recolors whatever region holds, by then, the first cell of `region`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub region: u32,
    pub color: u8,
}

/// An engine's answer. Whenever it is stopped, it has winning steps and a true lower bound.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    pub steps: Vec<Step>,
    pub lower_bound: usize,
    /// The lower bound before any search.
    pub first_bound: usize,
    pub expanded: u64,
    pub transpositions: u64,
}
