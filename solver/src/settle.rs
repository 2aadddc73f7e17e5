//! What becomes of a delivery. It is acked only once each of its jobs has an outcome or a copy that is confirmed.

use std::sync::Arc;
use std::time::Duration;

use floodq_common::{Job, Outcome, Status};
use floodq_queue::topology::DEAD;
use floodq_queue::{Delivery, Error, Headers, JobQueue, Lane, Log, Message, Refused, now_ms};
use futures_util::future::try_join_all;
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};
use tracing::{debug, error, info, warn};

use crate::pack::{Pack, Progress, SLICE, part_size};
use crate::task::{Task, Verdict};
use crate::worker::Worker;

/// A reply that is not confirmed by then is given up: the outcome is in the log either way.
const REPLY_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_NOTED_BATCHES: usize = 1000;

impl Worker {
    /// Starts the pack's slice of time. The caller solves its jobs, and drops the guard when it starts no more.
    pub fn begin_slice(self: &Arc<Self>, pack: &Arc<Pack>) -> DropGuard {
        let (worker, pack, stopped) = (self.clone(), pack.clone(), CancellationToken::new());
        let guard = stopped.clone().drop_guard();
        self.metrics.packs.inc_by(pack.delivery.is_pack.into());
        let work = async move {
            let mut result = Ok(());
            let is_cut_short = pack.job_count() > 1 && timeout(SLICE, stopped.cancelled()).await.is_err();
            if is_cut_short {
                result = worker.publish_progress(&pack.delivery, pack.close(), None).await;
            }
            stopped.cancelled().await;
            worker.settle(&pack, result).await;
        };
        self.settling.spawn_on(work, &self.runtime);
        guard
    }

    /// Notes the verdict on a job of `pack`. An unfinished job that was cancelled gets its outcome here.
    pub fn record(&self, pack: &Pack, task: Arc<Task>, verdict: Verdict) {
        let verdict = match verdict {
            Verdict::Unfinished if self.is_cancelled(&task) => {
                Verdict::Answered(Box::new(Outcome::cancelled(task.job.clone())))
            }
            verdict => verdict,
        };
        pack.record(task, verdict);
    }

    /// Leaves a pack that has not been started to other workers.
    pub fn give_back(self: &Arc<Self>, pack: Arc<Pack>) {
        let worker = self.clone();
        self.settling.spawn_on(async move { worker.settle(&pack, Ok(())).await }, &self.runtime);
    }

    /// Publishes the last of the pack's progress, and acks it unless that or the earlier publishing failed.
    async fn settle(&self, pack: &Pack, earlier: Result<(), Error>) {
        let (delivery, progress) = (&pack.delivery, pack.close());
        let is_untouched = !progress.rest.is_empty() && progress.rest.len() == pack.job_count();
        if is_untouched && !delivery.is_pack && tracing::enabled!(tracing::Level::DEBUG) {
            debug!(job_id = Job::from_json(&delivery.body).ok().and_then(|job| job.id), "handed back");
        }
        // A requeue keeps the message at the head of its queue, but counts toward the delivery limit.
        if is_untouched && delivery.can_be_requeued() {
            self.metrics.handed_back.inc_by(pack.job_count() as u64);
            return delivery.requeue().await;
        }
        match earlier.and(self.publish_progress(delivery, progress, is_untouched.then_some(pack.job_count())).await) {
            Ok(()) if delivery.ack().await => {}
            Ok(()) => debug!("a delivery's channel is gone, so it will come again"),
            Err(error) => {
                error!(%error, "cannot publish for a delivery, so it goes back to its queue");
                delivery.requeue().await;
            }
        }
    }

    /// Unfinished jobs go back in packs of `size`, or by default of a size that suits their pace.
    async fn publish_progress(
        &self,
        delivery: &Delivery,
        mut progress: Progress,
        size: Option<usize>,
    ) -> Result<(), Error> {
        let rest = Vec::from_iter(progress.rest.drain(..).map(|span| &delivery.body[span]));
        // Otherwise the broker has taken the whole delivery back, and a copy would only be solved twice.
        if delivery.is_held() && !rest.is_empty() {
            let queue = match delivery.queue {
                JobQueue::Single(_) | JobQueue::Packs if delivery.is_pack => JobQueue::Remainders,
                queue => queue,
            };
            let parts = Vec::from_iter(rest.chunks(size.unwrap_or(part_size(progress.answers.len(), rest.len()))));
            let refused =
                try_join_all(parts.iter().map(|jobs| self.copy(delivery, jobs, queue, &delivery.headers))).await?;
            for (job, outcome) in refused.into_iter().flatten() {
                progress.add_outcome(delivery, job, outcome);
            }
            self.metrics.handed_back.inc_by(rest.len() as u64);
        }
        let mut dead = Vec::new();
        for (task, error) in std::mem::take(&mut progress.crashed) {
            let (headers, failure) = self.note_crash(&task, error);
            if let Some(outcome) = failure {
                progress.add_outcome(delivery, task.body(), outcome);
                dead.push(Message::control(DEAD, task.body().into(), &headers).with_reply_to(&delivery.reply));
            } else if let Some((job, outcome)) =
                self.copy(delivery, &[task.body()], JobQueue::Suspects, &headers).await?.pop()
            {
                progress.add_outcome(delivery, job, outcome);
            }
        }
        let answered = progress.answers.len();
        if answered > 0 {
            self.publish_outcomes(delivery, progress).await?;
        }
        for message in dead {
            self.publisher.publish(message).await?;
            self.metrics.dead.inc();
        }
        if delivery.is_pack && answered + rest.len() > 0 {
            info!(answered, handed_back = rest.len(), "worked on a pack");
        }
        Ok(())
    }

    /// Publishes jobs of `delivery` again. Those of a pack stay in packs, so that their outcomes go to the same log.
    ///
    /// Returns the outcomes of jobs that only fitted the broker's size limit while their pack was compressed.
    async fn copy<'a>(
        &self,
        delivery: &Delivery,
        jobs: &[&'a [u8]],
        queue: JobQueue,
        headers: &Headers,
    ) -> Result<Vec<(&'a [u8], Outcome)>, Error> {
        let refused = self.publisher.send_jobs(jobs, queue, delivery.is_pack, &delivery.reply, headers).await?;
        let refuse = |Refused { place, error }| {
            let job = Job::from_json(jobs[place]);
            (jobs[place], job.map_or_else(|outcome| *outcome, |job| Outcome::invalid(job, error)))
        };
        Ok(refused.into_iter().map(refuse).collect())
    }

    /// Counts a crash. Returns the headers of the job's copy and, if this was its last try, its outcome.
    ///
    /// Only a try in a child process can be the last.
    fn note_crash(&self, task: &Task, error: String) -> (Headers, Option<Outcome>) {
        self.metrics.crashes.inc();
        let Headers { asked_at, submission, crashes, .. } = task.delivery.headers;
        let crashes = crashes.saturating_add(1);
        let is_dead = task.delivery.queue == JobQueue::Suspects && crashes >= self.options.tries;
        if !is_dead {
            warn!(job_id = task.id(), error, crashes, "crashed, and will be tried alone");
        }
        let failure =
            is_dead.then(|| Outcome::failed(task.job.clone(), format!("gave up after try {crashes}: {error}")));
        let sent_at = Some(now_ms());
        (Headers { sent_at, asked_at, submission, crashes, error: Some(error), ..Headers::default() }, failure)
    }

    /// Publishes outcomes to their results log, and to the delivery's reply queue.
    async fn publish_outcomes(&self, delivery: &Delivery, mut progress: Progress) -> Result<(), Error> {
        if delivery.queue == JobQueue::Single(Lane::Bulk) {
            self.pool.gather().await;
        }
        try_join_all(progress.outside_batches.iter().map(|batch| self.note_outside_jobs(batch))).await?;
        let log = Log::of(delivery.is_pack);
        self.publisher.send_outcomes(&mut progress.answers, log, &delivery.headers).await?;
        for measures in progress.measures {
            self.metrics.count_outcome(measures);
        }
        progress.notable.iter().for_each(log_outcome);
        if delivery.reply.is_wanted() {
            let replies =
                self.reply_publisher().send_replies(&progress.answers, log, &delivery.reply, &delivery.headers);
            if timeout(REPLY_TIMEOUT, replies).await != Ok(true) {
                warn!("the broker did not take a reply");
            }
        }
        Ok(())
    }

    /// Without this note, a reader of the batch would stop at the last outcome that its submissions explain.
    async fn note_outside_jobs(&self, batch: &str) -> Result<(), Error> {
        let note = {
            let mut noted = self.noted_batches.lock();
            if noted.len() >= MAX_NOTED_BATCHES {
                noted.clear();
            }
            noted.entry(batch.into()).or_default().clone()
        };
        note.get_or_try_init(|| self.publisher.publish(Message::outside_jobs(batch))).await.copied()
    }
}

fn log_outcome(outcome: &Outcome) {
    let Outcome { id, status, length, lower_bound, error, batch, .. } = outcome;
    let (job_id, status) = (id.as_str(), status.name());
    match outcome.stats {
        Some(stats) => info!(job_id, batch, status, length, lower_bound, seconds = stats.seconds, "answered"),
        None if outcome.status == Status::Failed => error!(job_id, batch, status, error, "answered"),
        None => info!(job_id, batch, status, error, "answered"),
    }
}
