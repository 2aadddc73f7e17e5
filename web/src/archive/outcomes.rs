//! Giving jobs their outcomes. An id's latest board is the job, and its outcome is only ever replaced by a better one.

use floodq_common::{Job, Outcome};
use rusqlite::params;

use super::entry::{Entry, Key, Pending, Stored};
use super::error::Result;
use super::row::Row;
use super::table::Found;
use super::transaction::Transaction;

/// An outcome that changed the archive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recorded {
    pub job: Found,
    /// Whether its job was waiting for it.
    pub was_pending: bool,
}

impl Transaction<'_> {
    /// Keeps the best of each outcome and what its job has so far.
    pub fn record(self, outcomes: &[Row]) -> Result<Vec<Recorded>> {
        let mut recorded = Vec::with_capacity(outcomes.len());
        for (row, key) in outcomes.iter().zip(self.insert(outcomes)?) {
            let Some(key) = key else {
                recorded.extend(self.record_again(row)?);
                continue;
            };
            let job = Found::of(key, row);
            // A job that came over HTTP is in the archive before its outcome, so no caller can pose as a source.
            if let Some((source, captured)) = &row.source {
                self.add_capture(job, source, *captured, None)?;
            }
            recorded.push(Recorded { job, was_pending: false });
        }
        Ok(recorded)
    }

    /// Records an outcome whose id is already in its batch.
    fn record_again(self, row: &Row) -> Result<Vec<Recorded>> {
        let (stored, entry) = (self.namesake(row)?, row.entry()?);
        let is_later = row.batch.is_some() && row.asked > stored.asked;
        // An outcome with no board is an `invalid` one. It is about another board only if it was asked for at another time.
        let is_same_board = match (stored.entry.board_hash(), entry.board_hash()) {
            (Some(one), Some(other)) => one == other,
            (None, None) => true,
            _ => row.batch.is_none() || row.asked == stored.asked || stored.entry.is_pending(),
        };
        if let (true, Entry::Finished(outcome)) = (is_same_board, &entry) {
            return Ok(Vec::from_iter(self.merge(stored, Outcome::clone(outcome), row.asked)?));
        }
        // The board that is not the job must not answer it, nor be lost. It is kept in no batch, as ID~HASH.
        let aside = |entry: &Entry| format!("{}~{:.8}", row.id, entry.board_hash().as_deref().unwrap_or("invalid"));
        if !is_later {
            return self.record(&[Row { id: aside(&entry), batch: None, source: None, ..row.clone() }]);
        }
        let mut id = aside(&stored.entry);
        if self.find_exactly(&id, None)?.is_some() {
            id = format!("{}~{}", row.id, stored.key);
        }
        self.move_out(stored.key, &id)?;
        self.record(std::slice::from_ref(row))
    }

    fn merge(self, stored: Stored, outcome: Outcome, asked: i64) -> Result<Option<Recorded>> {
        let (was_pending, is_older) = (stored.entry.is_pending(), asked < stored.asked);
        let earlier = stored.entry.outcome();
        // Neither a message that comes twice nor the end of an earlier try is the answer to a retry.
        if was_pending && (earlier == Some(&outcome) || is_older && !outcome.status.is_solved()) {
            return Ok(None);
        }
        let merged = match earlier.cloned() {
            Some(earlier) if is_older => outcome.merge(earlier),
            Some(earlier) => earlier.merge(outcome),
            None => outcome,
        };
        let asked = asked.max(stored.asked);
        if !was_pending && earlier.is_some_and(|earlier| is_same_answer(&merged, earlier)) {
            self.execute("UPDATE jobs SET asked = ?2 WHERE received = ?1", params![stored.key, asked])?;
            return Ok(None);
        }
        let job = self.update(stored.key, &Row::new(merged, Some(asked)))?;
        self.advance_capture(job)?;
        Ok(Some(Recorded { job, was_pending }))
    }

    /// Ends a job that is pending, and gives it as it was sent.
    ///
    /// It gets back the solution that it had before a retry, or else is `cancelled`.
    pub fn cancel(self, key: Key) -> Result<Option<(Recorded, Box<Job>)>> {
        let Some(Stored { entry: Entry::Pending(Pending { job, best, .. }), asked, .. }) = self.get(key)? else {
            return Ok(None);
        };
        let outcome = best.map_or_else(|| Outcome::cancelled(Job::clone(&job)), |best| *best);
        let found = self.update(key, &Row::new(outcome, Some(asked)))?;
        Ok(Some((Recorded { job: found, was_pending: true }, job)))
    }

    /// Gives the board of a finished job another name. Says whether it had one to rename.
    pub fn rename(self, key: Key, name: Option<String>) -> Result<bool> {
        let Some(Stored { entry: Entry::Finished(mut outcome), asked, .. }) = self.get(key)? else { return Ok(false) };
        let Some(board) = &mut outcome.board else { return Ok(false) };
        board.name = name;
        self.update(key, &Row::new(*outcome, Some(asked))).map(|_| true)
    }
}

/// A job that was sent twice is solved twice, and its outcome should not change for that.
fn is_same_answer(later: &Outcome, earlier: &Outcome) -> bool {
    let mut later = later.clone();
    later.stats = earlier.stats;
    later == *earlier
}
