//! What the archive holds for one id.

use std::sync::Arc;

use floodq_common::{Algorithm, Board, Job, Outcome, Rules};
use rusqlite::Row;
use rusqlite::types::Type;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

/// The status of a job that has no outcome yet.
pub(crate) const PENDING: &str = "pending";

/// A job until it has an outcome, and then the outcome.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Entry {
    Pending(Arc<Job>),
    Finished(Arc<Outcome>),
}

/// A job that has no outcome yet.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Pending")]
pub(crate) struct Waiting<'a> {
    /// The job's id.
    id: &'a str,
    #[schemars(extend("const" = PENDING))]
    status: &'static str,
    board: &'a Board,
    #[serde(skip_serializing_if = "Option::is_none")]
    algorithm: Option<Algorithm>,
    /// The job's batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    batch: Option<&'a str>,
    /// The job's place in its batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<u64>,
}

/// A job's outcome, or the job itself while it has none.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "OutcomeOrPending")]
enum Shown<'a> {
    Finished(&'a Outcome),
    Pending(Waiting<'a>),
}

impl Entry {
    pub fn id(&self) -> &str {
        match self {
            Self::Pending(job) => job.id.as_deref().unwrap_or_default(),
            Self::Finished(outcome) => &outcome.id,
        }
    }

    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Pending(_))
    }

    pub fn batch(&self) -> Option<&str> {
        match self {
            Self::Pending(job) => job.batch.as_deref(),
            Self::Finished(outcome) => outcome.batch.as_deref(),
        }
    }

    pub(super) fn status(&self) -> &'static str {
        match self {
            Self::Pending(_) => PENDING,
            Self::Finished(outcome) => outcome.status.name(),
        }
    }

    /// Equal for two entries that pose the same puzzle, whether or not they spell out the defaults. It is stored, so
    /// the way it is worked out must not change.
    pub(super) fn board_hash(&self) -> Option<String> {
        let board = match self {
            Self::Pending(job) => &job.board,
            Self::Finished(outcome) => outcome.board.as_ref()?,
        };
        let (rules, lattice) = (board.rules_or_default(), board.lattice.unwrap_or_default());
        let start = board.start.filter(|_| rules == Rules::Fixed).unwrap_or_default();
        let quota = board.quota.map(|quota| quota.to_string()).unwrap_or_default();
        Some(Job::id_of_body(format!("{rules} {lattice} {start} {quota}\n{}", board.rows.join("\n")).as_bytes()))
    }

    pub(super) fn message(&self) -> rusqlite::Result<String> {
        let message = match self {
            Self::Pending(job) => serde_json::to_string(&**job),
            Self::Finished(outcome) => serde_json::to_string(&**outcome),
        };
        message.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }

    /// Decodes a row that begins with the columns `status` and `message`.
    pub(super) fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        let message = row.get_ref(1)?.as_str()?;
        let entry = match row.get_ref(0)?.as_str()? {
            PENDING => serde_json::from_str::<Job>(message).map(Self::from),
            _ => serde_json::from_str::<Outcome>(message).map(Self::from),
        };
        entry.map_err(|error| rusqlite::Error::FromSqlConversionFailure(1, Type::Text, error.into()))
    }
}

impl From<Job> for Entry {
    fn from(job: Job) -> Self {
        Self::Pending(Arc::new(job))
    }
}

impl From<Outcome> for Entry {
    fn from(outcome: Outcome) -> Self {
        Self::Finished(Arc::new(outcome))
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shown = match self {
            Self::Finished(outcome) => Shown::Finished(outcome),
            Self::Pending(job) => Shown::Pending(Waiting {
                id: self.id(),
                status: PENDING,
                board: &job.board,
                algorithm: job.algorithm,
                batch: self.batch(),
                index: job.index,
            }),
        };
        shown.serialize(serializer)
    }
}

impl JsonSchema for Entry {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        Shown::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Shown::json_schema(generator)
    }
}
