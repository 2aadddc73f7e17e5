//! Turns what the user names (files, folders, pictures, pages, `-`) into jobs.

mod args;
mod jobs;
mod opened;
#[cfg_attr(not(feature = "browser"), path = "no_pages.rs")]
mod pages;
mod progress;
mod sources;

pub use args::InputArgs;
pub use floodq_service::one_of;
pub use progress::Progress;
