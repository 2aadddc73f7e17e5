//! What all parts of the worker share.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytesize::ByteSize;
use floodq_common::{Job, Outcome};
use floodq_queue::{Broker, Cancellations, Delivery, Digest, JobQueue, Publisher};
use floodq_search::{Solver, StopFlag};
use floodq_service::Shutdown;
use parking_lot::{Mutex, RwLock};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::metrics::Metrics;
use crate::options::Options;
use crate::pool::Pool;
use crate::sizing::Sizing;
use crate::task::{Task, Verdict};

const MAX_ORPHANS: usize = 64;

pub struct Worker {
    pub options: Options,
    pub sizing: Sizing,
    pub metrics: Metrics,
    pub pool: Pool,
    pub broker: Broker,
    pub publisher: Publisher,
    /// Opened for the first reply. A reply that the broker will not allow closes its channel, so it shares none.
    pub replies: OnceLock<Publisher>,
    pub cancellations: RwLock<Cancellations>,
    /// The batches that this worker has told the ledger of.
    pub noted_batches: Mutex<HashMap<String, Arc<OnceCell<()>>>>,
    /// The outcomes of jobs that the broker took back while they were being solved, each with its job's digest.
    pub orphans: Mutex<VecDeque<(Digest, Box<Outcome>)>>,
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
        let limit_warnings = self.apply_limits(&mut job, delivery);
        let task = Task {
            job,
            limit_warnings,
            delivery: delivery.clone(),
            span,
            stop: StopFlag::new(),
            stop_alone: StopFlag::new(),
            helpers: 0.into(),
        };
        (Arc::new(task), refusal)
    }

    /// Spells out the job's time and memory, and says which of them had to be cut.
    fn apply_limits(&self, job: &mut Job, delivery: &Delivery) -> Vec<String> {
        let share = self.sizing.share();
        let mut longest = self.options.max_time_limit;
        // A job that outlasts the broker's `consumer_timeout` returns after every try, until its time is short enough.
        if delivery.queue == JobQueue::Suspects && delivery.returns > 1 {
            let asked = *job.time_limit_ms.get_or_insert(self.options.time_limit.as_millis() as u64);
            longest = Duration::from_millis(asked.min(longest.as_millis() as u64) >> (delivery.returns - 1).min(63));
        }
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

    /// The verdict on a job that needs no search: it is cancelled, or this worker has just solved it.
    pub fn known_verdict(&self, task: &Task) -> Option<Verdict> {
        if self.grace_over.is_cancelled() || self.is_cancelled(task) {
            return Some(Verdict::Unfinished);
        }
        if task.delivery.returns == 0 && task.delivery.queue != JobQueue::Suspects {
            return None;
        }
        let mut orphans = self.orphans.lock();
        let place = orphans.iter().position(|(digest, _)| *digest == Digest::of(task.body()))?;
        orphans.remove(place).map(|(_, outcome)| Verdict::Answered(outcome))
    }

    /// Keeps the outcome of a job that cannot be acked any more, for when it is delivered again.
    pub fn keep_if_orphaned(&self, task: &Task, verdict: &Verdict) {
        if let Verdict::Answered(outcome) = verdict
            && !task.delivery.is_held()
        {
            let mut orphans = self.orphans.lock();
            orphans.push_front((Digest::of(task.body()), outcome.clone()));
            orphans.truncate(MAX_ORPHANS);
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
