//! Aligned working memory for kernels.

use std::cell::Cell;

use super::Vector;

/// More than this goes back to the system, so that one huge board does not weigh on a thread for good.
const KEPT_BYTES: usize = 40 << 20;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

thread_local! {
    static SPARE: Cell<Vec<CacheLine>> = const { Cell::new(Vec::new()) };
}

/// Memory that holds vectors of any width. Each thread keeps one for its next kernel.
pub(crate) struct Scratch(Vec<CacheLine>);

impl Scratch {
    pub fn take() -> Self {
        Self(SPARE.take())
    }

    /// `count` vectors, with whatever bits they last held.
    #[inline(always)]
    pub fn vectors<V: Vector>(&mut self, count: usize) -> &mut [V] {
        let lines = (count * V::WORDS).div_ceil(8);
        if self.0.len() < lines {
            self.0 = vec![CacheLine::default(); lines];
        }
        // SAFETY: the lines hold `count` vectors, and by the contract of `Vector` their alignment and bits suit it.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), count) }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if size_of_val(&self.0[..]) <= KEPT_BYTES {
            SPARE.set(std::mem::take(&mut self.0));
        }
    }
}
