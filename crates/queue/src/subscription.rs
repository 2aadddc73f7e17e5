//! Jobs pushed from one queue, under a prefetch that can grow.

use std::future::poll_fn;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use futures_util::{FutureExt, StreamExt};
use lapin::options::{BasicCancelOptions, BasicConsumeOptions, BasicGetOptions, BasicQosOptions};
use lapin::types::FieldTable;
use lapin::{Channel, Consumer};

use crate::broker::Session;
use crate::delivery::Delivery;
use crate::error::Error;
use crate::topology::{DEAD, JobQueue};

/// Consumers of one queue, on a channel of their own.
///
/// The broker may still deliver to a consumer that was just cancelled, and lapin drops such a delivery: only closing
/// the channel puts it back in its queue. So the prefetch grows by adding a consumer, never by replacing one.
#[derive(Debug)]
pub struct Subscription {
    channel: Channel,
    queue: JobQueue,
    consumers: Vec<Consumer>,
    prefetch: u16,
    received: usize,
    last_delivery: Instant,
}

impl Subscription {
    /// A subscription that has been quiet this long must be replaced. When a queue is deleted and soon declared again,
    /// the broker may move its consumers over without notice, and then drop all that it delivers to them.
    pub const QUIET: Duration = Duration::from_secs(15);

    /// Takes one message without subscribing, if the queue has any.
    pub async fn get(session: &Session, queue: JobQueue) -> Result<Option<Delivery>, Error> {
        get(session, queue.name(), queue).await
    }

    /// Takes one of the dead jobs, which were suspects last. It goes back when the session closes, unless it is acked.
    pub async fn get_dead(session: &Session) -> Result<Option<Delivery>, Error> {
        get(session, DEAD, JobQueue::Suspects).await
    }

    /// Subscribes, and lets the broker push up to `prefetch` messages that are not yet acked.
    pub async fn open(session: &Session, queue: JobQueue, prefetch: u16) -> Result<Self, Error> {
        let channel = Session::answered(session.connection.create_channel()).await?;
        let mut subscription =
            Self { channel, queue, consumers: Vec::new(), prefetch: 0, received: 0, last_delivery: Instant::now() };
        subscription.widen(prefetch).await?;
        Ok(subscription)
    }

    /// Raises the prefetch, if that at least doubles it and the queue has shown that it can fill the present one.
    pub async fn widen(&mut self, prefetch: u16) -> Result<(), Error> {
        if prefetch < self.prefetch.saturating_mul(2) || self.received < self.prefetch.into() {
            return Ok(());
        }
        let consumer = Session::answered(async {
            self.channel.basic_qos((prefetch - self.prefetch).max(1), BasicQosOptions::default()).await?;
            let (options, arguments) = (BasicConsumeOptions::default(), FieldTable::default());
            self.channel.basic_consume(self.queue.name().into(), "".into(), options, arguments).await
        });
        let consumer = consumer.await?;
        self.consumers.push(consumer);
        self.prefetch = prefetch;
        Ok(())
    }

    /// How many messages the broker may push that are not yet acked.
    pub fn prefetch(&self) -> u16 {
        self.prefetch
    }

    /// Whether nothing has come for [`Self::QUIET`].
    pub fn is_quiet(&self) -> bool {
        self.last_delivery.elapsed() > Self::QUIET
    }

    /// The next message. It is safe to cancel.
    pub async fn next(&mut self) -> Result<Delivery, Error> {
        poll_fn(|context| self.poll_next(context)).await
    }

    /// The next message, if one has come.
    pub fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Result<Delivery, Error>> {
        for consumer in &mut self.consumers {
            if let Poll::Ready(delivery) = consumer.poll_next_unpin(context) {
                self.received += 1;
                self.last_delivery = Instant::now();
                let ended = Error::Lost("the broker ended a subscription: was its queue deleted?");
                return Poll::Ready(Ok(Delivery::new(self.queue, delivery.ok_or(ended)??, &self.channel)));
            }
        }
        Poll::Pending
    }

    /// Ends the subscription, and gives the deliveries that were not yet taken. All can still be acked.
    pub async fn cancel(&mut self) -> Result<Vec<Delivery>, Error> {
        let mut rest = Vec::new();
        for mut consumer in self.consumers.drain(..) {
            Session::answered(self.channel.basic_cancel(consumer.tag(), BasicCancelOptions::default())).await?;
            while let Some(Some(delivery)) = consumer.next().now_or_never() {
                rest.push(Delivery::new(self.queue, delivery?, &self.channel));
            }
        }
        Ok(rest)
    }
}

async fn get(session: &Session, name: &str, queue: JobQueue) -> Result<Option<Delivery>, Error> {
    let message = Session::answered(session.channel.basic_get(name.into(), BasicGetOptions::default())).await?;
    Ok(message.map(|message| Delivery::new(queue, message.delivery, &session.channel)))
}

/// A consumer that is there to be counted, and takes no jobs. It ends when it is dropped.
#[derive(Debug)]
pub struct Presence {
    _consumer: Consumer,
    _channel: Channel,
}

impl Presence {
    /// Joins the consumers of `queue`.
    pub async fn open(session: &Session, queue: &str) -> Result<Self, Error> {
        let channel = Session::answered(session.connection.create_channel()).await?;
        let options = BasicConsumeOptions { no_ack: true, ..Default::default() };
        let consumer = channel.basic_consume(queue.into(), "".into(), options, FieldTable::default());
        Ok(Self { _consumer: Session::answered(consumer).await?, _channel: channel })
    }
}
