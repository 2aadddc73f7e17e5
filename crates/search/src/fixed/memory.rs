//! Counts the bytes that a search holds, against its limit.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::allocation::Pages;
use crate::budget::Budget;

/// Clones share one count.
#[derive(Clone, Default)]
pub(super) struct Memory(Arc<AtomicUsize>);

/// Bytes that count as held until this is dropped.
#[must_use]
pub(super) struct Reservation {
    memory: Memory,
    bytes: usize,
}

impl Memory {
    pub fn reserve(&self, bytes: usize) -> Reservation {
        self.0.fetch_add(bytes, Relaxed);
        Reservation { memory: self.clone(), bytes }
    }

    pub fn held(&self) -> usize {
        self.0.load(Relaxed)
    }

    /// Where lists go, if the search is about to take `bytes` more.
    pub fn pages(&self, bytes: usize, budget: Budget<'_>) -> Pages {
        Pages::for_use(self.held().saturating_add(bytes), budget.memory())
    }

    /// The bytes that the search may still take.
    pub fn room(&self, budget: Budget<'_>) -> usize {
        budget.memory().saturating_sub(self.held())
    }
}

impl Reservation {
    pub fn resize(&mut self, bytes: usize) {
        // The count wraps around when the reservation shrinks.
        self.memory.0.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
        self.bytes = bytes;
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.resize(0);
    }
}
