//! Reads boards from screenshots and live pages.

pub mod browser;
pub mod vision;
