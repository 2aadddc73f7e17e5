//! The sets that a search hands over to be written as a proof.

use std::collections::HashMap;

use floodq_common::Cell;

/// Sets of regions, each with a number of paid moves that every reach within it still needs.
///
/// The default has no sets. It proves what the color-blind bound alone does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LostSets {
    /// A cell of the region that each bit stands for.
    pub(crate) regions: Vec<Cell>,
    needs: Vec<u32>,
    words: Vec<u64>,
}

impl LostSets {
    /// An empty list, in whose sets bit `i` stands for the region of `regions[i]`.
    ///
    /// The file is shortest if the regions run outward from the start.
    pub fn new(regions: Vec<Cell>) -> Self {
        Self { regions, ..Self::default() }
    }

    /// Adds a set, whose bit `i` is bit `i % 64` of `words[i / 64]`. Bits past the last region are ignored.
    pub fn push(&mut self, need: usize, words: &[u64]) {
        if need == 0 || self.regions.is_empty() {
            return;
        }
        let (width, end) = (self.width(), self.words.len() + self.width());
        self.needs.push(need as u32);
        self.words.extend_from_slice(&words[..words.len().min(width)]);
        self.words.resize(end, 0);
        self.words[end - 1] &= u64::MAX >> (64 * width - self.regions.len());
    }

    /// Adds the sets of `other`, which names the regions by the same cells in any order.
    pub fn append(&mut self, other: &Self) {
        if self.is_empty() {
            return self.clone_from(other);
        }
        let bit_of: HashMap<Cell, usize> = self.regions.iter().copied().zip(0..).collect();
        let bits: Vec<Option<usize>> = other.regions.iter().map(|cell| bit_of.get(cell).copied()).collect();
        for (need, words) in other.iter() {
            let mut renumbered = vec![0; self.width()];
            for (old, new) in bits.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?))) {
                renumbered[new / 64] |= (words[old / 64] >> (old % 64) & 1) << (new % 64);
            }
            self.push(need, &renumbered);
        }
    }

    /// The number of sets.
    pub fn len(&self) -> usize {
        self.needs.len()
    }

    /// Whether there is no set.
    pub fn is_empty(&self) -> bool {
        self.needs.is_empty()
    }

    /// The memory that the sets hold.
    pub fn bytes(&self) -> usize {
        self.words.capacity() * size_of::<u64>() + self.needs.capacity() * size_of::<u32>()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &[u64])> {
        self.needs.iter().map(|&need| need as usize).zip(self.words.chunks(self.width().max(1)))
    }

    fn width(&self) -> usize {
        self.regions.len().div_ceil(64)
    }
}
