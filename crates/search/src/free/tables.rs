//! A connected graph as bit sets: the regions of each color, and those within each distance of each region.

use floodq_common::puzzle::RegionGraph;

use super::bit_set::{BitSet, Colors};
use super::profile::Landmarks;
use crate::vector::SimdLevel;

/// Side parts that cost this much are taken to hold anything.
const PART_DEPTH: usize = 10;

/// A connected graph of regions that is small enough for blobs.
pub(super) struct SmallGraph {
    pub colors: Vec<u8>,
    pub color_count: usize,
    pub neighbors: Vec<Vec<u32>>,
}

impl From<&RegionGraph> for SmallGraph {
    fn from(graph: &RegionGraph) -> Self {
        let neighbors = (0..graph.region_count()).map(|region| graph.neighbors(region).to_vec()).collect();
        Self { colors: graph.colors().to_vec(), color_count: graph.color_count(), neighbors }
    }
}

/// The tables that every pass over one piece shares.
pub(super) struct DistanceTables<const W: usize> {
    pub level: SimdLevel,
    pub all: BitSet<W>,
    pub colors: Vec<u8>,
    /// The regions of each color.
    pub members: Vec<BitSet<W>>,
    pub landmarks: Landmarks<W>,
    /// `balls[r][v]` has the regions within `r` steps of `v`. The last row has everything.
    balls: Vec<Vec<BitSet<W>>>,
    /// By color and moves: see [`max_in_parts`](Self::max_in_parts).
    part_sizes: Vec<[u16; PART_DEPTH]>,
}

impl<const W: usize> DistanceTables<W> {
    /// The tables, unless they take more than `memory` bytes.
    pub fn new(graph: &SmallGraph, memory: usize) -> Option<Self> {
        let regions = 0..graph.colors.len();
        let mut members = vec![BitSet::EMPTY; graph.color_count];
        regions.clone().for_each(|region| members[usize::from(graph.colors[region])].insert(region));
        let mut tables = Self {
            level: SimdLevel::chosen(),
            all: regions.clone().collect(),
            colors: graph.colors.clone(),
            members,
            balls: vec![regions.clone().map(BitSet::of).collect()],
            part_sizes: Vec::new(),
            landmarks: Landmarks::default(),
        };
        while let Some(inner) = tables.balls.last().filter(|balls| balls.iter().any(|&ball| ball != tables.all)) {
            let grown = |v: usize| graph.neighbors[v].iter().fold(inner[v], |ball, &next| ball | inner[next as usize]);
            tables.balls.push(regions.clone().map(grown).collect());
            if tables.bytes() > memory {
                return None;
            }
        }
        tables.part_sizes = tables.members.iter().map(|&members| tables.measure_parts(members)).collect();
        tables.landmarks = Landmarks::choose(&tables.balls, tables.all);
        Some(tables)
    }

    /// A part made in `n` moves lies within `n` steps of one region, and takes one more move to join.
    fn measure_parts(&self, members: BitSet<W>) -> [u16; PART_DEPTH] {
        let mut most = [0; PART_DEPTH];
        for moves in (1..PART_DEPTH).filter(|_| !members.is_empty()) {
            let one_part = self.balls(moves - 1).iter().map(|&ball| (ball & members).len() as u16);
            most[moves] = one_part.chain((1..moves).map(|some| most[some] + most[moves - some])).fold(0, u16::max);
        }
        most
    }

    /// The most regions of `color` that side parts can hold, if they take `moves` in all.
    #[inline(always)]
    pub fn max_in_parts(&self, color: usize, moves: usize) -> usize {
        self.part_sizes[color].get(moves).map_or(self.region_count(), |&most| most.into())
    }

    pub fn region_count(&self) -> usize {
        self.colors.len()
    }

    pub fn bytes(&self) -> usize {
        self.balls.len() * self.region_count() * size_of::<BitSet<W>>()
    }

    /// For each region, those within `radius` steps of it.
    #[inline(always)]
    pub fn balls(&self, radius: usize) -> &[BitSet<W>] {
        &self.balls[radius.min(self.balls.len() - 1)]
    }

    /// `regions` and their neighbors.
    pub fn around(&self, regions: BitSet<W>) -> BitSet<W> {
        let near = self.balls(1);
        regions.iter().fold(BitSet::EMPTY, |around, region| around | near[region])
    }

    /// The regions that lie in `reach` with all their neighbors.
    pub fn interior(&self, reach: BitSet<W>) -> BitSet<W> {
        reach.iter().filter(|&region| self.balls(1)[region].is_within(reach)).collect()
    }

    #[inline(always)]
    pub fn colors_of(&self, regions: BitSet<W>) -> Colors {
        let mut colors = 0;
        for (color, &members) in self.members.iter().enumerate() {
            colors |= u64::from(regions.meets(members)) << color;
        }
        Colors::from_bits(colors)
    }
}
