//! Why text is not a board, and why a board cannot be written.

use std::fmt::{self, Display};

use floodq_common::{Cure, Doubt, Job, Outcome};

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
    /// When to give a setting, and which.
    cure: Option<(&'static str, [Cure; 1])>,
    foreign: bool,
    /// As much as could be read.
    job: Job,
}

impl ReadError {
    pub(crate) fn at(line: u64, cause: impl Display) -> Self {
        let mut error = Self::whole(cause);
        error.0.line = Some(line);
        error
    }

    pub(crate) fn whole(cause: impl Display) -> Self {
        Self(Box::new(Details { cause: cause.to_string(), ..Details::default() }))
    }

    pub(crate) fn in_row(row: usize, cause: impl Display) -> Self {
        let mut error = Self::whole(cause);
        error.0.row = Some(row);
        error
    }

    /// Places the error, given the line of each row.
    pub(crate) fn on_lines(mut self, lines: &[u64]) -> Self {
        self.0.line = self.0.line.or(lines.get(self.0.row.unwrap_or(0)).copied());
        self
    }

    pub(crate) fn or_at(mut self, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    pub(crate) fn into_cause(self) -> String {
        self.0.cause
    }

    pub(crate) fn nothing() -> Self {
        Self::whole("there is no board here: write one row a line, and one character a cell")
    }

    pub(crate) fn foreign(mut self) -> Self {
        self.0.foreign = true;
        self
    }

    pub(crate) fn with_cure(mut self, when: &'static str, cure: [Cure; 1]) -> Self {
        self.0.cure = Some((when, cure));
        self
    }

    pub(crate) fn with_job(mut self, job: Job) -> Self {
        self.0.job = job;
        self
    }

    pub(crate) fn in_file(mut self, file: Option<&str>) -> Self {
        self.0.file = file.map(str::to_owned);
        self
    }

    pub(crate) fn has_id(&self) -> bool {
        self.0.job.id.is_some()
    }

    pub(crate) fn set_id(&mut self, id: Option<String>) {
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

    /// The place, the cause and the cure.
    pub fn to_doubt(&self) -> Doubt {
        let place = match (&self.0.file, self.0.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        };
        let doubt = Doubt::blocking("unreadable", format_args!("{place}{}", self.0.cause));
        match self.0.cure.clone() {
            Some((when, cure)) => doubt.with_cures(&format!("{when}, use"), cure),
            None => doubt,
        }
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
        f.write_str(&self.to_doubt().explain(as_header))
    }
}

impl std::error::Error for ReadError {}

/// A board that a format cannot hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WriteError(pub(crate) String);

/// Writes a cure as a header line.
pub(crate) fn as_header(cure: &Cure) -> String {
    format!("\"{}: {}\"", cure.option, cure.value.as_deref().unwrap_or("..."))
}

/// The start of a user's text, in quotes, for a message.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

pub(crate) fn not_utf8() -> String {
    "a cell is not UTF-8 text: save the file as UTF-8".to_owned()
}

/// `1 row`, `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `1st` for the place 0. Beside a line's number, places count from 1 too.
pub(crate) fn ordinal(place: usize) -> String {
    let number = place + 1;
    let suffix = match (number % 10, number % 100) {
        (_, 11..=13) | (0 | 4.., _) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
    };
    format!("{number}{suffix}")
}
