//! What one search may spend.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use web_time::Instant;

use crate::progress::Observer;

/// Asks searches to stop and answer with what they have. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct StopFlag {
    raised: Arc<AtomicBool>,
    parent: Option<Arc<Self>>,
    must_stop: Option<fn() -> bool>,
}

impl StopFlag {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// A flag that also rises once `must_stop` says so. Searches call it often, on their own threads, so it must be quick.
    pub fn polling(must_stop: fn() -> bool) -> Self {
        Self { must_stop: Some(must_stop), ..Self::default() }
    }

    /// Raises the flag, for good.
    pub fn stop(&self) {
        self.raised.store(true, Ordering::Relaxed);
    }

    /// Whether the flag is raised.
    pub fn is_stopped(&self) -> bool {
        if self.must_stop.is_some_and(|must_stop| !self.raised.load(Ordering::Relaxed) && must_stop()) {
            self.stop();
        }
        self.raised.load(Ordering::Relaxed) || self.parent.as_ref().is_some_and(|parent| parent.is_stopped())
    }

    /// A flag that can be raised by itself, and that also counts as raised whenever this one is.
    pub(crate) fn child(&self) -> Self {
        Self { parent: Some(Arc::new(self.clone())), ..Self::default() }
    }
}

/// The limits of one search.
#[derive(Clone, Copy, Debug)]
pub struct Budget<'a> {
    pub(crate) deadline: Option<Instant>,
    pub(crate) stop: &'a StopFlag,
    pub(crate) memory: usize,
    /// How many searches share `memory` at present.
    pub(crate) sharers: &'a AtomicUsize,
    /// Whether the search runs in a rayon pool, whose idle threads it may use.
    pub(crate) parallel: bool,
    pub(crate) observer: Option<&'a Observer>,
}

impl Budget<'_> {
    /// Whether the search must stop. It reads the clock, so ask every few microseconds of work at most.
    pub fn is_spent(&self) -> bool {
        self.stop.is_stopped() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Tells the caller the length of the best solution so far and the lower bound, both of the whole board.
    pub(crate) fn report(&self, length: usize, lower_bound: usize) {
        if let Some(observer) = self.observer {
            observer.report(length, lower_bound);
        }
    }

    /// The same limits for a search of a part of the problem, whose bounds mean nothing to the caller.
    pub(crate) fn unobserved(self) -> Self {
        Self { observer: None, ..self }
    }

    /// The bytes that the search may hold.
    pub(crate) fn memory(&self) -> usize {
        self.memory / self.sharers()
    }

    /// The searches that share the memory and the threads at present, this one included.
    pub(crate) fn sharers(&self) -> usize {
        self.sharers.load(Ordering::Relaxed).max(1)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// Owns what a budget with no limits borrows.
    #[derive(Default)]
    pub struct Unlimited(StopFlag, AtomicUsize);

    impl Unlimited {
        pub fn budget(&self) -> Budget<'_> {
            Budget {
                deadline: None,
                stop: &self.0,
                memory: usize::MAX,
                sharers: &self.1,
                parallel: false,
                observer: None,
            }
        }
    }
}
