//! The archive inside a transaction, and the reading and writing of one job's row.

use jiff::Timestamp;
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::Serialize;

use super::entry::{Entry, Key, Pending, Stored};
use super::error::Result;

/// The archive, inside a transaction.
#[derive(Clone, Copy)]
pub(crate) struct Transaction<'a>(pub(super) &'a Connection);

impl Transaction<'_> {
    pub fn get(self, key: Key) -> Result<Option<Stored>> {
        let query = format!("SELECT {} FROM jobs WHERE received = ?1", Stored::COLUMNS);
        self.first(&query, [key], Stored::from_row)
    }

    /// The job with this id in `batch`. With no batch given, of those with the id it is one that is pending, or else
    /// the one with the best outcome.
    pub fn find(self, id: &str, batch: Option<&str>) -> Result<Option<Stored>> {
        if batch.is_some() {
            return self.find_exactly(id, batch);
        }
        let query = format!(
            "SELECT {} FROM jobs WHERE id = ?1
             ORDER BY status = 'pending' DESC, status = 'optimal' DESC, length NULLS LAST, received LIMIT 1",
            Stored::COLUMNS
        );
        self.first(&query, [id], Stored::from_row)
    }

    /// The job with this id that is in `batch`, or in no batch.
    pub(super) fn find_exactly(self, id: &str, batch: Option<&str>) -> Result<Option<Stored>> {
        let query = format!("SELECT {} FROM jobs INDEXED BY jobs_by_id WHERE id = ?1 AND batch IS ?2", Stored::COLUMNS);
        self.first(&query, params![id, batch], Stored::from_row)
    }

    /// The hash of the board that `id` stands for. It is the same in every batch.
    pub(super) fn board_hash(self, id: &str) -> Result<Option<String>> {
        self.first("SELECT board FROM jobs WHERE id = ?1 AND board IS NOT NULL LIMIT 1", [id], |row| row.get(0))
    }

    /// Puts `entry` in the row `key`, or in a new one.
    pub(super) fn write(self, key: Option<Key>, entry: Entry, board_hash: Option<&str>) -> Result<Stored> {
        const INSERT: &str = "
            INSERT INTO jobs (received, status, board, finished, name, place, batch_size, length, seconds, message, best,
                              id, batch)
            VALUES (max(?1, coalesce((SELECT max(received) FROM jobs), 0) + 1), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11,
                    ?12, ?13)";
        const UPDATE: &str = "
            UPDATE jobs SET status = ?2, board = coalesce(board, ?3), finished = ?4, name = ?5, place = ?6,
                            batch_size = ?7, length = ?8, seconds = ?9, message = ?10, best = ?11, sent = NULL
            WHERE received = ?1 AND id = ?12 AND batch IS ?13";
        let (place, batch_size, message, best) = match &entry {
            Entry::Pending(Pending { job, best, .. }) => {
                (job.index, job.batch_size, to_json(&**job)?, best.as_deref().map(to_json).transpose()?)
            }
            Entry::Finished(outcome) => (outcome.index, outcome.batch_size, to_json(&**outcome)?, None),
        };
        let (now, outcome) = (now(), entry.outcome());
        let values = params![
            key.unwrap_or(now),
            entry.status(),
            board_hash,
            (!entry.is_pending()).then_some(now),
            entry.board().and_then(|board| board.name.as_deref()),
            place.map(to_integer),
            batch_size.map(to_integer),
            outcome.and_then(|outcome| outcome.length).map(to_integer),
            outcome.and_then(|outcome| outcome.stats).map(|stats| stats.seconds),
            message,
            best,
            entry.id(),
            entry.batch(),
        ];
        self.execute(if key.is_some() { UPDATE } else { INSERT }, values)?;
        Ok(Stored { key: key.unwrap_or_else(|| self.0.last_insert_rowid()), entry })
    }

    pub fn pending_count(self) -> Result<usize> {
        Ok(self.value::<u32>("SELECT pending FROM state")? as usize)
    }

    /// The size of the database.
    pub fn bytes(self) -> Result<i64> {
        self.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    }

    /// Where to go on reading the results of `broker`.
    pub fn stream_cursor(self, broker: &str) -> Result<Option<String>> {
        self.first("SELECT cursor FROM streams WHERE broker = ?1", [broker], |row| row.get(0))
    }

    pub fn set_stream_cursor(self, broker: &str, cursor: &impl Serialize) -> Result<()> {
        self.execute("REPLACE INTO streams VALUES (?1, ?2)", params![broker, to_json(cursor)?]).map(drop)
    }

    pub(super) fn execute(self, statement: &str, parameters: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(statement)?.execute(parameters)?)
    }

    pub(super) fn first<T>(
        self,
        query: &str,
        parameters: impl Params,
        decode: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.0.prepare_cached(query)?.query_row(parameters, decode).optional()?)
    }

    pub(super) fn all<T>(
        self,
        query: &str,
        parameters: impl Params,
        decode: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.0.prepare_cached(query)?.query_map(parameters, decode)?.collect::<rusqlite::Result<_>>()?)
    }

    fn value<T: FromSql>(self, query: &str) -> Result<T> {
        Ok(self.0.prepare_cached(query)?.query_row([], |row| row.get(0))?)
    }
}

fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

/// SQLite's integers are signed.
pub(super) fn to_integer(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

/// Times are stored as microseconds since 1970.
pub(super) fn now() -> i64 {
    Timestamp::now().as_microsecond()
}

pub(super) fn to_time(microseconds: i64) -> Timestamp {
    Timestamp::from_microsecond(microseconds).unwrap_or_default()
}
