//! The middle of a connected graph.

use floodq_common::puzzle::RegionGraph;

use super::spread::ColorSpread;
use crate::budget::Budget;

/// A grid needs two or three rounds. A graph that is one long cycle may need one for each region.
const MAX_ROUNDS: usize = 16;

/// A region that is near to all others.
pub(super) struct Center {
    pub region: usize,
    /// No solution is shorter. It is at least the radius: a move contracts a region with some of its neighbors, which
    /// lowers that by at most 1.
    pub lower_bound: usize,
}

/// Measures from ever more outlying regions, until the region nearest to them all has no farther one.
pub(super) fn find(graph: &RegionGraph, budget: Budget<'_>) -> Center {
    let mut farthest_known = vec![0; graph.region_count()];
    let (mut best, mut candidate, mut least_radius) = ((u32::MAX, 0), 0, 0);
    let mut spread = ColorSpread::new(graph);
    for round in 0..MAX_ROUNDS {
        let (distances, order) = distances_from(graph, candidate);
        let outlier = order[order.len() - 1];
        best = best.min((distances[outlier], candidate));
        if best.0 == least_radius || (round > 1 && budget.is_spent()) {
            break;
        }
        for measured in [distances, distances_from(graph, outlier).0] {
            spread.measure(graph, &measured);
            farthest_known.iter_mut().zip(measured).for_each(|(known, distance)| *known = distance.max(*known));
        }
        (least_radius, candidate) = farthest_known.iter().copied().zip(0..).min().unwrap_or_default();
    }
    Center { region: best.1, lower_bound: spread.bound().max(least_radius as usize) }
}

/// Every region, from `start` outward.
pub(super) fn nearest_first(graph: &RegionGraph, start: usize) -> Vec<usize> {
    distances_from(graph, start).1
}

/// Each region's distance from `start`, and the regions in that order.
pub(super) fn distances_from(graph: &RegionGraph, start: usize) -> (Vec<u32>, Vec<usize>) {
    let mut distances = vec![u32::MAX; graph.region_count()];
    let mut queue = Vec::with_capacity(graph.region_count());
    distances[start] = 0;
    queue.push(start);
    let mut visited = 0;
    while let Some(&region) = queue.get(visited) {
        visited += 1;
        for &neighbor in graph.neighbors(region) {
            if distances[neighbor as usize] == u32::MAX {
                distances[neighbor as usize] = distances[region] + 1;
                queue.push(neighbor as usize);
            }
        }
    }
    (distances, queue)
}
