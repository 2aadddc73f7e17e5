//! Solving by the workers: jobs go out to RabbitMQ, and every outcome on its results logs comes in.

use std::sync::Arc;
use std::time::{Duration, Instant};

use floodq_common::Outcome;
use floodq_queue::{Broker, ConnectionState, Lane, OutcomeLog, Publisher, QueueWatch};
use floodq_service::Monitor;
use futures_util::{FutureExt, StreamExt};
use jiff::Timestamp;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::watch;
use tokio::task::JoinSet;

use super::backlog::Lanes;
use super::service::Jobs;
use crate::archive::{ArchiveError, Entry, Key, Recorded, Row, Stored, Transaction};

/// Jobs that may await their confirms at once.
const IN_FLIGHT: usize = 64;
/// A commit takes messages until it has this many outcomes. More would make the requests behind it wait.
const OUTCOMES_A_COMMIT: usize = 1000;
/// While outcomes of our jobs keep coming, the rest may only be further back in the log.
const QUIET_BEFORE_RESEND: Duration = Duration::from_secs(3);
/// An overloaded broker can seem to have lost jobs that it is only slow to deliver. Copies must not pile up on it.
const PAUSE_AFTER_RESEND: Duration = Duration::from_secs(30);
const LOSS_CHECK_INTERVAL: Duration = Duration::from_secs(1);

pub(super) async fn start(
    jobs: &Arc<Jobs>,
    lanes: Lanes,
    broker: &Broker,
    publisher: Publisher,
    monitor: &Monitor,
    background: &mut JoinSet<()>,
) -> Result<(), ArchiveError> {
    // A cursor means nothing on another broker. Reading one afresh is harmless, as each job keeps its best outcome.
    let (address, key) = (broker.to_string(), broker.to_string());
    let cursor = jobs.archive.call(move |archive| archive.stream_cursor(&key)).await?;
    let log = OutcomeLog::start(broker, cursor.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default());
    let connections = log.links();
    for connection in connections.iter().cloned().chain([publisher.link()]) {
        monitor.ready_when(move || {
            Some(connection.borrow()).filter(|state| !state.is_up()).map_or(Ok(()), |state| Err(state.to_string()))
        });
    }
    monitor.register(Ok(broker.reconnects()));
    let (queues, last_answer) = (QueueWatch::start(broker), watch::Sender::new(Instant::now()));
    for (lane, keys) in lanes {
        background.spawn(send(Arc::clone(jobs), lane, keys, publisher.clone()));
    }
    background.spawn(resend_lost(Arc::clone(jobs), queues, connections, last_answer.clone()));
    background.spawn(archive(Arc::clone(jobs), log, address, last_answer));
    Ok(())
}

async fn send(jobs: Arc<Jobs>, lane: Lane, mut keys: UnboundedReceiver<Key>, publisher: Publisher) {
    let (jobs, publisher) = (&jobs, &publisher);
    let send_one = |key| async move {
        // It may have been cancelled or answered since it entered the backlog.
        let stored = jobs.persist(move |archive| archive.get(key), |_, stored| stored).await;
        let Some(Stored { entry: Entry::Pending(pending), asked, .. }) = stored else { return };
        match publisher.send_job(&pending.job, lane).await {
            Ok(()) => jobs.persist(move |archive| archive.mark_sent(key), |_, ()| ()).await,
            Err(error) => jobs.finish(Outcome::failed(*pending.job, error), asked).await,
        }
    };
    futures_util::stream::poll_fn(|context| keys.poll_recv(context)).for_each_concurrent(IN_FLIGHT, send_one).await;
}

/// The cursor is committed with the outcomes before it, so a restart neither skips nor repeats one.
async fn archive(jobs: Arc<Jobs>, mut log: OutcomeLog, broker: String, last_answer: watch::Sender<Instant>) {
    loop {
        let mut outcomes = log.next().await.outcomes();
        while outcomes.len() < OUTCOMES_A_COMMIT
            && let Some(message) = log.next().now_or_never()
        {
            outcomes.extend(message.outcomes());
        }
        let (broker, cursor) = (broker.clone(), log.cursor());
        let rows: Arc<[Row]> = outcomes.into_iter().map(|outcome| Row::new(outcome, None)).collect();
        let record = move |archive: Transaction<'_>| {
            archive.set_stream_cursor(&broker, &cursor)?;
            archive.record(&rows)
        };
        let announce = |jobs: &Jobs, recorded: Vec<Recorded>| {
            jobs.announce(&recorded);
            recorded.iter().any(|recorded| recorded.was_pending)
        };
        if jobs.persist(record, announce).await {
            last_answer.send_replace(Instant::now());
        }
    }
}

/// Sends jobs again that the broker no longer has, as after a queue is purged or deleted.
async fn resend_lost(
    jobs: Arc<Jobs>,
    queues: QueueWatch,
    connections: Vec<watch::Receiver<ConnectionState>>,
    last_answer: watch::Sender<Instant>,
) {
    loop {
        tokio::time::sleep(LOSS_CHECK_INTERVAL).await;
        if !connections.iter().all(|connection| connection.borrow().is_up()) {
            last_answer.send_replace(Instant::now());
        }
        let is_quiet = last_answer.borrow().elapsed() >= QUIET_BEFORE_RESEND;
        let lost_before = queues.lost_before(Some(jobs.limits.time)).filter(|_| is_quiet);
        let Some(time) = lost_before.and_then(|time| Timestamp::try_from(time).ok()) else { continue };
        let lost = jobs.persist(move |archive| archive.take_sent_before(time), |_, lost| lost).await;
        if !lost.is_empty() {
            tracing::warn!(
                jobs = lost.len(),
                "the broker no longer has these jobs, as if a queue had been purged or deleted: sending them again"
            );
            jobs.metrics.resent_jobs.inc_by(lost.len() as u64);
            for job in lost {
                jobs.backlog.push(job);
            }
            tokio::time::sleep(PAUSE_AFTER_RESEND).await;
        }
    }
}
