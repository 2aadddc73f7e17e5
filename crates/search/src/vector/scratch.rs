//! Aligned memory for kernels.

use std::cell::Cell;

use super::Vector;
use crate::allocation::Pages;

/// More than this goes back to the system, so that one huge board does not weigh on a thread for good.
const KEPT_BYTES: usize = 40 << 20;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

/// Memory that holds vectors of any width.
#[derive(Default)]
pub(crate) struct Aligned(Vec<CacheLine>);

impl Aligned {
    /// Room for `words` words, all zero.
    pub fn zeroed(words: usize, pages: Pages) -> Self {
        Self(pages.filled(CacheLine::default(), words.div_ceil(8)))
    }

    /// `count` vectors, with whatever bits they last held.
    #[inline(always)]
    pub fn vectors_mut<V: Vector>(&mut self, count: usize) -> &mut [V] {
        let lines = (count * V::WORDS).div_ceil(8);
        if self.0.len() < lines {
            self.0 = vec![CacheLine::default(); lines];
        }
        // SAFETY: the lines hold `count` vectors, and by the contract of `Vector` their alignment and bits suit it.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), count) }
    }

    /// All the vectors that there is room for.
    #[inline(always)]
    pub fn vectors<V: Vector>(&self) -> &[V] {
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() * 8 / V::WORDS) }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

thread_local! {
    static SPARE: Cell<Aligned> = const { Cell::new(Aligned(Vec::new())) };
}

/// Working memory, which each thread keeps for its next kernel.
pub(crate) struct Scratch(Aligned);

impl Scratch {
    pub fn take() -> Self {
        Self(SPARE.take())
    }

    /// `count` vectors, with whatever bits they last held.
    #[inline(always)]
    pub fn vectors<V: Vector>(&mut self, count: usize) -> &mut [V] {
        self.0.vectors_mut(count)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.0.bytes() <= KEPT_BYTES {
            SPARE.set(std::mem::take(&mut self.0));
        }
    }
}
