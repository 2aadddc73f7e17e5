//! Starts a browser, and talks to it by the DevTools protocol.

mod files;
mod folders;
mod frames;
mod log_in;
mod probe;
mod process;
mod tab;

pub use log_in::log_in;
pub(crate) use tab::Tab;
