//! Cancelling jobs. A queue cannot drop a chosen message, so workers learn what was cancelled and skip it.
//!
//! A cancellation covers the jobs that were asked for before it. A job from another tool may not say when that was. So
//! a marker is sent to the tail of each queue, and such a job counts as older only if it is ahead of the marker.

use std::collections::{BTreeSet, HashMap};

use floodq_common::Job;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::headers::{Headers, now_ms};
use crate::message::Message;
use crate::topology::{CANCELLATION_DAYS, CANCELLATIONS, JobQueue};

/// One entry of the stream of cancellations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cancellation {
    #[serde(flatten)]
    target: Target,
    /// Jobs that were asked for later are not covered. In milliseconds since 1970.
    #[serde(default = "now_ms")]
    at_ms: u64,
    /// The queues that get a marker.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    marked: Vec<String>,
    /// In an entry without a target: the queue in which a worker has reached the marker of `at_ms`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reached: Option<String>,
}

/// A job is covered if it matches every field that is given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Target {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    /// Empty for a job that is in no batch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    batch: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    digest: Option<String>,
}

impl Cancellation {
    fn of(target: Target) -> Self {
        Self { target, at_ms: now_ms(), ..Self::default() }
    }

    /// Cancels exactly this job, as [`Publisher::send_job`](crate::Publisher::send_job) sent it.
    pub fn job(job: &Job) -> Self {
        Self::of(Target { digest: Some(Digest::of(&Message::encode(job)).to_string()), ..Target::default() })
    }

    /// Cancels the jobs with this id in one batch, or those that are in no batch.
    pub fn id(id: &str, batch: Option<&str>) -> Self {
        Self::of(Target { id: Some(id.into()), batch: Some(batch.unwrap_or_default().into()), digest: None })
    }

    /// Cancels a whole batch.
    pub fn batch(name: impl Into<String>) -> Self {
        Self::of(Target { batch: Some(name.into()), ..Target::default() })
    }

    /// Covers the jobs asked for until `at_ms`, and those without a time that are ahead of that marker in `marked`.
    #[must_use]
    pub fn until(self, at_ms: u64, marked: &[JobQueue]) -> Self {
        Self { at_ms, marked: marked.iter().map(|queue| queue.name().into()).collect(), ..self }
    }

    /// The message that tells every worker.
    pub fn message(&self) -> Message {
        Message::control(CANCELLATIONS, Message::encode(self), &Headers::default())
    }

    /// The marker to send after the cancellations of `at_ms`.
    pub fn marker(queue: JobQueue, at_ms: u64) -> Message {
        Message::new(queue.route(), Vec::new(), &Headers { marker: Some(at_ms), ..Headers::default() })
    }

    /// Says that every job that was in `queue` at `at_ms` has been delivered.
    pub fn marker_reached(queue: JobQueue, at_ms: u64) -> Self {
        Self { at_ms, reached: Some(queue.name().into()), ..Self::default() }
    }
}

/// What has been cancelled, and when last.
#[derive(Debug, Default)]
pub struct Cancellations {
    latest: HashMap<Target, u64>,
    has_digests: bool,
    /// By the name of their queue.
    markers: HashMap<String, Markers>,
}

#[derive(Debug, Default)]
struct Markers {
    sent: BTreeSet<u64>,
    reached: u64,
}

impl Cancellations {
    /// Notes one more. Those that the stream no longer keeps are forgotten as room is needed.
    pub fn insert(&mut self, Cancellation { target, at_ms, marked, reached }: Cancellation) {
        for queue in marked {
            self.markers.entry(queue).or_default().sent.insert(at_ms);
        }
        if let Some(queue) = reached {
            let markers = self.markers.entry(queue).or_default();
            markers.reached = markers.reached.max(at_ms);
            markers.sent.retain(|&sent| sent > at_ms);
            return;
        }
        if self.latest.len() == self.latest.capacity() {
            let oldest = now_ms().saturating_sub(CANCELLATION_DAYS * 24 * 3600 * 1000);
            self.latest.retain(|_, at_ms| *at_ms >= oldest);
        }
        self.has_digests |= target.digest.is_some();
        let latest = self.latest.entry(target).or_default();
        *latest = at_ms.max(*latest);
    }

    /// The time of the first marker that is still in `queue`. Whatever the queue delivers now was sent before then.
    pub fn next_marker(&self, queue: JobQueue) -> Option<u64> {
        let markers = self.markers.get(queue.name())?;
        markers.sent.iter().copied().find(|&sent| sent > markers.reached)
    }

    /// When the job with this `body` was last cancelled, if ever. It is covered if it was asked for no later.
    pub fn last_of(&self, job: &Job, body: &[u8]) -> Option<u64> {
        if self.latest.is_empty() {
            return None;
        }
        let batch = Some(job.batch.clone().unwrap_or_default());
        let digest = self.has_digests.then(|| Digest::of(body).to_string());
        let targets = [
            Target { id: job.id.clone(), batch: batch.clone(), digest: None },
            Target { batch: job.batch.clone(), ..Target::default() },
            Target { id: job.id.clone(), ..Target::default() },
            Target { digest, ..Target::default() },
        ];
        let named = targets.iter().filter(|&target| *target != Target::default());
        named.filter_map(|target| self.latest.get(target).copied()).max()
    }

    /// When `batch` or any job of it was last cancelled.
    pub fn last_in(&self, batch: &str) -> Option<u64> {
        self.latest.iter().filter(|(target, _)| target.batch.as_deref() == Some(batch)).map(|(_, &at_ms)| at_ms).max()
    }
}

#[cfg(test)]
mod tests {
    use floodq_common::Board;

    use super::*;
    use crate::topology::Lane;

    fn job(id: &str, batch: Option<&str>, row: &str) -> Job {
        Job { id: Some(id.into()), batch: batch.map(Into::into), ..Job::new(Board::new([row])) }
    }

    #[test]
    fn only_the_named_jobs_are_cancelled() {
        let jobs = [job("x", None, "ab"), job("x", None, "ba"), job("x", Some("b"), "ab"), job("y", Some("b"), "ab")];
        let covered = |cancellation: Cancellation| {
            let mut cancellations = Cancellations::default();
            cancellations.insert(serde_json::from_slice(&cancellation.message().body).unwrap());
            jobs.each_ref().map(|job| cancellations.last_of(job, &Message::encode(job)).is_some())
        };
        assert_eq!(covered(Cancellation::job(&jobs[0])), [true, false, false, false]);
        assert_eq!(covered(Cancellation::id("x", None)), [true, true, false, false]);
        assert_eq!(covered(Cancellation::id("x", Some("b"))), [false, false, true, false]);
        assert_eq!(covered(Cancellation::batch("b")), [false, false, true, true]);
        assert_eq!(covered(serde_json::from_str(r#"{"id":"x"}"#).unwrap()), [true, true, true, false]);
        assert_eq!(covered(serde_json::from_str("{}").unwrap()), [false; 4]);
    }

    #[test]
    fn a_marker_that_was_reached_stays_so_in_any_order() {
        let bulk = JobQueue::Single(Lane::Bulk);
        let mut cancellations = Cancellations::default();
        cancellations.insert(Cancellation::marker_reached(bulk, 100));
        for at_ms in [100, 300, 200] {
            cancellations.insert(Cancellation::batch("b").until(at_ms, &[bulk]));
        }
        assert_eq!([bulk, JobQueue::Packs].map(|queue| cancellations.next_marker(queue)), [Some(200), None]);
        cancellations.insert(Cancellation::marker_reached(bulk, 300));
        assert_eq!(cancellations.next_marker(bulk), None);
    }
}
