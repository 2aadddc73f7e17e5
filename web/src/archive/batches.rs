//! The list of batches. Triggers keep their counts, so it never reads the jobs.

use rusqlite::{Row, params};
use schemars::JsonSchema;
use serde::Serialize;

use super::entry::Key;
use super::error::Result;
use super::transaction::{Transaction, now, to_integer, to_time};

/// How far a batch has come.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct BatchSummary {
    /// Its place in the list.
    #[serde(skip)]
    pub key: Key,
    /// The batch's name.
    pub name: String,
    /// Its jobs: those in the archive, or the `batch_size` that they give if that is more.
    pub total: i64,
    /// The jobs that have an outcome and are not being tried again.
    pub done: i64,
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

    pub fn has_batch(self, name: &str) -> Result<bool> {
        Ok(self.first("SELECT 1 FROM batches WHERE name = ?1", [name], |_| Ok(()))?.is_some())
    }
}

fn summary(row: &Row<'_>) -> rusqlite::Result<BatchSummary> {
    let number = |column: &str| row.get::<_, Option<i64>>(column).map(Option::unwrap_or_default);
    let counts = Counts {
        pending: number("pending")?,
        optimal: number("optimal")?,
        bounded: number("bounded")?,
        invalid: number("invalid")?,
        failed: number("failed")?,
        cancelled: number("cancelled")?,
    };
    let (total, done) = (number("jobs")?.max(number("size")?), number("jobs")? - counts.pending);
    let (run_done, run_seconds) = (number("run_done")?, (now() - number("run_began")?) as f64 / 1e6);
    let per_second = (done < total && run_done > 0 && run_seconds > 0.0).then(|| run_done as f64 / run_seconds);
    Ok(BatchSummary {
        key: number("received")?,
        name: row.get("name")?,
        total,
        done,
        counts,
        received_at: to_time(number("received")?).to_string(),
        updated_at: to_time(number("updated")?).to_string(),
        per_second,
        eta_seconds: per_second.map(|rate| (total - done) as f64 / rate),
    })
}
