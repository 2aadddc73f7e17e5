//! The archive inside a transaction, and what it knows of itself.

use jiff::Timestamp;
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::Result;
use super::row::to_json;

/// The archive, inside a transaction.
#[derive(Clone, Copy)]
pub(crate) struct Transaction<'a>(pub(super) &'a Connection);

impl Transaction<'_> {
    pub fn pending_count(self) -> Result<usize> {
        Ok(self.value::<u32>("SELECT pending FROM state")? as usize)
    }

    /// The size of the database.
    pub fn bytes(self) -> Result<i64> {
        self.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    }

    /// A random text that no other archive has.
    pub fn identity(self) -> Result<String> {
        self.value("SELECT identity FROM state")
    }

    /// Writes this many bytes that mean nothing, in place of the last ones, to learn whether the disk takes them.
    pub fn write_probe(self, bytes: u32) -> Result<()> {
        self.execute("UPDATE state SET probe = randomblob(?1)", [bytes]).map(drop)
    }

    /// Where to go on reading the results of `broker`. Reading afresh is harmless, as each job keeps its best outcome.
    pub fn stream_cursor<T: DeserializeOwned + Default>(self, broker: &str) -> Result<T> {
        let json: Option<String> =
            self.first("SELECT cursor FROM streams WHERE broker = ?1", [broker], |row| row.get(0))?;
        Ok(json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
    }

    pub fn set_stream_cursor(self, broker: &str, cursor: &impl Serialize) -> Result<()> {
        self.execute("REPLACE INTO streams VALUES (?1, ?2)", params![broker, to_json(cursor)]).map(drop)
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

    pub(super) fn value<T: FromSql>(self, query: &str) -> Result<T> {
        Ok(self.0.prepare_cached(query)?.query_row([], |row| row.get(0))?)
    }
}

/// SQLite's integers are signed.
pub(super) fn to_integer(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

/// Times are stored as microseconds since 1970.
pub(super) fn now() -> i64 {
    Timestamp::now().as_microsecond()
}

pub(crate) fn to_time(microseconds: i64) -> Timestamp {
    Timestamp::from_microsecond(microseconds).unwrap_or_default()
}
