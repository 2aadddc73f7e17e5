//! Plans that always play one region near the center. The engine of fixed rules finds these fast, at any size.

use floodq_common::Algorithm;
use floodq_common::puzzle::RegionGraph;

use super::center;
use crate::budget::Budget;
use crate::engine::{Method, Plan};
use crate::fixed;

/// Regions farther from the center than these are seldom better.
const MAX_STARTS: usize = 32;

/// Ever wider beams from the center, and once its best plan is known, from the regions around it.
pub(super) struct CenterBeams {
    center: usize,
    /// How many starts have their best plan known.
    solved_starts: usize,
}

impl CenterBeams {
    pub fn new(center: usize) -> Self {
        Self { center, solved_starts: 0 }
    }

    pub fn is_exhausted(&self) -> bool {
        self.solved_starts == MAX_STARTS
    }

    /// The next plan of this width. Its lower bound holds for its own start alone.
    pub fn beam(&mut self, graph: &RegionGraph, beam_width: usize, budget: Budget<'_>) -> Option<Plan> {
        let start = match self.solved_starts {
            0 => self.center,
            MAX_STARTS => return None,
            solved_starts => *center::nearest_first(graph, self.center).get(solved_starts)?,
        };
        let method = Method { algorithm: Algorithm::Beam, beam_width, ..Method::OPTIMAL };
        let plan = fixed::solve(graph, start, method, budget.unobserved());
        self.solved_starts += usize::from(plan.lower_bound == plan.steps.len());
        Some(plan)
    }
}
