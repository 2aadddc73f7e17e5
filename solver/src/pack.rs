//! A pack while the worker holds it.
//!
//! One thread solves its jobs in order, for a slice of time. Then what is done is published and the rest goes back to
//! the broker in smaller packs, even if the thread is still in the middle of a slow board.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use floodq_common::Outcome;
use floodq_queue::{Delivery, Digest, pack};
use parking_lot::Mutex;
use prometheus::IntGauge;

use crate::metrics::Measures;
use crate::task::{Task, Verdict};

/// How long a pack has its thread. It is also the longest that a board waits behind a slow one of its own pack.
pub const SLICE: Duration = Duration::from_millis(600);
/// The most packs that the rest of one is split into.
const MOST_PARTS: usize = 16;

pub struct Pack {
    pub delivery: Arc<Delivery>,
    state: Mutex<State>,
    held: IntGauge,
}

struct State {
    /// Where the jobs that have not been started begin in the body.
    next: usize,
    /// The jobs that count in the gauge of held jobs.
    held: i64,
    progress: Progress,
}

/// What has become of a pack's jobs, and is not yet published.
#[derive(Default)]
pub struct Progress {
    /// One outcome a line.
    pub outcomes: Vec<u8>,
    pub measures: Vec<Measures>,
    /// Each with how it crashed.
    pub crashed: Vec<(Arc<Task>, String)>,
    /// One job a line: those that are left to other workers.
    pub rest: Vec<u8>,
}

impl Pack {
    pub fn new(delivery: Delivery, held: &IntGauge) -> Self {
        let jobs = pack::lines(&delivery.body).count() as i64;
        held.add(jobs);
        let state = Mutex::new(State { next: 0, held: jobs, progress: Progress::default() });
        Self { delivery: Arc::new(delivery), state, held: held.clone() }
    }

    /// Where the next job is in the body, unless none is left or the pack is closed.
    pub fn next_job(&self) -> Option<Range<usize>> {
        let (mut state, body) = (self.state.lock(), &self.delivery.body);
        let mut rest = body[state.next..].trim_ascii_start();
        let start = body.len() - rest.len();
        let line = pack::take_line(&mut rest)?;
        state.next = body.len() - rest.len();
        Some(start..start + line.len())
    }

    pub fn record(&self, task: Arc<Task>, verdict: Verdict) {
        let progress = &mut self.state.lock().progress;
        match verdict {
            Verdict::Answered(outcome) => progress.add_outcome(task.body(), &outcome),
            Verdict::Crashed(error) => progress.crashed.push((task, error)),
            Verdict::Unfinished => progress.rest.extend([task.body(), b"\n"].concat()),
        }
    }

    /// Starts no more jobs, and returns all that has happened since the last call.
    pub fn close(&self) -> Progress {
        let (mut state, body) = (self.state.lock(), &self.delivery.body);
        let mut progress = std::mem::take(&mut state.progress);
        progress.rest.extend_from_slice(&body[std::mem::replace(&mut state.next, body.len())..]);
        self.held.sub(std::mem::take(&mut state.held));
        progress
    }
}

impl Drop for Pack {
    fn drop(&mut self) {
        self.held.sub(self.state.get_mut().held);
    }
}

impl Progress {
    pub fn add_outcome(&mut self, job: &[u8], outcome: &Outcome) {
        pack::push_outcome(&mut self.outcomes, Digest::of(job), outcome);
        self.measures.push(outcome.into());
    }
}

/// The jobs in each of the packs that `left` jobs are handed back in, after `done` were solved in one slice.
///
/// Each should fit in a slice. There are at least two, so that the last packs of a batch spread over all workers.
pub fn part_size(done: usize, left: usize) -> usize {
    (done * 2 / 3).clamp(left.div_ceil(MOST_PARTS), left.div_ceil(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rest_is_split_by_the_pace_of_the_slice() {
        let sizes = [(0, 999), (300, 700), (900, 100), (0, 1), (5, 0)].map(|(done, left)| part_size(done, left));
        assert_eq!(sizes, [63, 200, 50, 1, 0]);
    }
}
