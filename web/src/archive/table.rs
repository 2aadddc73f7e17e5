//! Reading and writing the rows of jobs. Every write goes through here, so that the batches' counts stay true.

use rusqlite::params;

use super::batches::{BatchKey, NO_BATCH};
use super::entry::{Key, Stored};
use super::error::{ArchiveError, Result};
use super::row::{Row, State};
use super::transaction::{Transaction, now, to_integer};

/// A job's row, and how it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Found {
    pub key: Key,
    pub state: State,
    pub in_batch: bool,
}

impl Found {
    pub(super) const COLUMNS: &str = "received, status, batch != 0";

    pub(super) fn from_row(row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self { key: row.get(0)?, state: State(row.get(1)?), in_batch: row.get(2)? })
    }

    pub(super) fn of(key: Key, row: &Row) -> Self {
        Self { key, state: row.state, in_batch: row.batch.is_some() }
    }

    pub fn is_pending(self) -> bool {
        self.state == State::PENDING
    }
}

/// What a caller wants with a job. It decides how exactly the job must be named.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Read,
    Change,
}

impl Transaction<'_> {
    pub fn get(self, key: Key) -> Result<Option<Stored>> {
        self.first(&format!("SELECT {} FROM jobs WHERE received = ?1", Stored::COLUMNS), [key], Stored::from_row)
    }

    /// The job with this id in `batch`.
    ///
    /// With no batch given, it is the job that is in none, or else the one of the only batch that has the id. Where
    /// several batches have it for the same board, a reader gets one that is pending, or else the best answered.
    pub fn find(self, id: &str, batch: Option<&str>, purpose: Purpose) -> Result<Option<Found>> {
        let exact = self.find_exactly(id, batch)?;
        if exact.is_some() || batch.is_some() {
            return Ok(exact);
        }
        let query = format!(
            "SELECT {} FROM jobs INDEXED BY jobs_by_id WHERE id = ?1 ORDER BY min(status, 2), length NULLS LAST, received",
            Found::COLUMNS
        );
        let namesakes = self.all(&query, [id], Found::from_row)?;
        let [first, others @ ..] = &namesakes[..] else { return Ok(None) };
        let board = |found: &Found| self.get(found.key).map(|stored| stored?.entry.board_hash());
        for other in others {
            if purpose == Purpose::Change || board(other)? != board(first)? {
                return Err(ArchiveError::Ambiguous { id: id.into(), batches: namesakes.len() });
            }
        }
        Ok(Some(*first))
    }

    /// The job with this id that is in `batch`, or in no batch.
    pub(super) fn find_exactly(self, id: &str, batch: Option<&str>) -> Result<Option<Found>> {
        let Some(batch) = self.batch_key(batch)? else { return Ok(None) };
        let query = format!("SELECT {} FROM jobs INDEXED BY jobs_by_id WHERE id = ?1 AND batch = ?2", Found::COLUMNS);
        self.first(&query, params![id, batch], Found::from_row)
    }

    /// The job that keeps `row` from being inserted.
    pub(super) fn namesake(self, row: &Row) -> Result<Stored> {
        let found = self.find_exactly(&row.id, row.batch.as_deref())?;
        let stored = found.map(|found| self.get(found.key)).transpose()?.flatten();
        Ok(stored.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    /// Adds each row whose id is not yet in its batch, and gives its key.
    pub(super) fn insert(self, rows: &[Row]) -> Result<Vec<Option<Key>>> {
        let mut insert = self.0.prepare_cached(
            "INSERT OR IGNORE INTO jobs (received, batch, id, status, asked, finished, name, place, length, seconds, message)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)",
        )?;
        let now = now();
        let mut key = now.max(self.value::<Option<Key>>("SELECT max(received) + 1 FROM jobs")?.unwrap_or(0));
        let mut keys = Vec::with_capacity(rows.len());
        for rows in rows.chunk_by(|one, other| one.batch == other.batch) {
            let size = rows.iter().filter_map(|row| row.batch_size).max();
            let batch = rows[0].batch.as_deref().map_or(Ok(NO_BATCH), |name| self.add_batch(name))?;
            let mut added = [0; State::NAMES.len()];
            for row in rows {
                let finished = (row.state != State::PENDING).then_some(now);
                let (place, length) = (row.place.map(to_integer), row.length.map(to_integer));
                let Row { id, state, asked, name, seconds, message, .. } = row;
                let values = params![key, batch, id, state.0, asked, finished, name, place, length, seconds, message];
                let is_new = insert.execute(values)? > 0;
                keys.push(is_new.then_some(key));
                added[usize::from(state.0)] += i64::from(is_new);
                key += 1;
            }
            for (state, jobs) in (0..).zip(added).filter(|&(_, jobs)| jobs > 0) {
                self.count(batch, State(state), jobs)?;
            }
            if let Some(size) = size {
                self.grow_batch(batch, size)?;
            }
        }
        Ok(keys)
    }

    /// Replaces what the job `key` holds. Its id and its batch stay.
    pub(super) fn update(self, key: Key, row: &Row) -> Result<Found> {
        let (batch, earlier) = self.place_of(key)?;
        let update = "UPDATE jobs SET status = ?2, asked = ?3, finished = ?4, name = ?5, place = ?6, length = ?7,
                                      seconds = ?8, message = ?9, best = ?10, sent = NULL
                      WHERE received = ?1";
        let finished = (row.state != State::PENDING).then(now);
        let (place, length) = (row.place.map(to_integer), row.length.map(to_integer));
        let Row { state, asked, name, seconds, message, best, .. } = row;
        self.execute(update, params![key, state.0, asked, finished, name, place, length, seconds, message, best])?;
        if earlier != *state {
            self.count(batch, *state, 1)?;
            self.count(batch, earlier, -1)?;
        }
        Ok(Found { key, state: *state, in_batch: batch != NO_BATCH })
    }

    /// Takes the job `key` out of its batch, under a new id.
    pub(super) fn move_out(self, key: Key, id: &str) -> Result<()> {
        let (batch, state) = self.place_of(key)?;
        self.execute("UPDATE jobs SET batch = 0, id = ?2 WHERE received = ?1", params![key, id])?;
        self.count(NO_BATCH, state, 1)?;
        self.count(batch, state, -1)
    }

    /// Deletes a job, and its batch if that leaves it empty.
    pub(super) fn delete(self, key: Key) -> Result<()> {
        let (batch, state) = self.place_of(key)?;
        self.execute("DELETE FROM jobs WHERE received = ?1", [key])?;
        self.execute("DELETE FROM captures WHERE job = ?1", [key])?;
        self.count(batch, state, -1)?;
        self.execute("UPDATE batches SET lost = lost + 1 WHERE key = ?1", [batch])?;
        self.execute("DELETE FROM batches WHERE key = ?1 AND jobs = 0", [batch]).map(drop)
    }

    fn place_of(self, key: Key) -> Result<(BatchKey, State)> {
        let mut query = self.0.prepare_cached("SELECT batch, status FROM jobs WHERE received = ?1")?;
        Ok(query.query_row([key], |row| Ok((row.get(0)?, State(row.get(1)?))))?)
    }
}
