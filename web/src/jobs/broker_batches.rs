//! What the broker knows of batches. The archive sees only their outcomes, so it cannot tell by itself what is missing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use floodq_client::{BATCH_SLOTS, BatchStatus, QueueStatus};
use floodq_queue::{Broker, JobQueue};
use floodq_service::Monitor;
use prometheus::{GaugeVec, Opts};
use tokio::sync::watch::Receiver;
use tokio::time::timeout;

use super::results::Progress;
use super::service::Jobs;
use crate::archive::Transaction;

/// How long an audit waits for the archive to catch up, before it looks again at where the logs end.
const CATCH_UP_TIMEOUT: Duration = Duration::from_secs(60);

pub(super) struct Gauges {
    packed: GaugeVec,
    done: GaugeVec,
    size: GaugeVec,
    time_left: GaugeVec,
}

impl Gauges {
    pub fn new(monitor: &Monitor) -> Self {
        let gauge = |name: &str, help: &str, label| monitor.register(GaugeVec::new(Opts::new(name, help), &[label]));
        Self {
            packed: gauge("floodq_packed_jobs_waiting", "Jobs in packs that have no outcome yet", "queue"),
            done: gauge("floodq_batch_done_jobs", "Jobs of a running batch that have an outcome", "slot"),
            size: gauge("floodq_batch_jobs", "All jobs of a running batch, if known", "slot"),
            time_left: gauge("floodq_batch_left_seconds", "The time that a running batch still needs", "slot"),
        }
    }

    fn show(&self, status: Option<&QueueStatus>) {
        let set = |gauge: &GaugeVec, label: &str, value: Option<f64>| match value {
            Some(value) => gauge.with_label_values(&[label]).set(value),
            None => drop(gauge.remove_label_values(&[label])),
        };
        set(&self.packed, JobQueue::Packs.name(), status.map(|status| status.packed as f64));
        for slot in 1..=BATCH_SLOTS {
            let batch = status.and_then(|status| status.batches.iter().find(|batch| batch.slot == Some(slot)));
            let slot = &slot.to_string();
            set(&self.done, slot, batch.map(|batch| batch.done as f64));
            set(&self.size, slot, batch.and_then(|batch| batch.total).map(|total| total as f64));
            set(&self.time_left, slot, batch.and_then(|batch| batch.time_left).map(|left| left.as_secs_f64()));
        }
    }
}

/// Keeps the gauges up to date, and the size of each unfinished batch and how many of its jobs are awaited.
pub(super) async fn follow(jobs: Arc<Jobs>, mut status: Receiver<Option<QueueStatus>>, gauges: Gauges) {
    while status.changed().await.is_ok() {
        let unfinished: Vec<BatchStatus> = {
            let status = status.borrow_and_update();
            gauges.show(status.as_ref());
            // During an outage, the last count stands.
            let Some(status) = &*status else { continue };
            status.batches.iter().filter(|batch| !batch.is_gone && size(batch) > batch.done).cloned().collect()
        };
        let awaited: HashMap<_, _> =
            unfinished.iter().map(|batch| (batch.name.clone(), size(batch) - batch.done)).collect();
        let expect = move |archive: Transaction<'_>| {
            unfinished.iter().try_for_each(|batch| archive.expect_batch(&batch.name, size(batch)))
        };
        drop(jobs.commit(expect, |_, ()| ()).await);
        *jobs.awaited.lock() = awaited;
    }
}

fn size(batch: &BatchStatus) -> u64 {
    batch.total.unwrap_or(batch.sent)
}

/// Once a batch has ended and the archive has read as far as the logs then went, any outcome that it lacks is gone.
pub(super) async fn audit(
    jobs: Arc<Jobs>,
    mut status: Receiver<Option<QueueStatus>>,
    broker: Broker,
    progress: Arc<Progress>,
) {
    let mut audited = HashSet::new();
    while status.changed().await.is_ok() {
        let ended = |batch: &BatchStatus| {
            let total = batch.total.filter(|&total| batch.is_gone || batch.done == total)?;
            Some((batch.name.clone(), total))
        };
        let due: Vec<(String, u64)> = {
            let status = status.borrow_and_update();
            let batches = status.iter().flat_map(|status| &status.batches);
            batches.filter_map(ended).filter(|batch| !audited.contains(batch)).collect()
        };
        if due.is_empty() {
            continue;
        }
        let Ok(ends) = broker.log_ends().await else { continue };
        let mut cursor = progress.cursor.subscribe();
        if timeout(CATCH_UP_TIMEOUT, cursor.wait_for(|cursor| cursor.behind(&ends) == 0)).await.is_err() {
            continue;
        }
        audited.extend(due.iter().cloned());
        let audit =
            move |archive: Transaction<'_>| due.iter().try_for_each(|(name, size)| archive.audit_batch(name, *size));
        jobs.persist(audit, |_, ()| ()).await;
    }
}
