//! Every exchange and queue. A queue's arguments cannot change once it exists, so neither may those given here.
//!
//! Workers of the first release ignore a board's target and refuse the newer lattices. Jobs that they would get wrong
//! wait in the `v2` queues, which they do not know.

use lapin::options::{ExchangeDeclareOptions, QueueBindOptions, QueueDeclareOptions};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{Channel, ExchangeKind};

use crate::error::Error;

/// The exchange that takes jobs, with a [`Lane`] or [`PACK_KEY`] as routing key.
pub const JOBS: &str = "floodq.jobs";
/// Like [`JOBS`], but no message sent here can reach a worker of the first release, even if a queue is missing.
pub const JOBS_V2: &str = "floodq.jobs.v2";
/// The routing key of a pack.
pub const PACK_KEY: &str = "pack";
/// The topic exchange that takes single outcomes, with their status as routing key.
pub const RESULTS: &str = "floodq.results";
/// The fanout exchange that takes the outcomes of packs.
pub const PACK_RESULTS: &str = "floodq.results.packs";
/// The exchange that reaches floodq's internal queues, each by its name.
pub const CONTROL: &str = "floodq.control";
/// Passes a job with an unknown routing key to the bulk lane. The broker would confirm it and then drop it.
const UNROUTED: &str = "floodq.unrouted";

/// Jobs that were held when workers died. Every worker has one consumer here.
pub const SUSPECT: &str = "floodq.jobs.suspect";
/// Jobs that crashed every try.
pub const DEAD: &str = "floodq.jobs.dead";
/// The stream of the outcomes of single jobs.
pub const RESULTS_LOG: &str = "floodq.results.log";
/// The stream of the outcomes of packs.
pub const PACK_RESULTS_LOG: &str = "floodq.results.packs.log";
/// The stream that gets a copy of every pack. A queue cannot tell how many boards its messages hold, but this can.
pub const PACKS_LOG: &str = "floodq.packs.log";
/// The stream of withdrawn ids and batches.
pub const CANCELLATIONS: &str = "floodq.cancellations";
/// The stream in which a sender notes how far each batch has got.
pub const BATCHES: &str = "floodq.batches";
/// The stream of saved counts of each batch's outcomes.
pub const TALLY: &str = "floodq.tally";
/// Holds no messages. It has a consumer while any worker holds a job, which AMQP has no other way to tell.
pub const BUSY_WORKERS: &str = "floodq.workers.busy";
/// The worker that receives its empty messages keeps the tally.
pub const COUNTING_WORKER: &str = "floodq.workers.counting";

/// How often a job may return to its lane. The next time, the broker moves it to the suspects.
pub const DELIVERY_LIMIT: u32 = 2;
/// RabbitMQ 4 drops a message after 20 returns unless told otherwise, and 3.10 has no setting for "never".
const NO_DELIVERY_LIMIT: i64 = 2_000_000_000;
/// How long the streams keep an entry.
pub const RETENTION_DAYS: u64 = 7;
pub(crate) const RETENTION_MS: u64 = RETENTION_DAYS * 24 * 3600 * 1000;

/// How urgent a job is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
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

    /// The name of the lane's queue that all workers read.
    #[doc(hidden)]
    pub fn queue(self) -> &'static str {
        JobQueue::Single(self).name()
    }
}

/// A queue that workers take jobs from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobQueue {
    /// Single jobs, for any worker.
    Single(Lane),
    /// Single jobs that a worker of the first release would get wrong.
    SingleV2(Lane),
    /// Packs as they were sent.
    Packs,
    /// What workers have handed back of packs. These go before new packs, so a batch is answered roughly in order.
    Remainders,
    /// Single jobs to be tried in a process of their own.
    Suspects,
    /// The same for packs and `v2` jobs.
    SuspectsV2,
}

impl JobQueue {
    /// All but the suspects, the more urgent first.
    pub const REGULAR: [Self; 6] = [
        Self::Single(Lane::Interactive),
        Self::SingleV2(Lane::Interactive),
        Self::Remainders,
        Self::Single(Lane::Bulk),
        Self::SingleV2(Lane::Bulk),
        Self::Packs,
    ];
    /// The two queues of suspects.
    pub const SUSPECTS: [Self; 2] = [Self::Suspects, Self::SuspectsV2];

    /// The queue's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Single(Lane::Interactive) => "floodq.jobs.interactive",
            Self::Single(Lane::Bulk) => "floodq.jobs.bulk",
            Self::SingleV2(Lane::Interactive) => "floodq.jobs.interactive.v2",
            Self::SingleV2(Lane::Bulk) => "floodq.jobs.bulk.v2",
            Self::Packs => "floodq.jobs.pack",
            Self::Remainders => "floodq.jobs.pack.remainder",
            Self::Suspects => SUSPECT,
            Self::SuspectsV2 => "floodq.jobs.suspect.v2",
        }
    }

    /// Whether this is one of [`Self::SUSPECTS`].
    pub fn holds_suspects(self) -> bool {
        Self::SUSPECTS.contains(&self)
    }

    /// Whether its messages are all packs.
    pub fn holds_packs(self) -> bool {
        matches!(self, Self::Packs | Self::Remainders)
    }

    /// The exchange and routing key that reach it.
    pub(crate) fn route(self) -> (&'static str, &'static str) {
        match self {
            Self::Single(lane) => (JOBS, lane.name()),
            Self::SingleV2(lane) => (JOBS_V2, lane.name()),
            Self::Packs => (JOBS_V2, PACK_KEY),
            Self::Remainders | Self::Suspects | Self::SuspectsV2 => (CONTROL, self.name()),
        }
    }
}

/// Whether `name` is one of the queues declared here.
pub(crate) fn is_queue(name: &str) -> bool {
    let others =
        [DEAD, RESULTS_LOG, PACK_RESULTS_LOG, PACKS_LOG, CANCELLATIONS, BATCHES, TALLY, BUSY_WORKERS, COUNTING_WORKER];
    others.contains(&name) || JobQueue::REGULAR.iter().chain(&JobQueue::SUSPECTS).any(|queue| queue.name() == name)
}

/// Declares whatever is missing.
pub async fn declare(channel: &Channel) -> Result<(), Error> {
    let exchange = async |name: &str, kind, arguments: &[_]| {
        let durable = ExchangeDeclareOptions { durable: true, ..Default::default() };
        channel.exchange_declare(name.into(), kind, durable, table(arguments)).await
    };
    exchange(UNROUTED, ExchangeKind::Fanout, &[]).await?;
    exchange(JOBS, ExchangeKind::Direct, &[("alternate-exchange", text(UNROUTED))]).await?;
    exchange(JOBS_V2, ExchangeKind::Direct, &[]).await?;
    exchange(RESULTS, ExchangeKind::Topic, &[]).await?;
    exchange(PACK_RESULTS, ExchangeKind::Fanout, &[]).await?;
    exchange(CONTROL, ExchangeKind::Direct, &[]).await?;
    declare_quorum_queues(channel).await?;
    declare_streams(channel).await
}

async fn declare_quorum_queues(channel: &Channel) -> Result<(), Error> {
    let quorum = |limit: i64| table(&[("x-queue-type", text("quorum")), ("x-delivery-limit", limit.into())]);
    for name in [SUSPECT, JobQueue::SuspectsV2.name(), DEAD] {
        declare_queue(channel, name, quorum(NO_DELIVERY_LIMIT), &[(CONTROL, name)]).await?;
    }
    // An ordinary queue goes on counting the consumers on a lost node. This kind counts only its one active consumer.
    let mut single_active = quorum(NO_DELIVERY_LIMIT);
    single_active.insert("x-single-active-consumer".into(), true.into());
    declare_queue(channel, BUSY_WORKERS, single_active.clone(), &[]).await?;
    declare_queue(channel, COUNTING_WORKER, single_active, &[(CONTROL, COUNTING_WORKER)]).await?;
    for queue in JobQueue::REGULAR {
        let suspects = if matches!(queue, JobQueue::Single(_)) { JobQueue::Suspects } else { JobQueue::SuspectsV2 };
        let mut arguments = quorum(DELIVERY_LIMIT.into());
        arguments.insert("x-dead-letter-exchange".into(), text(CONTROL));
        arguments.insert("x-dead-letter-routing-key".into(), text(suspects.name()));
        arguments.insert("x-dead-letter-strategy".into(), text("at-least-once"));
        arguments.insert("x-overflow".into(), text("reject-publish"));
        let routes = match queue {
            JobQueue::Single(Lane::Bulk) => &[queue.route(), (UNROUTED, "")][..],
            JobQueue::Packs => &[queue.route(), (JOBS, PACK_KEY)],
            _ => &[queue.route()],
        };
        declare_queue(channel, queue.name(), arguments, routes).await?;
    }
    Ok(())
}

async fn declare_streams(channel: &Channel) -> Result<(), Error> {
    const MIB: i64 = 1 << 20;
    let packs = [JobQueue::Packs.route(), JobQueue::Remainders.route(), (JOBS, PACK_KEY)];
    // A stream drops whole segments, so a quiet one needs small segments to drop anything.
    for (name, segment_bytes, most_bytes, routes) in [
        (CANCELLATIONS, MIB, None, &[(CONTROL, CANCELLATIONS)][..]),
        (BATCHES, MIB, None, &[(CONTROL, BATCHES)]),
        (TALLY, 4 * MIB, Some(16 * MIB), &[(CONTROL, TALLY)]),
        (PACKS_LOG, 64 * MIB, Some(512 * MIB), &packs),
        (PACK_RESULTS_LOG, 64 * MIB, Some(8192 * MIB), &[(PACK_RESULTS, "")]),
        (RESULTS_LOG, 64 * MIB, Some(8192 * MIB), &[(RESULTS, "#")]),
    ] {
        let mut arguments = table(&[
            ("x-queue-type", text("stream")),
            ("x-max-age", text(&format!("{RETENTION_DAYS}D"))),
            ("x-stream-max-segment-size-bytes", segment_bytes.into()),
        ]);
        if let Some(bytes) = most_bytes {
            arguments.insert("x-max-length-bytes".into(), bytes.into());
        }
        declare_queue(channel, name, arguments, routes).await?;
    }
    Ok(())
}

async fn declare_queue(
    channel: &Channel,
    queue: &str,
    arguments: FieldTable,
    routes: &[(&str, &str)],
) -> Result<(), Error> {
    let durable = QueueDeclareOptions { durable: true, ..Default::default() };
    channel.queue_declare(queue.into(), durable, arguments).await?;
    for &(exchange, key) in routes {
        channel.queue_bind(queue.into(), exchange.into(), key.into(), QueueBindOptions::default(), table(&[])).await?;
    }
    Ok(())
}

fn text(value: &str) -> AMQPValue {
    AMQPValue::LongString(value.into())
}

pub(crate) fn table(entries: &[(&str, AMQPValue)]) -> FieldTable {
    let mut table = FieldTable::default();
    for (key, value) in entries {
        table.insert((*key).into(), value.clone());
    }
    table
}
