//! A connected graph as sets of regions.

use floodq_common::puzzle::RegionGraph;

use super::set::{Colors, Set};

/// The tables that every pass over one piece shares.
pub(super) struct Terrain<const W: usize> {
    pub all: Set<W>,
    pub colors: Vec<u8>,
    /// The regions of each color.
    pub members: Vec<Set<W>>,
    pub present: Colors,
    /// `balls[r][v]` has the regions within `r` steps of `v`. The last row has everything.
    balls: Vec<Vec<Set<W>>>,
}

impl<const W: usize> Terrain<W> {
    /// The tables, unless they take more than `memory` bytes.
    pub fn new(graph: &RegionGraph, memory: usize) -> Option<Self> {
        let regions = 0..graph.region_count();
        let mut members = vec![Set::EMPTY; graph.color_count()];
        regions.clone().for_each(|region| members[usize::from(graph.colors()[region])].insert(region));
        let mut terrain = Self {
            all: regions.clone().collect(),
            colors: graph.colors().to_vec(),
            present: graph.colors().iter().map(|&color| usize::from(color)).collect(),
            members,
            balls: vec![regions.clone().map(Set::of).collect()],
        };
        while let Some(inner) = terrain.balls.last().filter(|balls| balls.iter().any(|&ball| ball != terrain.all)) {
            let grown = |v: usize| graph.neighbors(v).iter().fold(inner[v], |ball, &next| ball | inner[next as usize]);
            terrain.balls.push(regions.clone().map(grown).collect());
            if terrain.bytes() > memory {
                return None;
            }
        }
        Some(terrain)
    }

    pub fn region_count(&self) -> usize {
        self.colors.len()
    }

    pub fn bytes(&self) -> usize {
        self.balls.len() * self.region_count() * size_of::<Set<W>>()
    }

    /// For each region, those within `radius` steps of it.
    pub fn balls(&self, radius: usize) -> &[Set<W>] {
        &self.balls[radius.min(self.balls.len() - 1)]
    }

    /// `regions` and their neighbors.
    pub fn around(&self, regions: Set<W>) -> Set<W> {
        let near = self.balls(1);
        regions.iter().fold(Set::EMPTY, |around, region| around | near[region])
    }

    pub fn colors_of(&self, regions: Set<W>) -> Colors {
        self.present.iter().filter(|&color| regions.meets(self.members[color])).collect()
    }
}
