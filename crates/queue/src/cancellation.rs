//! Withdrawing jobs. A queue cannot drop a chosen message, so workers learn what was withdrawn and skip it.

use std::collections::HashMap;

use floodq_common::Job;
use serde::{Deserialize, Serialize};

use crate::headers::{Headers, now_ms};
use crate::message::Message;
use crate::topology::{CANCELLATIONS, RETENTION_MS};

/// One entry of the stream of cancellations. With both an id and a batch, it withdraws that job of that batch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cancellation {
    #[serde(flatten)]
    target: Target,
    /// Jobs that were asked for later are not withdrawn. In milliseconds since 1970.
    #[serde(default = "now_ms")]
    at_ms: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Target {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    batch: Option<String>,
}

impl Cancellation {
    /// Withdraws the jobs asked for until now that have this id, or are of this batch, or both if both are given.
    pub fn new(id: Option<String>, batch: Option<String>) -> Self {
        Self { target: Target { id, batch }, at_ms: now_ms() }
    }

    /// The message that tells every worker.
    pub fn message(&self) -> Message {
        Message::control(CANCELLATIONS, Message::encode(self), &Headers::default())
    }
}

/// What has been withdrawn, and when last.
#[derive(Debug, Default)]
pub struct Cancellations(HashMap<Target, u64>);

impl Cancellations {
    /// Notes one more. Those older than the stream's retention are forgotten as room is needed.
    pub fn insert(&mut self, Cancellation { target, at_ms }: Cancellation) {
        if self.0.len() == self.0.capacity() {
            let oldest = now_ms().saturating_sub(RETENTION_MS);
            self.0.retain(|_, at_ms| *at_ms >= oldest);
        }
        let latest = self.0.entry(target).or_default();
        *latest = at_ms.max(*latest);
    }

    /// Whether `job` is withdrawn. One that does not say when it was asked for counts as older than any cancellation.
    pub fn covers(&self, job: &Job, asked_at: Option<u64>) -> bool {
        let is_withdrawn = |(id, batch): (&Option<String>, &Option<String>)| {
            let target = Target { id: id.clone(), batch: batch.clone() };
            (id.is_some() || batch.is_some()) && self.0.get(&target).is_some_and(|&at_ms| asked_at <= Some(at_ms))
        };
        !self.0.is_empty()
            && [(&job.id, &None), (&None, &job.batch), (&job.id, &job.batch)].into_iter().any(is_withdrawn)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(entry: &str, id: &str, batch: Option<&str>, asked_at: Option<u64>) -> bool {
        let mut cancellations = Cancellations::default();
        cancellations.insert(serde_json::from_str(entry).unwrap());
        let mut job = Job::default();
        (job.id, job.batch) = (Some(id.into()), batch.map(Into::into));
        cancellations.covers(&job, asked_at)
    }

    #[test]
    fn only_the_named_jobs_are_withdrawn() {
        let jobs = [("x", None), ("x", Some("b")), ("y", Some("b")), ("b", Some("x"))];
        let covered = |entry| jobs.map(|(id, batch)| covers(entry, id, batch, None));
        assert_eq!(covered(r#"{"id":"x"}"#), [true, true, false, false]);
        assert_eq!(covered(r#"{"batch":"b"}"#), [false, true, true, false]);
        assert_eq!(covered(r#"{"id":"x","batch":"b"}"#), [false, true, false, false]);
        assert_eq!(covered("{}"), [false; 4]);
    }

    #[test]
    fn a_job_asked_for_afterwards_is_not_withdrawn() {
        let covered = [None, Some(99), Some(101)].map(|at| covers(r#"{"id":"x","at_ms":100}"#, "x", None, at));
        assert_eq!(covered, [true, true, false]);
    }
}
