//! Every exchange and queue.

use lapin::options::{ExchangeDeclareOptions, QueueBindOptions, QueueDeclareOptions};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{Channel, Connection, ExchangeKind};

use crate::error::{Error, is_not_found};

/// The exchange that takes jobs, with a [`Lane`] or [`PACK_KEY`] as routing key.
pub const JOBS: &str = "floodq.jobs";
/// The routing key of a pack.
pub const PACK_KEY: &str = "pack";
/// The topic exchange that takes single outcomes, with their status as routing key.
pub const RESULTS: &str = "floodq.results";
/// The fanout exchange that takes the outcomes of packs.
pub const PACK_RESULTS: &str = "floodq.results.packs";
/// The exchange that reaches floodq's internal queues, each by its name.
pub const CONTROL: &str = "floodq.control";
/// Passes a job with an unknown routing key to the bulk lane. Without it, the broker would confirm the job and drop it.
const UNROUTED: &str = "floodq.unrouted";

/// Jobs that were held when workers died. Every worker has one consumer here.
pub const SUSPECT: &str = "floodq.jobs.suspect";
/// On a broker that an earlier version set up, the pack queues send their suspects to this routing key.
pub(crate) const OLD_SUSPECT: &str = "floodq.jobs.suspect.v2";
/// Jobs that crashed every try.
pub const DEAD: &str = "floodq.jobs.dead";
/// The stream of the outcomes of single jobs.
pub const RESULTS_LOG: &str = "floodq.results.log";
/// The stream of the outcomes of packs.
pub const PACK_RESULTS_LOG: &str = "floodq.results.packs.log";
/// The stream of cancellations.
pub const CANCELLATIONS: &str = "floodq.cancellations";
/// The stream in which each submission records what it adds to its batch.
pub const BATCHES: &str = "floodq.batches";
/// The stream that keeps the jobs of each submission.
pub const BATCH_JOBS: &str = "floodq.batches.jobs";
/// The stream of saved summaries of all batches. It is only a cache.
pub const CATALOG: &str = "floodq.catalog";
/// Holds no messages. It has a consumer while any worker holds a job, which AMQP has no other way to tell.
pub const BUSY_WORKERS: &str = "floodq.workers.busy";

/// How often a job may return to its lane. The next time, the broker moves it to the suspects.
pub(crate) const DELIVERY_LIMIT: u32 = 2;
/// RabbitMQ 4 drops a message after 20 returns unless told otherwise, and 3.10 has no setting for "never".
const NO_DELIVERY_LIMIT: i64 = 2_000_000_000;
/// How long a cancellation is kept. Every worker holds them all in memory.
pub(crate) const CANCELLATION_DAYS: u64 = 7;
const MIB: i64 = 1 << 20;

/// How urgent a job is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Lane {
    /// Someone is waiting: goes before all bulk jobs
    Interactive,
    /// Part of an archive
    Bulk,
}

impl Lane {
    /// The routing key.
    pub fn name(self) -> &'static str {
        match self {
            Self::Interactive => "interactive",
            Self::Bulk => "bulk",
        }
    }
}

/// A queue that workers take jobs from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JobQueue {
    /// Single jobs.
    Single(Lane),
    /// Packs as they were sent.
    Packs,
    /// What workers have handed back of packs. These go before new packs, so a batch is answered roughly in order.
    Remainders,
    /// Jobs and packs to be tried in a process of their own.
    Suspects,
}

impl JobQueue {
    /// All but the suspects, the more urgent first.
    pub const REGULAR: [Self; 4] =
        [Self::Single(Lane::Interactive), Self::Remainders, Self::Single(Lane::Bulk), Self::Packs];

    /// The queue's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Single(Lane::Interactive) => "floodq.jobs.interactive",
            Self::Single(Lane::Bulk) => "floodq.jobs.bulk",
            Self::Packs => "floodq.jobs.pack",
            Self::Remainders => "floodq.jobs.pack.remainder",
            Self::Suspects => SUSPECT,
        }
    }

    /// Whether its messages are all packs.
    pub fn holds_packs(self) -> bool {
        matches!(self, Self::Packs | Self::Remainders)
    }

    /// The exchange and routing key that reach it.
    pub(crate) fn route(self) -> (&'static str, &'static str) {
        match self {
            Self::Single(lane) => (JOBS, lane.name()),
            Self::Packs => (JOBS, PACK_KEY),
            Self::Remainders | Self::Suspects => (CONTROL, self.name()),
        }
    }
}

/// Whether `name` is one of the queues declared here.
pub(crate) fn is_queue(name: &str) -> bool {
    [SUSPECT, DEAD, RESULTS_LOG, PACK_RESULTS_LOG, CANCELLATIONS, BATCHES, BATCH_JOBS, CATALOG, BUSY_WORKERS]
        .contains(&name)
        || JobQueue::REGULAR.iter().any(|queue| queue.name() == name)
}

/// Declares whatever is missing, and returns the channel that it used.
pub(crate) async fn declare(connection: &Connection) -> Result<Channel, Error> {
    let mut declarer = Declarer { connection, channel: connection.create_channel().await? };
    declarer.exchange(UNROUTED, ExchangeKind::Fanout, &[]).await?;
    declarer.exchange(JOBS, ExchangeKind::Direct, &[("alternate-exchange", text(UNROUTED))]).await?;
    declarer.exchange(RESULTS, ExchangeKind::Topic, &[]).await?;
    declarer.exchange(PACK_RESULTS, ExchangeKind::Fanout, &[]).await?;
    declarer.exchange(CONTROL, ExchangeKind::Direct, &[]).await?;
    declarer.quorum_queues().await?;
    declarer.streams().await?;
    Ok(declarer.channel)
}

struct Declarer<'a> {
    connection: &'a Connection,
    channel: Channel,
}

type Arguments<'a> = &'a [(&'a str, AMQPValue)];

impl Declarer<'_> {
    async fn quorum_queues(&mut self) -> Result<(), Error> {
        let unlimited = [("x-queue-type", text("quorum")), ("x-delivery-limit", NO_DELIVERY_LIMIT.into())];
        self.queue(SUSPECT, &unlimited, &[(CONTROL, SUSPECT), (CONTROL, OLD_SUSPECT)]).await?;
        self.queue(DEAD, &unlimited, &[(CONTROL, DEAD)]).await?;
        // An ordinary queue goes on counting the consumers on a lost node. This kind counts only its active consumer.
        let single_active = [&unlimited[..], &[("x-single-active-consumer", true.into())]].concat();
        self.queue(BUSY_WORKERS, &single_active, &[]).await?;
        let limited = [
            ("x-queue-type", text("quorum")),
            ("x-delivery-limit", i64::from(DELIVERY_LIMIT).into()),
            ("x-dead-letter-exchange", text(CONTROL)),
            ("x-dead-letter-routing-key", text(SUSPECT)),
            ("x-dead-letter-strategy", text("at-least-once")),
            ("x-overflow", text("reject-publish")),
        ];
        for queue in JobQueue::REGULAR {
            let routes = match queue {
                JobQueue::Single(Lane::Bulk) => &[queue.route(), (UNROUTED, "")][..],
                _ => &[queue.route()],
            };
            self.queue(queue.name(), &limited, routes).await?;
        }
        Ok(())
    }

    async fn streams(&mut self) -> Result<(), Error> {
        // A stream drops whole segments, so a quiet one needs small segments to drop anything.
        for (name, segment_bytes, limit, route) in [
            (CANCELLATIONS, MIB, Some(("x-max-age", text(&format!("{CANCELLATION_DAYS}D")))), (CONTROL, CANCELLATIONS)),
            (CATALOG, 4 * MIB, Some(("x-max-length-bytes", (32 * MIB).into())), (CONTROL, CATALOG)),
            (BATCHES, MIB, None, (CONTROL, BATCHES)),
            (BATCH_JOBS, 64 * MIB, None, (CONTROL, BATCH_JOBS)),
            (PACK_RESULTS_LOG, 64 * MIB, None, (PACK_RESULTS, "")),
            (RESULTS_LOG, 64 * MIB, None, (RESULTS, "#")),
        ] {
            let mut arguments =
                vec![("x-queue-type", text("stream")), ("x-stream-max-segment-size-bytes", segment_bytes.into())];
            arguments.extend(limit);
            self.queue(name, &arguments, &[route]).await?;
        }
        Ok(())
    }

    async fn exchange(&self, name: &str, kind: ExchangeKind, arguments: Arguments<'_>) -> Result<(), Error> {
        let durable = ExchangeDeclareOptions { durable: true, ..Default::default() };
        Ok(self.channel.exchange_declare(name.into(), kind, durable, table(arguments)).await?)
    }

    /// A queue's arguments cannot change, and an earlier version gave some others. So one that exists is left as it is.
    async fn queue(&mut self, name: &str, arguments: Arguments<'_>, routes: &[(&str, &str)]) -> Result<(), Error> {
        if !exists(self.connection, &mut self.channel, name).await? {
            let durable = QueueDeclareOptions { durable: true, ..Default::default() };
            self.channel.queue_declare(name.into(), durable, table(arguments)).await?;
        }
        for &(exchange, key) in routes {
            let options = QueueBindOptions::default();
            self.channel.queue_bind(name.into(), exchange.into(), key.into(), options, table(&[])).await?;
        }
        Ok(())
    }
}

/// Whether there is such a queue. If not, the broker closes `channel`, so it is replaced.
pub(crate) async fn exists(connection: &Connection, channel: &mut Channel, queue: &str) -> Result<bool, Error> {
    let passive = QueueDeclareOptions { passive: true, ..Default::default() };
    match channel.queue_declare(queue.into(), passive, table(&[])).await {
        Ok(_) => Ok(true),
        Err(error) if is_not_found(&error) => {
            *channel = connection.create_channel().await?;
            Ok(false)
        }
        Err(error) => Err(error.into()),
    }
}

fn text(value: &str) -> AMQPValue {
    AMQPValue::LongString(value.into())
}

pub(crate) fn table(entries: Arguments<'_>) -> FieldTable {
    let mut table = FieldTable::default();
    for (key, value) in entries {
        table.insert((*key).into(), value.clone());
    }
    table
}
