//! How many messages and consumers the queues have.

use lapin::Channel;
use lapin::options::QueueDeclareOptions;
use lapin::types::FieldTable;

use crate::error::Error;
use crate::topology::{BUSY_WORKERS, DEAD, JobQueue, Lane};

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

/// The messages that wait, and the workers. Messages that a worker holds are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Depths {
    /// Workers that are connected, or were to a node that is now lost.
    pub workers: u32,
    /// Those of them that are newer than the first release.
    pub new_workers: u32,
    /// Whether a new worker holds a job, or did a moment ago.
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
    /// How many of the waiting messages only a new worker can take.
    pub for_new_workers: u32,
}

impl Depths {
    pub(crate) async fn read(channel: &Channel) -> Result<Self, Error> {
        let mut depths = Self::default();
        for queue in JobQueue::SUSPECTS.into_iter().chain(JobQueue::REGULAR) {
            let Depth { ready, consumers } = Depth::of(channel, queue.name()).await?;
            // A busy worker leaves the other queues, but always has one consumer of the suspects.
            match queue {
                JobQueue::Suspects => depths.workers = consumers,
                JobQueue::SuspectsV2 => depths.new_workers = consumers,
                _ => {}
            }
            *match queue {
                JobQueue::Single(Lane::Interactive) | JobQueue::SingleV2(Lane::Interactive) => &mut depths.interactive,
                JobQueue::Single(Lane::Bulk) | JobQueue::SingleV2(Lane::Bulk) => &mut depths.bulk,
                JobQueue::Packs => &mut depths.packs,
                JobQueue::Remainders => &mut depths.remainders,
                JobQueue::Suspects | JobQueue::SuspectsV2 => &mut depths.suspect,
            } += ready;
            if !matches!(queue, JobQueue::Single(_) | JobQueue::Suspects) {
                depths.for_new_workers += ready;
            }
        }
        depths.dead = Depth::of(channel, DEAD).await?.ready;
        depths.has_busy_worker = Depth::of(channel, BUSY_WORKERS).await?.consumers > 0;
        Ok(depths)
    }

    /// Messages that a worker has yet to take.
    pub fn waiting(&self) -> u64 {
        [self.interactive, self.bulk, self.packs, self.remainders, self.suspect].map(u64::from).iter().sum()
    }

    /// Whether no worker holds a job. One of the first release does not say, so it might.
    pub(crate) fn are_workers_idle(&self) -> bool {
        !self.has_busy_worker && self.workers <= self.new_workers
    }
}
