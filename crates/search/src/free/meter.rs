//! Spreads a pass's work over threads, and watches its time and memory.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::budget::Budget;

pub(super) struct Meter<'a> {
    budget: Budget<'a>,
    /// Bytes held until the pass ends.
    lasting: usize,
    /// Bytes held until the layer ends.
    passing: AtomicUsize,
}

impl<'a> Meter<'a> {
    pub fn new(budget: Budget<'a>, lasting: usize) -> Self {
        Self { budget, lasting, passing: AtomicUsize::new(0) }
    }

    /// Counts `bytes` more for this layer. Gives `None` if the pass must stop.
    pub fn charge(&self, bytes: usize) -> Option<()> {
        if bytes > 0 {
            self.passing.fetch_add(bytes, Ordering::Relaxed);
        }
        let held = self.lasting + self.passing.load(Ordering::Relaxed);
        // Half as much again goes to lists that grow by copying, and to gaps in the heap.
        (held + held / 2 <= self.budget.memory() && !self.budget.is_spent()).then_some(())
    }

    /// Ends a layer, of which `bytes` stay.
    pub fn settle(&mut self, bytes: usize) {
        self.lasting += bytes;
        *self.passing.get_mut() = 0;
    }

    /// Runs `task` on each `step` of the numbers in `range`. The results are in order, whichever thread made them.
    pub fn spread<T: Send>(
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
