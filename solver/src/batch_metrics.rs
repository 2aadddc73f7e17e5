//! The metrics of the whole queue. Only the one worker that keeps the tally has them.

use floodq_queue::{BATCH_SLOTS, JobQueue, Report};
use floodq_service::Monitor;
use prometheus::{GaugeVec, Opts};

#[derive(Clone)]
pub struct BatchMetrics {
    waiting: GaugeVec,
    done: GaugeVec,
    size: GaugeVec,
    time_left: GaugeVec,
}

impl BatchMetrics {
    pub fn new(monitor: &Monitor) -> Self {
        let gauge = |name: &str, help: &str, label| monitor.register(GaugeVec::new(Opts::new(name, help), &[label]));
        Self {
            waiting: gauge("floodq_packed_jobs_waiting", "Jobs in the packs that wait in a queue", "queue"),
            done: gauge("floodq_batch_done_jobs", "Jobs of a running batch that have an outcome", "slot"),
            size: gauge("floodq_batch_jobs", "All jobs of a running batch, if known", "slot"),
            time_left: gauge("floodq_batch_left_seconds", "The time that a running batch still needs", "slot"),
        }
    }

    /// Shows `report`, or nothing.
    pub fn show(&self, report: Option<&Report>) {
        set(&self.waiting, JobQueue::Packs.name(), report.map(|report| report.in_packs as f64));
        set(&self.waiting, JobQueue::Remainders.name(), report.map(|report| report.in_remainders as f64));
        for slot in 1..=BATCH_SLOTS {
            let batch = report.and_then(|report| report.batches.iter().find(|batch| batch.slot == Some(slot)));
            let slot = &slot.to_string();
            set(&self.done, slot, batch.map(|batch| batch.done as f64));
            set(&self.size, slot, batch.and_then(|batch| batch.total).map(|total| total as f64));
            set(&self.time_left, slot, batch.and_then(|batch| batch.time_left).map(|left| left.as_secs_f64()));
        }
    }
}

fn set(gauge: &GaugeVec, label: &str, value: Option<f64>) {
    match value {
        Some(value) => gauge.with_label_values(&[label]).set(value),
        None => drop(gauge.remove_label_values(&[label])),
    }
}
