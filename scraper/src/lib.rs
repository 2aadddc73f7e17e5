//! Reads boards from screenshots and live pages.

pub mod vision;
