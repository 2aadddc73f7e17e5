//! Why text is not a board, and why a board cannot be written.

use std::fmt::{self, Display};

use super::setting::{Cure, Setting};
use crate::{Job, Outcome, Printable};

/// Text that gives no playable board. It displays as `FILE:LINE: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    file: Option<String>,
    line: Option<u64>,
    /// The row at fault, until its line is known.
    row: Option<usize>,
    cause: String,
    cure: Option<Cure>,
    foreign: bool,
    /// As much as could be read.
    job: Job,
}

impl ReadError {
    pub(super) fn at(line: u64, cause: impl Display) -> Self {
        let mut error = Self::whole(cause);
        error.0.line = Some(line);
        error
    }

    pub(super) fn whole(cause: impl Display) -> Self {
        Self(Box::new(Details { cause: cause.to_string(), ..Details::default() }))
    }

    pub(super) fn in_row(row: usize, cause: impl Display) -> Self {
        let mut error = Self::whole(cause);
        error.0.row = Some(row);
        error
    }

    /// Places the error, given the line of each row.
    pub(super) fn on_lines(mut self, lines: &[u64]) -> Self {
        self.0.line = self.0.line.or(lines.get(self.0.row.unwrap_or(0)).copied());
        self
    }

    pub(super) fn or_at(mut self, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    pub(super) fn into_cause(self) -> String {
        self.0.cause
    }

    pub(super) fn nothing() -> Self {
        Self::whole("there is no board here: write one row a line, and one character a cell")
    }

    pub(super) fn foreign(mut self) -> Self {
        self.0.foreign = true;
        self
    }

    pub(super) fn with_cure(mut self, when: &str, setting: Setting) -> Self {
        self.0.cure = Some(Cure::new(when, setting));
        self
    }

    pub(super) fn with_job(mut self, job: Job) -> Self {
        self.0.job = job;
        self
    }

    pub(super) fn in_file(mut self, file: Option<&str>) -> Self {
        self.0.file = file.map(str::to_owned);
        self
    }

    pub(super) fn has_id(&self) -> bool {
        self.0.job.id.is_some()
    }

    pub(super) fn set_id(&mut self, id: Option<String>) {
        self.0.job.id = id;
    }

    /// The line at fault, from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// Whether this is something else altogether, such as prose or binary data, and not a board with a mistake in it.
    pub fn is_foreign(&self) -> bool {
        self.0.foreign
    }

    /// The setting that may make the text readable.
    pub fn cure(&self) -> Option<Setting> {
        self.0.cure.as_ref().map(Cure::setting)
    }

    /// The message, with the cure in the caller's own terms, as in [`Doubt::explain`](super::Doubt::explain).
    pub fn explain(&self, spell: impl Fn(Setting) -> String) -> String {
        let place = match (&self.0.file, self.0.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        };
        let cure = self.0.cure.as_ref().map(|cure| cure.explain(spell)).unwrap_or_default();
        Printable(&format!("{place}{}{cure}", self.0.cause)).to_string()
    }

    /// As much of the job as could be read: its id, batch and index, and perhaps its board.
    pub fn into_job(self) -> Job {
        self.0.job
    }

    /// The `invalid` outcome that stands in the board's place.
    pub fn into_outcome(self) -> Outcome {
        let message = self.to_string();
        Outcome::invalid(self.0.job, message)
    }
}

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.explain(Setting::as_header))
    }
}

impl std::error::Error for ReadError {}

/// A board that a format cannot hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WriteError(pub(super) String);

/// The start of a user's text, in quotes, for a message.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

pub(super) fn not_utf8() -> String {
    "a cell is not UTF-8 text: save the file as UTF-8".to_owned()
}

/// `1 row`, `2 rows`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `1st` for the place 0. Beside a line's number, places count from 1 too.
pub(super) fn ordinal(place: usize) -> String {
    let number = place + 1;
    let suffix = match (number % 10, number % 100) {
        (_, 11..=13) | (0 | 4.., _) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
    };
    format!("{number}{suffix}")
}
