//! How many messages and consumers the queues have.

use std::time::{Duration, Instant};

use lapin::Channel;
use lapin::options::QueueDeclareOptions;
use lapin::types::FieldTable;

use crate::broker::Session;
use crate::error::Error;
use crate::topology::{BUSY_WORKERS, DEAD, JobQueue, Lane, SUSPECT};

/// RabbitMQ answers with zeros when a quorum queue takes this long to count.
const COUNT_TIMEOUT: Duration = Duration::from_millis(250);
const TRIES: u32 = 4;

/// What the broker says of one queue.
#[derive(Clone, Copy, Debug)]
pub struct Depth {
    /// Messages that no consumer holds.
    pub ready: u32,
    /// Its consumers.
    pub consumers: u32,
    /// Whether the zeros may only mean that the queue was too slow to count.
    is_in_doubt: bool,
}

impl Depth {
    /// Asks about `queue`. If there is none, the broker closes the channel.
    pub(crate) async fn of(channel: &Channel, queue: &str) -> Result<Self, Error> {
        let passive = QueueDeclareOptions { passive: true, ..Default::default() };
        let mut tries = 0;
        loop {
            let asked = Instant::now();
            let answer = channel.queue_declare(queue.into(), passive, FieldTable::default()).await?;
            let (ready, consumers) = (answer.message_count(), answer.consumer_count());
            let is_in_doubt = ready == 0 && consumers == 0 && asked.elapsed() >= COUNT_TIMEOUT;
            tries += 1;
            if !is_in_doubt || tries == TRIES {
                return Ok(Self { ready, consumers, is_in_doubt });
            }
        }
    }
}

/// The messages that wait, and the workers. Messages that a worker holds are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Depths {
    /// Workers that are connected, or were to a node that is now lost.
    pub workers: u32,
    /// Whether a worker holds a job, or did a moment ago.
    pub has_busy_worker: bool,
    /// Single jobs in the interactive lane.
    pub interactive: u32,
    /// Single jobs in the bulk lane.
    pub bulk: u32,
    /// Packs as they were sent.
    pub packs: u32,
    /// Packs that workers have handed back.
    pub remainders: u32,
    /// Jobs and packs that wait to be tried in a process of their own.
    pub suspect: u32,
    /// Jobs that crashed every try.
    pub dead: u32,
    /// Whether a zero may only mean that its queue was slow to count, or has no leader.
    pub is_in_doubt: bool,
}

impl Session {
    /// What the broker says of one queue, which must exist.
    pub async fn depth(&self, queue: &str) -> Result<Depth, Error> {
        Self::answered(Depth::of(&self.channel, queue)).await
    }

    /// Counts every queue of jobs.
    pub async fn depths(&self) -> Result<Depths, Error> {
        let suspects = self.depth(SUSPECT).await?;
        let busy = self.depth(BUSY_WORKERS).await?;
        let mut depths = Depths {
            // A busy worker leaves the other queues, but always has one consumer of the suspects.
            workers: suspects.consumers,
            has_busy_worker: busy.consumers > 0,
            suspect: suspects.ready,
            dead: self.depth(DEAD).await?.ready,
            is_in_doubt: suspects.is_in_doubt || busy.is_in_doubt,
            ..Depths::default()
        };
        for (queue, ready) in [
            (JobQueue::Single(Lane::Interactive), &mut depths.interactive),
            (JobQueue::Single(Lane::Bulk), &mut depths.bulk),
            (JobQueue::Packs, &mut depths.packs),
            (JobQueue::Remainders, &mut depths.remainders),
        ] {
            let depth = self.depth(queue.name()).await?;
            *ready = depth.ready;
            // An idle worker consumes from every queue, so one that shows no consumer has not really answered.
            let lacks_idle_worker = suspects.consumers > 0 && busy.consumers == 0 && depth.consumers == 0;
            depths.is_in_doubt |= depth.is_in_doubt || lacks_idle_worker;
        }
        Ok(depths)
    }
}

impl Depths {
    /// Messages that a worker has yet to take.
    pub fn waiting(&self) -> u64 {
        [self.interactive, self.bulk, self.packs, self.remainders, self.suspect].map(u64::from).iter().sum()
    }

    /// Whether this count found no job in any queue.
    pub(crate) fn is_empty(&self) -> bool {
        self.waiting() == 0 && !self.is_in_doubt
    }

    /// Whether this count found no job in any queue or with any worker.
    pub fn is_idle(&self) -> bool {
        self.is_empty() && !self.has_busy_worker
    }
}
