//! What the scraper tells Prometheus.

use std::time::Duration;

use floodq_service::Monitor;
use floodq_service::sources::{Look, LookResult};
use prometheus::{GaugeVec, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, Opts};

use crate::store::Store;

const DURATIONS: &[f64] = &[0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0];

#[derive(Clone)]
pub struct Metrics {
    pub published: IntCounter,
    outbox: IntGauge,
    captures: IntCounterVec,
    duration: HistogramVec,
    confidence: GaugeVec,
    last_success: GaugeVec,
    interval: GaugeVec,
}

impl Metrics {
    pub fn register(monitor: &Monitor) -> Self {
        let gauge = |name: &str, help: &str| monitor.register(GaugeVec::new(Opts::new(name, help), &["source"]));
        let captures = Opts::new("floodq_scraper_captures_total", "Attempts to capture a board.");
        let duration = HistogramOpts::new("floodq_scraper_capture_duration_seconds", "How long each attempt took.");
        Self {
            published: monitor
                .register(IntCounter::new("floodq_scraper_published_total", "Jobs that the broker took.")),
            outbox: monitor.register(IntGauge::new("floodq_scraper_outbox_jobs", "Boards that wait for the broker.")),
            captures: monitor.register(IntCounterVec::new(captures, &["source", "result"])),
            duration: monitor.register(HistogramVec::new(duration.buckets(DURATIONS.into()), &["source"])),
            confidence: gauge("floodq_scraper_confidence_ratio", "The confidence of the last reading, from 0 to 1."),
            last_success: gauge("floodq_scraper_last_success_timestamp_seconds", "When a board was last read, or 0."),
            interval: gauge("floodq_scraper_interval_seconds", "The time between scheduled captures."),
        }
    }

    /// Starts the source's series at zero, so that its first failure shows as an increase.
    pub fn add_source(&self, label: &str, period: Option<Duration>) {
        for result in ["new", "unchanged", "failed"] {
            self.captures.with_label_values(&[label, result]);
        }
        self.duration.with_label_values(&[label]);
        self.last_success.with_label_values(&[label]);
        if let Some(period) = period {
            self.interval.with_label_values(&[label]).set(period.as_secs_f64());
        }
    }

    pub fn count(&self, label: &str, look: &Look) {
        if !matches!(look.result, LookResult::Failed { .. }) {
            self.last_success.with_label_values(&[label]).set(jiff::Timestamp::now().as_duration().as_secs_f64());
        }
        let result = match look.result {
            LookResult::New => "new",
            LookResult::Unchanged => "unchanged",
            LookResult::Failed { .. } => "failed",
            LookResult::Idle => return,
        };
        self.duration.with_label_values(&[label]).observe(look.took.as_secs_f64());
        self.captures.with_label_values(&[label, result]).inc();
    }

    pub fn note_outbox(&self, store: &Store) {
        self.outbox.set(store.unsent().map_or(0, |unsent| unsent.len() as i64));
    }

    pub fn note_confidence(&self, label: &str, confidence: f32) {
        self.confidence.with_label_values(&[label]).set(confidence.into());
    }
}
