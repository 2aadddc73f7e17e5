//! The HTTP API, the archive of results, and the page: the inside of `floodq serve`.
//!
//! The routes and flags are the stable interface. This crate has no Rust API of its own.

mod api;
mod archive;
mod jobs;
mod metrics;
mod server;
mod settings;

#[doc(hidden)]
pub use server::Server;
#[doc(hidden)]
pub use settings::{Access, Limits, Settings, Solvers};
