//! Every operation of floodq, with one set of options. The command, the HTTP API and the bindings only carry them.
//!
//! A caller that has JSON needs only [`call`]:
//!
//! ```
//! let request = br#"{"board": ["aab", "cab", "ccb"], "after": "b"}"#;
//! let answer = floodq_toolkit::call("hint", request, &floodq_search::Solver::new())?;
//! assert!(answer.bytes.starts_with(br#"{"length":1,"lower_bound":1,"moves":[{"row":0,"col":0,"color":"c""#));
//! # Ok::<(), floodq_toolkit::Error>(())
//! ```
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

mod answer;
mod body;
mod check;
mod compare;
mod dispatch;
mod error;
mod fingerprint;
mod hint;
mod input;
mod layout;
mod many;
mod operation;
mod options;
mod picture;
mod position;
mod read;
mod reading;
mod request;
mod search_options;
mod slips;
#[cfg(test)]
mod tests;
mod tools;

pub use answer::{Advice, Answer, Report};
pub use check::{Checked, check};
pub use compare::{Comparison, Method, Score, Scores};
pub use dispatch::{BOARD_PIXELS, as_json, call, call_with_file};
pub use error::{Error, ErrorKind};
pub use fingerprint::fingerprint;
pub use floodq_search::advice::Detail;
pub use hint::{Choice, Hint, hint};
pub use input::Input;
pub use layout::{Layout, layout};
pub use many::for_each_board;
pub use operation::Operation;
pub use options::{OptionError, Options};
pub use picture::Seen;
pub use position::Position;
pub use read::{Inputs, read, read_first, reading};
pub use reading::{Area, Reading};
pub use request::{Caps, Image, Request};
pub use search_options::SearchOptions;
pub use tools::{Proof, VERIFY_TIME_LIMIT, Verdict, prove, rate, review, verify};
