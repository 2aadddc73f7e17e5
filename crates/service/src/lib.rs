//! Logs, metrics, health checks, shutdown signals, and the flags that the programs share.
//!
//! This crate serves floodq's own programs, and has no stable Rust API.
#![doc(hidden)]

mod logs;
mod monitor;
mod schedule;
mod server;
mod shutdown;
mod size;

pub use floodq_common::parse_duration;
pub use logs::LogArgs;
pub use monitor::{Monitor, SECONDS_BUCKETS};
pub use schedule::{Schedule, sleep_until};
pub use server::{ListenError, MetricsArgs, SCRAPER_METRICS_PORT, SOLVER_METRICS_PORT};
pub use shutdown::Shutdown;
pub use size::parse_size;
