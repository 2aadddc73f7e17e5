//! Dominance among a few states, word against word. For so few, that costs less than transposing them.

use crate::fixed::layer::Layer;
use crate::vector::{Kernel, Scratch, Vector, words, words_mut};

/// As many as a word has bits.
pub(super) const FEW: usize = 64;

/// Moves the undominated states to the front, in their order, and counts them.
pub(super) struct PruneFew<'a> {
    pub layer: &'a Layer,
    pub states: &'a mut [u32],
}

impl Kernel for PruneFew<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self) -> usize {
        let Self { layer, states } = self;
        let mut scratch = Scratch::take();
        let column = scratch.vectors::<V>(states.len().div_ceil(V::WORDS));
        let mut containers = [u64::MAX; FEW];
        for word in 1..layer.stride() {
            for (slot, &state) in words_mut(column).iter_mut().zip(states.iter()) {
                *slot = layer.data[state as usize * layer.stride() + word];
            }
            for (&own, containers) in words(column).iter().zip(&mut containers[..states.len()]) {
                let mut holders = 0;
                for &others in column.iter().rev() {
                    holders = holders << V::WORDS | V::splat(own).minus(others).empty_words();
                }
                *containers &= holders;
            }
        }

        // Going backward, the later of two equal states falls first, and then cannot take the earlier with it.
        let mut surviving = u64::MAX >> (FEW - states.len());
        for (index, containers) in containers[..states.len()].iter().enumerate().rev() {
            surviving &= !(u64::from(containers & surviving != 1 << index) << index);
        }
        super::keep_survivors(states, &[surviving])
    }
}
