//! Reads the board in a live page, and plays it. The browser only supplies pixels and clicks.
//!
//! ```no_run
//! use floodq_browser::{Options, Site, capture_blocking};
//! use floodq_vision::Hints;
//!
//! let site = Site::parse("http://localhost:8000/")?;
//! let capture = capture_blocking(&site, &Options::default(), &Hints::default())?;
//! println!("{}", capture.reading.board.rows.join("\n"));
//! # Ok::<(), floodq_browser::Error>(())
//! ```

mod board_args;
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

#[doc(hidden)]
pub use board_args::PageBoardArgs;
pub use capture::{Capture, capture, capture_blocking};
pub use error::Error;
pub use log_in::log_in;
pub use options::Options;
pub use play::Player;
pub use site::Site;
