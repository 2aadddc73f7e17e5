//! An entry as the table `jobs` holds it.

use std::mem::take;

use floodq_common::{Job, Outcome, Status};
use jiff::Timestamp;
use rusqlite::types::{Type, Value, ValueRef};
use serde::Serialize;

use super::captures::scraped_from;
use super::entry::{Entry, Pending, Stored};
use super::packed::{pack, unpack};

/// Where a job stands, as the archive stores it: pending, or an outcome's status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct State(pub(super) u8);

impl State {
    /// A state is stored as its place in this list, so the order never changes.
    pub const NAMES: [&str; 6] = ["pending", "optimal", "bounded", "invalid", "failed", "cancelled"];
    pub const PENDING: Self = Self(0);

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().position(|known| *known == name).map(|place| Self(place as u8))
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[usize::from(self.0)]
    }
}

impl From<Status> for State {
    fn from(status: Status) -> Self {
        Self::named(status.name()).expect("every status is in the list")
    }
}

/// An entry that is ready to be written. Making it is most of the work, so that is done off the archive's thread.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub id: String,
    pub batch: Option<String>,
    pub state: State,
    /// When its sender asked for it, in milliseconds since 1970. Of two boards under one id, the later is the job.
    pub(super) asked: i64,
    pub(super) name: Option<String>,
    pub(super) place: Option<u64>,
    pub(super) batch_size: Option<u64>,
    pub(super) length: Option<usize>,
    pub(super) seconds: Option<f64>,
    pub(super) message: Value,
    pub(super) best: Value,
    /// The source that its `meta` names, and when it was captured there.
    pub(super) source: Option<(String, Timestamp)>,
}

impl Row {
    /// `asked` is the present unless it is given.
    pub fn new(entry: impl Into<Entry>, asked: Option<i64>) -> Self {
        let entry = entry.into();
        let mut row = Self {
            id: String::new(),
            batch: None,
            state: entry.state(),
            asked: asked.unwrap_or_else(|| Timestamp::now().as_millisecond()),
            name: entry.board().and_then(|board| board.name.clone()),
            place: None,
            batch_size: None,
            length: entry.outcome().and_then(|outcome| outcome.length),
            seconds: entry.outcome().and_then(|outcome| Some(outcome.stats?.seconds)),
            message: Value::Null,
            best: Value::Null,
            source: None,
        };
        match entry {
            Entry::Pending(Pending { mut job, best, .. }) => {
                row.id = job.id.take().unwrap_or_default();
                row.batch = job.batch.take();
                row.place = job.index;
                row.batch_size = job.batch_size;
                row.message = Value::Text(to_json(&job));
                row.best = best.map_or(Value::Null, encode);
            }
            Entry::Finished(mut outcome) => {
                row.id = take(&mut outcome.id);
                row.batch = outcome.batch.take();
                row.place = outcome.index;
                row.batch_size = outcome.batch_size;
                row.source = outcome.meta.as_ref().and_then(scraped_from);
                row.message = encode(outcome);
            }
        }
        row
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        let names = self.id.len() + [&self.batch, &self.name].into_iter().flatten().map(String::len).sum::<usize>();
        size_of::<Self>() + names + ValueRef::from(&self.message).as_bytes().map_or(0, <[u8]>::len)
    }

    pub(super) fn entry(&self) -> rusqlite::Result<Entry> {
        decode(&self.id, self.batch.as_deref(), self.state, (&self.message).into(), (&self.best).into())
    }
}

impl Stored {
    /// What [`Self::from_row`] needs at the start of a row.
    pub(super) const COLUMNS: &str =
        "received, asked, id, (SELECT name FROM batches WHERE key = batch), status, message, best";

    pub(super) fn from_row(row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        let (id, batch) = (row.get_ref(2)?.as_str()?, row.get_ref(3)?.as_str_or_null()?);
        let entry = decode(id, batch, State(row.get(4)?), row.get_ref(5)?, row.get_ref(6)?)?;
        Ok(Self { key: row.get(0)?, asked: row.get(1)?, entry })
    }
}

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("floodq's messages have only text keys")
}

fn encode(outcome: Box<Outcome>) -> Value {
    pack(outcome).map_or_else(|outcome| Value::Text(to_json(&outcome)), Value::Blob)
}

fn decode(id: &str, batch: Option<&str>, state: State, message: ValueRef, best: ValueRef) -> rusqlite::Result<Entry> {
    let outcome = |value: ValueRef| -> anyhow::Result<Box<Outcome>> {
        let mut outcome = match value {
            ValueRef::Blob(bytes) => unpack(bytes)?,
            text => serde_json::from_str(text.as_str()?)?,
        };
        outcome.id = id.into();
        outcome.batch = batch.map(Into::into);
        Ok(Box::new(outcome))
    };
    let pending = || -> anyhow::Result<Entry> {
        let mut job: Box<Job> = serde_json::from_str(message.as_str()?)?;
        job.id = Some(id.into());
        job.batch = batch.map(Into::into);
        let best = (best != ValueRef::Null).then(|| outcome(best)).transpose()?;
        Ok(Entry::Pending(Pending { job, best, progress: None }))
    };
    let entry = if state == State::PENDING { pending() } else { outcome(message).map(Entry::Finished) };
    entry.map_err(|error| rusqlite::Error::FromSqlConversionFailure(5, Type::Blob, error.into()))
}
