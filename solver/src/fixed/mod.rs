//! Fixed rules: every move recolors the region of the start cell.

mod greedy;

use floodq_common::puzzle::RegionGraph;

use crate::budget::Budget;
use crate::engine::{Method, Plan, Step};

pub(crate) fn solve(graph: &RegionGraph, start: usize, _method: Method, _budget: Budget<'_>) -> Plan {
    let steps: Vec<Step> =
        greedy::solve(graph, start).into_iter().map(|color| Step { region: start as u32, color }).collect();
    Plan { lower_bound: steps.len().min(1), steps, ..Plan::default() }
}
