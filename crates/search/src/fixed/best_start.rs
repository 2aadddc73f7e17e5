//! Fixed rules from whichever start takes the fewest moves.
//!
//! The starts share both bounds. Each is searched only for a solution shorter than the best of all. And one move from a
//! start floods any neighbor, so a start that lies `d` steps from another takes at most `d` moves fewer.

use floodq_common::Algorithm;
use floodq_common::puzzle::RegionGraph;

use super::flood::Flood;
use super::tuning::SMALL_BOARD;
use crate::budget::Budget;
use crate::engine::{Method, Plan};

/// The regions and edges that may be visited for bounds before the first search. On most boards that covers every start.
const SURVEY_WORK: usize = 1 << 22;
/// This many of the most promising starts get a narrow beam before any proof, so that few proofs are in vain.
const TRIALS: usize = 32;
/// A large board gets fewer trials, so that their regions add up to this many at most.
const TRIAL_REGIONS: usize = 1 << 16;
const TRIAL: Method = Method { algorithm: Algorithm::Beam, beam_width: 16, ..Method::OPTIMAL };

/// The steps of the plan name the start. `search` plays from one start, for solutions shorter than some length.
pub(super) fn solve(
    graph: &RegionGraph,
    method: Method,
    budget: Budget<'_>,
    mut search: impl FnMut(usize, usize, Method) -> Plan,
) -> Plan {
    let count = graph.region_count();
    let mut starts = Starts { graph, lower: vec![0; count], is_measured: vec![false; count] };
    for _ in 0..(SURVEY_WORK / (count + graph.edge_count())).clamp(1, count) {
        let unmeasured = (0..count).filter(|&start| !starts.is_measured[start]);
        starts.measure(unmeasured.min_by_key(|&start| starts.lower[start]).expect("there is one for each round"));
        if budget.is_spent() {
            break;
        }
    }
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&start| (!starts.is_measured[start], starts.lower[start]));

    let mut best = search(order[0], usize::MAX, Method { algorithm: Algorithm::Greedy, ..method });
    best.first_bound = starts.lower_bound();
    let is_exact = matches!(method.algorithm, Algorithm::Optimal | Algorithm::Ida | Algorithm::Astar);
    let trials = if is_exact { (TRIAL_REGIONS / count).clamp(1, TRIALS).min(count) } else { 0 };
    for turn in 0..trials + count {
        if turn == trials && count > SMALL_BOARD {
            // The first search of a large board may take all the time, so it goes to the start that did best.
            let winner =
                order.iter().position(|&start| best.steps.first().is_some_and(|step| step.region == start as u32));
            order[..=winner.unwrap_or(0)].rotate_right(1);
        }
        let (start, this_method) =
            turn.checked_sub(trials).map_or_else(|| (order[turn], TRIAL), |at| (order[at], method));
        if budget.is_spent() {
            break;
        }
        let shorter_than = best.steps.len().min(method.shorter_than);
        if starts.lower[start] >= shorter_than || starts.measure(start) >= shorter_than {
            continue;
        }
        budget.report(best.steps.len(), starts.lower_bound());
        let plan = search(start, shorter_than, this_method);
        // What a trial shows by the way has no evidence that a proof could list.
        if this_method.algorithm == method.algorithm {
            starts.lower[start] = starts.lower[start].max(plan.lower_bound);
        }
        best.expanded += plan.expanded;
        best.transpositions += plan.transpositions;
        if plan.steps.len() < best.steps.len() {
            best.steps = plan.steps;
        }
    }
    Plan { lower_bound: starts.lower_bound(), ..best }
}

struct Starts<'a> {
    graph: &'a RegionGraph,
    /// For each start, the moves that it takes at least.
    lower: Vec<usize>,
    /// Whether `lower` counts the start's own color-blind bound.
    is_measured: Vec<bool>,
}

impl Starts<'_> {
    fn lower_bound(&self) -> usize {
        self.lower.iter().copied().min().unwrap_or(0)
    }

    /// Finds the color-blind bound of `start` once, and draws the conclusions for all. Returns the start's lower bound.
    fn measure(&mut self, start: usize) -> usize {
        if !std::mem::replace(&mut self.is_measured[start], true) {
            let mut opening = Flood::new(self.graph, start);
            opening.finish_colors();
            let bound = opening.unpaid_moves() + opening.color_blind_bound();
            let (mut seen, mut queue, mut visited) = (vec![false; self.lower.len()], vec![(start, 0)], 0);
            seen[start] = true;
            while let Some(&(region, distance)) = queue.get(visited) {
                // The other start must also flood this one, a step a move.
                self.lower[region] = self.lower[region].max(bound.saturating_sub(distance)).max(distance);
                let neighbors = self.graph.neighbors(region).iter().map(|&next| (next as usize, distance + 1));
                queue.extend(neighbors.filter(|&(next, _)| !std::mem::replace(&mut seen[next], true)));
                visited += 1;
            }
        }
        self.lower[start]
    }
}
