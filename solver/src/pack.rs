//! The jobs of one delivery while the worker holds it. A single job is a pack of one.
//!
//! One thread solves its jobs in order, for a slice of time. Then what is done is published and the rest goes back to
//! the broker in smaller packs, even if the thread is still in the middle of a slow board.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use floodq_common::{Outcome, Status};
use floodq_queue::{Answer, Delivery, Digest, lines};
use parking_lot::Mutex;
use prometheus::IntGauge;
use tracing::debug;

use crate::metrics::Measures;
use crate::task::{Task, Verdict};

/// How long a pack has its thread. It is also the longest that a board waits behind a slow one of its own pack.
pub const SLICE: Duration = Duration::from_millis(600);
/// The most packs that the rest of one is split into.
const MAX_PARTS: usize = 16;

pub struct Pack {
    pub delivery: Arc<Delivery>,
    /// Where each job is in the delivery's body.
    jobs: Vec<Range<usize>>,
    state: Mutex<State>,
    held: IntGauge,
}

struct State {
    started: usize,
    /// The jobs that count in the gauge of packed jobs.
    held: i64,
    progress: Progress,
}

/// What has become of a pack's jobs, and is not yet published.
#[derive(Default)]
pub struct Progress {
    pub answers: Vec<Answer>,
    pub measures: Vec<Measures>,
    /// The outcomes that get a line in the log.
    pub notable: Vec<Outcome>,
    /// The batches that its answered jobs name, if no submission sent them.
    pub outside_batches: Vec<String>,
    /// Each with how it crashed.
    pub crashed: Vec<(Arc<Task>, String)>,
    /// The jobs that are left to other workers.
    pub rest: Vec<Range<usize>>,
}

impl Pack {
    pub fn new(delivery: Delivery, gauge: &IntGauge) -> Self {
        let body = &delivery.body[..];
        let span = |job: &[u8]| {
            let start = job.as_ptr().addr() - body.as_ptr().addr();
            start..start + job.len()
        };
        let jobs = if delivery.is_pack { lines(body).map(span).collect() } else { vec![span(body)] };
        let held = if delivery.is_pack { jobs.len() as i64 } else { 0 };
        gauge.add(held);
        let state = Mutex::new(State { started: 0, held, progress: Progress::default() });
        Self { delivery: Arc::new(delivery), jobs, state, held: gauge.clone() }
    }

    pub fn job_count(&self) -> usize {
        self.jobs.len()
    }

    /// Where the next job is in the body, unless none is left or the pack is closed.
    pub fn next_job(&self) -> Option<Range<usize>> {
        let mut state = self.state.lock();
        let job = self.jobs.get(state.started)?;
        state.started += 1;
        Some(job.clone())
    }

    pub fn record(&self, task: Arc<Task>, verdict: Verdict) {
        let progress = &mut self.state.lock().progress;
        match verdict {
            Verdict::Answered(outcome) => progress.add_outcome(&self.delivery, task.body(), *outcome),
            Verdict::Crashed(error) => progress.crashed.push((task, error)),
            Verdict::Unfinished => progress.rest.push(task.span.clone()),
        }
    }

    /// Starts no more jobs, and returns all that has happened since the last call.
    pub fn close(&self) -> Progress {
        let mut state = self.state.lock();
        let mut progress = std::mem::take(&mut state.progress);
        progress.rest.extend_from_slice(&self.jobs[state.started..]);
        state.started = self.jobs.len();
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
    pub fn add_outcome(&mut self, delivery: &Delivery, job: &[u8], outcome: Outcome) {
        self.answers.push(Answer::new(Digest::of(job), &outcome));
        self.measures.push((&outcome).into());
        if delivery.headers.submission.is_none() && self.outside_batches.last() != outcome.batch.as_ref() {
            self.outside_batches.extend(outcome.batch.clone());
        }
        // A line for each packed board would cost a good part of solving it, so `info` gets one for each pack.
        if delivery.is_pack && outcome.status != Status::Failed {
            let Outcome { id, batch, status, length, error, .. } = &outcome;
            debug!(job_id = id, batch, status = status.name(), length, error, "answered");
        } else {
            self.notable.push(outcome);
        }
    }
}

/// The jobs in each of the packs that `left` jobs are handed back in, after `done` were solved in one slice.
///
/// Each should fit in a slice. There are at least two, so that the last packs of a batch spread over all workers.
pub fn part_size(done: usize, left: usize) -> usize {
    (done * 2 / 3).clamp(left.div_ceil(MAX_PARTS), left.div_ceil(2))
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
