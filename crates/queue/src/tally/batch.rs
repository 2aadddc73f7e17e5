//! The progress of one batch.

use std::collections::VecDeque;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::job_set::JobSet;
use crate::ledger::Record;
use crate::log::Cursor;

/// The rate is taken over about this long, in milliseconds.
pub(super) const RATE_WINDOW: u64 = 60_000;
const BETWEEN_SAMPLES: u64 = 5000;
/// No rate is given over a shorter time.
pub(super) const SHORTEST_WINDOW: u64 = 1000;

/// How far a batch has got.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BatchStatus {
    /// Its name.
    pub name: String,
    /// When it was asked for or, if its sender did not say, first counted.
    pub began: SystemTime,
    /// The boards that the broker is known to have confirmed.
    pub sent: u64,
    /// Whether those are known to be all its boards.
    pub all_sent: bool,
    /// Its jobs that have an outcome.
    pub done: u64,
    /// All its jobs, if its sender said how many.
    pub total: Option<u64>,
    /// Jobs answered a second over the last minute, while it runs.
    pub per_second: Option<f64>,
    /// How long the rest will take at that rate.
    pub time_left: Option<Duration>,
    /// The number under which the dashboard shows it, while it runs.
    pub slot: Option<usize>,
}

/// What the tally holds of a batch. Times are in milliseconds since 1970.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct BatchCount {
    /// None of its outcomes is earlier in the results logs.
    pub start: Cursor,
    pub began_at: u64,
    pub changed_at: u64,
    /// The largest `batch_size` of its jobs.
    pub size: Option<u64>,
    pub record: Option<Record>,
    pub done: JobSet,
    pub slot: Option<usize>,
    /// Recent times at which `done` had grown, with its size then, oldest first.
    pub samples: VecDeque<(u64, u64)>,
}

impl BatchCount {
    fn total(&self) -> Option<u64> {
        self.record.as_ref().and_then(|record| record.total).max(self.size).map(|total| total.max(self.done.len()))
    }

    /// Whether more outcomes are to be expected soon. A batch of unknown size ends when it has been quiet a while.
    pub fn is_running(&self, now: u64) -> bool {
        let is_recent = now.saturating_sub(self.changed_at) < RATE_WINDOW;
        self.total().map_or(is_recent, |total| self.done.len() < total)
    }

    /// Notes how far it has got. Call it only when the tally is up to date, or old outcomes would count as speed.
    pub fn sample(&mut self, now: u64) {
        if !self.is_running(now) {
            return self.samples.clear();
        }
        if self.samples.back().is_none_or(|&(at, done)| at + BETWEEN_SAMPLES <= now && done < self.done.len()) {
            self.samples.push_back((now, self.done.len()));
        }
        // Until the first outcome the batch is waiting, not running slowly.
        if self.done.len() == 0 {
            self.samples[0].0 = now;
        }
        while self.samples.get(1).is_some_and(|&(at, _)| at + RATE_WINDOW <= now) {
            self.samples.pop_front();
        }
    }

    pub fn per_second(&self, now: u64) -> Option<f64> {
        let &(at, done) = self.samples.front().filter(|&&(at, _)| at + SHORTEST_WINDOW <= now)?;
        self.is_running(now).then(|| (self.done.len() - done) as f64 * 1000.0 / (now - at) as f64)
    }

    pub fn status(&self, name: &str, now: u64) -> BatchStatus {
        let (done, total) = (self.done.len(), self.total());
        // A batch of unknown size that stands still has most likely ended.
        let per_second = self.per_second(now).filter(|&rate| rate > 0.0 || total.is_some());
        let seconds_left = total.zip(per_second).map(|(total, rate)| (total - done) as f64 / rate);
        BatchStatus {
            name: name.into(),
            began: SystemTime::UNIX_EPOCH + Duration::from_millis(self.began_at),
            sent: self.record.as_ref().map_or(0, |record| record.sent).max(done),
            all_sent: self.record.as_ref().map_or(total == Some(done), Record::is_all_sent),
            done,
            total,
            per_second,
            time_left: seconds_left.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            slot: self.slot,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_that_of_the_last_minute() {
        let mut batch = BatchCount { size: Some(2000), ..BatchCount::default() };
        let mut now = 0;
        let mut run = |seconds: u64, per_second: u64| {
            for _ in 0..seconds {
                for _ in 0..per_second {
                    let line = format!(r#"{{"id":"","status":"","index":{}}}"#, batch.done.len());
                    batch.done.insert(&serde_json::from_str(&line).unwrap());
                }
                now += 1000;
                batch.sample(now);
            }
            let status = batch.status("", now);
            (status.per_second, status.time_left.map(|left| left.as_secs()))
        };
        assert_eq!(run(100, 0), (None, None));
        assert_eq!(run(10, 20), (Some(20.0), Some(90)));
        assert_eq!(run(100, 10), (Some(10.0), Some(80)));
        assert_eq!(run(100, 0), (Some(0.0), None));
        assert_eq!(run(1, 800), (None, None));
    }
}
