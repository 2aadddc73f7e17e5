//! Giving jobs their outcomes. A job's outcome is only ever replaced by a better one.

use std::sync::Arc;

use floodq_common::Outcome;

use super::entry::{Entry, Key, Pending, Stored};
use super::error::Result;
use super::transaction::Transaction;

/// An outcome that changed the archive.
#[derive(Debug, PartialEq)]
pub(crate) struct Recorded {
    pub key: Key,
    /// As the archive now holds it.
    pub outcome: Arc<Outcome>,
    /// Whether its job was waiting for it.
    pub was_pending: bool,
    /// Whether the archive had never heard of its job.
    pub is_new: bool,
}

impl Transaction<'_> {
    /// Keeps the best of `outcome` and what its job has so far.
    ///
    /// Other senders choose their own ids, so one may come with a board that is not the archived one. It must not
    /// answer that job, nor be lost: it goes under its id with `~` and the start of its board's hash.
    pub fn record(self, outcome: Outcome) -> Result<Option<Recorded>> {
        let mut outcome = Arc::new(outcome);
        let hash = Entry::Finished(Arc::clone(&outcome)).board_hash();
        while let Some(hash) = &hash
            && self.board_hash(&outcome.id)?.is_some_and(|stored| stored != *hash)
        {
            Arc::make_mut(&mut outcome).id += &format!("~{}", &hash[..8]);
        }
        let stored = self.find_exactly(&outcome.id, outcome.batch.as_deref())?;
        let was_pending = stored.as_ref().is_some_and(|stored| stored.entry.is_pending());
        if let Some(earlier) = stored.as_ref().and_then(|stored| stored.entry.outcome()) {
            // A message that comes twice is no answer to a retry.
            let is_repeat = outcome == *earlier;
            outcome = best_of(Arc::clone(earlier), outcome);
            if is_repeat || !was_pending && is_same_answer(&outcome, earlier) {
                return Ok(None);
            }
        }
        let (key, is_new) = (stored.as_ref().map(|stored| stored.key), stored.is_none());
        let key = self.write(key, Entry::Finished(Arc::clone(&outcome)), hash.as_deref())?.key;
        self.count_answer(key, &outcome)?;
        Ok(Some(Recorded { key, outcome, was_pending, is_new }))
    }

    /// Ends a job that is pending. It gets back the solution that it had before a retry, or else is `cancelled`.
    pub fn cancel(self, key: Key) -> Result<Option<Recorded>> {
        let Some(Stored { entry: Entry::Pending(Pending { job, best, .. }), .. }) = self.get(key)? else {
            return Ok(None);
        };
        let outcome = best.unwrap_or_else(|| Arc::new(Outcome::cancelled(Arc::unwrap_or_clone(job))));
        self.write(Some(key), Entry::Finished(Arc::clone(&outcome)), None)?;
        Ok(Some(Recorded { key, outcome, was_pending: true, is_new: false }))
    }
}

/// A job that was sent twice is solved twice, and its outcome should not change for that.
fn is_same_answer(later: &Outcome, earlier: &Outcome) -> bool {
    let mut later = later.clone();
    later.stats = earlier.stats;
    later == *earlier
}

/// The shorter solution, with the higher bound. Both searched the same board, so each one's bound holds for the other.
fn best_of(earlier: Arc<Outcome>, later: Arc<Outcome>) -> Arc<Outcome> {
    Arc::new(Arc::unwrap_or_clone(earlier).merge(Arc::unwrap_or_clone(later)))
}
