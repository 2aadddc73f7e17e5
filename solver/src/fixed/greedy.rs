//! Always plays the color with the most cells beside the flooded region. It takes time linear in the graph.

use std::cmp::Reverse;

use floodq_common::puzzle::RegionGraph;

/// The colors to play.
pub(super) fn solve(graph: &RegionGraph, start: usize) -> Vec<u8> {
    let mut reached = vec![false; graph.region_count()];
    let mut beside = vec![Vec::new(); graph.color_count()];
    let mut cells_beside = vec![0; graph.color_count()];
    let (mut flooding, mut colors) = (vec![start], Vec::new());
    reached[start] = true;
    loop {
        for &neighbor in flooding.drain(..).flat_map(|region| graph.neighbors(region)) {
            let neighbor = neighbor as usize;
            if !std::mem::replace(&mut reached[neighbor], true) {
                let color = usize::from(graph.colors()[neighbor]);
                beside[color].push(neighbor);
                cells_beside[color] += graph.sizes()[neighbor];
            }
        }
        let playable = (0..beside.len()).filter(|&color| cells_beside[color] > 0);
        let Some(color) = playable.min_by_key(|&color| Reverse(cells_beside[color])) else { return colors };
        colors.push(color as u8);
        cells_beside[color] = 0;
        std::mem::swap(&mut flooding, &mut beside[color]);
    }
}
