//! Places for the nodes of a graph that has no outlines. A node is 1 across, and no two overlap.

use std::collections::VecDeque;

use super::graph::Graph;
use super::polygon::Point;

const EDGE_LENGTH: f32 = 2.0;
const MIN_DISTANCE: f32 = 1.3;
/// Fitting all pairs is quadratic, so larger graphs go on a grid.
const MAX_FITTED: usize = 400;
const ROUNDS: i32 = 40;
const UNREACHED: u32 = u32::MAX;

pub(super) fn place_nodes(graph: &Graph) -> Vec<Point> {
    let mut places = on_grid(graph);
    if graph.node_count() <= MAX_FITTED {
        fit_distances(graph, &mut places);
        spread_out(&mut places);
    }
    places
}

/// The number of edges from `source` to each node.
fn distances(graph: &Graph, source: usize) -> Vec<u32> {
    let mut found = vec![UNREACHED; graph.node_count()];
    found[source] = 0;
    let mut open = VecDeque::from([source]);
    while let Some(node) = open.pop_front() {
        for next in graph.neighbors(node).iter().map(|&next| next as usize) {
            if found[next] == UNREACHED {
                found[next] = found[node] + 1;
                open.push_back(next);
            }
        }
    }
    found
}

/// Rows go by the distance from one far node and columns by that from another, which keeps neighbors near.
fn on_grid(graph: &Graph) -> Vec<Point> {
    let mut nodes: Vec<usize> = (0..graph.node_count()).collect();
    let farthest = |from: &[u32], among: &[usize]| {
        among.iter().copied().max_by_key(|&node| from[node].wrapping_add(1)).unwrap_or(0)
    };
    let from_top = distances(graph, farthest(&distances(graph, 0), &nodes));
    nodes.sort_by_key(|&node| from_top[node]);
    let across = nodes.len().isqrt();
    let middle = nodes.len() / 2;
    let middle_row = &nodes[middle.saturating_sub(across / 2)..=middle];
    let from_left = distances(graph, farthest(&distances(graph, nodes[middle]), middle_row));

    let mut places = vec![[0.0; 2]; nodes.len()];
    for (row, nodes) in nodes.chunks_mut(across).enumerate() {
        nodes.sort_by_key(|&node| from_left[node]);
        for (col, &node) in nodes.iter().enumerate() {
            places[node] = [col as f32 + (row % 2) as f32 / 2.0, row as f32].map(|place| place * EDGE_LENGTH);
        }
    }
    places
}

/// Moves pairs of nodes toward their distance in the graph, in ever smaller steps: stress by gradient descent.
fn fit_distances(graph: &Graph, places: &mut [Point]) {
    let all: Vec<Vec<u32>> = (0..places.len()).map(|node| distances(graph, node)).collect();
    let longest = all.iter().flatten().copied().filter(|&edges| edges != UNREACHED).max().unwrap_or(0);
    let mut pairs: Vec<[usize; 2]> = (0..places.len()).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    let mut random = fastrand::Rng::with_seed(0);
    let (first_rate, last_rate) = ((longest as f32 + 1.0).powi(2), 0.05);
    for round in 0..ROUNDS {
        let rate = first_rate * (last_rate / first_rate).powf(round as f32 / (ROUNDS - 1) as f32);
        // `shuffle` would give another order on a 32-bit machine.
        (1..pairs.len()).for_each(|place| pairs.swap(place, random.u32(..=place as u32) as usize));
        for &[a, b] in &pairs {
            let edges = all[a][b].min(longest + 1) as f32;
            pull(places, [a, b], edges * EDGE_LENGTH, (rate / (edges * edges)).min(1.0));
        }
    }
}

/// Pushes apart the nodes that overlap, and widens the whole drawing for as long as that is not enough.
fn spread_out(places: &mut [Point]) {
    loop {
        let mut overlapped = false;
        for (a, b) in (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]) < MIN_DISTANCE {
                pull(places, [a, b], 1.1 * MIN_DISTANCE, 1.0);
                overlapped = true;
            }
        }
        if !overlapped {
            return;
        }
        places.iter_mut().flatten().for_each(|place| *place *= 1.02);
    }
}

/// Moves two nodes this `share` of the way to lying `wanted` apart.
fn pull(places: &mut [Point], [a, b]: [usize; 2], wanted: f32, share: f32) {
    let gap = [0, 1].map(|axis| places[a][axis] - places[b][axis]);
    let gap = if gap[0].hypot(gap[1]) < 0.001 { [0.001, 0.0] } else { gap };
    let length = gap[0].hypot(gap[1]);
    for axis in 0..2 {
        let step = gap[axis] / length * (wanted - length) * share / 2.0;
        places[a][axis] += step;
        places[b][axis] -= step;
    }
}
