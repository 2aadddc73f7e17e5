//! A number that boards share if they are alike.

use floodq_common::puzzle::RegionGraph;

use crate::random::mix;

/// After this many rounds, a region's hash depends on everything within that many steps of it.
const ROUNDS: usize = 6;

/// A hash of which regions touch and which share a color, by color refinement (Weisfeiler and Leman).
///
/// Turning, mirroring and renaming colors all leave it as it is. So does redrawing a puzzle with other outlines.
pub(crate) fn fingerprint(graph: &RegionGraph) -> u64 {
    let mut hashes = vec![0; graph.region_count()];
    // A sum does not depend on the order of the regions.
    let add = |sum: u64, hash: u64| sum.wrapping_add(mix(0, hash));
    for _ in 0..ROUNDS {
        let mut of_color = vec![0; graph.color_count()];
        for (&color, &hash) in graph.colors().iter().zip(&hashes) {
            of_color[usize::from(color)] = add(of_color[usize::from(color)], hash);
        }
        let refined = |region: usize| {
            let around = graph.neighbors(region).iter().map(|&next| hashes[next as usize]).fold(0, add);
            mix(mix(hashes[region], around), of_color[usize::from(graph.colors()[region])])
        };
        hashes = (0..graph.region_count()).map(refined).collect();
    }
    hashes.into_iter().fold(0, add)
}
