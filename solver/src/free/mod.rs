//! Free rules: a move recolors any region.

use floodq_common::Algorithm;
use floodq_common::puzzle::RegionGraph;

use crate::budget::Budget;
use crate::engine::{Method, Plan, Step};

/// The algorithms that play free rules.
pub(crate) const ALGORITHMS: &[Algorithm] = &[Algorithm::Optimal, Algorithm::Beam, Algorithm::Greedy];

/// Gives each region the color of the first.
pub(crate) fn solve(graph: &RegionGraph, _method: Method, _budget: Budget<'_>) -> Plan {
    let color = graph.colors()[0];
    let others = (0..graph.region_count()).filter(|&region| graph.colors()[region] != color);
    Plan { steps: others.map(|region| Step { region: region as u32, color }).collect(), ..Plan::default() }
}
