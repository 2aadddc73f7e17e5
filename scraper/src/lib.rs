//! Reads boards from screenshots and live pages.

pub use floodq_browser as browser;
pub use floodq_vision as vision;
