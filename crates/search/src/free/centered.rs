//! Plans that always play one region near the center. The engine of fixed rules finds these fast, at any size.

use floodq_common::Algorithm;
use floodq_common::puzzle::RegionGraph;

use super::center;
use crate::budget::Budget;
use crate::engine::{Method, Plan};
use crate::fixed;

/// Regions farther from the center than these are seldom better.
const MOST_STARTS: usize = 32;

/// Ever wider beams from the center, and once its best plan is known, from the regions around it.
pub(super) struct Centered {
    center: usize,
    /// How many starts have their best plan known.
    settled: usize,
}

impl Centered {
    pub fn new(center: usize) -> Self {
        Self { center, settled: 0 }
    }

    pub fn is_exhausted(&self) -> bool {
        self.settled == MOST_STARTS
    }

    /// The next plan of this width. Its lower bound holds for its own start alone.
    pub fn beam(&mut self, graph: &RegionGraph, beam_width: usize, budget: Budget<'_>) -> Option<Plan> {
        let start = match self.settled {
            0 => self.center,
            MOST_STARTS => return None,
            settled => *center::nearest_first(graph, self.center).get(settled)?,
        };
        let plan =
            fixed::solve(graph, start, Method { algorithm: Algorithm::Beam, beam_width, seed: 0 }, budget.unobserved());
        self.settled += usize::from(plan.lower_bound == plan.steps.len());
        Some(plan)
    }
}
