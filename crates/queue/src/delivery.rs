//! A message that a worker holds.

use floodq_common::Job;
use lapin::Channel;
use lapin::options::{BasicAckOptions, BasicRejectOptions};

use crate::broker::Session;
use crate::headers::{self, Headers};
use crate::message::ReplyTo;
use crate::pack;
use crate::topology::{DELIVERY_LIMIT, JobQueue, PACK_KEY};

/// A job or a pack, which returns to its queue unless it is acked.
#[derive(Debug)]
pub struct Delivery {
    /// The queue that it came from.
    pub queue: JobQueue,
    /// The job, or the pack's text. For a pack that cannot be read, a short stand-in that still tells it apart.
    pub body: Vec<u8>,
    /// Whether `body` holds one job a line. A pack that cannot be read counts as a single job.
    pub is_pack: bool,
    /// Why a pack cannot be read.
    pub damage: Option<String>,
    /// Its headers.
    pub headers: Headers,
    /// Where its sender wants the outcomes.
    pub reply: ReplyTo,
    /// How often it has gone back to this queue.
    pub returns: u64,
    acker: lapin::Acker,
    /// A channel closes with its last handle, and its unacked deliveries go back to their queue.
    channel: Channel,
}

impl Delivery {
    pub(crate) fn new(queue: JobQueue, delivery: lapin::message::Delivery, channel: &Channel) -> Self {
        let lapin::message::Delivery { properties, data, acker, routing_key, .. } = delivery;
        let headers = Headers::of(&properties);
        // A pack that was sent before its queue existed is in the bulk lane, and the broker moves packs to the suspects.
        let is_pack = queue.holds_packs()
            || headers.lines.is_some()
            || routing_key.as_str() == PACK_KEY
            || headers::text(&properties, "x-first-death-queue").is_some_and(|name| name == JobQueue::Packs.name());
        let encoding = properties.content_encoding().as_ref().map(|name| name.as_str());
        let (body, damage) = match is_pack.then(|| pack::open(&data, encoding)) {
            None => (data, None),
            Some(Ok(text)) => (text, None),
            Some(Err(reason)) => (Job::id_of_body(&data).into_bytes(), Some(reason)),
        };
        let is_pack = is_pack && damage.is_none();
        let returns = headers::number(&properties, "x-delivery-count").unwrap_or(0);
        let (reply, channel) = (ReplyTo::of(&properties), channel.clone());
        Self { queue, body, is_pack, damage, headers, reply, returns, acker, channel }
    }

    /// Whether it can still be acked. If not, the broker has taken it back already.
    pub fn is_held(&self) -> bool {
        self.acker.usable()
    }

    /// Whether [`Self::requeue`] would leave it one more return before it becomes a suspect.
    ///
    /// That one stays in reserve, since the broker may pass the message to a consumer that is just leaving.
    /// A suspect is never requeued, so that its returns count only the tries that the broker broke off.
    pub fn can_be_requeued(&self) -> bool {
        self.queue != JobQueue::Suspects && self.returns + 1 < u64::from(DELIVERY_LIMIT)
    }

    /// Puts it back at the head of its queue. This counts toward the delivery limit.
    pub async fn requeue(&self) {
        let _ = self.acker.reject(BasicRejectOptions { requeue: true }).await;
    }

    /// Removes it from its queue. Returns false if its channel is gone, so that it will be delivered again.
    pub async fn ack(&self) -> bool {
        let is_acked = matches!(self.acker.ack(BasicAckOptions::default()).await, Ok(true));
        let channel = self.channel.clone();
        tokio::spawn(async move {
            tokio::time::sleep(Session::ACK_TIME).await;
            drop(channel);
        });
        is_acked
    }
}
