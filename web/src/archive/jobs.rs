//! Jobs on their way to an outcome: accepted, sent, and tried again.

use floodq_common::{Job, Status};
use jiff::Timestamp;
use rusqlite::params;

use super::entry::{Entry, Key, Pending};
use super::error::{ArchiveError, Result};
use super::row::{Row, State};
use super::table::Found;
use super::transaction::{Transaction, now, to_integer};

/// What a submission or a retry turned out to be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Accepted {
    pub job: Found,
    /// False if nothing changed, as when the same job was sent before.
    pub is_new: bool,
}

impl Transaction<'_> {
    /// Adds those of `rows` that are new, unless that leaves more than `limit` jobs pending.
    pub fn accept(self, rows: &[Row], limit: usize) -> Result<Vec<Accepted>> {
        let accept = |(row, key): (&Row, Option<Key>)| match key {
            Some(key) => Ok(Accepted { job: Found::of(key, row), is_new: true }),
            None => self.accept_again(row),
        };
        let accepted = rows.iter().zip(self.insert(rows)?).map(accept).collect::<Result<Vec<_>>>()?;
        let more = accepted.iter().filter(|accepted| accepted.is_new && accepted.job.is_pending()).count();
        self.check_room(more, limit).map(|()| accepted)
    }

    fn accept_again(self, row: &Row) -> Result<Accepted> {
        let stored = self.namesake(row)?;
        if stored.entry.board_hash() != row.entry()?.board_hash() {
            return Err(ArchiveError::Conflict(row.id.clone()));
        }
        // A board that was refused for a doubt may come again with the doubt settled or accepted.
        let was_blocked = stored.entry.outcome().is_some_and(|old| old.status == Status::Invalid && old.is_in_doubt());
        if was_blocked && row.state == State::PENDING {
            return Ok(Accepted { job: self.update(stored.key, row)?, is_new: true });
        }
        Ok(Accepted { job: Found { state: stored.entry.state(), ..Found::of(stored.key, row) }, is_new: false })
    }

    /// Makes a job pending again, with the settings that `adjust` gives it. It keeps its solution meanwhile.
    ///
    /// A job that is pending, proven or invalid stays as it is.
    pub fn retry(self, job: Found, limit: usize, adjust: impl Fn(Job) -> Job) -> Result<Accepted> {
        let unchanged = Ok(Accepted { job, is_new: false });
        let Some(Entry::Finished(outcome)) = self.get(job.key)?.map(|stored| stored.entry) else { return unchanged };
        let can_improve = !matches!(outcome.status, Status::Optimal | Status::Invalid);
        let Some(again) = outcome.to_job().filter(|_| can_improve) else { return unchanged };
        let best = outcome.status.is_solved().then_some(outcome);
        let pending = Entry::Pending(Pending { job: Box::new(adjust(again)), best, progress: None });
        let job = self.update(job.key, &Row::new(pending, None))?;
        self.check_room(1, limit).map(|()| Accepted { job, is_new: true })
    }

    /// Retries the jobs of `batch` that have one of `statuses`, as far as `limit` has room, and says how many are left.
    ///
    /// Those that finished longest ago go first, so a second call goes on where the first stopped.
    pub fn retry_batch(
        self,
        batch: &str,
        statuses: &[Status],
        limit: usize,
        adjust: impl Fn(Job) -> Job,
    ) -> Result<(Vec<Key>, usize)> {
        let jobs = self.jobs_in_batch(batch, statuses.iter().map(|&status| status.into()))?;
        // With no room at all, the first job says so.
        let room = limit.saturating_sub(self.pending_count()?).max(1);
        let mut retried = Vec::new();
        for &job in jobs.iter().take(room) {
            if self.retry(job, limit, &adjust)?.is_new {
                retried.push(job.key);
            }
        }
        Ok((retried, jobs.len().saturating_sub(room)))
    }

    /// Fails if the `more` jobs that were just made pending passed `limit`.
    fn check_room(self, more: usize, limit: usize) -> Result<()> {
        match self.pending_count()? {
            pending if more > 0 && pending > limit => Err(ArchiveError::Full { pending: pending - more, more, limit }),
            _ => Ok(()),
        }
    }

    /// The jobs of `batch` that are in one of `states`, in the order in which they finished.
    pub fn jobs_in_batch(self, batch: &str, states: impl IntoIterator<Item = State>) -> Result<Vec<Found>> {
        let query = format!(
            "SELECT {} FROM jobs WHERE batch = ?1 AND status IN (SELECT value FROM json_each(?2))
             ORDER BY finished, received",
            Found::COLUMNS
        );
        let states: serde_json::Value = states.into_iter().map(|state| state.0).collect();
        self.all(&query, params![self.batch_key(Some(batch))?, states.to_string()], Found::from_row)
    }

    /// The pending jobs, oldest first, except those that RabbitMQ has taken since `time`.
    pub fn pending_unless_sent_since(self, time: Timestamp) -> Result<Vec<Found>> {
        let query = format!(
            "SELECT {} FROM jobs WHERE status = 0 AND coalesce(sent, 0) < ?1 ORDER BY received",
            Found::COLUMNS
        );
        self.all(&query, [time.as_microsecond()], Found::from_row)
    }

    /// Notes that RabbitMQ has taken charge of a job.
    pub fn mark_sent(self, key: Key) -> Result<()> {
        self.execute("UPDATE jobs SET sent = ?2 WHERE received = ?1 AND status = 0", [key, now()]).map(drop)
    }

    /// The pending jobs that RabbitMQ took before `time`, oldest first. They no longer count as sent.
    pub fn take_sent_before(self, time: Timestamp) -> Result<Vec<Found>> {
        let update = format!("UPDATE jobs SET sent = NULL WHERE status = 0 AND sent < ?1 RETURNING {}", Found::COLUMNS);
        let mut jobs = self.all(&update, [time.as_microsecond()], Found::from_row)?;
        jobs.sort_by_key(|job| job.key);
        Ok(jobs)
    }

    /// Deletes up to `limit` outcomes that are older than `cutoff`, and says how many.
    ///
    /// Pending jobs stay. So does the latest board of each source, or its link would break and it would count as new.
    pub fn expire(self, cutoff: Timestamp, limit: usize) -> Result<usize> {
        let query = "SELECT received FROM jobs WHERE received < ?1 AND finished < ?1
                     AND received NOT IN (SELECT job FROM (SELECT job, max(captured) FROM captures GROUP BY source))
                     LIMIT ?2";
        let keys = self.all(query, [cutoff.as_microsecond(), to_integer(limit)], |row| row.get(0))?;
        keys.iter().try_for_each(|&key| self.delete(key)).map(|()| keys.len())
    }
}
