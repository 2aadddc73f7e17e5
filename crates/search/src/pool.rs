//! Many jobs on the solver's threads, answered in their own order.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use floodq_common::{Job, Outcome};
use parking_lot::{Condvar, Mutex};

use crate::solver::Solver;

/// The cells of the boards that may wait behind a slow one. Each counts for at least [`MIN_WEIGHT`].
const BACKLOG_CELLS: usize = 1 << 22;
const MIN_WEIGHT: usize = 1 << 10;

/// Outcomes that wait for their turn.
struct ReorderBuffer<F> {
    deliver: F,
    delivered: usize,
    /// Slot `i` is for job `delivered + i`.
    waiting: VecDeque<Option<Outcome>>,
    backlog: usize,
    closed: bool,
}

impl Solver {
    /// Answers `jobs` on all the solver's threads, and hands each outcome to `deliver` in the jobs' order.
    ///
    /// Jobs are drawn as threads come free, so memory does not grow with their number. An `Err` is an outcome that is
    /// already known, such as that of an unreadable board, and is delivered in its place. No more jobs are drawn once
    /// `deliver` breaks or the stop flag is raised. Threads that find no job left help with those still running.
    pub fn run_all(
        &self,
        jobs: impl Iterator<Item = Result<Job, Box<Outcome>>> + Send,
        deliver: impl FnMut(Outcome) -> ControlFlow<()> + Send,
    ) {
        let jobs = Mutex::new(jobs.fuse().enumerate());
        let buffer =
            Mutex::new(ReorderBuffer { deliver, delivered: 0, waiting: VecDeque::new(), backlog: 0, closed: false });
        let (has_room, sharers) = (Condvar::new(), AtomicUsize::new(0));
        let work = || {
            let _closer = CloseOnPanic { buffer: &buffer, has_room: &has_room };
            sharers.fetch_add(1, Ordering::Relaxed);
            while !self.stop.is_stopped() {
                let Some((place, job)) = jobs.lock().next() else { break };
                let outcome = job.map_or_else(|outcome| *outcome, |job| self.run_caught(job, &sharers));
                let mut buffer = buffer.lock();
                let was_full = buffer.is_full();
                buffer.accept(place, outcome);
                if was_full {
                    has_room.notify_all();
                }
                has_room.wait_while(&mut buffer, |buffer| buffer.is_full());
                if buffer.closed {
                    break;
                }
            }
            sharers.fetch_sub(1, Ordering::Relaxed);
        };
        match self.pool() {
            Some(pool) => drop(pool.broadcast(|_| work())),
            None => work(),
        }
    }

    /// One board's panic must not lose the rest of an archive.
    fn run_caught(&self, job: Job, sharers: &AtomicUsize) -> Outcome {
        let address = Job { id: job.id.clone(), batch: job.batch.clone(), index: job.index, ..Job::default() };
        catch_unwind(AssertUnwindSafe(|| self.run_sharing(job, sharers)))
            .unwrap_or_else(|_| Outcome::failed(address, "the solver panicked: please report this board"))
    }
}

impl<F: FnMut(Outcome) -> ControlFlow<()>> ReorderBuffer<F> {
    fn is_full(&self) -> bool {
        self.backlog > BACKLOG_CELLS && !self.closed
    }

    fn accept(&mut self, place: usize, outcome: Outcome) {
        let slot = place - self.delivered;
        if self.waiting.len() <= slot {
            self.waiting.resize_with(slot + 1, || None);
        }
        self.backlog += weight(&outcome);
        self.waiting[slot] = Some(outcome);
        while let Some(outcome) = self.waiting.pop_front_if(|slot| slot.is_some()).flatten() {
            self.delivered += 1;
            self.backlog -= weight(&outcome);
            self.closed = self.closed || (self.deliver)(outcome).is_break();
        }
    }
}

fn weight(outcome: &Outcome) -> usize {
    outcome.board.iter().flat_map(|board| &board.rows).map(String::len).sum::<usize>().max(MIN_WEIGHT)
}

/// If the caller's iterator or callback panics, the other threads must not wait for an outcome that never comes.
struct CloseOnPanic<'a, F> {
    buffer: &'a Mutex<ReorderBuffer<F>>,
    has_room: &'a Condvar,
}

impl<F> Drop for CloseOnPanic<'_, F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.buffer.lock().closed = true;
            self.has_room.notify_all();
        }
    }
}
