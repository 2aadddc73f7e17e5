//! What the worker counts. Every label has a fixed set of values, so users' text never reaches one.

use floodq_common::{Algorithm, Outcome, Rules, Status};
use floodq_queue::{Headers, Lane, now_ms};
use floodq_service::{Monitor, SECONDS_BUCKETS};
use prometheus::{Histogram, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, Opts};

use crate::sizing::Sizing;
use crate::task::Origin;

/// The rules and algorithm of a message that is no job.
const UNKNOWN: &str = "unknown";
const GAP_BUCKETS: &[f64] = &[1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 500.0];

pub struct Metrics {
    outcomes: IntCounterVec,
    solve_duration: HistogramVec,
    queue_wait: HistogramVec,
    gap: Histogram,
    expanded: IntCounter,
    transpositions: IntCounter,
    cache_hits: IntCounter,
    pub running: IntGauge,
    pub retries: IntCounter,
    pub crashes: IntCounter,
    pub dead: IntCounter,
    pub handed_back: IntCounter,
}

impl Metrics {
    pub fn new(monitor: &Monitor, sizing: Sizing) -> Self {
        let counter = |name: &str, help: &str| monitor.register(IntCounter::new(name, help));
        let gauge = |name: &str, help: &str| monitor.register(IntGauge::new(name, help));
        let seconds = |name: &str, help: &str, label: &str| {
            monitor
                .register(HistogramVec::new(HistogramOpts::new(name, help).buckets(SECONDS_BUCKETS.into()), &[label]))
        };
        gauge("floodq_worker_threads", "Boards that the worker solves at once").set(sizing.threads as i64);
        gauge("floodq_memory_limit_bytes", "Memory that the searches and the cache may hold together")
            .set(sizing.memory.try_into().unwrap_or(i64::MAX));
        let outcomes = Opts::new("floodq_outcomes_total", "Outcomes that the broker confirmed");
        let gap = HistogramOpts::new("floodq_bounded_gap_moves", "Length less lower bound, of bounded answers");
        let metrics = Self {
            outcomes: monitor.register(IntCounterVec::new(outcomes, &["status", "rules", "algorithm"])),
            solve_duration: seconds("floodq_solve_duration_seconds", "Time spent solving a board", "algorithm"),
            queue_wait: seconds("floodq_queue_wait_seconds", "Time from a job's sending to its start", "queue"),
            gap: monitor.register(Histogram::with_opts(gap.buckets(GAP_BUCKETS.into()))),
            expanded: counter("floodq_states_expanded_total", "States whose moves were tried"),
            transpositions: counter("floodq_transposition_hits_total", "States dropped because the search held them"),
            cache_hits: counter("floodq_cache_hits_total", "Boards answered from the cache of proven solutions"),
            running: gauge("floodq_jobs_running", "Jobs being solved"),
            retries: counter("floodq_retries_total", "Jobs started again, alone, as suspects"),
            crashes: counter("floodq_search_crashes_total", "Tries that panicked, died or gave a wrong answer"),
            dead: counter("floodq_dead_jobs_total", "Jobs put in the dead queue"),
            handed_back: counter("floodq_jobs_handed_back_total", "Jobs returned to their queue for another worker"),
        };
        metrics.start_every_series();
        metrics
    }

    /// `rate()` misses the first event of a series that did not exist before it.
    fn start_every_series(&self) {
        for algorithm in Algorithm::ALL {
            self.solve_duration.with_label_values(&[algorithm.name()]);
            for (status, rules) in Status::ALL.iter().flat_map(|status| Rules::ALL.iter().map(move |r| (status, r))) {
                self.outcomes.with_label_values(&[status.name(), rules.name(), algorithm.name()]);
            }
        }
        self.outcomes.with_label_values(&[Status::Invalid.name(), UNKNOWN, UNKNOWN]);
        for origin in Lane::ALL.map(Origin::Lane).into_iter().chain([Origin::Suspects]) {
            self.queue_wait.with_label_values(&[origin.name()]);
        }
    }

    pub fn count_start(&self, origin: Origin, stamps: &Headers) {
        if let Some(sent_at) = stamps.sent_at {
            let waited = now_ms().saturating_sub(sent_at) as f64 / 1000.0;
            self.queue_wait.with_label_values(&[origin.name()]).observe(waited);
        }
    }

    pub fn count_outcome(&self, outcome: &Outcome) {
        let (rules, algorithm) = outcome.board.as_ref().map_or((UNKNOWN, UNKNOWN), |board| {
            (board.rules_or_default().name(), outcome.algorithm.unwrap_or_default().name())
        });
        self.outcomes.with_label_values(&[outcome.status.name(), rules, algorithm]).inc();
        if let Some(stats) = outcome.stats {
            self.solve_duration.with_label_values(&[algorithm]).observe(stats.seconds);
            self.expanded.inc_by(stats.expanded);
            self.transpositions.inc_by(stats.transpositions);
            self.cache_hits.inc_by(stats.cached.into());
        }
        if let (Status::Bounded, Some(length), Some(bound)) = (outcome.status, outcome.length, outcome.lower_bound) {
            self.gap.observe(length.saturating_sub(bound) as f64);
        }
    }
}
