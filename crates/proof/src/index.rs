//! The listed sets, stored so that one which contains a given set is found fast.

use std::collections::BTreeMap;

use crate::error::{MAX_SET_BYTES, ProofError};
use crate::lanes::Lanes;

pub(crate) struct Index {
    region_count: usize,
    by_need: BTreeMap<usize, Group>,
    bytes: usize,
}

/// The sets of one need.
#[derive(Default)]
struct Group {
    blocks: Vec<Block>,
    /// The regions that some set lacks, from the one that fewest hold. Those rule out a block soonest.
    rarest_first: Vec<usize>,
}

/// A set in each of the first lanes.
pub(crate) struct Block {
    pub used: Lanes,
    /// The lanes that hold each region.
    pub holds: Vec<Lanes>,
    /// Each set's line in the file.
    pub lines: Vec<usize>,
}

impl Index {
    pub fn new(region_count: usize) -> Self {
        Self { region_count, by_need: BTreeMap::new(), bytes: 0 }
    }

    pub fn insert(&mut self, need: usize, line: usize, members: impl Iterator<Item = usize>) -> Result<(), ProofError> {
        let blocks = &mut self.by_need.entry(need).or_default().blocks;
        if blocks.last().is_none_or(|block| block.lines.len() == Lanes::COUNT) {
            let indices = Lanes::COUNT + if blocks.is_empty() { self.region_count } else { 0 };
            self.bytes += size_of::<Lanes>() * self.region_count + size_of::<usize>() * indices;
            if self.bytes > MAX_SET_BYTES {
                return Err(ProofError::TooLarge { bytes: MAX_SET_BYTES as u64, of: "of sets in memory" });
            }
            blocks.push(Block { used: Lanes::NONE, holds: vec![Lanes::NONE; self.region_count], lines: Vec::new() });
        }
        let last = blocks.len() - 1;
        let Block { used, holds, lines } = &mut blocks[last];
        members.for_each(|region| holds[region].insert(lines.len()));
        used.insert(lines.len());
        lines.push(line);
        Ok(())
    }

    /// Call this after the last set is inserted.
    pub fn finish(&mut self) {
        for Group { blocks, rarest_first } in self.by_need.values_mut() {
            let is_lacked = |&region: &usize| blocks.iter().any(|block| block.holds[region] != block.used);
            *rarest_first = (0..self.region_count).filter(is_lacked).collect();
            rarest_first.sort_by_cached_key(|&at| blocks.iter().map(|block| block.holds[at].count()).sum::<usize>());
        }
    }

    pub fn len(&self) -> usize {
        self.blocks().map(|(_, block)| block.lines.len()).sum()
    }

    /// Each block, with the need of its sets.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, &Block)> {
        self.by_need.iter().flat_map(|(&need, group)| group.blocks.iter().map(move |block| (need, block)))
    }

    /// Those of `lanes` whose set lies within no listed set of at least this `need`. `holds` has each region's lanes.
    pub fn outside(&self, holds: &[Lanes], mut lanes: Lanes, need: usize) -> Lanes {
        for (_, Group { blocks, rarest_first }) in self.by_need.range(need..) {
            if lanes.is_empty() {
                break;
            }
            let telling = Vec::from_iter(rarest_first.iter().copied().filter(|&at| !(holds[at] & lanes).is_empty()));
            let mut members = telling.clone();
            let (mut outside, mut last_found) = (Lanes::NONE, 0);
            for lane in lanes.iter() {
                // A branch on each region would be a coin toss.
                let mut count = 0;
                for &region in &telling {
                    members[count] = region;
                    count += usize::from(holds[region].has(lane));
                }
                // Sets that are listed together are alike, so the block that held the last one is the best guess.
                let mut places = (last_found..blocks.len()).chain(0..last_found);
                match places.find(|&at| !blocks[at].used.holding_all(&members[..count], &blocks[at].holds).is_empty()) {
                    Some(place) => last_found = place,
                    None => outside.insert(lane),
                }
            }
            lanes = outside;
        }
        lanes
    }
}
