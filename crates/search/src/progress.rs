//! Tells the caller how a search is going.

use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

/// What a running search knows so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The moves of the best solution found.
    pub length: usize,
    /// No solution is shorter than this.
    pub lower_bound: usize,
}

/// The caller's function.
#[derive(Clone)]
pub(crate) struct Callback(pub Arc<dyn Fn(Progress) + Send + Sync>);

impl fmt::Debug for Callback {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Callback")
    }
}

/// Passes on the reports of one search that improve on those before.
#[derive(Debug)]
pub(crate) struct Observer {
    callback: Callback,
    /// The length of the solution that the caller brought.
    ceiling: usize,
    known: Mutex<Option<Progress>>,
}

impl Observer {
    pub fn new(callback: Callback, ceiling: usize) -> Self {
        Self { callback, ceiling, known: Mutex::new(None) }
    }

    pub fn report(&self, length: usize, lower_bound: usize) {
        let length = length.min(self.ceiling);
        let mut known = self.known.lock();
        let before = known.unwrap_or(Progress { length, lower_bound });
        let now = Progress { length: length.min(before.length), lower_bound: lower_bound.max(before.lower_bound) };
        if known.replace(now) != Some(now) {
            (self.callback.0)(now);
        }
    }
}
