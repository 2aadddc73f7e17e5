//! What becomes of a single job. Its delivery is acked only once what replaces it is confirmed.

use std::sync::Arc;
use std::time::Duration;

use floodq_common::{Job, Outcome, Status};
use floodq_queue::topology::DEAD;
use floodq_queue::{Digest, Error, Headers, JobQueue, Lane, Message, now_ms};
use tokio::time::timeout;
use tracing::{debug, error, info, warn};

use crate::task::{Task, Verdict};
use crate::worker::Worker;

/// A reply that is not confirmed by then is given up: the outcome is in the log either way.
pub const REPLY_TIMEOUT: Duration = Duration::from_secs(20);
/// What is kept of an id or batch when an outcome must shrink to fit the broker.
const SHORT_TEXT: usize = 1000;

/// What a crash means for its job.
pub struct Crash {
    /// The headers of the job's copy, which count this crash.
    pub headers: Headers,
    /// Its outcome, if this was its last try. The copy then goes to the dead queue, and otherwise to the suspects.
    pub failure: Option<Outcome>,
}

impl Worker {
    /// Acts on `verdict` in the background.
    pub fn settle(self: &Arc<Self>, task: Arc<Task>, verdict: Verdict) {
        let worker = self.clone();
        let work = async move {
            let result = match worker.or_cancelled(&task, verdict) {
                Verdict::Answered(outcome) => worker.answer(&task, *outcome).await,
                Verdict::Crashed(error) => worker.retry_or_fail(&task, error).await,
                Verdict::Unfinished => worker.hand_back(&task).await,
            };
            if let Err(error) = result {
                error!(job_id = task.id(), %error, "cannot publish for this job, so it goes back to its queue");
                task.delivery.requeue().await;
            }
        };
        self.settling.spawn_on(work, &self.runtime);
    }

    async fn answer(&self, task: &Task, outcome: Outcome) -> Result<(), Error> {
        if matches!(task.delivery.queue, JobQueue::Single(Lane::Bulk) | JobQueue::SingleV2(Lane::Bulk)) {
            self.pool.gather().await;
        }
        self.publish_outcome(task, outcome).await?;
        ack(task).await;
        Ok(())
    }

    /// Publishes an outcome to the results exchange, and to the job's reply queue.
    async fn publish_outcome(&self, task: &Task, mut outcome: Outcome) -> Result<(), Error> {
        let (digest, asked_at) = (Some(Digest::of(task.body())), task.delivery.headers.asked_at);
        let headers = Headers { digest, asked_at, ..Headers::default() };
        let send = async |outcome: &Outcome| {
            let message = Message::outcome(outcome, &headers);
            let reply = message.as_reply(&task.delivery.reply);
            self.publisher.publish(message).await.map(|()| reply)
        };
        let reply = match send(&outcome).await {
            Err(refusal @ Error::Refused(_)) => {
                outcome = too_large(&outcome, &refusal);
                send(&outcome).await?
            }
            result => result?,
        };
        self.metrics.count_outcome((&outcome).into());
        log(&outcome);
        if let Some(reply) = reply
            && !matches!(timeout(REPLY_TIMEOUT, self.reply_publisher().publish(reply)).await, Ok(Ok(())))
        {
            warn!(job_id = task.id(), "the broker did not take the reply");
        }
        Ok(())
    }

    /// Counts a crash, and decides whether it was the job's last try. Only a try in a child process can be.
    pub fn note_crash(&self, task: &Task, error: String) -> Crash {
        self.metrics.crashes.inc();
        let Headers { asked_at, crashes, .. } = task.delivery.headers;
        let crashes = crashes.saturating_add(1);
        let is_dead = task.delivery.queue.holds_suspects() && crashes >= self.options.tries;
        if !is_dead {
            warn!(job_id = task.id(), error, crashes, "crashed, and will be tried alone");
        }
        Crash {
            failure: is_dead
                .then(|| Outcome::failed(task.job.clone(), format!("gave up after try {crashes}: {error}"))),
            headers: Headers { sent_at: Some(now_ms()), asked_at, crashes, error: Some(error), ..Headers::default() },
        }
    }

    pub async fn move_to_dead(&self, task: &Task, headers: &Headers) -> Result<(), Error> {
        let copy = Message::control(DEAD, task.body().into(), headers);
        self.publisher.publish(copy.with_reply_to(&task.delivery.reply)).await?;
        self.metrics.dead.inc();
        Ok(())
    }

    async fn retry_or_fail(&self, task: &Task, error: String) -> Result<(), Error> {
        let Crash { headers, failure } = self.note_crash(task, error);
        if let Some(outcome) = failure {
            self.publish_outcome(task, outcome).await?;
            self.move_to_dead(task, &headers).await?;
        } else {
            let copy = Message::suspect(task.body().into(), &headers);
            self.publisher.publish(copy.with_reply_to(&task.delivery.reply)).await?;
        }
        ack(task).await;
        Ok(())
    }

    /// Leaves a job to another worker.
    ///
    /// A requeue keeps the job at the head of its queue, but counts toward the delivery limit. So one that has no
    /// returns to spare goes to the tail as a new message. So does one that another tool has sent to a queue where a
    /// worker of the first release could get it wrong.
    async fn hand_back(&self, task: &Task) -> Result<(), Error> {
        let (delivery, is_safe_anywhere) = (&task.delivery, task.job.board.first_release_can_solve());
        let copy = match delivery.queue {
            _ if !delivery.is_held() => return Ok(()),
            JobQueue::Single(_) | JobQueue::Suspects if is_safe_anywhere && delivery.can_be_requeued() => None,
            JobQueue::SingleV2(_) | JobQueue::SuspectsV2 if delivery.can_be_requeued() => None,
            JobQueue::Single(lane) | JobQueue::SingleV2(lane) => {
                Some(Message::encoded_job(task.body().into(), lane, &delivery.headers))
            }
            _ => Some(Message::suspect(task.body().into(), &delivery.headers)),
        };
        if let Some(copy) = copy {
            self.publisher.publish(copy.with_reply_to(&delivery.reply)).await?;
            ack(task).await;
        } else {
            delivery.requeue().await;
        }
        self.metrics.handed_back.inc();
        debug!(job_id = task.id(), "handed back");
        Ok(())
    }
}

async fn ack(task: &Task) {
    if !task.delivery.ack().await {
        debug!(job_id = task.id(), "its channel is gone, so the job will be delivered again");
    }
}

/// What to publish in place of an outcome that is above the broker's size limit.
pub fn too_large(outcome: &Outcome, refusal: &Error) -> Outcome {
    let short = |text: &String| text[..text.floor_char_boundary(SHORT_TEXT)].to_owned();
    let mut job = Job::default();
    (job.id, job.batch) = (Some(short(&outcome.id)), outcome.batch.as_ref().map(short));
    (job.index, job.batch_size) = (outcome.index, outcome.batch_size);
    Outcome::invalid(job, format!("the outcome is too large: {refusal}"))
}

pub fn log(outcome: &Outcome) {
    let Outcome { id, status, length, lower_bound, error, batch, .. } = outcome;
    let (job_id, status) = (id.as_str(), status.name());
    match outcome.stats {
        Some(stats) => info!(job_id, batch, status, length, lower_bound, seconds = stats.seconds, "answered"),
        None if outcome.status == Status::Failed => error!(job_id, batch, status, error, "answered"),
        None => info!(job_id, batch, status, error, "answered"),
    }
}
