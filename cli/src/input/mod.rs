//! Turns what the user names (files, folders, pictures, pages, `-`) into jobs.

mod args;
mod jobs;
pub mod opened;
#[cfg_attr(not(feature = "browser"), path = "no_pages.rs")]
pub mod pages;
mod progress;
mod sources;

#[cfg(feature = "serve")]
pub use args::BoardArgs;
pub use args::{InputArgs, one_of};
pub use progress::Progress;
