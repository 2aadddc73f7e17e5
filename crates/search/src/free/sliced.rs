//! Many sets of regions stored side by side, so that one operation tests them all.

use super::bit_set::BitSet;
use crate::vector::{Kernel, SimdLevel, Vector};

/// One bit, or *lane*, for each set of a [`SlicedSets`].
pub(super) type Lanes = BitSet<4>;

/// Up to [`Lanes::CAPACITY`] sets, each with a number that says what it stands for.
pub(super) struct SlicedSets {
    /// For each region, the sets that hold it.
    holders: Vec<Lanes>,
    pub tags: Vec<u32>,
}

impl SlicedSets {
    pub fn new(region_count: usize) -> Self {
        Self { holders: vec![Lanes::EMPTY; region_count], tags: Vec::new() }
    }

    /// The most bytes that a slice takes.
    pub fn bytes(region_count: usize) -> usize {
        region_count * size_of::<Lanes>() + Lanes::CAPACITY * size_of::<u32>()
    }

    pub fn is_full(&self) -> bool {
        self.tags.len() == Lanes::CAPACITY
    }

    pub fn push<const W: usize>(&mut self, tag: usize, set: BitSet<W>) {
        set.iter().for_each(|region| self.holders[region].insert(self.tags.len()));
        self.tags.push(tag as u32);
    }

    /// How many sets hold `region`.
    pub fn count(&self, region: usize) -> usize {
        self.holders[region].len()
    }

    /// The sets that meet `wanted` and not `avoided`.
    pub fn meeting<const W: usize>(&self, wanted: BitSet<W>, avoided: BitSet<W>, level: SimdLevel) -> Lanes {
        level.run(Meeting { holders: &self.holders, wanted, avoided })
    }

    /// The tags of the sets that hold all of `wanted`.
    #[inline(always)]
    pub fn holding<const W: usize>(&self, wanted: BitSet<W>) -> impl Iterator<Item = usize> {
        let mut lanes = Lanes::FULL;
        for region in wanted.iter() {
            lanes = lanes & self.holders[region];
            if lanes.is_empty() {
                break;
            }
        }
        lanes.iter().map_while(|lane| self.tags.get(lane).map(|&tag| tag as usize))
    }
}

struct Meeting<'a, const W: usize> {
    holders: &'a [Lanes],
    wanted: BitSet<W>,
    avoided: BitSet<W>,
}

impl<const W: usize> Kernel for Meeting<'_, W> {
    type Output = Lanes;

    #[inline(always)]
    fn run<V: Vector>(self) -> Lanes {
        let mut lanes = Lanes::EMPTY;
        for region in self.wanted.iter() {
            lanes |= self.holders[region];
        }
        for region in self.avoided.iter() {
            if lanes.is_empty() {
                break;
            }
            lanes = lanes - self.holders[region];
        }
        lanes
    }
}
