//! Logs, metrics, health checks and shutdown signals of the services.

mod logs;
mod monitor;
mod server;
mod shutdown;

pub use logs::LogArgs;
pub use monitor::{Monitor, SECONDS_BUCKETS};
pub use server::{ListenError, MetricsArgs, SCRAPER_METRICS_PORT, SOLVER_METRICS_PORT};
pub use shutdown::Shutdown;
