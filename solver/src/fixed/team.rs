//! The vector path and the threads that a search works with.

use rayon::prelude::*;

use crate::budget::Budget;
use crate::vector::Path;

#[derive(Clone, Copy)]
pub(super) struct Team<'a> {
    pub path: Path,
    pub budget: Budget<'a>,
}

impl Team<'_> {
    pub fn threads(&self) -> usize {
        if self.budget.parallel { rayon::current_num_threads() } else { 1 }
    }

    /// Runs both, side by side if they are `worth_sharing` and a thread is free.
    pub fn join<A: Send, B: Send>(
        &self,
        worth_sharing: bool,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if worth_sharing && self.budget.parallel { rayon::join(first, second) } else { (first(), second()) }
    }

    /// The results of `task` for each number below `count`, in order.
    pub fn map<T: Send>(&self, worth_sharing: bool, count: usize, task: impl Fn(usize) -> T + Sync) -> Vec<T> {
        if worth_sharing && self.budget.parallel {
            (0..count).into_par_iter().with_max_len(1).map(&task).collect()
        } else {
            (0..count).map(task).collect()
        }
    }
}
