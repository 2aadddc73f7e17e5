//! Finding places in a RabbitMQ stream. AMQP has no request for them, so each is found by a short subscription.

use std::time::Duration;

use futures_util::{FutureExt, StreamExt};
use lapin::message::Delivery;
use lapin::options::{BasicConsumeOptions, BasicQosOptions};
use lapin::types::AMQPValue;
use lapin::{Channel, Consumer};
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use crate::broker::Session;
use crate::depths::Depth;
use crate::digest::Digest;
use crate::error::Error;
use crate::headers::number;
use crate::topology::table;

const OFFSET: &str = "x-stream-offset";
/// How long an entry is awaited before the broker is asked, once more, whether the stream is empty.
const SILENT_PAUSE: Duration = Duration::from_millis(60);
const SILENT_ROUNDS: u32 = 4;

/// Names one entry of one stream. A stream that is deleted and declared again reuses offsets, but not hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    pub(crate) offset: u64,
    hash: u64,
}

pub(crate) async fn subscribe(
    session: &Session,
    stream: &str,
    from: AMQPValue,
    prefetch: u16,
) -> Result<(Channel, Consumer), Error> {
    let channel = session.connection.create_channel().await?;
    channel.basic_qos(prefetch, BasicQosOptions::default()).await?;
    let arguments = table(&[(OFFSET, from)]);
    let consumer = channel.basic_consume(stream.into(), "".into(), BasicConsumeOptions::default(), arguments).await?;
    Ok((channel, consumer))
}

pub(crate) fn with_bookmark(delivery: Option<lapin::Result<Delivery>>) -> Result<(Bookmark, Delivery), Error> {
    let delivery = delivery.ok_or(Error::Lost("the broker ended the subscription"))??;
    let offset = number(&delivery.properties, OFFSET).ok_or(Error::Lost("a stream's entry has no offset"))?;
    Ok((Bookmark { offset, hash: Digest::of(&delivery.data).0 as u64 }, delivery))
}

/// A stream's last entry, unless it is empty.
///
/// A subscription to `last` gets the last chunk of entries in one go, so once the first has come, the answer to any
/// request follows the rest. An empty stream sends nothing at all, and the broker's count can be seconds old, so a
/// stream is empty only if it stays silent and counts none over several round trips.
pub(crate) async fn last_entry(session: &Session, stream: &str) -> Result<Option<Bookmark>, Error> {
    let (channel, mut consumer) = subscribe(session, stream, AMQPValue::LongString("last".into()), u16::MAX).await?;
    let Some(mut last) = first_delivered(&channel, &mut consumer, stream, |depth| depth.ready == 0).await? else {
        return Ok(None);
    };
    Depth::of(&channel, stream).await?;
    while let Some(delivery) = consumer.next().now_or_never() {
        last = with_bookmark(delivery)?.0;
    }
    Ok(Some(last))
}

/// The first entry that the broker stored in this second since 1970, or later.
pub(crate) async fn first_since(session: &Session, stream: &str, seconds: u64) -> Result<Option<Bookmark>, Error> {
    let (channel, mut consumer) = subscribe(session, stream, AMQPValue::Timestamp(seconds), 1).await?;
    first_delivered(&channel, &mut consumer, stream, |_| true).await
}

async fn first_delivered(
    channel: &Channel,
    consumer: &mut Consumer,
    stream: &str,
    may_have_none: impl Fn(Depth) -> bool,
) -> Result<Option<Bookmark>, Error> {
    let mut rounds = 0;
    loop {
        match timeout(SILENT_PAUSE, consumer.next()).await {
            Ok(delivery) => return Ok(Some(with_bookmark(delivery)?.0)),
            Err(_) if rounds == SILENT_ROUNDS => return Ok(None),
            Err(_) => rounds += u32::from(may_have_none(Depth::of(channel, stream).await?)),
        }
    }
}
