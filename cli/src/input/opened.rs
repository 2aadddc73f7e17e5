//! What opening a source gives: its boards, or a refusal.

use std::fmt::Display;

use floodq_common::{Job, Outcome, Printable, public_name};
use floodq_toolkit::{Error, Input};

/// The boards of one source.
pub type Opened = Box<dyn Iterator<Item = Result<Input, Error>> + Send>;

/// The `invalid` outcome of a source that cannot be opened.
pub fn refusal(name: &str, cause: impl Display) -> Box<Outcome> {
    let (name, cause) = (&public_name(name), cause.to_string());
    let is_named = name.contains("://") && cause.contains(name);
    let job = Job { id: Some(name.to_owned()), ..Job::default() };
    Box::new(Outcome::invalid(job, Printable(&if is_named { cause } else { format!("{name}: {cause}") })))
}
