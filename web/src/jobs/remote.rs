//! Solving by the workers: sets the parts going, and sends jobs to RabbitMQ, again if it loses them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use floodq_common::Outcome;
use floodq_queue::{Broker, ConnectionState, Lane, Log, OutcomeLog, Publisher, QueueWatch};
use floodq_service::Monitor;
use futures_util::StreamExt;
use jiff::Timestamp;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::watch;
use tokio::task::JoinSet;

use super::backlog::Lanes;
use super::broker_batches::{self, Gauges};
use super::results::{self, Progress};
use super::service::Jobs;
use crate::archive::{ArchiveError, Entry, Key, Stored};

/// Jobs that may await their confirms at once.
const IN_FLIGHT: usize = 64;
/// While outcomes of our jobs keep coming, the rest may only be further back in the log.
const QUIET_BEFORE_RESEND: Duration = Duration::from_secs(3);
/// An overloaded broker can seem to have lost jobs that it is only slow to deliver. Copies must not pile up on it.
const PAUSE_AFTER_RESEND: Duration = Duration::from_secs(30);
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

pub(super) async fn start(
    jobs: &Arc<Jobs>,
    lanes: Lanes,
    broker: &Broker,
    publisher: Publisher,
    monitor: &Monitor,
    background: &mut JoinSet<()>,
) -> Result<(), ArchiveError> {
    let address = broker.to_string();
    let cursor = jobs.archive.call(move |archive| archive.stream_cursor(&address)).await?;
    let progress = Arc::new(Progress {
        broker: broker.to_string(),
        cursor: watch::Sender::new(cursor),
        in_hand: watch::Sender::default(),
        last_answer: watch::Sender::new(Instant::now()),
    });
    // Each log has a reader of its own, so that the outcome of a single job never waits behind packs.
    let mut connections = Vec::new();
    for log in Log::ALL {
        let reader = OutcomeLog::only(broker, log, cursor);
        connections.extend(reader.links());
        background.spawn(results::archive(Arc::clone(jobs), log, reader, Arc::clone(&progress)));
    }
    for connection in connections.iter().cloned().chain([publisher.link()]) {
        monitor.ready_when(move || {
            let state = connection.borrow();
            if state.is_up() { Ok(()) } else { Err(state.to_string()) }
        });
    }
    monitor.register(Ok(broker.reconnects()));
    for (lane, keys) in lanes {
        background.spawn(send(Arc::clone(jobs), lane, keys, publisher.clone()));
    }
    let status = floodq_client::watch_status(broker);
    background.spawn(broker_batches::follow(Arc::clone(jobs), status.clone(), Gauges::new(monitor)));
    background.spawn(broker_batches::audit(Arc::clone(jobs), status, broker.clone(), Arc::clone(&progress)));
    background.spawn(show_lag(Arc::clone(jobs), Arc::clone(&progress)));
    background.spawn(resend_lost(Arc::clone(jobs), QueueWatch::start(broker), connections, progress));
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

/// This has a task of its own, so that the lag keeps growing while the others wait for a full disk.
async fn show_lag(jobs: Arc<Jobs>, progress: Arc<Progress>) {
    loop {
        jobs.metrics.archive_lag.set(progress.lag().as_secs_f64());
        tokio::time::sleep(CHECK_INTERVAL).await;
    }
}

/// Sends jobs again that the broker no longer has, as after a queue is purged or deleted.
async fn resend_lost(
    jobs: Arc<Jobs>,
    queues: QueueWatch,
    connections: Vec<watch::Receiver<ConnectionState>>,
    progress: Arc<Progress>,
) {
    let last_answer = &progress.last_answer;
    loop {
        tokio::time::sleep(CHECK_INTERVAL).await;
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
