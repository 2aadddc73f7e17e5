//! What becomes of a job, decided in one place. Its delivery is acked only once what replaces it is confirmed.

use std::sync::Arc;
use std::time::Duration;

use floodq_common::{Job, Outcome, Status};
use floodq_queue::topology::{DEAD, DELIVERY_LIMIT, SUSPECT};
use floodq_queue::{Error, Headers, Lane, Message, Publisher, Session, now_ms};
use lapin::options::{BasicAckOptions, BasicRejectOptions};
use tracing::{debug, error, info, warn};

use crate::task::{Origin, Task, Verdict};
use crate::worker::Worker;

/// A reply that is not confirmed by then is given up: the outcome is in the log either way.
const REPLY_TIMEOUT: Duration = Duration::from_secs(20);
/// What is kept of an id or batch when an outcome must shrink to fit the broker.
const SHORT_TEXT: usize = 1000;

impl Worker {
    /// Acts on `verdict` in the background.
    pub fn settle(self: &Arc<Self>, task: Arc<Task>, verdict: Verdict) {
        let worker = self.clone();
        let work = async move {
            let result = match verdict {
                Verdict::Answered(outcome) => worker.answer(&task, *outcome).await,
                Verdict::Crashed(error) => worker.blame(&task, error).await,
                Verdict::Unfinished if worker.is_withdrawn(&task) => {
                    worker.answer(&task, Outcome::cancelled(task.job.clone())).await
                }
                Verdict::Unfinished => worker.hand_back(&task).await,
            };
            if let Err(error) = result {
                error!(job_id = task.id(), %error, "cannot publish for this job, so it goes back to its queue");
                let _ = task.delivery.reject(BasicRejectOptions { requeue: true }).await;
            }
        };
        self.settling.spawn_on(work, &self.runtime);
    }

    async fn answer(&self, task: &Task, outcome: Outcome) -> Result<(), Error> {
        if task.origin == Origin::Lane(Lane::Bulk) {
            self.pool.gather().await;
        }
        self.announce(task, outcome).await?;
        ack(task).await;
        Ok(())
    }

    /// Publishes an outcome to the results exchange, and to the job's reply queue.
    async fn announce(&self, task: &Task, mut outcome: Outcome) -> Result<(), Error> {
        if outcome.status == Status::Bounded {
            outcome.warnings.extend_from_slice(&task.cuts);
        }
        let digest = Some(Job::id_of_body(&task.delivery.data));
        let stamps = Headers { digest, asked_at: task.stamps.asked_at, ..Headers::default() };
        let send = async |outcome: &Outcome| {
            let message = Message::outcome(outcome, &stamps);
            let reply = message.reply_to(&task.delivery.properties);
            self.publisher.publish(message).await.map(|()| reply)
        };
        let reply = match send(&outcome).await {
            Err(refusal @ Error::Refused(_)) => {
                outcome = shrunken(&outcome, &refusal);
                send(&outcome).await?
            }
            result => result?,
        };
        self.metrics.count_outcome(&outcome);
        log(&outcome);
        if let Some(reply) = reply {
            let confirmed = self.replies.get_or_init(|| Publisher::start(&self.broker)).publish(reply);
            if !matches!(tokio::time::timeout(REPLY_TIMEOUT, confirmed).await, Ok(Ok(()))) {
                warn!(job_id = task.id(), "the broker did not take the reply");
            }
        }
        Ok(())
    }

    /// Sends a job that crashed to the suspects, or after its last try there to the dead queue.
    async fn blame(&self, task: &Task, error: String) -> Result<(), Error> {
        self.metrics.crashes.inc();
        let crashes = task.stamps.crashes.saturating_add(1);
        let is_dead = task.origin == Origin::Suspects && crashes >= self.options.tries;
        if is_dead {
            self.announce(task, Outcome::failed(task.job.clone(), format!("gave up after try {crashes}: {error}")))
                .await?;
        } else {
            warn!(job_id = task.id(), error, crashes, "crashed, and will be tried alone");
        }
        let stamps = Headers { sent_at: Some(now_ms()), crashes, error: Some(error), ..task.stamps.clone() };
        let copy = Message::control(if is_dead { DEAD } else { SUSPECT }, task.delivery.data.clone(), &stamps);
        self.publisher.publish(copy.on_behalf_of(&task.delivery.properties)).await?;
        self.metrics.dead.inc_by(is_dead.into());
        ack(task).await;
        Ok(())
    }

    /// Leaves a job to another worker.
    ///
    /// A rejection keeps the job at the head of its lane, but counts toward the delivery limit. One that has no
    /// returns to spare goes to the tail as a new message instead. One return stays in reserve, since the broker may
    /// pass a rejected job to a consumer that is just leaving, and that counts too.
    async fn hand_back(&self, task: &Task) -> Result<(), Error> {
        let Task { delivery, stamps, .. } = task;
        match task.origin {
            _ if !delivery.usable() => return Ok(()),
            Origin::Lane(lane) if Headers::returns(&delivery.properties) >= u64::from(DELIVERY_LIMIT) - 1 => {
                let copy = Message::encoded_job(delivery.data.clone(), lane, stamps);
                self.publisher.publish(copy.on_behalf_of(&delivery.properties)).await?;
                ack(task).await;
            }
            _ => drop(delivery.reject(BasicRejectOptions { requeue: true }).await),
        }
        self.metrics.handed_back.inc();
        debug!(job_id = task.id(), "handed back");
        Ok(())
    }
}

async fn ack(task: &Task) {
    if !matches!(task.delivery.ack(BasicAckOptions::default()).await, Ok(true)) {
        debug!(job_id = task.id(), "its channel is gone, so the job will be delivered again");
    }
    // A channel that the worker has left closes with its last task.
    let channel = task.channel.clone();
    tokio::spawn(async move {
        tokio::time::sleep(Session::ACK_TIME).await;
        drop(channel);
    });
}

/// What to publish in place of an outcome that is above the broker's size limit.
fn shrunken(outcome: &Outcome, refusal: &Error) -> Outcome {
    let short = |text: &String| text[..text.floor_char_boundary(SHORT_TEXT)].to_owned();
    let mut job = Job::default();
    (job.id, job.batch, job.index) = (Some(short(&outcome.id)), outcome.batch.as_ref().map(short), outcome.index);
    Outcome::invalid(job, format!("the outcome is too large: {refusal}"))
}

fn log(outcome: &Outcome) {
    let Outcome { id, status, length, lower_bound, error, batch, .. } = outcome;
    let (job_id, status) = (id.as_str(), status.name());
    match outcome.stats {
        Some(stats) => info!(job_id, batch, status, length, lower_bound, seconds = stats.seconds, "answered"),
        None if outcome.status == Status::Failed => error!(job_id, batch, status, error, "answered"),
        None => info!(job_id, batch, status, error, "answered"),
    }
}
