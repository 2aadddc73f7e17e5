//! The HTTP API, the archive of results, and the page: the inside of `floodq serve`.
//!
//! The routes and flags are the stable interface. This crate has no Rust API of its own.

mod api;
mod archive;
mod jobs;
mod links;
mod metrics;
mod server;
mod settings;
mod sources;
mod webhook;

#[doc(hidden)]
pub use archive::source_name;
#[doc(hidden)]
pub use server::Server;
#[doc(hidden)]
pub use settings::{Access, Durability, Limits, Settings, Solvers, Source, Watching};
#[doc(hidden)]
pub use webhook::Webhook;
