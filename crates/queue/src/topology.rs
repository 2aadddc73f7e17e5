//! Every exchange and queue. A queue's arguments cannot change once it exists, so neither may those given here.

use lapin::options::{ExchangeDeclareOptions, QueueBindOptions, QueueDeclareOptions};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{Channel, ExchangeKind};
use serde::Serialize;

use super::Error;

/// The exchange that takes jobs, with a [`Lane`] as routing key.
pub const JOBS: &str = "floodq.jobs";
/// The topic exchange that takes outcomes, with their status as routing key.
pub const RESULTS: &str = "floodq.results";
/// The exchange that reaches the suspects, the dead, the cancellations and the batches, each by its queue's name.
pub const CONTROL: &str = "floodq.control";
/// Passes a job with an unknown routing key to the bulk lane. The broker would confirm it and then drop it.
const UNROUTED: &str = "floodq.unrouted";

/// Jobs that were held when workers died.
pub const SUSPECT: &str = "floodq.jobs.suspect";
/// Jobs that crashed every try.
pub const DEAD: &str = "floodq.jobs.dead";
/// The stream of every outcome.
pub const RESULTS_LOG: &str = "floodq.results.log";
/// The stream of withdrawn ids and batches.
pub const CANCELLATIONS: &str = "floodq.cancellations";
/// The stream in which `floodq submit` notes how far each batch has got.
pub const BATCHES: &str = "floodq.batches";

/// How often a job may return to its lane. The next time, the broker moves it to the suspects.
pub const DELIVERY_LIMIT: u32 = 2;
/// RabbitMQ 4 drops a message after 20 returns unless told otherwise, and 3.10 has no word for "never".
const NO_DELIVERY_LIMIT: i64 = 2_000_000_000;
/// How long the streams keep an entry.
pub const RETENTION_DAYS: u64 = 7;
const RESULTS_LOG_BYTES: i64 = 8 << 30;

/// Which queue a job waits in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Lane {
    /// Someone is waiting: goes before all bulk jobs
    Interactive,
    /// Part of an archive
    Bulk,
}

impl Lane {
    /// Both lanes, the more urgent first.
    pub const ALL: [Self; 2] = [Self::Interactive, Self::Bulk];

    /// The routing key.
    pub fn name(self) -> &'static str {
        match self {
            Self::Interactive => "interactive",
            Self::Bulk => "bulk",
        }
    }

    /// The queue's name.
    pub fn queue(self) -> &'static str {
        match self {
            Self::Interactive => "floodq.jobs.interactive",
            Self::Bulk => "floodq.jobs.bulk",
        }
    }
}

/// Whether `name` is one of the queues declared here.
pub(super) fn is_queue(name: &str) -> bool {
    Lane::ALL.map(Lane::queue).contains(&name) || [SUSPECT, DEAD, RESULTS_LOG, CANCELLATIONS, BATCHES].contains(&name)
}

/// Declares whatever is missing.
pub async fn declare(channel: &Channel) -> Result<(), Error> {
    let exchange = async |name: &str, kind, arguments: &[_]| {
        let durable = ExchangeDeclareOptions { durable: true, ..Default::default() };
        channel.exchange_declare(name.into(), kind, durable, table(arguments)).await
    };
    exchange(UNROUTED, ExchangeKind::Fanout, &[]).await?;
    exchange(JOBS, ExchangeKind::Direct, &[("alternate-exchange", text(UNROUTED))]).await?;
    exchange(RESULTS, ExchangeKind::Topic, &[]).await?;
    exchange(CONTROL, ExchangeKind::Direct, &[]).await?;

    let quorum = |limit: i64| table(&[("x-queue-type", text("quorum")), ("x-delivery-limit", limit.into())]);
    for name in [SUSPECT, DEAD] {
        declare_bound(channel, name, quorum(NO_DELIVERY_LIMIT), (CONTROL, name)).await?;
    }
    for lane in Lane::ALL {
        let mut arguments = quorum(DELIVERY_LIMIT.into());
        arguments.insert("x-dead-letter-exchange".into(), text(CONTROL));
        arguments.insert("x-dead-letter-routing-key".into(), text(SUSPECT));
        arguments.insert("x-dead-letter-strategy".into(), text("at-least-once"));
        arguments.insert("x-overflow".into(), text("reject-publish"));
        declare_bound(channel, lane.queue(), arguments, (JOBS, lane.name())).await?;
    }
    bind(channel, Lane::Bulk.queue(), (UNROUTED, "")).await?;

    // A stream sheds whole segments, so a quiet one needs small segments to shed anything.
    let stream = |segment_bytes: i64| {
        table(&[
            ("x-queue-type", text("stream")),
            ("x-max-age", text(&format!("{RETENTION_DAYS}D"))),
            ("x-stream-max-segment-size-bytes", segment_bytes.into()),
        ])
    };
    for name in [CANCELLATIONS, BATCHES] {
        declare_bound(channel, name, stream(1 << 20), (CONTROL, name)).await?;
    }
    let mut arguments = stream(64 << 20);
    arguments.insert("x-max-length-bytes".into(), RESULTS_LOG_BYTES.into());
    declare_bound(channel, RESULTS_LOG, arguments, (RESULTS, "#")).await
}

async fn declare_bound(channel: &Channel, queue: &str, arguments: FieldTable, to: (&str, &str)) -> Result<(), Error> {
    let durable = QueueDeclareOptions { durable: true, ..Default::default() };
    channel.queue_declare(queue.into(), durable, arguments).await?;
    bind(channel, queue, to).await
}

async fn bind(channel: &Channel, queue: &str, (exchange, key): (&str, &str)) -> Result<(), Error> {
    Ok(channel.queue_bind(queue.into(), exchange.into(), key.into(), QueueBindOptions::default(), table(&[])).await?)
}

fn text(value: &str) -> AMQPValue {
    AMQPValue::LongString(value.into())
}

pub(super) fn table(entries: &[(&str, AMQPValue)]) -> FieldTable {
    let mut table = FieldTable::default();
    for (key, value) in entries {
        table.insert((*key).into(), value.clone());
    }
    table
}

/// What the broker says of one queue.
#[derive(Clone, Copy, Debug)]
pub struct Depth {
    /// Messages that no consumer holds.
    pub ready: u32,
    /// Its consumers.
    pub consumers: u32,
}

impl Depth {
    /// Asks about `queue`. If there is none, the broker closes the channel.
    pub async fn of(channel: &Channel, queue: &str) -> Result<Self, Error> {
        let passive = QueueDeclareOptions { passive: true, ..Default::default() };
        let queue = channel.queue_declare(queue.into(), passive, FieldTable::default()).await?;
        Ok(Self { ready: queue.message_count(), consumers: queue.consumer_count() })
    }
}

/// The jobs that wait in each queue, and the workers. Jobs that a worker holds are not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Depths {
    /// Workers that are connected.
    pub workers: u32,
    /// Jobs in the interactive lane.
    pub interactive: u32,
    /// Jobs in the bulk lane.
    pub bulk: u32,
    /// Jobs that wait to be tried alone.
    pub suspect: u32,
    /// Jobs that crashed every try.
    pub dead: u32,
}

impl Depths {
    /// Asks the broker.
    pub async fn read(channel: &Channel) -> Result<Self, Error> {
        // A busy worker leaves the lanes, but each always has one consumer of the suspects.
        let suspects = Depth::of(channel, SUSPECT).await?;
        Ok(Self {
            workers: suspects.consumers,
            interactive: Depth::of(channel, Lane::Interactive.queue()).await?.ready,
            bulk: Depth::of(channel, Lane::Bulk.queue()).await?.ready,
            suspect: suspects.ready,
            dead: Depth::of(channel, DEAD).await?.ready,
        })
    }

    /// Jobs that a worker has yet to take.
    pub fn waiting(&self) -> u64 {
        [self.interactive, self.bulk, self.suspect].map(u64::from).iter().sum()
    }
}
