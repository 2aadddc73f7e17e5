//! Landmarks: regions that are spread over the far part of the board, and from which states are judged.

use super::profile::{LANDMARKS, Profile};
use crate::fixed::executor::Executor;
use crate::fixed::packed::PackedGraph;
use crate::fixed::tuning::{NEAR_PERCENT, PATHS_BONUS};

pub(in crate::fixed) struct Landmarks {
    /// The profile of each region.
    pub regions: Vec<Profile>,
}

impl Landmarks {
    /// The bytes that they hold, and need while they are chosen.
    pub fn bytes(graph: &PackedGraph) -> usize {
        graph.len() * (2 * size_of::<Profile>() + 32)
    }

    /// Chooses each landmark as far from the others as can be. Gives `None` if the search is stopped meanwhile.
    pub fn new(graph: &PackedGraph, executor: Executor<'_>) -> Option<Self> {
        let (mut nearest, mut profiles) = (vec![u32::MAX; graph.len()], vec![[0u16; LANDMARKS]; graph.len()]);
        let mut of_start = [0.0; LANDMARKS];
        for (landmark, of_start) in of_start.iter_mut().enumerate() {
            if executor.budget.is_spent() {
                return None;
            }
            let far = graph.len() * NEAR_PERCENT / 100..graph.len();
            let ways = ways_from(graph, far.max_by_key(|&region| nearest[region]).expect("the far part is not empty"));
            *of_start = ways[0].cost().max(1.0);
            // Every state holds the start, so no higher cost matters.
            let scale = f32::from(u16::MAX) / *of_start;
            for ((way, nearest), profile) in ways.iter().zip(&mut nearest).zip(&mut profiles) {
                *nearest = way.steps.min(*nearest);
                profile[landmark] = (way.cost() * scale) as u16;
            }
        }
        let total: f32 = of_start.iter().sum();
        let shares = of_start.map(|cost| (cost / total * 65_000.0) as u32);
        for (cost, share) in profiles.iter_mut().flat_map(|profile| profile.iter_mut().zip(shares)) {
            *cost = ((u32::from(*cost) * share) >> 16) as u16;
        }
        Some(Self { regions: profiles.into_iter().map(Profile::new).collect() })
    }
}

/// The shortest paths from a landmark to a region.
#[derive(Clone, Copy)]
struct Way {
    steps: u32,
    paths: f32,
}

impl Way {
    /// The square of the distance, less a bonus for many paths: the more there are, the sooner some moves fit one.
    fn cost(self) -> f32 {
        // The bits of a float give a rough logarithm that, unlike `log2`, is the same on every machine.
        let doublings = (self.paths.to_bits() - 1f32.to_bits()) as f32 / (1 << 23) as f32;
        let distance = (self.steps as f32 - doublings * PATHS_BONUS as f32 / 100.0).max(self.steps as f32 / 2.0);
        distance * distance
    }
}

fn ways_from(graph: &PackedGraph, landmark: usize) -> Vec<Way> {
    let mut ways = vec![Way { steps: u32::MAX, paths: 0.0 }; graph.len()];
    ways[landmark] = Way { steps: 0, paths: 1.0 };
    let (mut queue, mut found) = (vec![landmark as u32; graph.len() + 1], 1);
    for visited in 0..graph.len() {
        let region = queue[visited] as usize;
        let Way { steps, paths } = ways[region];
        graph.neighbors(region).for_each(|neighbor| {
            // Written whether or not the neighbor is new, because a branch here would often be mispredicted.
            let way = &mut ways[neighbor];
            queue[found] = neighbor as u32;
            found += usize::from(way.steps == u32::MAX);
            way.paths += f32::from_bits(paths.to_bits() * u32::from(way.steps > steps));
            way.steps = way.steps.min(steps + 1);
        });
    }
    ways
}
