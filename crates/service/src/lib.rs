//! What floodq's programs share: flags, logs, metrics, shutdown, and the watching of sources.
//!
//! Each part is a feature, so that a program compiles only what it uses. The crate has no stable Rust API.

#[cfg(feature = "boards")]
mod board_args;
#[cfg(feature = "monitor")]
mod connections;
#[cfg(feature = "monitor")]
mod logs;
#[cfg(feature = "monitor")]
mod monitor;
#[cfg(feature = "monitor")]
mod server;
#[cfg(feature = "monitor")]
mod shutdown;
#[cfg(feature = "sources")]
pub mod sources;

#[cfg(feature = "boards")]
pub use board_args::{BoardArgs, one_of};
pub use floodq_common::{parse_duration, parse_size};
#[cfg(feature = "monitor")]
pub use {
    connections::{MAX_CONNECTIONS, serve_http},
    logs::LogArgs,
    monitor::{Monitor, SECONDS_BUCKETS},
    server::{ListenError, MetricsArgs, SCRAPER_METRICS_PORT, SOLVER_METRICS_PORT},
    shutdown::Shutdown,
};
