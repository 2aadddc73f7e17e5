//! Jobs on their way to an outcome: accepted, sent, and tried again.

use std::sync::Arc;

use floodq_common::{Job, Outcome, Status};
use jiff::Timestamp;
use rusqlite::params;

use super::entry::{Entry, Key, Pending, Stored};
use super::error::{ArchiveError, Result};
use super::transaction::{Transaction, now, to_integer, to_time};

/// What a submission or a retry turned out to be.
pub(crate) struct Accepted {
    /// As the archive now holds it.
    pub stored: Stored,
    /// False if nothing changed, as when the same job was sent before.
    pub is_new: bool,
}

/// A job that has no outcome.
#[derive(Debug, PartialEq)]
pub(crate) struct Unfinished {
    pub key: Key,
    pub in_batch: bool,
    pub sent: Option<Timestamp>,
}

impl Transaction<'_> {
    /// Adds those of `entries` that are new, unless that leaves more than `limit` jobs pending.
    pub fn accept(self, entries: Vec<Entry>, limit: usize) -> Result<Vec<Accepted>> {
        let accepted = entries.into_iter().map(|entry| self.accept_one(entry)).collect::<Result<Vec<_>>>()?;
        let more = accepted.iter().filter(|accepted| accepted.is_new && accepted.stored.entry.is_pending()).count();
        self.check_room(more, limit).map(|()| accepted)
    }

    fn accept_one(self, mut entry: Entry) -> Result<Accepted> {
        let hash = entry.board_hash();
        if let Some(namesake) = self.find(entry.id(), None)? {
            if self.board_hash(entry.id())? != hash {
                return Err(ArchiveError::Conflict(entry.id().into()));
            }
            if let Some(stored) = self.find(entry.id(), entry.batch())? {
                return Ok(Accepted { stored, is_new: false });
            }
            // The job is in another batch, and a proof from there holds here too.
            if let (Entry::Pending(Pending { job, .. }), Entry::Finished(proven)) = (&entry, namesake.entry)
                && proven.status == Status::Optimal
            {
                let mut copy = Arc::unwrap_or_clone(proven);
                (copy.batch, copy.batch_size) = (job.batch.clone(), job.batch_size);
                (copy.index, copy.meta) = (job.index, job.meta.clone());
                entry = copy.into();
            }
        }
        Ok(Accepted { stored: self.write(None, entry, hash.as_deref())?, is_new: true })
    }

    /// Makes a job pending again, with the settings that `adjust` gives it. It keeps its solution meanwhile.
    ///
    /// A job that is pending, proven or invalid stays as it is.
    pub fn retry(self, stored: Stored, limit: usize, adjust: impl Fn(Job) -> Job) -> Result<Accepted> {
        let can_improve = |outcome: &&Arc<Outcome>| !matches!(outcome.status, Status::Optimal | Status::Invalid);
        let finished = stored.entry.outcome().filter(|_| !stored.entry.is_pending()).filter(can_improve);
        let Some((outcome, job)) = finished.and_then(|outcome| Some((outcome, outcome.to_job()?))) else {
            return Ok(Accepted { stored, is_new: false });
        };
        let best = outcome.status.is_solved().then(|| Arc::clone(outcome));
        let pending = Entry::Pending(Pending { job: Arc::new(adjust(job)), best, progress: None });
        let stored = self.write(Some(stored.key), pending, None)?;
        self.check_room(1, limit).map(|()| Accepted { stored, is_new: true })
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
        let query = "SELECT received FROM jobs WHERE batch = ?1 AND status IN (SELECT value FROM json_each(?2))
                     ORDER BY finished";
        let keys: Vec<Key> =
            self.all(query, params![batch, serde_json::json!(statuses).to_string()], |row| row.get(0))?;
        // With no room at all, the first job says so.
        let room = limit.saturating_sub(self.pending_count()?).max(1);
        let mut retried = Vec::new();
        for &key in keys.iter().take(room) {
            if let Some(stored) = self.get(key)?
                && self.retry(stored, limit, &adjust)?.is_new
            {
                retried.push(key);
            }
        }
        Ok((retried, keys.len().saturating_sub(room)))
    }

    /// Fails if the `more` jobs that were just made pending passed `limit`.
    fn check_room(self, more: usize, limit: usize) -> Result<()> {
        match self.pending_count()? {
            pending if more > 0 && pending > limit => Err(ArchiveError::Full { pending: pending - more, more, limit }),
            _ => Ok(()),
        }
    }

    pub fn pending_in_batch(self, batch: &str) -> Result<Vec<Key>> {
        self.all("SELECT received FROM jobs WHERE batch = ?1 AND status = 'pending'", [batch], |row| row.get(0))
    }

    /// Every pending job, oldest first.
    pub fn unfinished(self) -> Result<Vec<Unfinished>> {
        let query = "SELECT received, batch IS NOT NULL, sent FROM jobs WHERE status = 'pending' ORDER BY received";
        self.all(query, [], |row| {
            Ok(Unfinished { key: row.get(0)?, in_batch: row.get(1)?, sent: row.get::<_, Option<_>>(2)?.map(to_time) })
        })
    }

    /// Notes that RabbitMQ has taken charge of a job.
    pub fn mark_sent(self, key: Key) -> Result<()> {
        self.execute("UPDATE jobs SET sent = ?2 WHERE received = ?1 AND status = 'pending'", [key, now()]).map(drop)
    }

    /// The pending jobs that RabbitMQ took before `time`, oldest first. They no longer count as sent.
    pub fn take_sent_before(self, time: Timestamp) -> Result<Vec<Unfinished>> {
        let update = "UPDATE jobs SET sent = NULL WHERE status = 'pending' AND sent < ?1
                      RETURNING received, batch IS NOT NULL";
        let mut jobs = self.all(update, [time.as_microsecond()], |row| {
            Ok(Unfinished { key: row.get(0)?, in_batch: row.get(1)?, sent: None })
        })?;
        jobs.sort_by_key(|job| job.key);
        Ok(jobs)
    }

    /// Deletes up to `most` outcomes that are older than `cutoff`, and says how many.
    ///
    /// Pending jobs stay. So does the latest board of each source, or its link would break and it would count as new.
    pub fn expire(self, cutoff: Timestamp, most: usize) -> Result<usize> {
        let delete = "DELETE FROM jobs WHERE received IN (
                          SELECT received FROM jobs WHERE received < ?1 AND finished < ?1
                          AND received NOT IN (SELECT job FROM (SELECT job, max(captured) FROM captures GROUP BY source))
                          LIMIT ?2)";
        self.execute(delete, [cutoff.as_microsecond(), to_integer(most)])
    }
}
