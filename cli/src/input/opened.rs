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

/// The board that a watched source shows: its first.
#[cfg(feature = "serve")]
pub fn first_job(mut boards: impl Iterator<Item = Result<Input, Error>>) -> Result<Job, String> {
    let mut job = boards.next().ok_or("there is no board")?.map_err(|error| error.to_string())?.job;
    if boards.next().is_some() {
        job.warnings.push("the source holds several boards, and this is the first".into());
    }
    Ok(job)
}
