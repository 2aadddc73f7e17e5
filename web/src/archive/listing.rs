//! Lists of jobs.
//!
//! A page in the order of arrival is one range of one index, so its cost does not depend on the archive's size. Another
//! order, or a search, reads every job that the batch and status let through.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use rusqlite::named_params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entry::{Entry, Key};
use super::error::Result;
use super::transaction::{Transaction, to_integer, to_time};

/// A page ends early once it holds this much JSON.
const PAGE_BYTES: usize = 8 << 20;

/// Which jobs to list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    pub batch: Option<String>,
    /// If there are none, every status.
    pub statuses: Vec<&'static str>,
    /// Words that must each be part of the id, the batch or the board's name.
    pub search: Option<String>,
    /// Received at this time or later.
    pub since: Option<Timestamp>,
    /// Received before this time.
    pub until: Option<Timestamp>,
    pub sort: Sort,
}

/// The order of a list. Jobs that lack the value come last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sort {
    /// Newest first.
    #[default]
    Received,
    /// Slowest first.
    Seconds,
    /// Longest solution first.
    Length,
    /// By place in the batch, from 0.
    Index,
}

/// A job's place in a list: the next page begins after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cursor {
    pub key: Key,
    /// What the list is sorted by, from high to low. Equal ranks go by the key.
    rank: f64,
}

/// `KEY`, or `KEY_RANK`.
impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rank == 0.0 { write!(f, "{}", self.key) } else { write!(f, "{}_{}", self.key, self.rank) }
    }
}

impl FromStr for Cursor {
    type Err = ();

    fn from_str(text: &str) -> std::result::Result<Self, ()> {
        let (key, rank) = text.split_once('_').unwrap_or((text, "0"));
        Ok(Self { key: key.parse().map_err(drop)?, rank: rank.parse().map_err(drop)? })
    }
}

/// A job in a list.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Listed {
    #[serde(skip)]
    pub key: Key,
    /// When the server first saw the job or its outcome.
    #[schemars(extend("format" = "date-time"))]
    pub received_at: String,
    #[serde(flatten)]
    pub entry: Entry,
}

impl Filter {
    pub(super) fn query(&self) -> String {
        let index = match (&self.batch, self.statuses.len()) {
            (None, 1) => "INDEXED BY jobs_by_status",
            (None, _) => "NOT INDEXED",
            (Some(_), 1) => "INDEXED BY jobs_by_batch_and_status",
            (Some(_), _) => "INDEXED BY jobs_by_batch",
        };
        let batch = if self.batch.is_some() { "batch = :batch" } else { ":batch IS NULL" };
        // The statuses are floodq's own names, and never a caller's text.
        let status =
            if self.statuses.is_empty() { "1".into() } else { format!("status IN ('{}')", self.statuses.join("', '")) };
        let (rank, order) = match self.sort {
            Sort::Received => ("0.0", ""),
            Sort::Seconds => ("coalesce(seconds, -1.0)", "rank DESC,"),
            Sort::Length => ("coalesce(length, -1) * 1.0", "rank DESC,"),
            Sort::Index => ("coalesce(-place, -1e19) * 1.0", "rank DESC,"),
        };
        format!(
            "SELECT received, {rank} AS rank, octet_length(message) FROM jobs {index}
             WHERE received >= :from AND received < :to AND {batch} AND {status} AND (rank, received) < (:rank, :key)
             AND (:search IS NULL OR has_words(:search, id, batch, name))
             ORDER BY {order} received DESC LIMIT :limit"
        )
    }
}

impl Transaction<'_> {
    /// Up to `limit` jobs that come `after` a cursor, and the cursor of the next page if there is more.
    pub fn list(self, filter: &Filter, after: Option<Cursor>, limit: usize) -> Result<(Vec<Listed>, Option<Cursor>)> {
        let places = self.places(filter, after, limit.saturating_add(1))?;
        let page = self.entries(&places[..places.len().min(limit)])?;
        let last = page.len().checked_sub(1).filter(|_| page.len() < places.len());
        Ok((page, last.map(|last| places[last].0)))
    }

    /// The place and the size of up to `limit` jobs, in the filter's order.
    pub fn places(self, filter: &Filter, after: Option<Cursor>, limit: usize) -> Result<Vec<(Cursor, u32)>> {
        let after = after.unwrap_or(Cursor { key: Key::MAX, rank: f64::MAX });
        let until = filter.until.map_or(Key::MAX, Timestamp::as_microsecond);
        let values = named_params! {
            ":from": filter.since.map_or(Key::MIN, Timestamp::as_microsecond),
            ":to": if filter.sort == Sort::Received { until.min(after.key) } else { until },
            ":batch": filter.batch,
            ":search": filter.search,
            ":rank": after.rank,
            ":key": after.key,
            ":limit": to_integer(limit),
        };
        self.all(&filter.query(), values, |row| Ok((Cursor { key: row.get(0)?, rank: row.get(1)? }, row.get(2)?)))
    }

    /// The jobs at the first of `places`: at least one, and as many as fit a page. Those that have expired are left out.
    pub fn entries(self, places: &[(Cursor, u32)]) -> Result<Vec<Listed>> {
        let (mut page, mut bytes) = (Vec::new(), 0);
        for &(Cursor { key, .. }, size) in places {
            let Some(stored) = self.get(key)? else { continue };
            page.push(Listed { key, received_at: to_time(key).to_string(), entry: stored.entry });
            bytes += size as usize;
            if bytes >= PAGE_BYTES {
                break;
            }
        }
        Ok(page)
    }
}
