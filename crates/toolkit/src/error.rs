//! Why an input gives no playable board.

use std::fmt::{self, Display};

use floodq_common::format::ReadError;
use floodq_common::{Job, Outcome, PuzzleError};
use floodq_vision::VisionError;

use crate::doubt::Worded;
use crate::{Doubt, Options, Reading};

/// What kind of fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A picture is damaged, or an option is out of range.
    Malformed,
    /// No board was found, or the board breaks the rules.
    Unplayable,
    /// A picture is over a limit.
    TooLarge,
    /// It is a kind of picture that cannot be decoded.
    Unsupported,
    /// It is something else altogether, such as prose or binary data.
    NotABoard,
    /// The bytes could not be read.
    Io,
}

/// Why an input gives no playable board. It displays with its cures as the front end spells them.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    cause: Worded,
    /// As much as could be read.
    job: Job,
    /// What was seen, if the board is from a picture and cannot be played as it stands.
    reading: Option<Reading>,
}

impl Error {
    fn new(kind: ErrorKind, cause: Worded, job: Job) -> Self {
        Self(Box::new(Details { kind, cause, job, reading: None }))
    }

    /// An error of the whole input, which has no job.
    pub(crate) fn of_input(kind: ErrorKind, cause: Worded, options: &Options) -> Self {
        let mut job = Job::default();
        job.id.clone_from(&options.name);
        Self::new(kind, cause.about(options.name.as_deref()), job)
    }

    pub(crate) fn of_text(error: ReadError, options: &Options) -> Self {
        let kind = if error.is_foreign() { ErrorKind::NotABoard } else { ErrorKind::Unplayable };
        let cause = Worded::of_text(error.cure(), |spell| error.explain(spell), options.spell);
        Self::new(kind, cause, error.into_job())
    }

    /// The error of a picture that was read with the hints of `options`.
    pub fn of_picture(error: &VisionError, options: &Options) -> Self {
        let kind = match error {
            VisionError::TooManyBytes | VisionError::TooManyPixels { .. } => ErrorKind::TooLarge,
            VisionError::Unsupported(_) => ErrorKind::Unsupported,
            VisionError::BadHint(_) | VisionError::Damaged(_) => ErrorKind::Malformed,
            _ => ErrorKind::Unplayable,
        };
        Self::of_input(kind, Worded::of_picture(error, options.hints.cure_for(error), options.spell), options)
    }

    pub(crate) fn of_puzzle(error: &PuzzleError, job: Job, options: &Options) -> Self {
        let cause = match error {
            PuzzleError::CutOff { .. } => Worded::needing_free_rules(error, options.spell),
            _ => Worded::plain(error),
        };
        Self::of_job(cause.of_kind("unplayable"), job, options)
    }

    pub(crate) fn of_job(cause: Worded, job: Job, options: &Options) -> Self {
        Self::new(ErrorKind::Unplayable, cause.about(options.name.as_deref()), job)
    }

    pub(crate) fn with_reading(mut self, mut reading: Reading) -> Self {
        reading.warnings.push(self.0.cause.sentence.clone());
        reading.doubts.push(self.0.cause.doubt.clone());
        self.0.reading = Some(reading);
        self
    }

    /// What was seen of a board that the user could still correct, with this error as one of its doubts.
    pub fn into_reading(mut self) -> Result<Reading, Self> {
        self.0.reading.take().ok_or(self)
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in plain words, and its cures.
    pub fn doubt(&self) -> &Doubt {
        &self.0.cause.doubt
    }

    /// The `invalid` outcome that stands in the board's place.
    pub fn into_outcome(self) -> Outcome {
        Outcome::invalid(self.0.job, self.0.cause.sentence)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.cause.sentence)
    }
}

impl std::error::Error for Error {}
