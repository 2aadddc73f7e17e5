//! Runs the kernels of a search, with its vector instructions and on its threads.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use rayon::prelude::*;

use super::layer::Layer;
use crate::budget::Budget;
use crate::vector::{Kernel, SimdLevel};

/// The parts of a layer that may wait for an earlier one.
const MAX_EARLY: usize = 16;
/// The bytes that the allocator keeps, as measured, for each further thread that has helped with a search.
const KEPT_BY_A_HELPER: usize = 8 << 20;
/// Writing fewer bytes takes less time than handing them to another thread.
const WORTH_SHARING_BYTES: usize = 1 << 18;
/// No wait is endless, since the thread with the earlier part may have panicked.
const MAX_WAIT: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub(super) struct Executor<'a> {
    pub level: SimdLevel,
    pub budget: Budget<'a>,
}

impl<'a> Executor<'a> {
    pub fn new(budget: Budget<'a>) -> Self {
        let mut executor = Self { level: SimdLevel::chosen(), budget };
        // Helpers that would take half of the memory cost more than they give.
        executor.budget.parallel &= executor.bytes_kept_by_helpers() < budget.memory() / 2;
        executor
    }

    /// This search's share of the freed memory that stays with the other threads, where no list of its own can go.
    pub fn bytes_kept_by_helpers(&self) -> usize {
        (self.threads() - 1) * KEPT_BY_A_HELPER / self.budget.sharers()
    }

    pub fn run<K: Kernel>(&self, kernel: K) -> K::Output {
        self.level.run(kernel)
    }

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

    /// A length of at most `most` that cuts `count` items into chunks which keep all threads equally busy.
    pub fn even_chunk(&self, count: usize, most: usize) -> usize {
        count.div_ceil(count.div_ceil(most).max(1).next_multiple_of(self.threads())).max(most / 8)
    }

    /// Runs `task` on each chunk of `items`, with the index of the chunk's first item.
    pub fn for_each_chunk<T: Send>(&self, items: &mut [T], length: usize, task: impl Fn(usize, &mut [T]) + Sync) {
        let task: &(dyn Fn(usize, &mut [T]) + Sync) = &task;
        if self.budget.parallel && items.len() > length {
            items.par_chunks_mut(length).enumerate().for_each(|(index, chunk)| task(index * length, chunk));
        } else {
            items.chunks_mut(length).enumerate().for_each(|(index, chunk)| task(index * length, chunk));
        }
    }

    /// Lengthens `list` to `length` with copies of `item`. Touching new memory is slow, so the threads share that.
    pub fn lengthen<T: Clone + Send>(&self, list: &mut Vec<T>, length: usize, item: T) {
        let missing = length.saturating_sub(list.len());
        if self.budget.parallel && missing * size_of::<T>() > WORTH_SHARING_BYTES {
            list.par_extend(rayon::iter::repeat_n(item, missing));
        } else {
            list.extend(std::iter::repeat_n(item, missing));
        }
    }

    /// Appends to `layer` the states that `task` makes for each number below `count`, in order.
    ///
    /// Threads take the numbers in turn, so a part is appended while it is in the cache and the others work on.
    pub fn build<E: Send>(
        &self,
        mut layer: Layer,
        count: usize,
        task: impl Fn(usize, &mut Layer) -> Result<(), E> + Sync,
    ) -> Result<Layer, E> {
        if count < 2 || self.threads() < 2 {
            return (0..count).try_for_each(|index| task(index, &mut layer)).map(|()| layer);
        }
        let (empty, next, has_moved) = (layer.like(), AtomicUsize::new(0), Condvar::new());
        let in_order = Mutex::new((&mut layer, 0, BTreeMap::new()));
        (0..self.threads().min(count)).into_par_iter().with_max_len(1).try_for_each(|_| {
            while let Some(index) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count) {
                let mut part = empty.like();
                let result = task(index, &mut part).inspect_err(|_| next.store(count, Ordering::Relaxed));
                let mut in_order = in_order.lock();
                let (layer, appended, early) = &mut *in_order;
                early.insert(index, part);
                while let Some(part) = early.remove(appended) {
                    layer.data.extend(part.data);
                    *appended += 1;
                }
                has_moved.notify_all();
                result?;
                // Parts must not pile up behind a thread that the system has paused.
                has_moved.wait_while_for(&mut in_order, |(_, _, early)| early.len() > MAX_EARLY, MAX_WAIT);
            }
            Ok(())
        })?;
        Ok(layer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::tests::Unlimited;

    #[test]
    fn a_search_with_little_memory_for_each_thread_takes_no_help() {
        let (limits, pool) = (Unlimited::default(), rayon::ThreadPoolBuilder::new().num_threads(16).build().unwrap());
        let helpers_with = |memory| {
            pool.install(|| {
                let executor = Executor::new(Budget { memory, parallel: true, ..limits.budget() });
                (executor.threads() - 1, executor.bytes_kept_by_helpers() >> 20)
            })
        };
        assert_eq!([100 << 20, 300 << 20].map(helpers_with), [(0, 0), (15, 120)]);
    }
}
