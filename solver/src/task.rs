//! A job while the worker holds it.

use std::time::{Duration, Instant};

use floodq_common::{Job, Outcome};
use floodq_queue::{Headers, Lane};
use floodq_search::StopFlag;
use lapin::Channel;
use lapin::message::Delivery;

/// A search that runs this long past its time limit has hung.
const OVERRUN: Duration = Duration::from_secs(60);

/// The queue that a job came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Lane(Lane),
    Suspects,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lane(lane) => lane.name(),
            Self::Suspects => "suspect",
        }
    }
}

pub struct Task {
    /// With the worker's limits applied. For a message that is no job, only its id.
    pub job: Job,
    /// What to tell the sender if the answer is only bounded: the limits that it asked for and did not get.
    pub cuts: Vec<String>,
    pub origin: Origin,
    pub stamps: Headers,
    pub delivery: Delivery,
    pub received: Instant,
    pub stop: StopFlag,
    /// A channel closes with its last handle, and its unacked deliveries go back to their queue.
    pub channel: Channel,
}

impl Task {
    pub fn id(&self) -> &str {
        self.job.id.as_deref().unwrap_or_default()
    }

    /// How long the search may run before it counts as hung.
    pub fn patience(&self) -> Duration {
        Duration::from_millis(self.job.time_limit_ms.unwrap_or(0)) + OVERRUN
    }
}

/// How a try at a job ended.
#[derive(Debug)]
pub enum Verdict {
    Answered(Box<Outcome>),
    /// It was stopped or never started: withdrawn by its sender, or else left for another worker.
    Unfinished,
    /// It panicked, killed its process, or gave an answer that the referee refused.
    Crashed(String),
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        match outcome.status {
            floodq_common::Status::Failed => Self::Crashed(outcome.error.unwrap_or_default()),
            _ => Self::Answered(Box::new(outcome)),
        }
    }
}
