//! What becomes of a pack. Its delivery is acked only once each job has an outcome or a copy that is confirmed.

use std::sync::Arc;

use floodq_common::{Job, Outcome};
use floodq_queue::pack::{self, Destination};
use floodq_queue::{Delivery, Error, Headers, JobQueue};
use futures_util::future::try_join_all;
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};
use tracing::{debug, error, info, warn};

use crate::pack::{Pack, Progress, SLICE, part_size};
use crate::settle::{Crash, REPLY_TIMEOUT, log, too_large};
use crate::task::{Task, Verdict};
use crate::worker::Worker;

impl Worker {
    /// Starts the pack's slice of time. The caller solves its jobs, and drops the guard when it starts no more.
    pub fn begin_slice(self: &Arc<Self>, pack: &Arc<Pack>) -> DropGuard {
        let (worker, pack, stopped) = (self.clone(), pack.clone(), CancellationToken::new());
        let guard = stopped.clone().drop_guard();
        self.metrics.packs.inc();
        let work = async move {
            let has_stopped = timeout(SLICE, stopped.cancelled()).await.is_ok();
            let mut result = worker.publish_progress(&pack.delivery, pack.close()).await;
            if !has_stopped {
                stopped.cancelled().await;
                result = result.and(worker.publish_progress(&pack.delivery, pack.close()).await);
            }
            ack_or_requeue(&pack.delivery, result).await;
        };
        self.settling.spawn_on(work, &self.runtime);
        guard
    }

    /// Notes the verdict on a job of `pack`.
    pub fn record(&self, pack: &Pack, task: Arc<Task>, verdict: Verdict) {
        let verdict = self.or_cancelled(&task, verdict);
        // A line for each board would cost a good part of solving it, so `info` gets one for each pack.
        if let Verdict::Answered(outcome) = &verdict {
            let Outcome { id, batch, status, length, error, .. } = &**outcome;
            debug!(job_id = id, batch, status = status.name(), length, error, "answered");
        }
        pack.record(task, verdict);
    }

    /// Leaves a pack that has not been started to other workers.
    pub fn give_back_pack(self: &Arc<Self>, pack: Arc<Pack>) {
        let worker = self.clone();
        let work = async move {
            let delivery = &pack.delivery;
            // A pack in a queue of single jobs must not reach a worker of the first release.
            if delivery.queue.holds_packs() && delivery.can_be_requeued() {
                worker.metrics.handed_back.inc_by(pack::lines(&delivery.body).count() as u64);
                return delivery.requeue().await;
            }
            let mut progress = pack.close();
            let rest = std::mem::take(&mut progress.rest);
            let result = worker.hand_back_rest(delivery, &rest, usize::MAX, &mut progress).await;
            ack_or_requeue(delivery, result.and(worker.publish_outcomes(delivery, progress).await)).await;
        };
        self.settling.spawn_on(work, &self.runtime);
    }

    async fn publish_progress(&self, delivery: &Delivery, mut progress: Progress) -> Result<(), Error> {
        let (rest, crashed) = (std::mem::take(&mut progress.rest), std::mem::take(&mut progress.crashed));
        let (done, left) = (progress.measures.len(), pack::lines(&rest).count());
        self.hand_back_rest(delivery, &rest, part_size(done, left), &mut progress).await?;
        let mut dead = Vec::new();
        for (task, error) in crashed {
            let Crash { headers, failure } = self.note_crash(&task, error);
            if let Some(outcome) = failure {
                log(&outcome);
                progress.add_outcome(task.body(), &outcome);
                dead.push((task, headers));
            } else {
                // In a pack of its own, its outcome still goes to the log that its sender reads.
                let suspects = Destination::Jobs(JobQueue::SuspectsV2, delivery.reply.clone());
                refuse(pack::publish(&self.publisher, task.body(), &suspects, &headers).await?, &mut progress);
            }
        }
        let answered = progress.measures.len();
        self.publish_outcomes(delivery, progress).await?;
        for (task, headers) in dead {
            self.move_to_dead(&task, &headers).await?;
        }
        if answered + left > 0 {
            info!(answered, handed_back = left, "worked on a pack");
        }
        Ok(())
    }

    /// Publishes the jobs in `rest` as new packs of up to `size` jobs.
    async fn hand_back_rest(
        &self,
        delivery: &Delivery,
        rest: &[u8],
        size: usize,
        progress: &mut Progress,
    ) -> Result<(), Error> {
        // The broker has taken the whole pack back, and a copy would only be solved twice.
        if !delivery.is_held() {
            return Ok(());
        }
        let queue = if delivery.queue.holds_suspects() { JobQueue::SuspectsV2 } else { JobQueue::Remainders };
        let destination = Destination::Jobs(queue, delivery.reply.clone());
        let parts = pack::split(rest, size, usize::MAX);
        let sends =
            Vec::from_iter(parts.map(|part| pack::publish(&self.publisher, part, &destination, &delivery.headers)));
        try_join_all(sends).await?.into_iter().for_each(|refused| refuse(refused, progress));
        self.metrics.handed_back.inc_by(pack::lines(rest).count() as u64);
        Ok(())
    }

    /// Publishes outcomes to the packs' results log, and to the pack's reply queue.
    async fn publish_outcomes(&self, delivery: &Delivery, progress: Progress) -> Result<(), Error> {
        let headers = Headers { asked_at: delivery.headers.asked_at, ..Headers::default() };
        let refused = pack::publish(&self.publisher, &progress.outcomes, &Destination::Results, &headers).await?;
        let mut stand_ins = Vec::new();
        for (line, refusal) in refused {
            pack::push_replacement(&mut stand_ins, line, |outcome| too_large(outcome, &refusal));
        }
        if let Some((_, refusal)) =
            pack::publish(&self.publisher, &stand_ins, &Destination::Results, &headers).await?.pop()
        {
            return Err(refusal);
        }
        progress.measures.into_iter().for_each(|measures| self.metrics.count_outcome(measures));
        if delivery.reply.is_wanted() {
            let (publisher, destination) = (self.reply_publisher(), Destination::Reply(delivery.reply.clone()));
            let text = [&progress.outcomes, &stand_ins].map(|text| pack::without_digests(text)).concat();
            let sent = timeout(REPLY_TIMEOUT, pack::publish(publisher, &text, &destination, &headers)).await;
            if !matches!(sent, Ok(Ok(refused)) if refused.is_empty()) {
                warn!("the broker did not take all of the reply to a pack");
            }
        }
        Ok(())
    }
}

/// Answers jobs that only fitted the broker's size limit while their pack was compressed.
fn refuse(jobs: Vec<(&[u8], Error)>, progress: &mut Progress) {
    for (body, refusal) in jobs {
        let outcome = Job::from_json(body).map_or_else(|outcome| *outcome, |job| Outcome::invalid(job, refusal));
        progress.add_outcome(body, &outcome);
    }
}

async fn ack_or_requeue(delivery: &Delivery, result: Result<(), Error>) {
    match result {
        Ok(()) if delivery.ack().await => {}
        Ok(()) => debug!("a pack's channel is gone, so it will be delivered again"),
        Err(error) => {
            error!(%error, "cannot publish for a pack, so it goes back to its queue");
            delivery.requeue().await;
        }
    }
}
