//! The listed sets, stored so that one which contains a given set is found fast.

use std::collections::BTreeMap;

use crate::error::{MAX_SET_BYTES, ProofError};

pub(crate) struct Index {
    region_count: usize,
    by_need: BTreeMap<usize, Group>,
    bytes: usize,
}

/// The sets of one need.
#[derive(Default)]
struct Group {
    /// Each set's line in the file.
    lines: Vec<usize>,
    /// For each 64 sets and each region, a bit for each of those sets that holds the region.
    blocks: Vec<Vec<u64>>,
    /// The regions, from the one that fewest sets hold. Those rule out a block soonest.
    rarest_first: Vec<usize>,
}

impl Index {
    pub fn new(region_count: usize) -> Self {
        Self { region_count, by_need: BTreeMap::new(), bytes: 0 }
    }

    pub fn insert(&mut self, need: usize, line: usize, members: impl Iterator<Item = usize>) -> Result<(), ProofError> {
        let group = self.by_need.entry(need).or_default();
        let (block, bit) = (group.lines.len() / 64, group.lines.len() % 64);
        if bit == 0 {
            // A block and its lines, and with the first block `rarest_first`.
            self.bytes += size_of::<u64>() * (self.region_count + 64) * if block == 0 { 2 } else { 1 };
            if self.bytes > MAX_SET_BYTES {
                return Err(ProofError::TooLarge { bytes: MAX_SET_BYTES as u64, of: "of sets in memory" });
            }
            group.blocks.push(vec![0; self.region_count]);
        }
        group.lines.push(line);
        members.for_each(|region| group.blocks[block][region] |= 1 << bit);
        Ok(())
    }

    /// Call this after the last set is inserted.
    pub fn finish(&mut self) {
        for Group { blocks, rarest_first, .. } in self.by_need.values_mut() {
            let holders = |&region: &usize| blocks.iter().map(|block| block[region].count_ones()).sum::<u32>();
            *rarest_first = (0..self.region_count).collect();
            rarest_first.sort_by_cached_key(holders);
        }
    }

    pub fn len(&self) -> usize {
        self.by_need.values().map(|group| group.lines.len()).sum()
    }

    /// Each set's line, need and regions.
    pub fn sets(&self) -> impl Iterator<Item = (usize, usize, impl Iterator<Item = usize>)> {
        self.by_need.iter().flat_map(|(&need, group)| {
            group.lines.iter().enumerate().map(move |(set, &line)| {
                let block = &group.blocks[set / 64];
                (line, need, (0..block.len()).filter(move |&region| block[region] >> (set % 64) & 1 == 1))
            })
        })
    }

    /// Whether a set of at least this `need` contains every region that `holds` marks.
    pub fn contains(&self, holds: &[bool], need: usize) -> bool {
        self.by_need.range(need..).any(|(_, group)| {
            assert_eq!(group.rarest_first.len(), holds.len(), "the index is not finished");
            let members: Vec<usize> = group.rarest_first.iter().copied().filter(|&region| holds[region]).collect();
            group.blocks.iter().any(|block| {
                let narrow = |sets: u64, &region: &usize| Some(sets & block[region]).filter(|&sets| sets != 0);
                members.iter().try_fold(u64::MAX, narrow).is_some()
            })
        })
    }
}
