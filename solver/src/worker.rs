//! What all parts of the worker share, and the door that every job comes through.

use std::sync::{Arc, OnceLock, PoisonError, RwLock};
use std::time::Instant;

use bytesize::ByteSize;
use floodq_common::Job;
use floodq_queue::{Broker, Cancellation, Cancellations, Headers, Publisher};
use floodq_search::{Solver, StopFlag};
use floodq_service::Shutdown;
use lapin::Channel;
use lapin::message::Delivery;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::metrics::Metrics;
use crate::options::Options;
use crate::pool::Pool;
use crate::sizing::Sizing;
use crate::task::{Origin, Task, Verdict};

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
    /// The verdicts that are being acted on.
    pub settling: TaskTracker,
    pub shutdown: Shutdown,
    pub grace_over: CancellationToken,
    pub runtime: tokio::runtime::Handle,
}

impl Worker {
    /// Decodes a delivery, and gives the task unless it needs no solving: one that is malformed or withdrawn is
    /// settled here and now.
    pub fn admit(self: &Arc<Self>, delivery: Delivery, origin: Origin, channel: &Channel) -> Option<Arc<Task>> {
        let (mut job, refusal) = match Job::from_json(&delivery.data) {
            Ok(job) => (job, None),
            Err(outcome) => {
                let mut job = Job::default();
                job.id = Some(outcome.id.clone());
                (job, Some(Verdict::Answered(outcome)))
            }
        };
        let task = Arc::new(Task {
            cuts: self.apply_limits(&mut job),
            job,
            origin,
            stamps: Headers::of(&delivery.properties),
            delivery,
            received: Instant::now(),
            stop: StopFlag::new(),
            channel: channel.clone(),
        });
        match refusal.or_else(|| self.is_withdrawn(&task).then_some(Verdict::Unfinished)) {
            Some(verdict) => self.settle(task, verdict),
            None => return Some(task),
        }
        None
    }

    /// Spells out the job's time and memory, and says which of them had to be cut.
    fn apply_limits(&self, job: &mut Job) -> Vec<String> {
        let (longest, share) = (self.options.max_time_limit, self.sizing.share());
        let longest_ms = longest.as_millis() as u64;
        let mut cuts = Vec::new();
        if job.time_limit_ms.is_some_and(|asked| asked > longest_ms) {
            cuts.push(format!("the worker cut the time limit to {}", humantime::format_duration(longest)));
        }
        if job.memory_limit_bytes.is_some_and(|asked| asked > share) {
            cuts.push(format!("the worker cut the memory limit to {}", ByteSize(share)));
        }
        job.time_limit_ms =
            Some(job.time_limit_ms.unwrap_or(self.options.time_limit.as_millis() as u64).min(longest_ms));
        job.memory_limit_bytes = Some(job.memory_limit_bytes.unwrap_or(Solver::DEFAULT_MEMORY_LIMIT).min(share));
        cuts
    }

    pub fn is_withdrawn(&self, task: &Task) -> bool {
        self.cancellations.read().unwrap_or_else(PoisonError::into_inner).covers(&task.job, task.stamps.asked_at)
    }

    /// Notes a cancellation, and stops the jobs in hand that it covers.
    pub fn withdraw(self: &Arc<Self>, cancellation: Cancellation) {
        self.cancellations.write().unwrap_or_else(PoisonError::into_inner).insert(cancellation);
        self.give_up(|task| self.is_withdrawn(task));
    }

    /// Stops the chosen jobs in the pool, running or waiting.
    pub fn give_up(self: &Arc<Self>, chosen: impl Fn(&Task) -> bool) {
        self.pool.stop(chosen).into_iter().for_each(|task| self.settle(task, Verdict::Unfinished));
    }

    /// Whether `--panic-on` names this job.
    pub fn must_panic_on(&self, task: &Task) -> bool {
        self.options.panic_on.as_deref() == Some(task.id())
    }
}
