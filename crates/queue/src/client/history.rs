//! The outcomes that a batch had before it was submitted again, in a temporary file.

use floodq_common::{Job, Outcome, Status};
use rusqlite::{Connection, params};

use super::outcome_table::spelled_out;
use crate::digest::Digest;
use crate::error::Error;
use crate::log::LogLine;
use crate::log_line::decode;
use crate::tally::JobSet;

#[derive(Debug)]
pub(super) struct History {
    file: Connection,
    jobs: JobSet,
}

/// An earlier outcome with some job's id.
pub(super) struct Earlier {
    row: i64,
    outcome: Outcome,
    digest: Option<Digest>,
    /// Whether it was cancelled or failed before the batch began anew, so that it answers nothing.
    is_stale: bool,
    /// Whether a board of this input has taken its index.
    is_claimed: bool,
}

impl History {
    pub fn new() -> Result<Self, Error> {
        let file = Connection::open("")?;
        file.execute_batch(
            "PRAGMA journal_mode = OFF;
             CREATE TABLE outcomes (id TEXT, place INTEGER, digest BLOB, is_stale INTEGER, is_claimed INTEGER, body BLOB);
             CREATE INDEX by_id ON outcomes (id, place);
             BEGIN",
        )?;
        Ok(Self { file, jobs: JobSet::default() })
    }

    /// How many jobs of the batch have an outcome.
    pub fn len(&self) -> u64 {
        self.jobs.len()
    }

    pub fn insert(&mut self, line: &LogLine, is_stale: bool) -> Result<(), Error> {
        self.jobs.insert(&line.address);
        let (place, digest) = (line.address.index.map(u64::cast_signed), line.digest.map(|it| it.0.to_le_bytes()));
        let mut insert = self.file.prepare_cached("INSERT INTO outcomes VALUES (?1, ?2, ?3, ?4, 0, ?5)")?;
        insert.execute(params![line.address.id, place, digest, is_stale, line.json])?;
        Ok(())
    }

    /// The outcomes with this id and index.
    pub fn at(&self, id: &str, index: Option<u64>) -> Result<Vec<Earlier>, Error> {
        self.select("place IS ?2", params![id, index.map(u64::cast_signed)])
    }

    /// The index that `job` should have: the one that it had in the batch, or else its `place` in this input.
    pub fn index_of(&self, job: &Job, place: u64) -> Result<Option<u64>, Error> {
        // An input may give thousands of boards one id, and not all need be compared.
        const MOST_TRIED: i64 = 16;
        let Some(id) = job.id.as_deref().filter(|_| self.len() > 0) else { return Ok(Some(place)) };
        let mut candidates = self.at(id, Some(place))?;
        if candidates.is_empty() {
            candidates = self.select("NOT is_claimed LIMIT ?2", params![id, MOST_TRIED])?;
        }
        let Some(earlier) = candidates.iter().find(|earlier| !earlier.is_claimed && earlier.has_board_of(job)) else {
            return Ok(Some(place));
        };
        let mut claim = self.file.prepare_cached(
            "UPDATE outcomes SET is_claimed = 1 WHERE id = ?1 AND place IS (SELECT place FROM outcomes WHERE rowid = ?2)",
        )?;
        claim.execute(params![id, earlier.row])?;
        Ok(earlier.outcome.index)
    }

    fn select(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<Earlier>, Error> {
        let query =
            format!("SELECT rowid, body, digest, is_stale, is_claimed FROM outcomes WHERE id = ?1 AND {condition}");
        let mut query = self.file.prepare_cached(&query)?;
        let rows = query.query_map(values, |row| {
            Ok(Earlier {
                row: row.get(0)?,
                outcome: decode(row.get_ref(1)?.as_blob()?),
                digest: row.get::<_, Option<[u8; 16]>>(2)?.map(|bytes| Digest(u128::from_le_bytes(bytes))),
                is_stale: row.get(3)?,
                is_claimed: row.get(4)?,
            })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The best outcome that already answers the job with this id, index and digest.
    ///
    /// That is one of the very same job, or a proof for a `job` that differs only in its limits.
    pub fn answer(
        &self,
        id: &str,
        index: Option<u64>,
        digest: Digest,
        job: Option<&Job>,
    ) -> Result<Option<Outcome>, Error> {
        if self.len() == 0 {
            return Ok(None);
        }
        let answers = |earlier: &Earlier| {
            (earlier.digest == Some(digest) && !earlier.is_stale) || job.is_some_and(|job| earlier.proves(job))
        };
        let outcomes = self.at(id, index)?.into_iter().filter(answers).map(|earlier| earlier.outcome);
        Ok(outcomes.reduce(Outcome::merge))
    }
}

impl Earlier {
    fn has_board_of(&self, job: &Job) -> bool {
        self.outcome.to_job().is_some_and(|earlier| spelled_out(earlier.board) == spelled_out(job.board.clone()))
    }

    fn proves(&self, job: &Job) -> bool {
        let Outcome { status, algorithm, meta, .. } = &self.outcome;
        *status == Status::Optimal
            && algorithm.unwrap_or_default() == job.algorithm.unwrap_or_default()
            && *meta == job.meta
            && self.has_board_of(job)
    }
}
