//! A bit for each of many sets, so that one operation takes a step in all of them.

use std::ops::{BitAnd, BitOr, Not};

const WORDS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Lanes([u64; WORDS]);

impl Lanes {
    pub const COUNT: usize = 64 * WORDS;
    pub const NONE: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    pub fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    pub fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..Self::COUNT).filter(move |&lane| self.has(lane))
    }

    /// The lanes that hold every one of `regions`, where `holds` has the lanes of each region.
    pub fn holding_all(mut self, regions: &[usize], holds: &[Self]) -> Self {
        for some in regions.chunks(4) {
            self = some.iter().fold(self, |lanes, &region| lanes & holds[region]);
            if self.is_empty() {
                break;
            }
        }
        self
    }
}

impl BitAnd for Lanes {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Lanes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for Lanes {
    type Output = Self;

    fn not(self) -> Self {
        Self(std::array::from_fn(|word| !self.0[word]))
    }
}
