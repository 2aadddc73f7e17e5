//! What a service tells those who watch it: metrics, and whether it is alive and ready.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use parking_lot::RwLock;
use prometheus::core::Collector;
use prometheus::{IntGauge, Opts, Registry, TextEncoder};

/// Histogram buckets for solving and waiting, from 10 µs to 50 minutes.
pub const SECONDS_BUCKETS: &[f64] = &[
    1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 2.5e-3, 5e-3, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0,
    120.0, 300.0, 1000.0, 3000.0,
];

type Check = Box<dyn Fn() -> Result<(), String> + Send + Sync>;

/// A service's metrics and health. Clones share them.
#[derive(Clone, Default)]
pub struct Monitor {
    registry: Registry,
    liveness: Checks,
    readiness: Checks,
}

#[derive(Clone, Default)]
struct Checks(Arc<RwLock<Vec<Check>>>);

impl Checks {
    fn add(&self, check: Check) {
        self.0.write().push(check);
    }

    fn faults(&self) -> Vec<String> {
        self.0.read().iter().filter_map(|check| check().err()).collect()
    }
}

impl Monitor {
    /// Starts with `floodq_build_info` and, on Linux, the process metrics. A program that solves names its vector path.
    pub fn new(program: &str, vector_path: Option<&str>) -> Self {
        let monitor = Self::default();
        let build = Opts::new("floodq_build_info", "Always 1. The labels name the program and how it searches.")
            .const_label("program", program)
            .const_label("version", env!("CARGO_PKG_VERSION"))
            .const_label("vector_path", vector_path.unwrap_or("none"));
        monitor.register(IntGauge::with_opts(build)).set(1);
        #[cfg(target_os = "linux")]
        monitor.add(Box::new(prometheus::process_collector::ProcessCollector::for_self()));
        monitor
    }

    /// Serves a new metric, and hands it back: `monitor.register(IntCounter::new(name, help))`.
    ///
    /// # Panics
    ///
    /// If the name is malformed or taken, which no input can cause.
    pub fn register<M: Collector + Clone + 'static>(&self, metric: prometheus::Result<M>) -> M {
        let metric = metric.expect("a metric's name and labels are well formed");
        self.add(Box::new(metric.clone()));
        metric
    }

    fn add(&self, collector: Box<dyn Collector>) {
        self.registry.register(collector).expect("each metric is registered once");
    }

    /// /healthz and /readyz fail while `check` gives a reason. For faults that only a restart would mend.
    pub fn alive_when(&self, check: impl Fn() -> Result<(), String> + Send + Sync + 'static) {
        self.liveness.add(Box::new(check));
    }

    /// /readyz fails while `check` gives a reason, such as a broker out of reach or a drain.
    pub fn ready_when(&self, check: impl Fn() -> Result<(), String> + Send + Sync + 'static) {
        self.readiness.add(Box::new(check));
    }

    /// The routes /metrics, /healthz and /readyz, for a service that has a server of its own.
    pub fn router<S>(&self) -> Router<S> {
        Router::new()
            .route("/metrics", get(metrics))
            .route("/healthz", get(async |State(monitor): State<Self>| verdict(monitor.liveness.faults())))
            .route("/readyz", get(readiness))
            .with_state(self.clone())
    }
}

async fn metrics(State(monitor): State<Monitor>) -> Response {
    match TextEncoder::new().encode_to_string(&monitor.registry.gather()) {
        Ok(text) => ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

async fn readiness(State(monitor): State<Monitor>) -> (StatusCode, String) {
    verdict([monitor.liveness.faults(), monitor.readiness.faults()].concat())
}

fn verdict(faults: Vec<String>) -> (StatusCode, String) {
    match faults.is_empty() {
        true => (StatusCode::OK, "ok\n".into()),
        false => (StatusCode::SERVICE_UNAVAILABLE, faults.join("\n") + "\n"),
    }
}
