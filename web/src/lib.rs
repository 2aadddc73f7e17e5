//! The HTTP API, the archive of results, and the page: the inside of `floodq serve`.
//!
//! The routes and flags are the stable interface. What this crate exports is for the `floodq` program.

mod api;
mod archive;
mod data_dir;
mod jobs;
mod links;
mod metrics;
mod server;
mod settings;
mod sources;
mod webhook;

pub use archive::back_up;
pub use data_dir::{is_token, stored_token};
pub use server::Server;
pub use settings::{Access, Durability, Limits, Settings, Solvers, Watching};
pub use webhook::Webhook;
