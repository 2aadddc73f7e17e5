//! What can be done with jobs.
//!
//! Whatever follows a write runs on the archive's thread, right after the commit. So a caller that hangs up cannot
//! strand a job, and nobody can miss an outcome between looking for it and beginning to wait.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use floodq_common::{Cure, Job, Outcome, Status};
use floodq_queue::{Cancellation, Lane, Publisher};
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::runtime::Handle;

use super::backlog::Backlog;
use super::searches::Searches;
use super::waiters::{Ticket, Waiters};
use crate::archive::{
    Accepted, Archive, ArchiveError, Bounds, Entry, Key, Purpose, Recorded, Row, State, Transaction, source_meta,
};
use crate::metrics::Metrics;
use crate::settings::Limits;

type Result<T> = std::result::Result<T, ArchiveError>;

const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub(crate) struct Jobs {
    pub(super) archive: Archive,
    pub metrics: Metrics,
    pub limits: Limits,
    /// How many jobs of each running batch have no outcome yet, by the broker's count.
    pub awaited: Mutex<HashMap<String, u64>>,
    pub(super) backlog: Backlog,
    pub(super) waiters: Waiters,
    pub(super) searches: Searches,
    publisher: Option<Publisher>,
    runtime: Handle,
}

impl Jobs {
    pub(super) fn new(
        archive: Archive,
        metrics: Metrics,
        limits: Limits,
        backlog: Backlog,
        publisher: Option<Publisher>,
    ) -> Arc<Self> {
        let (awaited, waiters, searches) = Default::default();
        let runtime = Handle::current();
        Arc::new(Self { archive, metrics, limits, awaited, backlog, waiters, searches, publisher, runtime })
    }

    /// Archives all of `rows` or none, and gives the new jobs to the solvers.
    pub async fn submit(self: &Arc<Self>, rows: Vec<Row>, abandon_after: Option<Duration>) -> Result<Vec<Ticket>> {
        let limit = self.limits.pending;
        self.commit(
            move |archive| archive.accept(&rows, limit),
            move |jobs, accepted| accepted.into_iter().map(|accepted| jobs.admit(accepted, abandon_after)).collect(),
        )
        .await
    }

    /// Submits a board of `source`, unless it is the one that the source had before. Says whether it was new.
    ///
    /// A board that `is_one_of_many`, as in a folder, is new only if the source has never had it.
    pub async fn submit_board(
        self: &Arc<Self>,
        source: String,
        fingerprint: String,
        mut job: Job,
        is_one_of_many: bool,
    ) -> Result<bool> {
        let captured = Timestamp::now();
        job.meta = Some(source_meta(&source, captured));
        let row = match job.refusal(Cure::to_string) {
            Some(refusal) => Row::new(Outcome::invalid(job, refusal), None),
            None => Row::new(job, None),
        };
        let accept = move |archive: Transaction<'_>| {
            if archive.has_seen(&source, &fingerprint, is_one_of_many)? {
                return Ok(None);
            }
            // Callers who fill the backlog must not cost the day's board.
            let accepted = archive.accept(&[row], usize::MAX)?[0];
            archive.add_capture(accepted.job, &source, captured, Some(&fingerprint))?;
            Ok(Some(accepted))
        };
        self.commit(accept, |jobs, new| new.map(|new| jobs.admit(new, None)).is_some()).await
    }

    /// Searches again for the sources' boards that have failed, as each falls due.
    pub(super) async fn retry_failed_captures(self: &Arc<Self>) -> Result<()> {
        let limits = self.limits;
        let retry = move |archive: Transaction<'_>| -> Result<Vec<Accepted>> {
            let due = archive.take_failed_captures(Timestamp::now())?;
            due.into_iter().map(|job| archive.retry(job, usize::MAX, |job| limits.apply(job))).collect()
        };
        let admit = |jobs: &Self, retried: Vec<Accepted>| {
            for accepted in retried {
                jobs.admit(accepted, None);
            }
        };
        self.commit(retry, admit).await
    }

    pub async fn find(self: &Arc<Self>, id: String, batch: Option<String>, purpose: Purpose) -> Result<Option<Ticket>> {
        self.commit(
            move |archive| archive.find(&id, batch.as_deref(), purpose),
            |jobs, job| job.map(|job| jobs.waiters.ticket(job, None)),
        )
        .await
    }

    /// Searches again for one job.
    pub async fn retry(
        self: &Arc<Self>,
        id: String,
        batch: Option<String>,
        abandon_after: Option<Duration>,
        adjust: impl Fn(Job) -> Job + Send + 'static,
    ) -> Result<Option<Ticket>> {
        let limit = self.limits.pending;
        let retry = move |archive: Transaction<'_>| {
            let job = archive.find(&id, batch.as_deref(), Purpose::Change)?;
            job.map(|job| archive.retry(job, limit, adjust)).transpose()
        };
        let admit = move |jobs: &Self, mut accepted: Accepted| {
            // Someone is waiting for it, so it goes before batches even if it is in one.
            accepted.job.in_batch = false;
            jobs.admit(accepted, abandon_after)
        };
        self.commit(retry, move |jobs, accepted| accepted.map(|accepted| admit(jobs, accepted))).await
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
                for &key in &keys {
                    jobs.backlog.push_to(Lane::Bulk, key);
                }
                (keys.len(), left)
            },
        )
        .await
    }

    /// Cancels a job, and says whether it was pending.
    pub async fn cancel(self: &Arc<Self>, key: Key) -> Result<bool> {
        let announce = |jobs: &Self, cancelled: Option<(Recorded, Box<Job>)>| {
            let Some((recorded, job)) = cancelled else { return false };
            jobs.announce(&[recorded]);
            jobs.tell_workers(&Cancellation::job(&job));
            true
        };
        self.commit(move |archive| archive.cancel(key), announce).await
    }

    /// Cancels the pending jobs of a batch, and says how many there were.
    pub async fn cancel_batch(self: &Arc<Self>, batch: String) -> Result<usize> {
        let cancellation = Cancellation::batch(&batch);
        let cancel = move |archive: Transaction<'_>| {
            let mut cancelled = Vec::new();
            for job in archive.jobs_in_batch(&batch, [State::PENDING])? {
                cancelled.extend(archive.cancel(job.key)?.map(|(recorded, _)| recorded));
            }
            Ok(cancelled)
        };
        let announce = move |jobs: &Self, cancelled: Vec<Recorded>| {
            jobs.announce(&cancelled);
            jobs.tell_workers(&cancellation);
            cancelled.len()
        };
        self.commit(cancel, announce).await
    }

    /// Gives the board of a finished job another name. Says whether it had one to rename.
    pub async fn rename(self: &Arc<Self>, key: Key, name: Option<String>) -> Result<bool> {
        self.commit(move |archive| archive.rename(key, name), |_, renamed| renamed).await
    }

    /// Makes a search on this machine answer now with what it has. Any other pending job is cancelled.
    pub async fn stop(self: &Arc<Self>, key: Key) -> Result<()> {
        if self.searches.stop(key) { Ok(()) } else { self.cancel(key).await.map(drop) }
    }

    /// A job as callers see it: while it is pending, with the bounds of its search.
    pub fn show(&self, archive: Transaction<'_>, key: Key) -> Result<Option<Entry>> {
        let mut entry = archive.get(key)?.map(|stored| stored.entry);
        if let Some(Entry::Pending(pending)) = &mut entry {
            let earlier = pending.best.as_ref().and_then(|best| best.length.zip(best.lower_bound));
            let (length, lower_bound) = earlier.unwrap_or((usize::MAX, 0));
            let best =
                |now: Bounds| Bounds { length: now.length.min(length), lower_bound: now.lower_bound.max(lower_bound) };
            pending.progress = self.searches.bounds(key).map(best);
        }
        Ok(entry)
    }

    fn admit(&self, Accepted { job, is_new }: Accepted, abandon_after: Option<Duration>) -> Ticket {
        if is_new && job.is_pending() {
            self.backlog.push(job);
        } else if is_new {
            self.announce(&[Recorded { job, was_pending: false }]);
        }
        // Only the caller who started a search may make it depend on being watched.
        self.waiters.ticket(job, abandon_after.filter(|_| is_new))
    }

    fn tell_workers(&self, cancellation: &Cancellation) {
        if let Some(publisher) = &self.publisher {
            self.runtime.spawn(publisher.publish(cancellation.message()));
        }
    }

    /// Records the outcome of the job that was `asked` for then.
    pub(super) async fn finish(self: &Arc<Self>, outcome: Outcome, asked: i64) {
        let row = Row::new(outcome, Some(asked));
        self.persist(move |archive| archive.record(&[row]), |jobs, recorded| jobs.announce(&recorded)).await;
    }

    pub(super) fn announce(&self, recorded: &[Recorded]) {
        for alike in recorded.chunk_by(|one, other| one.job.state == other.job.state) {
            self.metrics.outcomes.with_label_values(&[alike[0].job.state.name()]).inc_by(alike.len() as u64);
        }
        for Recorded { job, .. } in recorded.iter().filter(|recorded| recorded.was_pending) {
            self.searches.end(job.key);
            self.waiters.announce(job.key);
        }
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

    pub(super) async fn commit<T: 'static, U: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(Transaction<'_>) -> Result<T> + Send + 'static,
        committed: impl FnOnce(&Self, T) -> U + Send + 'static,
    ) -> Result<U> {
        let jobs = Arc::clone(self);
        self.archive.call_then(work, move |value| committed(&jobs, value)).await.inspect_err(|error| {
            self.report(error);
            if let ArchiveError::Storage(_) = error {
                self.metrics.archive_writable.set(0);
            }
        })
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
