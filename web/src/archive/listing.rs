//! Lists of jobs.
//!
//! A page in the order of arrival is one range of an index for each status, so its cost does not depend on the
//! archive's size. Another order, or a search, reads every job that the batch and status let through.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use rusqlite::named_params;
use schemars::JsonSchema;
use serde::Deserialize;

use super::entry::Key;
use super::error::Result;
use super::row::State;
use super::transaction::{Transaction, to_integer};

/// Which jobs to list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    pub batch: Option<String>,
    /// If there are none, every status.
    pub states: Vec<State>,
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

impl Filter {
    pub(super) fn query(&self) -> String {
        let all = (0..State::NAMES.len() as u8).map(State);
        let states: Vec<u8> =
            all.filter(|state| self.states.is_empty() || self.states.contains(state)).map(|state| state.0).collect();
        let rank = match self.sort {
            Sort::Received => "0.0",
            Sort::Seconds => "coalesce(seconds, -1.0)",
            Sort::Length => "coalesce(length, -1) * 1.0",
            Sort::Index => "coalesce(-place, -1e19) * 1.0",
        };
        // Leaving the search out spares reading the rows where an index is enough.
        let search = match self.search {
            Some(_) => "has_words(:search, id, name, (SELECT name FROM batches WHERE key = batch))",
            None => ":search IS NULL",
        };
        let select = |status: &str| {
            let source = match (&self.batch, &self.states[..]) {
                (Some(_), _) => format!("INDEXED BY jobs_by_batch WHERE batch = :batch AND status {status}"),
                (None, []) => "NOT INDEXED WHERE :batch = 0".into(),
                (None, _) => format!("INDEXED BY jobs_by_status WHERE :batch = 0 AND status {status}"),
            };
            format!(
                "SELECT received, {rank} AS rank FROM jobs {source}
                 AND received >= :from AND received < :to AND (rank, received) < (:rank, :key) AND {search}"
            )
        };
        if self.sort != Sort::Received {
            let states = states.iter().map(u8::to_string).collect::<Vec<_>>().join(", ");
            return select(&format!("IN ({states})")) + " ORDER BY rank DESC, received DESC LIMIT :limit";
        }
        // Each status is in order in the index, and SQLite merges the parts of a union without sorting them.
        let parts = if self.batch.is_none() && self.states.is_empty() { &states[..1] } else { &states };
        let parts: Vec<String> = parts.iter().map(|state| select(&format!("= {state}"))).collect();
        parts.join(" UNION ALL ") + " ORDER BY received DESC LIMIT :limit"
    }
}

impl Transaction<'_> {
    /// The places of up to `limit` jobs that come `after` a cursor, in the filter's order.
    pub fn list(self, filter: &Filter, after: Option<Cursor>, limit: usize) -> Result<Vec<Cursor>> {
        let Some(batch) = self.batch_key(filter.batch.as_deref())? else { return Ok(Vec::new()) };
        let after = after.unwrap_or(Cursor { key: Key::MAX, rank: f64::MAX });
        let until = filter.until.map_or(Key::MAX, Timestamp::as_microsecond);
        let values = named_params! {
            ":from": filter.since.map_or(Key::MIN, Timestamp::as_microsecond),
            ":to": if filter.sort == Sort::Received { until.min(after.key) } else { until },
            ":batch": batch,
            ":search": filter.search,
            ":rank": after.rank,
            ":key": after.key,
            ":limit": to_integer(limit),
        };
        self.all(&filter.query(), values, |row| Ok(Cursor { key: row.get(0)?, rank: row.get(1)? }))
    }
}
