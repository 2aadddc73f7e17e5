//! The jobs that crashed every try.
//!
//! AMQP cannot look into a queue. So each job is fetched and left unacked, and closing the connection puts back those
//! that were not replayed or purged. If the program is killed, the broker does the same.

use std::time::{Duration, SystemTime};

use floodq_common::{Job, Outcome};
use floodq_queue::{Delivery, Headers, JobQueue, Lane, Publisher, Session, Subscription};

use crate::client::Client;
use crate::error::Error;

/// What to do with dead jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum DeadAction {
    /// Show each job, when it died and why. Nothing is removed
    List,
    /// Send them to the workers again, as bulk jobs with all their tries
    Replay,
    /// Delete them
    Purge,
}

/// A job that crashed every try.
#[derive(Clone, Debug, PartialEq)]
pub struct DeadJob {
    /// The job as a `failed` outcome, whose error says how it last crashed.
    pub outcome: Outcome,
    /// When it was put in the dead queue.
    pub died: Option<SystemTime>,
}

impl DeadJob {
    fn of(delivery: &Delivery) -> Self {
        let Headers { sent_at, error, .. } = delivery.headers.clone();
        let error = error.unwrap_or_else(|| "no reason was recorded".into());
        Self {
            outcome: Job::from_json(&delivery.body).map_or_else(|refusal| *refusal, |job| Outcome::failed(job, error)),
            died: sent_at.and_then(|ms| SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(ms))),
        }
    }
}

impl Client {
    /// Does `action` to the dead jobs that `is_chosen` accepts, and returns them.
    pub async fn dead(&self, action: DeadAction, is_chosen: impl Fn(&DeadJob) -> bool) -> Result<Vec<DeadJob>, Error> {
        let session = self.broker.connect().await?;
        let visit = async {
            // All are fetched before any is replayed, since a replayed job may die again at once.
            let mut chosen = Vec::new();
            while let Some(delivery) = Subscription::get_dead(&session).await? {
                let job = DeadJob::of(&delivery);
                if is_chosen(&job) {
                    chosen.push((job, delivery));
                }
            }
            let publisher = (action == DeadAction::Replay).then(|| Publisher::start(&self.broker));
            for (_, delivery) in chosen.iter().filter(|_| action != DeadAction::List) {
                if let Some(publisher) = &publisher {
                    self.promptly(publisher, replay(publisher, delivery)).await?;
                }
                if !delivery.ack().await {
                    return Err(floodq_queue::Error::Lost("lost the broker part of the way: try again").into());
                }
            }
            Ok(chosen.into_iter().map(|(job, _)| job).collect())
        };
        let result = visit.await;
        if action != DeadAction::List {
            tokio::time::sleep(Session::ACK_TIME).await;
        }
        session.close().await;
        result
    }
}

async fn replay(publisher: &Publisher, delivery: &Delivery) -> Result<(), floodq_queue::Error> {
    // It keeps the time of its request, so that it cannot replace a board that has been edited since.
    let headers = Headers { asked_at: delivery.headers.asked_at, ..Headers::now() };
    let refused =
        publisher.send_jobs(&[&delivery.body], JobQueue::Single(Lane::Bulk), false, &delivery.reply, &headers).await?;
    refused.into_iter().next().map_or(Ok(()), |refused| Err(refused.error))
}
