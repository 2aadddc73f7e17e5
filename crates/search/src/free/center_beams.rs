//! Plans that always play one region near the center. The engine of fixed rules finds these fast, at any size.

use floodq_common::Algorithm;
use floodq_common::puzzle::RegionGraph;

use super::center;
use crate::budget::Budget;
use crate::engine::{Method, Plan};
use crate::fixed;

/// Regions farther from the center than these are seldom better.
const MAX_STARTS: usize = 256;
/// A start after the first is not worth its setup for a narrower beam.
const MIN_WIDTH: usize = 32;

/// Rounds of beams, in which the `n`th most promising start gets an `n`th of the width.
pub(super) struct CenterBeams {
    center: usize,
    /// The starts that may still give a better plan, the most promising first. They are listed in the first round.
    starts: Option<Vec<usize>>,
    /// The length of the best plan from any of them.
    best: usize,
}

impl CenterBeams {
    pub fn new(center: usize) -> Self {
        Self { center, starts: None, best: usize::MAX }
    }

    pub fn is_exhausted(&self) -> bool {
        self.starts.as_ref().is_some_and(Vec::is_empty)
    }

    /// Runs one round, and hands each plan to `keep`, which answers with the length that later ones must be below.
    ///
    /// A plan may be longer than that, and its lower bound holds for its own start alone.
    pub fn round(
        &mut self,
        graph: &RegionGraph,
        width: usize,
        mut shorter_than: usize,
        budget: Budget<'_>,
        keep: &mut dyn FnMut(Plan) -> usize,
    ) {
        let nearest = || center::nearest_first(graph, self.center).into_iter().take(MAX_STARTS).collect();
        let (starts, mut place) = (self.starts.get_or_insert_with(nearest), 0);
        for share in 1..=(width / MIN_WIDTH).max(1) {
            let Some(&start) = starts.get(place).filter(|_| !budget.is_spent()) else { return };
            let method = Method { algorithm: Algorithm::Beam, beam_width: width / share, shorter_than, seed: 0 };
            let plan = fixed::solve(graph, start, method, budget.unobserved());
            if plan.lower_bound >= plan.steps.len().min(shorter_than) {
                starts.remove(place);
            } else {
                if plan.steps.len() < self.best {
                    starts[..=place].rotate_right(1);
                }
                place += 1;
            }
            self.best = self.best.min(plan.steps.len());
            shorter_than = keep(plan);
        }
    }
}
