//! What all parts of the worker share.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bytesize::ByteSize;
use floodq_common::{Job, Outcome};
use floodq_queue::{Broker, Cancellations, Delivery, Publisher};
use floodq_search::{Solver, StopFlag};
use floodq_service::Shutdown;
use parking_lot::RwLock;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::batch_metrics::BatchMetrics;
use crate::metrics::Metrics;
use crate::options::Options;
use crate::pool::Pool;
use crate::sizing::Sizing;
use crate::task::{Task, Verdict};

pub struct Worker {
    pub options: Options,
    pub sizing: Sizing,
    pub metrics: Metrics,
    pub batch_metrics: BatchMetrics,
    pub pool: Pool,
    pub broker: Broker,
    pub publisher: Publisher,
    /// Opened for the first reply. A reply that the broker will not allow closes its channel, so it shares none.
    pub replies: OnceLock<Publisher>,
    pub cancellations: RwLock<Cancellations>,
    /// The deliveries that are held outside the pool: suspects, and those whose verdicts are being acted on.
    pub settling: TaskTracker,
    pub shutdown: Shutdown,
    pub grace_over: CancellationToken,
    pub runtime: tokio::runtime::Handle,
}

impl Worker {
    /// Decodes the job at `span` of a delivery. If it is malformed, its verdict is known already.
    pub fn decode(&self, delivery: &Arc<Delivery>, span: Range<usize>) -> (Arc<Task>, Option<Verdict>) {
        let (mut job, refusal) = match Job::from_json(&delivery.body[span.clone()]) {
            Ok(job) => (job, None),
            Err(mut outcome) => {
                outcome.error = delivery.damage.clone().or(outcome.error);
                let job = Job { id: Some(outcome.id.clone()), ..Job::default() };
                (job, Some(Verdict::Answered(outcome)))
            }
        };
        let limit_warnings = self.apply_limits(&mut job);
        (Arc::new(Task { job, limit_warnings, delivery: delivery.clone(), span, stop: StopFlag::new() }), refusal)
    }

    /// Spells out the job's time and memory, and says which of them had to be cut.
    fn apply_limits(&self, job: &mut Job) -> Vec<String> {
        let (longest, share) = (self.options.max_time_limit, self.sizing.share());
        let longest_ms = longest.as_millis() as u64;
        let mut warnings = Vec::new();
        if job.time_limit_ms.is_some_and(|asked| asked > longest_ms) {
            warnings.push(format!("the worker cut the time limit to {}", humantime::format_duration(longest)));
        }
        if job.memory_limit_bytes.is_some_and(|asked| asked > share) {
            warnings.push(format!("the worker cut the memory limit to {}", ByteSize(share)));
        }
        job.time_limit_ms =
            Some(job.time_limit_ms.unwrap_or(self.options.time_limit.as_millis() as u64).min(longest_ms));
        job.memory_limit_bytes = Some(job.memory_limit_bytes.unwrap_or(Solver::DEFAULT_MEMORY_LIMIT).min(share));
        warnings
    }

    pub fn is_withdrawn(&self, task: &Task) -> bool {
        self.cancellations.read().covers(&task.job, task.delivery.headers.asked_at)
    }

    /// Gives an unfinished job that was withdrawn its `cancelled` outcome.
    pub fn or_cancelled(&self, task: &Task, verdict: Verdict) -> Verdict {
        match verdict {
            Verdict::Unfinished if self.is_withdrawn(task) => {
                Verdict::Answered(Box::new(Outcome::cancelled(task.job.clone())))
            }
            verdict => verdict,
        }
    }

    /// Whether the worker holds any job.
    pub fn is_busy(&self) -> bool {
        !(self.pool.is_empty() && self.settling.is_empty())
    }

    pub fn reply_publisher(&self) -> &Publisher {
        self.replies.get_or_init(|| Publisher::start(&self.broker))
    }
}
