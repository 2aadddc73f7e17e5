//! What can be done with jobs.
//!
//! Whatever follows a write runs on the archive's thread, right after the commit. So a caller that hangs up cannot
//! strand a job, and nobody can miss an outcome between looking for it and beginning to wait.

use std::sync::Arc;
use std::time::Duration;

use floodq_common::{Job, Outcome, Status};
use floodq_queue::{Cancellation, Lane, Publisher};
use jiff::Timestamp;
use tokio::runtime::Handle;

use super::backlog::{Backlog, lane};
use super::searches::Searches;
use super::waiters::{Ticket, Waiters};
use crate::archive::{Accepted, Archive, ArchiveError, Bounds, Entry, Key, Recorded, Transaction};
use crate::metrics::Metrics;
use crate::settings::Limits;

type Result<T> = std::result::Result<T, ArchiveError>;

const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub(crate) struct Jobs {
    pub(super) archive: Archive,
    pub metrics: Metrics,
    pub limits: Limits,
    pub(super) backlog: Backlog,
    pub(super) waiters: Waiters,
    pub(super) searches: Searches,
    publisher: Option<Publisher>,
    runtime: Handle,
}

impl Jobs {
    pub(super) fn new(archive: Archive, metrics: Metrics, limits: Limits, publisher: Option<Publisher>) -> Arc<Self> {
        let (backlog, waiters, searches) = Default::default();
        Arc::new(Self { archive, metrics, limits, backlog, waiters, searches, publisher, runtime: Handle::current() })
    }

    /// Archives all of `entries` or none, and gives the new jobs to the solvers.
    pub async fn submit(self: &Arc<Self>, entries: Vec<Entry>, abandon_after: Option<Duration>) -> Result<Vec<Ticket>> {
        let limit = self.limits.pending;
        let admit = move |jobs: &Self, accepted: Accepted| {
            let lane = lane(accepted.stored.entry.batch().is_some());
            jobs.admit(accepted, lane, abandon_after)
        };
        self.commit(
            move |archive| archive.accept(entries, limit),
            move |jobs, accepted| accepted.into_iter().map(|accepted| admit(jobs, accepted)).collect(),
        )
        .await
    }

    /// Submits a board of `source`, unless it is the one that the source had before. Says whether it was new.
    pub async fn submit_capture(self: &Arc<Self>, source: String, fingerprint: String, job: Job) -> Result<bool> {
        let accept = move |archive: Transaction<'_>| {
            if archive.last_fingerprint(&source)?.as_ref() == Some(&fingerprint) {
                return Ok(None);
            }
            // Callers who fill the backlog must not cost the day's board.
            let accepted = archive.accept(vec![job.into()], usize::MAX)?.pop();
            let add =
                |new: &Accepted| archive.add_capture(new.stored.key, &source, Timestamp::now(), Some(&fingerprint));
            accepted.iter().try_for_each(add).map(|()| accepted)
        };
        self.commit(accept, |jobs, new| new.map(|new| jobs.admit(new, Lane::Interactive, None)).is_some()).await
    }

    pub async fn get(self: &Arc<Self>, id: String, batch: Option<String>) -> Result<Option<Ticket>> {
        self.commit(
            move |archive| archive.find(&id, batch.as_deref()),
            |jobs, stored| stored.map(|stored| jobs.waiters.ticket(stored, None)),
        )
        .await
    }

    /// Searches again for one job. Someone is waiting for it, so it goes before batches even if it is in one.
    pub async fn retry(
        self: &Arc<Self>,
        id: String,
        batch: Option<String>,
        abandon_after: Option<Duration>,
        adjust: impl Fn(Job) -> Job + Send + 'static,
    ) -> Result<Option<Ticket>> {
        let limit = self.limits.pending;
        self.commit(
            move |archive| {
                archive.find(&id, batch.as_deref())?.map(|job| archive.retry(job, limit, adjust)).transpose()
            },
            move |jobs, accepted| accepted.map(|accepted| jobs.admit(accepted, Lane::Interactive, abandon_after)),
        )
        .await
    }

    /// Searches again for the jobs of a batch. Says how many were retried, and how many there was no room for.
    pub async fn retry_batch(
        self: &Arc<Self>,
        batch: String,
        statuses: Vec<Status>,
        adjust: impl Fn(Job) -> Job + Send + 'static,
    ) -> Result<(usize, usize)> {
        let limit = self.limits.pending;
        self.commit(
            move |archive| archive.retry_batch(&batch, &statuses, limit, adjust),
            |jobs, (keys, left)| {
                keys.iter().for_each(|&key| jobs.backlog.push(key, Lane::Bulk));
                (keys.len(), left)
            },
        )
        .await
    }

    /// Cancels a job, and gives the outcome that it then has. `None` if it was not pending.
    pub async fn cancel(self: &Arc<Self>, key: Key) -> Result<Option<Arc<Outcome>>> {
        let withdraw = |jobs: &Self, cancelled: Option<Recorded>| {
            let outcome = Arc::clone(&cancelled.as_ref()?.outcome);
            jobs.withdraw(cancelled.as_slice(), &Cancellation::new(Some(outcome.id.clone()), outcome.batch.clone()));
            Some(outcome)
        };
        self.commit(move |archive| archive.cancel(key), withdraw).await
    }

    /// Cancels the pending jobs of a batch, and says how many there were.
    pub async fn cancel_batch(self: &Arc<Self>, batch: String) -> Result<usize> {
        let cancellation = Cancellation::new(None, Some(batch.clone()));
        self.commit(
            move |archive| {
                archive.pending_in_batch(&batch)?.iter().filter_map(|&key| archive.cancel(key).transpose()).collect()
            },
            move |jobs, cancelled: Vec<_>| {
                jobs.withdraw(&cancelled, &cancellation);
                cancelled.len()
            },
        )
        .await
    }

    /// Makes a search on this machine answer now with what it has. Any other pending job is cancelled.
    pub async fn stop(self: &Arc<Self>, key: Key) -> Result<()> {
        if self.searches.stop(key) { Ok(()) } else { self.cancel(key).await.map(drop) }
    }

    /// Adds the bounds of its search to a pending job.
    pub fn add_progress(&self, key: Key, entry: &mut Entry) {
        let Entry::Pending(pending) = entry else { return };
        let earlier = pending.best.as_ref().and_then(|best| best.length.zip(best.lower_bound));
        pending.progress = self.searches.bounds(key).map(|now| {
            let (length, lower_bound) = earlier.unwrap_or((usize::MAX, 0));
            Bounds { length: now.length.min(length), lower_bound: now.lower_bound.max(lower_bound) }
        });
    }

    fn admit(&self, Accepted { stored, is_new }: Accepted, lane: Lane, abandon_after: Option<Duration>) -> Ticket {
        match &stored.entry {
            Entry::Pending(_) if is_new => self.backlog.push(stored.key, lane),
            Entry::Finished(outcome) if is_new => self.announce(stored.key, outcome),
            _ => {}
        }
        // Only the caller who started a search may make it depend on being watched.
        self.waiters.ticket(stored, abandon_after.filter(|_| is_new))
    }

    fn withdraw(&self, cancelled: &[Recorded], cancellation: &Cancellation) {
        cancelled.iter().for_each(|cancelled| self.announce(cancelled.key, &cancelled.outcome));
        if let Some(publisher) = &self.publisher {
            self.runtime.spawn(publisher.publish(cancellation.message()));
        }
    }

    pub(super) async fn finish(self: &Arc<Self>, outcome: Outcome) {
        let announce = |jobs: &Self, kept: Option<Recorded>| kept.map(|kept| jobs.announce(kept.key, &kept.outcome));
        self.persist(move |archive| archive.record(outcome), announce).await;
    }

    pub(super) fn announce(&self, key: Key, outcome: &Arc<Outcome>) {
        tracing::debug!(job_id = outcome.id, status = outcome.status.name(), "archived");
        self.metrics.outcomes.with_label_values(&[outcome.status.name()]).inc();
        self.searches.end(key);
        self.waiters.announce(key, outcome);
    }

    /// Runs `work`, which must not write, beside the writes.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(Transaction<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.archive.read(work).await.inspect_err(|error| self.report(error))
    }

    fn report(&self, error: &ArchiveError) {
        if let ArchiveError::Storage(_) = error {
            tracing::error!("{error}");
            self.metrics.archive_errors.inc();
        }
    }

    async fn commit<T: 'static, U: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(Transaction<'_>) -> Result<T> + Send + 'static,
        committed: impl FnOnce(&Self, T) -> U + Send + 'static,
    ) -> Result<U> {
        let jobs = Arc::clone(self);
        self.archive.call_then(work, move |value| committed(&jobs, value)).await.inspect_err(|error| self.report(error))
    }

    /// Commits, however many tries it takes: there is no caller to hand a failure to.
    pub async fn persist<T: 'static, U: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(Transaction<'_>) -> Result<T> + Clone + Send + 'static,
        committed: fn(&Self, T) -> U,
    ) -> U {
        loop {
            match self.commit(work.clone(), committed).await {
                Ok(value) => return value,
                Err(_) => tokio::time::sleep(RETRY_PAUSE).await,
            }
        }
    }
}
