//! What the archive holds for one job.

use floodq_common::{Algorithm, Assumption, Board, Doubt, Job, Outcome, Rules};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::row::State;

/// Names a job's row. An id is not enough, since one job may be in several batches.
///
/// It is when the job was received, in microseconds since 1970.
pub(crate) type Key = i64;

/// An entry, and its place in the archive.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stored {
    pub key: Key,
    /// When its sender asked for it, in milliseconds since 1970.
    pub asked: i64,
    pub entry: Entry,
}

/// A job until it has an outcome, and then the outcome.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Entry {
    Pending(Pending),
    Finished(Box<Outcome>),
}

/// A job that waits for a search, or for the end of one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pending {
    pub job: Box<Job>,
    /// The solution of an earlier search, if this is a retry.
    pub best: Option<Box<Outcome>>,
    /// It is never stored: whoever shows the job asks its search.
    pub progress: Option<Bounds>,
}

/// What a search knows so far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Bounds {
    /// The moves of the best solution found.
    pub length: usize,
    /// No solution is shorter than this.
    pub lower_bound: usize,
}

/// A job that has no outcome yet, or is being tried again.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Pending")]
pub(crate) struct PendingJson<'a> {
    /// The job's id.
    id: &'a str,
    #[schemars(extend("const" = "pending"))]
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
    /// The job's `meta`.
    #[serde(skip_serializing_if = "Option::is_none")]
    meta: Option<&'a serde_json::Value>,
    /// Doubts about how the board was read.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    doubts: &'a [Doubt],
    /// The settings that nothing in the picture or page gave.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    assumed: &'a [Assumption],
    /// The doubts in words, and any other remarks for people.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    warnings: &'a [String],
    /// During a retry, the solution that the job already has.
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<&'a Outcome>,
    /// The bounds at this moment, if the server itself is searching.
    #[serde(skip_serializing_if = "Option::is_none")]
    progress: Option<Bounds>,
}

/// A job's outcome, or the job itself while it has none.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "OutcomeOrPending")]
enum EntryJson<'a> {
    Finished(&'a Outcome),
    Pending(PendingJson<'a>),
}

impl Entry {
    pub fn id(&self) -> &str {
        match self {
            Self::Pending(Pending { job, .. }) => job.id.as_deref().unwrap_or_default(),
            Self::Finished(outcome) => &outcome.id,
        }
    }

    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Pending(_))
    }

    pub fn batch(&self) -> Option<&str> {
        match self {
            Self::Pending(Pending { job, .. }) => job.batch.as_deref(),
            Self::Finished(outcome) => outcome.batch.as_deref(),
        }
    }

    pub fn board(&self) -> Option<&Board> {
        match self {
            Self::Pending(Pending { job, .. }) => Some(&job.board),
            Self::Finished(outcome) => outcome.board.as_ref(),
        }
    }

    /// The outcome, or during a retry the solution that the job already has.
    pub fn outcome(&self) -> Option<&Outcome> {
        match self {
            Self::Pending(pending) => pending.best.as_deref(),
            Self::Finished(outcome) => Some(outcome),
        }
    }

    pub fn state(&self) -> State {
        match self {
            Self::Pending(_) => State::PENDING,
            Self::Finished(outcome) => outcome.status.into(),
        }
    }

    /// Equal for two entries that pose the same puzzle with the same quota, whether or not they spell out the defaults.
    pub(super) fn board_hash(&self) -> Option<String> {
        let board = self.board()?;
        let (rules, lattice) = (board.rules_or_default(), board.lattice_or_default());
        let is_best = board.has_best_start() || matches!(self, Self::Finished(outcome) if outcome.best_start);
        let start = match rules {
            Rules::Fixed if is_best => "best".into(),
            Rules::Fixed => board.start_cell().unwrap_or_default().to_string(),
            Rules::TwoPlayer => board.player_cells().map(|cell| cell.to_string()).join(" "),
            _ => "0,0".into(),
        };
        let quota = board.quota.map(|quota| quota.to_string()).unwrap_or_default();
        let mut text = format!("{rules} {lattice} {start} {quota}\n{}", board.rows.join("\n"));
        text.extend(board.target.map(|target| format!("\ntarget: {target}")));
        text.extend(board.edges.iter().map(|[one, other]| format!("\nedge: {one}-{other}")));
        Some(Job::id_of_body(text.as_bytes()))
    }
}

impl From<Job> for Entry {
    fn from(job: Job) -> Self {
        Self::Pending(Pending { job: Box::new(job), best: None, progress: None })
    }
}

impl From<Outcome> for Entry {
    fn from(outcome: Outcome) -> Self {
        Self::Finished(Box::new(outcome))
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = match self {
            Self::Finished(outcome) => EntryJson::Finished(outcome),
            Self::Pending(Pending { job, best, progress }) => EntryJson::Pending(PendingJson {
                id: self.id(),
                status: State::PENDING.name(),
                board: &job.board,
                algorithm: job.algorithm,
                batch: self.batch(),
                index: job.index,
                meta: job.meta.as_ref(),
                doubts: &job.doubts,
                assumed: &job.assumed,
                warnings: &job.warnings,
                best: best.as_deref(),
                progress: *progress,
            }),
        };
        json.serialize(serializer)
    }
}

impl JsonSchema for Entry {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        EntryJson::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        EntryJson::json_schema(generator)
    }
}
