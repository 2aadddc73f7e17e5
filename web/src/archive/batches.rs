//! Batches. Each keeps count of its jobs, so listing them never reads a job.

use rusqlite::{Row, params};
use schemars::JsonSchema;
use serde::Serialize;

use super::entry::Key;
use super::error::Result;
use super::row::State;
use super::transaction::{Transaction, now, to_integer, to_time};

/// Names a batch's row.
pub(super) type BatchKey = i64;
/// The batch of a job that is in none.
pub(super) const NO_BATCH: BatchKey = 0;

/// How far a batch has come.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct BatchSummary {
    /// Its place in the list.
    #[serde(skip)]
    pub key: Key,
    /// The batch's name.
    pub name: String,
    /// Its jobs: those in the archive, or as many as its senders have said if that is more.
    pub total: i64,
    /// The jobs that have an outcome and are not being tried again.
    pub done: i64,
    /// The jobs whose outcomes have expired, here or on the broker before they were archived.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub gone: i64,
    pub counts: Counts,
    /// When the server first saw one of its jobs.
    #[schemars(extend("format" = "date-time"))]
    pub received_at: String,
    /// When one of its jobs last changed.
    #[schemars(extend("format" = "date-time"))]
    pub updated_at: String,
    /// While it is unfinished, the outcomes a second since it began or was retried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_second: Option<f64>,
    /// The seconds left at that rate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub eta_seconds: Option<f64>,
}

impl BatchSummary {
    /// Counts in the broker's word that `waiting` of its jobs have no outcome, as when edited boards were sent again.
    pub fn await_jobs(&mut self, waiting: u64) {
        self.done = self.done.min(self.total.saturating_sub(to_integer(waiting)).max(0));
    }
}

fn is_zero(number: &i64) -> bool {
    *number == 0
}

/// The jobs of a batch in the archive, by status.
#[derive(Debug, Default, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Counts {
    pub pending: i64,
    pub optimal: i64,
    pub bounded: i64,
    pub invalid: i64,
    pub failed: i64,
    pub cancelled: i64,
}

impl Transaction<'_> {
    /// Up to `limit` batches that came `before` a key, newest first. Each word of `search` must be part of the name.
    pub fn batches(self, search: Option<&str>, before: Option<Key>, limit: usize) -> Result<Vec<BatchSummary>> {
        let query = "SELECT * FROM batches WHERE received < ?1 AND (?2 IS NULL OR has_words(?2, name))
                     ORDER BY received DESC LIMIT ?3";
        self.all(query, params![before.unwrap_or(Key::MAX), search, to_integer(limit)], summary)
    }

    pub fn batch(self, name: &str) -> Result<Option<BatchSummary>> {
        self.first("SELECT * FROM batches WHERE name = ?1", [name], summary)
    }

    /// Notes a batch that the broker is at work on, and its size.
    pub fn expect_batch(self, name: &str, size: u64) -> Result<()> {
        self.grow_batch(self.add_batch(name)?, size)
    }

    /// Notes that a batch has `size` jobs, and that no more of their outcomes will come.
    pub fn audit_batch(self, name: &str, size: u64) -> Result<()> {
        let update = "UPDATE batches SET size = max(size, ?2), lost = ?2 - jobs WHERE name = ?1 AND ?2 - jobs > lost";
        self.execute(update, params![name, to_integer(size)]).map(drop)
    }

    /// The key of the batch of this name, or [`NO_BATCH`] for none. `None` if there is no such batch.
    pub(super) fn batch_key(self, name: Option<&str>) -> Result<Option<BatchKey>> {
        let Some(name) = name else { return Ok(Some(NO_BATCH)) };
        self.first("SELECT key FROM batches WHERE name = ?1", [name], |row| row.get(0))
    }

    /// The key of the batch of this name, which is made if need be.
    pub(super) fn add_batch(self, name: &str) -> Result<BatchKey> {
        if let Some(key) = self.batch_key(Some(name))? {
            return Ok(key);
        }
        let insert = "INSERT INTO batches (name, received, updated, run_began)
                      VALUES (?1, max(?2, coalesce((SELECT max(received) + 1 FROM batches), 0)), ?2, ?2)";
        self.execute(insert, params![name, now()])?;
        Ok(self.0.last_insert_rowid())
    }

    pub(super) fn grow_batch(self, batch: BatchKey, size: u64) -> Result<()> {
        self.execute("UPDATE batches SET size = ?2 WHERE key = ?1 AND size < ?2", [batch, to_integer(size)]).map(drop)
    }

    /// Notes that `batch` has gained this many `jobs` in `state`, or lost them if the number is negative.
    pub(super) fn count(self, batch: BatchKey, state: State, jobs: i64) -> Result<()> {
        if state == State::PENDING {
            self.execute("UPDATE state SET pending = pending + ?1", [jobs])?;
        }
        if batch == NO_BATCH {
            return Ok(());
        }
        let (column, begins_run) = (state.name(), "?2 > 0 AND pending = 0 AND jobs >= size");
        let update = format!(
            "UPDATE batches SET {column} = {column} + ?2, jobs = jobs + ?2, updated = ?3,
                                run_began = iif({begins_run}, ?3, run_began), run_done = iif({begins_run}, 0, run_done) + ?4
             WHERE key = ?1"
        );
        let done = if state == State::PENDING { 0 } else { jobs.max(0) };
        self.execute(&update, [batch, jobs, now(), done]).map(drop)
    }
}

fn summary(row: &Row<'_>) -> rusqlite::Result<BatchSummary> {
    let number = |column: &str| row.get::<_, i64>(column);
    let counts = Counts {
        pending: number("pending")?,
        optimal: number("optimal")?,
        bounded: number("bounded")?,
        invalid: number("invalid")?,
        failed: number("failed")?,
        cancelled: number("cancelled")?,
    };
    let (total, done) = (number("jobs")?.max(number("size")?), number("jobs")? - counts.pending);
    let gone = number("lost")?.min(total - number("jobs")?);
    let left = total - done - gone;
    let (run_done, run_seconds) = (number("run_done")?, (now() - number("run_began")?) as f64 / 1e6);
    let per_second = (left > 0 && run_done > 0 && run_seconds > 0.0).then(|| run_done as f64 / run_seconds);
    Ok(BatchSummary {
        key: number("received")?,
        name: row.get("name")?,
        total,
        done,
        gone,
        counts,
        received_at: to_time(number("received")?).to_string(),
        updated_at: to_time(number("updated")?).to_string(),
        per_second,
        eta_seconds: per_second.map(|rate| left as f64 / rate),
    })
}
