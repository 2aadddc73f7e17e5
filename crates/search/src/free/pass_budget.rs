//! Spreads a pass's work over threads, and watches its time and memory.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::budget::Budget;

pub(super) struct PassBudget<'a> {
    budget: Budget<'a>,
    /// Bytes held until the pass ends.
    kept_bytes: usize,
    /// Bytes held until the layer ends.
    layer_bytes: AtomicUsize,
}

impl<'a> PassBudget<'a> {
    pub fn new(budget: Budget<'a>, kept_bytes: usize) -> Self {
        Self { budget, kept_bytes, layer_bytes: AtomicUsize::new(0) }
    }

    /// Counts `bytes` more for this layer. Gives `None` if the pass must stop.
    pub fn charge(&self, bytes: usize) -> Option<()> {
        if bytes > 0 {
            self.layer_bytes.fetch_add(bytes, Ordering::Relaxed);
        }
        let held = self.kept_bytes + self.layer_bytes.load(Ordering::Relaxed);
        // Half as much again goes to lists that grow by copying, and to gaps in the heap.
        (held + held / 2 <= self.budget.memory() && !self.budget.is_spent()).then_some(())
    }

    /// Ends a layer, of which `bytes` stay.
    pub fn end_layer(&mut self, bytes: usize) {
        self.kept_bytes += bytes;
        *self.layer_bytes.get_mut() = 0;
    }

    /// Runs `task` on each `step` of the numbers in `range`. The results are in order, whichever thread made them.
    pub fn map_chunks<T: Send>(
        &self,
        range: Range<usize>,
        step: usize,
        task: &(dyn Fn(Range<usize>) -> Option<T> + Sync),
    ) -> Option<Vec<T>> {
        let run = |chunk: usize| task(range.start + chunk * step..range.end.min(range.start + (chunk + 1) * step));
        let chunks = 0..range.len().div_ceil(step);
        if self.budget.parallel && chunks.len() > 1 {
            chunks.into_par_iter().map(run).collect()
        } else {
            chunks.map(run).collect()
        }
    }
}
