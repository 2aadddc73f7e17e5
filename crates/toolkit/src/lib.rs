//! What every front end calls: bytes and options to jobs, and readings and hints as JSON.
//!
//! A *doubt* is something that may have been misread, and a *cure* is the option that settles it. This crate names no
//! flag or parameter: each front end says how it writes a cure.
//!
//! ```
//! use floodq_toolkit::Options;
//!
//! let mut options = Options::default();
//! options.spell = |cure| format!("--{} {}", cure.option, cure.value.as_deref().unwrap_or("VALUE"));
//!
//! let error = floodq_toolkit::read_first(b"a.b", &options).unwrap_err();
//! assert!(error.to_string().ends_with("--rules free"));
//!
//! options.set("rules", "free")?;
//! assert_eq!(floodq_toolkit::read_first(b"a.b", &options)?.job.board.rows, ["a.b"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod deal;
mod error;
mod fingerprint;
mod hint;
mod input;
mod layout;
mod options;
mod picture;
mod read;
mod reading;
#[cfg(test)]
mod tests;

pub use deal::Deal;
pub use error::{Error, ErrorKind};
pub use fingerprint::fingerprint;
pub use hint::{Breadth, Hint, HintError, HintJson, hint};
pub use input::Input;
pub use layout::{Layout, layout};
pub use options::{OptionError, Options};
pub use picture::Seen;
pub use read::{Inputs, read, read_first, reading};
pub use reading::{Area, Reading};
