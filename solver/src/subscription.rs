//! Jobs pushed from one queue, under a prefetch that can grow.

use std::future::poll_fn;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use floodq_queue::{Error, Session};
use futures_util::{FutureExt, StreamExt};
use lapin::message::Delivery;
use lapin::options::{BasicCancelOptions, BasicConsumeOptions, BasicQosOptions};
use lapin::types::FieldTable;
use lapin::{Channel, Consumer};

/// A subscription that has been quiet this long is replaced. When a queue is deleted and soon declared again, the
/// broker may move its consumers over without a word, and then drop all that it delivers to them.
pub const QUIET: Duration = Duration::from_secs(15);

/// Consumers of one queue, on a channel of their own.
///
/// The broker may still deliver to a consumer that was just cancelled, and lapin drops such a delivery: only closing
/// the channel puts it back in its queue. So the prefetch grows by adding a consumer, never by replacing one.
pub struct Subscription {
    pub channel: Channel,
    queue: &'static str,
    consumers: Vec<Consumer>,
    pub prefetch: u16,
    received: usize,
    last_heard: Instant,
}

impl Subscription {
    pub async fn open(session: &Session, queue: &'static str, prefetch: u16) -> Result<Self, Error> {
        let channel = Session::answered(session.connection.create_channel()).await?;
        let mut subscription =
            Self { channel, queue, consumers: Vec::new(), prefetch: 0, received: 0, last_heard: Instant::now() };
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
            self.channel.basic_consume(self.queue.into(), "".into(), options, arguments).await
        });
        let consumer = consumer.await?;
        self.consumers.push(consumer);
        self.prefetch = prefetch;
        Ok(())
    }

    pub fn is_quiet(&self) -> bool {
        self.last_heard.elapsed() > QUIET
    }

    pub async fn next(&mut self) -> Result<Delivery, Error> {
        poll_fn(|context| self.poll_next(context)).await
    }

    pub fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Result<Delivery, Error>> {
        for consumer in &mut self.consumers {
            if let Poll::Ready(delivery) = consumer.poll_next_unpin(context) {
                (self.received, self.last_heard) = (self.received + 1, Instant::now());
                let ended = Error::Lost("the broker ended a subscription: was its queue deleted?");
                return Poll::Ready(Ok(delivery.ok_or(ended)??));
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
                rest.push(delivery?);
            }
        }
        Ok(rest)
    }
}
