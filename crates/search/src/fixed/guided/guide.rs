//! The board as the guided beam sees it.

use std::ops::Range;

use crate::fixed::executor::Executor;
use crate::fixed::landmarks::{Distances, Landmarks};
use crate::fixed::memory::{Memory, Reservation};
use crate::fixed::packed::PackedGraph;
use crate::fixed::tuning::near_percent_of_beams;

/// A state has one *bit* for each region but the start. A word holds regions of one color, so a move reads only the
/// words of its color. Words are in the order of their first regions, so only a window of them differs within a layer.
pub(in crate::fixed) struct Guide {
    /// The groups of landmarks.
    pub groups: usize,
    /// For each region and group, the least distances of the region's neighbors: what flooding it brings.
    gains: Vec<Distances>,
    /// The region of each bit. Unused bits have the start.
    pub regions: Vec<[u32; 64]>,
    /// For each word, the bits that are in use.
    pub used: Vec<u64>,
    /// The words of each color.
    pub words_of: Vec<Vec<u32>>,
    /// Bit `b` has its neighbors' bits in `neighbors[offsets[b]..offsets[b + 1]]`, padded with its own.
    offsets: Vec<u32>,
    neighbors: Vec<[u32; 4]>,
    _reservation: Reservation,
}

impl Guide {
    /// On a board with more steps from the start to its end, a step would be too few units of distance.
    pub const MAX_DEPTH: usize = 4000;

    /// The bytes that it holds, and needs while it is made.
    pub fn bytes(graph: &PackedGraph, groups: usize) -> usize {
        Landmarks::bytes(graph) + graph.len() * (groups * size_of::<Distances>() + 40)
    }

    /// Gives `None` if the search is stopped meanwhile.
    pub fn new(graph: &PackedGraph, groups: usize, memory: &Memory, executor: Executor<'_>) -> Option<Self> {
        let bytes = Self::bytes(graph, groups);
        let mut guide = Self {
            groups,
            gains: memory.pages(bytes, executor.budget).filled(Distances::FAR, graph.len() * groups),
            regions: Vec::new(),
            used: Vec::new(),
            words_of: vec![Vec::new(); graph.colors.len()],
            offsets: vec![0],
            neighbors: Vec::new(),
            _reservation: memory.reserve(bytes - Landmarks::bytes(graph)),
        };
        let bits = guide.assign_bits(graph);
        for region in guide.regions.as_flattened().iter().map(|&region| region as usize) {
            let others = (region > 0).then(|| graph.neighbors(region).filter(|&next| next != region && next != 0));
            for (count, next) in others.into_iter().flatten().enumerate() {
                if count % 4 == 0 {
                    guide.neighbors.push([bits[region]; 4]);
                }
                guide.neighbors.last_mut().expect("one was pushed")[count % 4] = bits[next];
            }
            guide.offsets.push(guide.neighbors.len() as u32);
        }

        let near =
            (0..graph.depth() * near_percent_of_beams(graph.colors.len()) / 100).fold(1, |end, _| graph.ahead(end));
        let landmarks = Landmarks::new(graph, groups, near.min(graph.len() - 1));
        for group in 0..groups {
            if executor.budget.is_spent() {
                return None;
            }
            let own = landmarks.distances(group, executor);
            for (region, gains) in guide.gains.chunks_exact_mut(groups).enumerate() {
                gains[group] = graph.neighbors(region).fold(own[region], |least, next| least.min(&own[next]));
            }
        }
        Some(guide)
    }

    /// Returns the bit of each region.
    fn assign_bits(&mut self, graph: &PackedGraph) -> Vec<u32> {
        let mut bits = vec![0; graph.len()];
        for (region, bit) in bits.iter_mut().enumerate().skip(1) {
            let words = &mut self.words_of[usize::from(graph.color_of[region])];
            if words.last().is_none_or(|&word| self.used[word as usize] == u64::MAX) {
                words.push(self.used.len() as u32);
                self.used.push(0);
                self.regions.push([0; 64]);
            }
            let word = words[words.len() - 1] as usize;
            let place = self.used[word].trailing_ones();
            self.used[word] |= 1 << place;
            self.regions[word][place as usize] = region as u32;
            *bit = word as u32 * 64 + place;
        }
        bits
    }

    /// The distances that flooding `region` brings, a group at a time.
    #[inline(always)]
    pub fn gains(&self, region: usize) -> &[Distances] {
        &self.gains[region * self.groups..][..self.groups]
    }

    /// The bits of the neighbors of the region that has this `bit`.
    #[inline(always)]
    pub fn neighbors(&self, bit: usize) -> &[[u32; 4]] {
        &self.neighbors[self.offsets[bit] as usize..self.offsets[bit + 1] as usize]
    }

    /// The number of words that hold a region before `end`.
    pub fn words_before(&self, end: usize) -> usize {
        self.regions.partition_point(|regions| (regions[0] as usize) < end)
    }

    /// For each color, its words within `window`.
    pub fn words_within(&self, window: &Range<usize>) -> Vec<&[u32]> {
        let before = |words: &[u32], end: usize| words.partition_point(|&word| (word as usize) < end);
        self.words_of.iter().map(|words| &words[before(words, window.start)..before(words, window.end)]).collect()
    }
}
