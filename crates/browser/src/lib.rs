//! Reads the board in a live page, and plays it. The browser only supplies pixels and clicks.
//!
//! ```no_run
//! use floodq_browser::{Capture, Options, Site, capture_blocking};
//!
//! let site = Site::parse("http://localhost:8000/")?;
//! if let Capture::Page(read) = capture_blocking(&site, &Options::default(), &floodq_toolkit::Options::default())? {
//!     println!("{}", (*read)?.job.board.rows.join("\n"));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod buttons;
mod capture;
pub mod devtools;
mod error;
mod finder;
mod geometry;
mod log_in;
mod options;
mod play;
mod quota;
mod screenshot;
mod site;
mod tab;

pub use capture::{Capture, capture, capture_blocking};
pub use error::Error;
pub use log_in::log_in;
pub use options::Options;
pub use play::Player;
pub use site::Site;
