//! Splits states in two by a region that about half of them hold.

use crate::fixed::layer::Layer;
use crate::vector::{Kernel, Vector};

/// The states that vote on the region.
const SAMPLE: usize = 64;
/// Regions whose vote is this near to a tie are equally good, and a hash of the round picks among them.
const TOLERANCE: u32 = 8;

/// Moves the states that hold the region to the front, and counts them.
pub(super) struct Split<'a> {
    pub layer: &'a Layer,
    /// At least `SAMPLE` of them.
    pub states: &'a mut [u32],
    /// Each round prefers other regions.
    pub round: u32,
}

impl Kernel for Split<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self) -> usize {
        let Self { layer, states, round } = self;
        let mut best = u64::MAX;
        for first in (0..layer.words).step_by(V::WORDS) {
            let (mut sample, words) = ([V::none(); SAMPLE], V::WORDS.min(layer.words - first));
            for (vector, &state) in sample.iter_mut().zip(states.iter().step_by(states.len() / SAMPLE)) {
                for (word, &bits) in vector.words_mut().iter_mut().zip(&layer.row(state as usize)[1 + first..]) {
                    *word = bits;
                }
            }
            V::transpose(&mut sample);
            for word in 0..words {
                for (bit, holders) in sample.iter().enumerate() {
                    let region = ((first + word) * 64 + bit) as u32;
                    let imbalance = holders.words()[word].count_ones().abs_diff(SAMPLE as u32 / 2).max(TOLERANCE);
                    let tie_break = (region + 1).wrapping_mul(0x9E37_79B1u32.wrapping_mul(2 * round + 1)) >> 20;
                    best = best.min(u64::from(imbalance * 256 + tie_break) << 32 | u64::from(region));
                }
            }
        }

        let (region, stride, mut front) = (best as u32 as usize, layer.stride(), 0);
        let column = &layer.data[1 + region / 64..];
        for at in 0..states.len() {
            let holds = (column[states[at] as usize * stride] >> (region % 64)) as usize & 1;
            // Swapping every state avoids a branch that would often be mispredicted.
            states.swap(front, at);
            front += holds;
        }
        front
    }
}
