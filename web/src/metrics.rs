//! What the server tells Prometheus.

use floodq_common::Status;
use floodq_service::{Monitor, SECONDS_BUCKETS};
use prometheus::{Gauge, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, Opts};

#[derive(Clone)]
pub(crate) struct Metrics {
    pub requests: IntCounterVec,
    pub request_seconds: HistogramVec,
    pub outcomes: IntCounterVec,
    pub pending_jobs: IntGauge,
    pub archive_bytes: IntGauge,
    pub archive_errors: IntCounter,
    pub archive_writable: IntGauge,
    pub archive_lag: Gauge,
    pub archive_missed: IntCounter,
    pub resent_jobs: IntCounter,
    pub captures: IntCounterVec,
    pub notices: IntCounterVec,
}

impl Metrics {
    pub fn new(monitor: &Monitor) -> Self {
        let counters = |name, help, labels| monitor.register(IntCounterVec::new(Opts::new(name, help), labels));
        let seconds = HistogramOpts::new("floodq_web_request_seconds", "The time to answer a request, with its wait");
        let metrics = Self {
            requests: counters("floodq_web_requests_total", "HTTP requests answered", &["route", "code"]),
            request_seconds: monitor.register(HistogramVec::new(seconds.buckets(SECONDS_BUCKETS.into()), &["route"])),
            outcomes: counters("floodq_web_outcomes_total", "Outcomes archived", &["status"]),
            pending_jobs: monitor.register(IntGauge::new("floodq_web_pending_jobs", "Jobs that have no outcome yet")),
            archive_bytes: monitor.register(IntGauge::new("floodq_web_archive_bytes", "The size of the archive")),
            archive_errors: monitor
                .register(IntCounter::new("floodq_web_archive_errors_total", "Failed reads and writes of the archive")),
            archive_writable: monitor.register(IntGauge::new(
                "floodq_web_archive_writable",
                "0 while writes to the archive fail, as on a full disk",
            )),
            archive_lag: monitor.register(Gauge::new(
                "floodq_web_archive_lag_seconds",
                "How long the oldest outcome on the broker has waited to be archived",
            )),
            archive_missed: monitor.register(IntCounter::new(
                "floodq_web_archive_missed_total",
                "Messages that the broker's logs dropped before they were archived",
            )),
            resent_jobs: monitor.register(IntCounter::new(
                "floodq_web_resent_jobs_total",
                "Jobs sent again because the broker lost them",
            )),
            captures: counters("floodq_web_captures_total", "Looks at a watched source", &["source", "result"]),
            notices: counters("floodq_web_notices_total", "Tries to tell a webhook an answer", &["result"]),
        };
        // A series that starts at 0 shows its first rise.
        for status in Status::ALL {
            metrics.outcomes.with_label_values(&[status.name()]);
        }
        metrics.archive_writable.set(1);
        metrics
    }
}
