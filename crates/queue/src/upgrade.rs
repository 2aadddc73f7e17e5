//! Emptying and deleting the queues that only an earlier version used.

use futures_util::future::try_join_all;
use lapin::options::{BasicAckOptions, BasicGetOptions, QueueDeclareOptions};
use lapin::{Channel, Connection};

use crate::broker::Session;
use crate::depths::Depth;
use crate::error::Error;
use crate::message::Message;
use crate::publisher::Publisher;
use crate::topology::{JobQueue, Lane, OLD_SUSPECT, exists, table};

const OLD_EXCHANGE: &str = "floodq.jobs.v2";
/// Each with the queue that gets its jobs. The last one is deleted last, so it shows whether work is left to do.
const OLD_QUEUES: [(&str, Option<JobQueue>); 6] = [
    ("floodq.packs.log", None),
    ("floodq.tally", None),
    ("floodq.workers.counting", None),
    ("floodq.jobs.interactive.v2", Some(JobQueue::Single(Lane::Interactive))),
    ("floodq.jobs.bulk.v2", Some(JobQueue::Single(Lane::Bulk))),
    (OLD_SUSPECT, Some(JobQueue::Suspects)),
];
/// An exclusive queue, so that one worker does not delete a queue while another holds some of its jobs.
const LOCK: &str = "floodq.upgrade";
const JOBS_AT_ONCE: usize = 256;

/// Moves the jobs that wait in the old queues to today's, and deletes the old queues.
///
/// Returns false if it must be called again later, because an old worker or another call is still at work on them.
pub async fn retire_old_queues(session: &Session, publisher: &Publisher) -> Result<bool, Error> {
    let connection = &session.connection;
    let mut channel = connection.create_channel().await?;
    if !exists(connection, &mut channel, OLD_SUSPECT).await? {
        return Ok(true);
    }
    if Depth::of(&channel, OLD_SUSPECT).await?.consumers > 0 {
        tracing::warn!("workers of an earlier version are connected: stop them, so that their jobs can be moved");
        return Ok(false);
    }
    let exclusive = QueueDeclareOptions { exclusive: true, ..Default::default() };
    if channel.queue_declare(LOCK.into(), exclusive, table(&[])).await.is_err() {
        return Ok(false);
    }
    retire(connection, &mut channel, publisher).await?;
    channel.queue_delete(LOCK.into(), Default::default()).await?;
    Ok(true)
}

async fn retire(connection: &Connection, channel: &mut Channel, publisher: &Publisher) -> Result<(), Error> {
    channel.exchange_delete(OLD_EXCHANGE.into(), Default::default()).await?;
    for (name, heir) in OLD_QUEUES {
        if let Some(heir) = heir
            && exists(connection, channel, name).await?
        {
            let jobs = move_jobs(channel, name, heir, publisher).await?;
            tracing::info!(from = name, to = heir.name(), jobs, "moved the jobs of an old queue");
        }
        channel.queue_delete(name.into(), Default::default()).await?;
    }
    Ok(())
}

async fn move_jobs(channel: &Channel, from: &str, to: JobQueue, publisher: &Publisher) -> Result<usize, Error> {
    let mut moved = 0;
    loop {
        let mut confirms = Vec::new();
        let mut last = None;
        while confirms.len() < JOBS_AT_ONCE
            && let Some(message) = channel.basic_get(from.into(), BasicGetOptions::default()).await?
        {
            let lapin::message::Delivery { data, properties, acker, .. } = message.delivery;
            confirms.push(publisher.publish(Message::with_properties(to.route(), data, properties)));
            last = Some(acker);
        }
        let Some(last) = last else { return Ok(moved) };
        moved += try_join_all(confirms).await?.len();
        last.ack(BasicAckOptions { multiple: true }).await?;
    }
}
