//! What the worker counts. Every label has a fixed set of values, so users' text never reaches one.

use floodq_common::{Algorithm, Outcome, Rules, Stats, Status};
use floodq_queue::{Delivery, JobQueue, now_ms};
use floodq_service::{Monitor, SECONDS_BUCKETS};
use prometheus::{Histogram, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, Opts};

use crate::sizing::Sizing;

/// The rules and algorithm of a message that is no job.
const UNKNOWN: &str = "unknown";
const QUEUES: [&str; 3] = ["interactive", "bulk", "suspect"];
/// The most cells of each size of board, and its label.
const SIZES: [(usize, &str); 6] = [
    (100, "1-100"),
    (200, "101-200"),
    (400, "201-400"),
    (1000, "401-1000"),
    (10_000, "1001-10000"),
    (usize::MAX, "10001+"),
];
const GAP_BUCKETS: &[f64] = &[1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 500.0];

pub struct Metrics {
    outcomes: IntCounterVec,
    solve_duration: HistogramVec,
    duration_by_size: HistogramVec,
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
    pub packs: IntCounter,
    pub packed_jobs_held: IntGauge,
}

/// What the metrics need of an outcome. It is kept in place of the outcome until the broker has confirmed that.
#[derive(Clone, Copy, Debug)]
pub struct Measures {
    status: Status,
    rules: &'static str,
    algorithm: &'static str,
    cells: usize,
    stats: Option<Stats>,
    gap: Option<usize>,
}

impl From<&Outcome> for Measures {
    fn from(outcome: &Outcome) -> Self {
        let (rules, algorithm, cells) = outcome.board.as_ref().map_or((UNKNOWN, UNKNOWN, 0), |board| {
            let cells = board.rows.len() * board.rows.first().map_or(0, |row| row.chars().count());
            (board.rules_or_default().name(), outcome.algorithm.unwrap_or_default().name(), cells)
        });
        let bounds = outcome.length.zip(outcome.lower_bound).filter(|_| outcome.status == Status::Bounded);
        let gap = bounds.map(|(length, bound)| length.saturating_sub(bound));
        Self { status: outcome.status, rules, algorithm, cells, stats: outcome.stats, gap }
    }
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
            duration_by_size: seconds("floodq_solve_duration_by_size_seconds", "The same, by its cells", "cells"),
            queue_wait: seconds("floodq_queue_wait_seconds", "Time from a job's sending to its start", "queue"),
            gap: monitor.register(Histogram::with_opts(gap.buckets(GAP_BUCKETS.into()))),
            expanded: counter("floodq_states_expanded_total", "States whose moves were tried"),
            transpositions: counter("floodq_transposition_hits_total", "States dropped because the search held them"),
            cache_hits: counter("floodq_cache_hits_total", "Boards answered from the cache of proven solutions"),
            running: gauge("floodq_jobs_running", "Jobs being solved"),
            retries: counter("floodq_retries_total", "Jobs started again, alone, as suspects"),
            crashes: counter("floodq_solver_crashes_total", "Tries that panicked, died or gave a wrong answer"),
            dead: counter("floodq_dead_jobs_total", "Jobs put in the dead queue"),
            handed_back: counter("floodq_jobs_handed_back_total", "Jobs returned to their queue for another worker"),
            packs: counter("floodq_packs_total", "Packs that were started"),
            packed_jobs_held: gauge("floodq_packed_jobs_held", "Jobs in the packs that the worker holds"),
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
        for queue in QUEUES {
            self.queue_wait.with_label_values(&[queue]);
        }
        for (_, size) in SIZES {
            self.duration_by_size.with_label_values(&[size]);
        }
    }

    pub fn count_start(&self, delivery: &Delivery) {
        if let Some(sent_at) = delivery.headers.sent_at {
            let waited = now_ms().saturating_sub(sent_at) as f64 / 1000.0;
            self.queue_wait.with_label_values(&[queue_label(delivery.queue)]).observe(waited);
        }
    }

    pub fn count_outcome(&self, Measures { status, rules, algorithm, cells, stats, gap }: Measures) {
        self.outcomes.with_label_values(&[status.name(), rules, algorithm]).inc();
        if let Some(stats) = stats {
            let (_, size) = SIZES[SIZES.partition_point(|&(most, _)| most < cells)];
            self.solve_duration.with_label_values(&[algorithm]).observe(stats.seconds);
            self.duration_by_size.with_label_values(&[size]).observe(stats.seconds);
            self.expanded.inc_by(stats.expanded);
            self.transpositions.inc_by(stats.transpositions);
            self.cache_hits.inc_by(stats.cached.into());
        }
        if let Some(gap) = gap {
            self.gap.observe(gap as f64);
        }
    }
}

/// One of [`QUEUES`].
pub fn queue_label(queue: JobQueue) -> &'static str {
    match queue {
        JobQueue::Single(lane) => lane.name(),
        JobQueue::Packs | JobQueue::Remainders => "bulk",
        JobQueue::Suspects => "suspect",
    }
}
