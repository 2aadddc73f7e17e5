//! Seeded choices that come out the same on every machine. Those of `fastrand` depend on the width of `usize`.

use std::ops::RangeInclusive;

pub(crate) struct Random(fastrand::Rng);

impl Random {
    /// One of many independent series of one `seed`.
    pub fn new(seed: u64, series: u64) -> Self {
        Self(fastrand::Rng::with_seed(mix(mix(0, seed), series)))
    }

    pub fn seed(&mut self) -> u64 {
        self.0.u64(..)
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.u32(..end as u32) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn chance(&mut self, chance: f64) -> bool {
        self.0.f64() < chance
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|place| items.swap(place, self.below(place + 1)));
    }
}

/// A hash of two numbers, by the SplitMix64 finalizer. Ids and seeds rest on it, so it must never change.
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    let mut bits = (hash.rotate_left(23) ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
