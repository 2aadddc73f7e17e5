//! What can be done to the archive, inside a transaction.

use std::sync::Arc;

use floodq_common::Outcome;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Params, params};

use super::{ArchiveError, Entry};

type Result<T> = std::result::Result<T, ArchiveError>;

/// The archive, inside a transaction.
#[derive(Clone, Copy)]
pub(crate) struct Ledger<'a>(pub(super) &'a Connection);

/// What a submission turned out to be.
pub(crate) struct Accepted {
    /// As the archive now holds it.
    pub entry: Entry,
    /// False if the same id was sent before.
    pub is_new: bool,
}

/// A job that was pending when the server last stopped.
#[derive(Debug, PartialEq)]
pub(crate) struct Unfinished {
    pub id: String,
    pub in_batch: bool,
    pub sent: Option<Timestamp>,
}

impl Ledger<'_> {
    pub fn get(self, id: &str) -> Result<Option<Entry>> {
        Ok(self.with_board_hash(id)?.map(|(entry, _)| entry))
    }

    /// Adds those of `entries` whose ids are new, unless that leaves more than `limit` jobs pending.
    pub fn accept(self, entries: Vec<Entry>, limit: usize) -> Result<Vec<Accepted>> {
        let accept = |entry: Entry| {
            let hash = entry.board_hash();
            match self.with_board_hash(entry.id())? {
                None => self.insert(&entry, hash.as_deref()).map(|()| Accepted { entry, is_new: true }),
                Some((entry, stored)) if stored == hash => Ok(Accepted { entry, is_new: false }),
                Some(_) => Err(ArchiveError::Conflict(entry.id().into())),
            }
        };
        let accepted = entries.into_iter().map(accept).collect::<Result<Vec<_>>>()?;
        let more = accepted.iter().filter(|accepted| accepted.is_new && accepted.entry.is_pending()).count();
        match self.pending_count()? {
            pending if more > 0 && pending > limit => Err(ArchiveError::Full { pending: pending - more, more, limit }),
            _ => Ok(accepted),
        }
    }

    /// Keeps `outcome` unless its job has a better one, and gives it back if it was kept.
    ///
    /// Other senders choose their own ids, so one may come with a board that is not the archived one. It must not
    /// answer that job, nor be lost: it goes under its id with `~` and the start of its board's hash.
    pub fn record(self, outcome: Outcome) -> Result<Option<Arc<Outcome>>> {
        let outcome = Arc::new(outcome);
        let entry = Entry::Finished(outcome.clone());
        let hash = entry.board_hash();
        match (self.with_board_hash(&outcome.id)?, &hash) {
            (None, _) => self.insert(&entry, hash.as_deref())?,
            (Some((_, Some(stored))), Some(hash)) if stored != *hash => {
                let mut renamed = Outcome::clone(&outcome);
                renamed.id = format!("{}~{}", outcome.id, &hash[..8]);
                return self.record(renamed);
            }
            (Some((Entry::Finished(earlier), _)), _) if !outcome.supersedes(&earlier) => return Ok(None),
            _ => {
                let update = "UPDATE jobs SET status = ?2, message = ?3, finished = ?4, board = coalesce(board, ?5)
                              WHERE id = ?1";
                self.execute(update, params![outcome.id, entry.status(), entry.message()?, now(), hash])?;
            }
        }
        Ok(Some(outcome))
    }

    /// Gives a job that is still pending its `cancelled` outcome.
    pub fn cancel(self, id: &str) -> Result<Option<Arc<Outcome>>> {
        match self.get(id)? {
            Some(Entry::Pending(job)) => self.record(Outcome::cancelled(Arc::unwrap_or_clone(job))),
            _ => Ok(None),
        }
    }

    pub fn pending_in_batch(self, batch: &str) -> Result<Vec<String>> {
        let mut query = self.0.prepare_cached("SELECT id FROM jobs WHERE batch = ?1 AND status = 'pending'")?;
        Ok(query.query_map([batch], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
    }

    /// Every pending job, oldest first.
    pub fn unfinished(self) -> Result<Vec<Unfinished>> {
        let query = "SELECT id, batch IS NOT NULL, sent FROM jobs WHERE status = 'pending' ORDER BY received";
        let mut query = self.0.prepare(query)?;
        let rows = query.query_map([], |row| {
            let sent = row.get::<_, Option<i64>>(2)?.and_then(|sent| Timestamp::from_microsecond(sent).ok());
            Ok(Unfinished { id: row.get(0)?, in_batch: row.get(1)?, sent })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// Notes that RabbitMQ has taken charge of a job.
    pub fn mark_sent(self, id: &str) -> Result<()> {
        self.execute("UPDATE jobs SET sent = ?2 WHERE id = ?1 AND status = 'pending'", params![id, now()]).map(drop)
    }

    /// Deletes up to `most` outcomes that are older than `cutoff`, and says how many. Pending jobs stay.
    pub fn expire(self, cutoff: Timestamp, most: u32) -> Result<usize> {
        let delete = "DELETE FROM jobs WHERE received IN
                      (SELECT received FROM jobs WHERE received < ?1 AND finished < ?1 LIMIT ?2)";
        self.execute(delete, params![cutoff.as_microsecond(), most])
    }

    pub fn pending_count(self) -> Result<usize> {
        Ok(self.single::<u32>("SELECT pending FROM state")? as usize)
    }

    /// The size of the database.
    pub fn bytes(self) -> Result<i64> {
        self.single("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    }

    /// The offset at which to go on reading the results stream of `broker`.
    pub fn stream_offset(self, broker: &str) -> Result<Option<u64>> {
        let query = "SELECT next_offset FROM streams WHERE broker = ?1";
        Ok(self.0.query_row(query, [broker], |row| row.get(0)).optional()?.map(i64::cast_unsigned))
    }

    pub fn set_stream_offset(self, broker: &str, offset: u64) -> Result<()> {
        self.execute("REPLACE INTO streams VALUES (?1, ?2)", params![broker, offset.cast_signed()]).map(drop)
    }

    fn with_board_hash(self, id: &str) -> Result<Option<(Entry, Option<String>)>> {
        let mut query = self.0.prepare_cached("SELECT status, message, board FROM jobs WHERE id = ?1")?;
        Ok(query.query_row([id], |row| Ok((Entry::from_row(row)?, row.get(2)?))).optional()?)
    }

    fn insert(self, entry: &Entry, board_hash: Option<&str>) -> Result<()> {
        let insert = "INSERT INTO jobs (received, id, batch, status, board, message, finished)
                      VALUES (max(?1, coalesce((SELECT max(received) FROM jobs), 0) + 1), ?2, ?3, ?4, ?5, ?6, ?7)";
        let (now, message) = (now(), entry.message()?);
        let finished = (!entry.is_pending()).then_some(now);
        self.execute(insert, params![now, entry.id(), entry.batch(), entry.status(), board_hash, message, finished])
            .map(drop)
    }

    fn execute(self, statement: &str, parameters: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(statement)?.execute(parameters)?)
    }

    fn single<T: rusqlite::types::FromSql>(self, query: &str) -> Result<T> {
        Ok(self.0.prepare_cached(query)?.query_row([], |row| row.get(0))?)
    }
}

fn now() -> i64 {
    Timestamp::now().as_microsecond()
}
