//! Adds side moves to a plan that always plays one region: once few regions are left, blobs look for a shorter end.

use floodq_common::puzzle::RegionGraph;

use super::tables::SmallGraph;
use crate::engine::Step;

/// The end of a game, with the flood as one region.
pub(super) struct Tail {
    /// The moves that lead to it.
    pub opening: Vec<Step>,
    pub graph: SmallGraph,
    /// For each region of `graph`, one of the piece that lies in it.
    regions: Vec<u32>,
}

impl Tail {
    /// The first position of `plan` that has at most `max_regions`. Every step must play the same region.
    pub fn new(piece: &RegionGraph, plan: &[Step], max_regions: usize) -> Self {
        let (start, count) = (plan[0].region, piece.region_count());
        let (mut is_reached, mut is_flooded) = (vec![false; count], vec![false; count]);
        let (mut beside, mut flooding) = (vec![Vec::new(); piece.color_count()], vec![start]);
        let (mut left, mut played) = (count + 1, 0);
        is_reached[start as usize] = true;
        loop {
            left -= flooding.len();
            for region in flooding {
                is_flooded[region as usize] = true;
                for &next in piece.neighbors(region as usize) {
                    if !std::mem::replace(&mut is_reached[next as usize], true) {
                        beside[usize::from(piece.colors()[next as usize])].push(next);
                    }
                }
            }
            if left <= max_regions {
                break;
            }
            flooding = std::mem::take(&mut beside[usize::from(plan[played].color)]);
            played += 1;
        }

        let others = (0..count as u32).filter(|&region| !is_flooded[region as usize]);
        let regions: Vec<u32> = [start].into_iter().chain(others).collect();
        let place = |region: &u32| regions[1..].binary_search(region).map_or(0, |place| place as u32 + 1);
        let mut neighbors = vec![beside.iter().flatten().map(place).collect()];
        neighbors.extend(regions[1..].iter().map(|&own| piece.neighbors(own as usize).iter().map(place).collect()));
        let mut colors: Vec<u8> = regions.iter().map(|&region| piece.colors()[region as usize]).collect();
        colors[0] = plan[..played].last().map_or(colors[0], |step| step.color);
        let graph = SmallGraph { colors, color_count: piece.color_count(), neighbors };
        Self { opening: plan[..played].to_vec(), graph, regions }
    }

    /// The whole plan that ends with these steps on the tail's graph.
    pub fn plan(&self, end: &[Step]) -> Vec<Step> {
        let end = end.iter().map(|&step| Step { region: self.regions[step.region as usize], ..step });
        self.opening.iter().copied().chain(end).collect()
    }
}
