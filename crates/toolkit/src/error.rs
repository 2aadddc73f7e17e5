//! Why a request is refused.

use std::fmt::{self, Display};

use floodq_common::{Cure, Doubt, Job, Outcome, PuzzleError, Status};
use floodq_duel::DuelError;
use floodq_format::ReadError;
use floodq_search::SolveError;
use floodq_search::advice::AdviceError;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::{Input, OptionError, Options};

/// What kind of fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// A picture is damaged, or an option is unknown or out of range.
    Malformed,
    /// No board was found, or the board breaks the rules.
    Unplayable,
    /// The board was read, but the puzzle may be another one.
    InDoubt,
    /// One of the moves given cannot be read or played.
    BadMove,
    /// A proof does not hold.
    Unproven,
    /// The time ran out before there was anything to answer.
    OutOfTime,
    /// A picture or a request is over a limit.
    TooLarge,
    /// It is a kind of picture that cannot be decoded.
    Unsupported,
    /// It is something else altogether, such as prose or binary data.
    NotABoard,
    /// The bytes could not be read.
    Io,
    /// The fault is floodq's own.
    Failed,
}

/// Why a request is refused. It displays with its cures as the front end spells them.
///
/// In JSON it has those words as `error`, its `fault`, the cause's `kind`, `message` and `cures`, and any `doubts`.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    cause: Doubt,
    /// The cause, as the front end spells it.
    sentence: String,
    /// As much as could be read.
    input: Input,
}

impl Error {
    fn new(kind: ErrorKind, cause: Doubt, input: Input, options: &Options) -> Self {
        Self(Box::new(Details { kind, sentence: cause.explain(options.spell), cause, input }))
    }

    /// An error that no option cures.
    pub fn plain(kind: ErrorKind, cause: impl ToString) -> Self {
        let name = json!(kind);
        Self::new(
            kind,
            Doubt::blocking(name.as_str().unwrap_or_default(), cause),
            Job::default().into(),
            &Options::default(),
        )
    }

    /// Refuses an outcome that has no moves.
    pub fn unless_solved(outcome: Outcome) -> Result<Outcome, Self> {
        let kind = match outcome.status {
            Status::Optimal | Status::Bounded => return Ok(outcome),
            Status::Invalid => ErrorKind::Unplayable,
            _ => ErrorKind::Failed,
        };
        let mut error = Self::plain(kind, outcome.error.as_deref().unwrap_or(outcome.status.name()));
        error.0.input.job = outcome.to_job().unwrap_or_default();
        Err(error)
    }

    /// An error of the whole input, which gives no board at all.
    pub fn of_source(kind: ErrorKind, cause: Doubt, options: &Options) -> Self {
        let mut job = Job::default();
        job.id.clone_from(&options.name);
        Self::new(kind, placed(cause, options.name.as_deref()), job.into(), options)
    }

    pub(crate) fn of_text(error: ReadError, options: &Options) -> Self {
        let kind = if error.is_foreign() { ErrorKind::NotABoard } else { ErrorKind::Unplayable };
        Self::new(kind, error.to_doubt(), error.into_job().into(), options)
    }

    pub(crate) fn of_puzzle(error: &PuzzleError, input: Input, options: &Options) -> Self {
        let message = error.to_string();
        let cause = match message.strip_suffix(": use free rules") {
            Some(fact) => Doubt::blocking("unplayable", fact).with_cures("use", [Cure::set("rules", "free")]),
            None => Doubt::blocking("unplayable", message),
        };
        Self::of_board(cause, input, options)
    }

    pub(crate) fn of_board(cause: Doubt, input: Input, options: &Options) -> Self {
        Self::new(ErrorKind::Unplayable, placed(cause, options.name.as_deref()), input, options)
    }

    /// Refuses `input` if one of its doubts blocks it.
    pub(crate) fn unless_in_doubt(input: Input, options: &Options) -> Result<Input, Self> {
        let (Some(cause), Some(refusal)) = (input.job.blocking_doubt(), input.job.refusal(options.spell)) else {
            return Ok(input);
        };
        let place = input.job.id.as_deref().or(options.name.as_deref());
        let sentence = placed(Doubt::blocking(&cause.kind, refusal), place).to_string();
        Err(Self(Box::new(Details { kind: ErrorKind::InDoubt, cause: cause.clone(), sentence, input })))
    }

    /// The board all the same, if a person could still confirm or correct it: one that is in doubt, or one that was
    /// seen in a picture and cannot be played. The cause is one of its doubts.
    pub fn into_input(mut self) -> Result<Input, Self> {
        if self.0.kind != ErrorKind::InDoubt {
            if self.0.input.picture.is_none() {
                return Err(self);
            }
            self.0.input.job.warnings.push(self.0.sentence);
            self.0.input.job.add_doubt(self.0.cause);
        }
        Ok(self.0.input)
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in plain words, and its cures.
    pub fn doubt(&self) -> &Doubt {
        &self.0.cause
    }

    /// The `invalid` outcome that stands in the board's place.
    pub fn into_outcome(self) -> Outcome {
        Outcome::invalid(self.0.input.job, self.0.sentence)
    }
}

/// Puts the name of the input in front.
fn placed(mut doubt: Doubt, name: Option<&str>) -> Doubt {
    if let Some(name) = name {
        doubt.message = format!("{name}: {}", doubt.message);
    }
    doubt
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.sentence)
    }
}

impl std::error::Error for Error {}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Details { kind: fault, cause: Doubt { kind, message, cures, .. }, sentence, input } = &*self.0;
        let doubts = &input.job.doubts;
        json!({"error": sentence, "fault": fault, "kind": kind, "message": message, "cures": cures, "doubts": doubts})
            .serialize(serializer)
    }
}

impl From<OptionError> for Error {
    fn from(error: OptionError) -> Self {
        Self::plain(ErrorKind::Malformed, error)
    }
}

impl From<SolveError> for Error {
    fn from(error: SolveError) -> Self {
        Self::plain(
            if matches!(error, SolveError::Refused(_)) { ErrorKind::Failed } else { ErrorKind::Unplayable },
            error,
        )
    }
}

impl From<AdviceError> for Error {
    fn from(error: AdviceError) -> Self {
        match error {
            AdviceError::Solve(error) => error.into(),
            illegal => Self::plain(ErrorKind::BadMove, illegal),
        }
    }
}

/// The referee has seen the board and the moves by the time that the engine does.
impl From<DuelError> for Error {
    fn from(error: DuelError) -> Self {
        Self::plain(ErrorKind::Failed, error)
    }
}
