//! A job while the worker holds it.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use floodq_common::{Job, Outcome, Status};
use floodq_queue::Delivery;
use floodq_search::StopFlag;

/// A search that runs this long past its time limit has hung.
const OVERRUN: Duration = Duration::from_secs(60);

pub struct Task {
    /// With the worker's limits applied. For a message that is no job, only its id.
    pub job: Job,
    /// What to tell the sender if the answer is only bounded: the limits that it asked for and did not get.
    pub limit_warnings: Vec<String>,
    /// The message that it came in, alone or in a pack.
    pub delivery: Arc<Delivery>,
    /// Where it is in that message's body.
    pub span: Range<usize>,
    pub stop: StopFlag,
    /// Rises with `stop`, and also to start the search again with `helpers` more threads.
    pub stop_alone: StopFlag,
    pub helpers: AtomicUsize,
}

impl Task {
    pub fn id(&self) -> &str {
        self.job.id.as_deref().unwrap_or_default()
    }

    /// The job as it was sent.
    pub fn body(&self) -> &[u8] {
        &self.delivery.body[self.span.clone()]
    }

    pub fn time_limit(&self) -> Duration {
        Duration::from_millis(self.job.time_limit_ms.unwrap_or(0))
    }

    /// How long the search may run before it counts as hung.
    pub fn hung_after(&self) -> Duration {
        self.time_limit() + OVERRUN
    }

    /// Ends the search, on however many threads it runs.
    pub fn stop(&self) {
        self.stop.stop();
        self.stop_alone.stop();
    }

    /// What the solver's outcome means for this job.
    pub fn judge(&self, mut outcome: Outcome) -> Verdict {
        match outcome.status {
            Status::Failed => return Verdict::Crashed(outcome.error.unwrap_or_default()),
            Status::Bounded if self.stop.is_stopped() => return Verdict::Unfinished,
            Status::Bounded => outcome.warnings.extend_from_slice(&self.limit_warnings),
            _ => {}
        }
        Verdict::Answered(Box::new(outcome))
    }
}

/// How a try at a job ended.
#[derive(Debug)]
pub enum Verdict {
    Answered(Box<Outcome>),
    /// It was stopped or never started: cancelled by its sender, or else left for another worker.
    Unfinished,
    /// It panicked, killed its process, or gave an answer that the referee refused.
    Crashed(String),
}
