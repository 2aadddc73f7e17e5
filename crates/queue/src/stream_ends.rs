//! Finding places in a RabbitMQ stream. AMQP has no request for them, so each is found by a short subscription.

use std::time::Duration;

use futures_util::{FutureExt, StreamExt};
use lapin::message::Delivery;
use lapin::options::{BasicConsumeOptions, BasicQosOptions};
use lapin::types::AMQPValue;
use lapin::{Channel, Consumer};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep, timeout};

use crate::broker::Session;
use crate::depths::Depth;
use crate::digest::Digest;
use crate::error::{Error, lacks_replica};
use crate::headers::number;
use crate::log::{Cursor, Log};
use crate::topology::table;

const OFFSET: &str = "x-stream-offset";
/// How long an entry is awaited before the broker is asked, once more, whether the stream is empty.
const SILENT_PAUSE: Duration = Duration::from_millis(60);
const SILENT_ROUNDS: u32 = 4;
/// A stream whose entries have all expired still counts them, so this many rounds of silence mean that it is empty.
const MAX_ROUNDS: u32 = 50;
/// A stream that another program is just declaring exists before its first replica does.
const REPLICA_WAIT: Duration = Duration::from_secs(5);

/// Names one entry of one stream. A stream that is deleted and declared again reuses offsets, but not hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    /// The number of entries that the stream had before it.
    pub offset: u64,
    hash: u64,
}

impl Bookmark {
    /// The offset of the entry after `last`, or of the very first.
    pub fn next_offset(last: Option<Self>) -> u64 {
        last.map_or(0, |last| last.offset + 1)
    }
}

impl Session {
    /// A stream's last entry, unless it is empty.
    pub async fn last_entry(&self, stream: &str) -> Result<Option<Bookmark>, Error> {
        Self::answered(last_entry(self, stream)).await
    }

    /// The ends of the results logs.
    pub async fn log_ends(&self) -> Result<Cursor, Error> {
        let [single, packed] = Log::ALL.map(|log| self.last_entry(log.stream()));
        let (single, packed) = tokio::try_join!(single, packed)?;
        Ok(Cursor { single, packed })
    }

    /// The offset of the oldest entry that a stream still has: `None` if it never had one, `u64::MAX` if all expired.
    pub async fn first_offset(&self, stream: &str) -> Result<Option<u64>, Error> {
        let had_entries = self.depth(stream).await?.ready > 0;
        let first = first_from(self, stream, AMQPValue::LongString("first".into()), |depth| depth.ready == 0);
        Ok(Self::answered(first).await?.or(had_entries.then_some(u64::MAX)))
    }

    /// The offset of the first entry that the broker stored in this second since 1970, or later.
    pub async fn first_offset_since(&self, stream: &str, seconds: u64) -> Result<Option<u64>, Error> {
        Self::answered(first_from(self, stream, AMQPValue::Timestamp(seconds), |_| true)).await
    }
}

pub(crate) async fn subscribe(
    session: &Session,
    stream: &str,
    from: AMQPValue,
    prefetch: u16,
) -> Result<(Channel, Consumer), Error> {
    let (arguments, began) = (table(&[(OFFSET, from)]), Instant::now());
    loop {
        let channel = session.connection.create_channel().await?;
        channel.basic_qos(prefetch, BasicQosOptions::default()).await?;
        match channel.basic_consume(stream.into(), "".into(), BasicConsumeOptions::default(), arguments.clone()).await {
            Err(error) if lacks_replica(&error) && began.elapsed() < REPLICA_WAIT => sleep(SILENT_PAUSE).await,
            consumer => return Ok((channel, consumer?)),
        }
    }
}

pub(crate) fn with_bookmark(delivery: Option<lapin::Result<Delivery>>) -> Result<(Bookmark, Delivery), Error> {
    let delivery = delivery.ok_or(Error::Lost("the broker ended the subscription"))??;
    let offset = number(&delivery.properties, OFFSET).ok_or(Error::Lost("a stream's entry has no offset"))?;
    Ok((Bookmark { offset, hash: Digest::of(&delivery.data).short() }, delivery))
}

/// A subscription to `last` gets the last chunk of entries in one go, so once the first has come, the answer to any
/// request follows the rest. An empty stream sends nothing at all, and the broker's count can be seconds old, so a
/// stream is empty only if it stays silent and counts none over several round trips.
async fn last_entry(session: &Session, stream: &str) -> Result<Option<Bookmark>, Error> {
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

async fn first_from(
    session: &Session,
    stream: &str,
    from: AMQPValue,
    may_have_none: fn(Depth) -> bool,
) -> Result<Option<u64>, Error> {
    let (channel, mut consumer) = subscribe(session, stream, from, 1).await?;
    Ok(first_delivered(&channel, &mut consumer, stream, may_have_none).await?.map(|first| first.offset))
}

async fn first_delivered(
    channel: &Channel,
    consumer: &mut Consumer,
    stream: &str,
    may_have_none: fn(Depth) -> bool,
) -> Result<Option<Bookmark>, Error> {
    let mut empty_rounds = 0;
    for _ in 0..MAX_ROUNDS {
        match timeout(SILENT_PAUSE, consumer.next()).await {
            Ok(delivery) => return Ok(Some(with_bookmark(delivery)?.0)),
            Err(_) if empty_rounds == SILENT_ROUNDS => break,
            Err(_) => empty_rounds += u32::from(may_have_none(Depth::of(channel, stream).await?)),
        }
    }
    Ok(None)
}
