//! The jobs that crashed every try.
//!
//! AMQP cannot look into a queue. So each job is fetched and left unacked, and closing the connection puts back those
//! that were not replayed or purged. If the program is killed, the broker does the same.

use std::time::{Duration, SystemTime};

use floodq_common::{Job, Outcome};
use lapin::message::Delivery;
use lapin::options::{BasicAckOptions, BasicGetOptions};

use super::handle::{Client, publish_promptly};
use crate::broker::Session;
use crate::depths::Depth;
use crate::error::Error;
use crate::headers::Headers;
use crate::message::{Message, ReplyTo};
use crate::publisher::Publisher;
use crate::topology::{DEAD, Lane};

/// What to do with dead jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct DeadJob {
    /// The job as a `failed` outcome, whose error says how it last crashed.
    pub outcome: Outcome,
    /// When it was put in the dead queue.
    pub died: Option<SystemTime>,
}

impl DeadJob {
    fn of(delivery: &Delivery) -> Self {
        let Headers { sent_at, error, .. } = Headers::of(&delivery.properties);
        let error = error.unwrap_or_else(|| "no reason was recorded".into());
        Self {
            outcome: Job::from_json(&delivery.data).map_or_else(|refusal| *refusal, |job| Outcome::failed(job, error)),
            died: sent_at.and_then(|ms| SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(ms))),
        }
    }
}

impl Client {
    /// Does `action` to the dead jobs that `is_chosen` accepts, and returns them.
    pub async fn dead(&self, action: DeadAction, is_chosen: impl Fn(&DeadJob) -> bool) -> Result<Vec<DeadJob>, Error> {
        let session = self.broker.connect().await?;
        let publisher = (action == DeadAction::Replay).then(|| Publisher::start(&self.broker));
        let visit = async {
            let (channel, mut chosen) = (&session.channel, Vec::new());
            // Only those that are there now: a replayed job may die again at once.
            for _ in 0..Session::answered(Depth::of(channel, DEAD)).await?.ready {
                let fetched = Session::answered(channel.basic_get(DEAD.into(), BasicGetOptions::default())).await?;
                let Some(delivery) = fetched.map(|message| message.delivery) else { break };
                let Some(job) = Some(DeadJob::of(&delivery)).filter(&is_chosen) else { continue };
                if let Some(publisher) = &publisher {
                    let copy = Message::encoded_job(delivery.data.clone(), Lane::Bulk, &Headers::now());
                    publish_promptly(publisher, copy.with_reply_to(&ReplyTo::of(&delivery.properties))).await?;
                }
                if action != DeadAction::List && !delivery.ack(BasicAckOptions::default()).await? {
                    return Err(Error::Lost("lost the broker part of the way: try again"));
                }
                chosen.push(job);
            }
            Ok(chosen)
        };
        let result = visit.await;
        if action != DeadAction::List {
            tokio::time::sleep(Session::ACK_TIME).await;
        }
        session.close().await;
        result
    }
}
