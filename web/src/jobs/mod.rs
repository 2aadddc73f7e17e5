//! A job's life: archived, lined up, solved here or by the workers, and announced to those who wait.
//!
//! Whatever follows a write runs on the archive's thread, right after the commit. So a caller that hangs up cannot
//! strand a job, and nobody can miss an outcome between looking for it and beginning to wait.

mod line;
mod local;
mod remote;
mod upkeep;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use floodq_common::{Job, Outcome};
use floodq_queue::{Cancellation, Lane, Publisher};
use floodq_search::StopFlag;
use floodq_service::Monitor;
use jiff::Timestamp;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::archive::{Archive, ArchiveError, Entry, Filter, Ledger, Listed};
use crate::metrics::Metrics;
use crate::{Limits, Solvers};
use line::Line;
pub(crate) use local::StopOnDrop;
pub(crate) use upkeep::keep_up;

/// At a start, a job that the broker took longer ago than this is sent again, in case it or its outcome was lost there.
const RESEND_AFTER: Duration = Duration::from_secs(3600);
const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub(crate) struct Jobs {
    archive: Archive,
    metrics: Metrics,
    limits: Limits,
    line: Line,
    waiters: Mutex<HashMap<String, watch::Sender<Option<Arc<Outcome>>>>>,
    /// The searches on local threads.
    running: Mutex<HashMap<String, StopFlag>>,
    publisher: Option<Publisher>,
    runtime: Handle,
}

/// A job as it stood when it was asked about, and the way to hear of its outcome.
pub(crate) struct Ticket {
    pub entry: Entry,
    news: Option<watch::Receiver<Option<Arc<Outcome>>>>,
}

impl Ticket {
    /// Waits until `entry` is an outcome. It is safe to cancel.
    pub async fn finished(&mut self) {
        if let Some(news) = &mut self.news
            && let Ok(Some(outcome)) = news.wait_for(Option::is_some).await.as_deref()
        {
            self.entry = Entry::Finished(Arc::clone(outcome));
        }
    }
}

impl Jobs {
    /// Lines up what was left pending, and sets the solvers going in `background`.
    pub async fn start(
        archive: Archive,
        metrics: Metrics,
        limits: Limits,
        solvers: Solvers,
        monitor: &Monitor,
        background: &mut JoinSet<()>,
    ) -> Result<Arc<Self>, ArchiveError> {
        let broker = match solvers {
            Solvers::Local => None,
            Solvers::Workers(broker) => Some(broker),
        };
        let line = Line::default();
        let sent_lately = |sent: Timestamp| broker.is_some() && sent > Timestamp::now() - RESEND_AFTER;
        for job in archive.call(|ledger| ledger.unfinished()).await? {
            if !job.sent.is_some_and(sent_lately) {
                line.push(job.id, lane(job.in_batch));
            }
        }
        let (waiters, running, publisher) = (Mutex::default(), Mutex::default(), broker.as_ref().map(Publisher::start));
        let runtime = Handle::current();
        let jobs = Arc::new(Self { archive, metrics, limits, line, waiters, running, publisher, runtime });
        match broker.zip(jobs.publisher.clone()) {
            Some((broker, publisher)) => remote::start(&jobs, &broker, publisher, monitor, background).await?,
            None => local::start(&jobs, background),
        }
        Ok(jobs)
    }

    /// Archives all of `entries` or none, and lines up the jobs that are new.
    pub async fn submit(self: &Arc<Self>, entries: Vec<Entry>) -> Result<Vec<Ticket>, ArchiveError> {
        let limit = self.limits.pending;
        self.commit(
            move |ledger| ledger.accept(entries, limit),
            |jobs, accepted| {
                for new in accepted.iter().filter(|accepted| accepted.is_new) {
                    match &new.entry {
                        Entry::Pending(job) => jobs.line.push(new.entry.id().into(), lane(job.batch.is_some())),
                        Entry::Finished(outcome) => jobs.announce(outcome),
                    }
                }
                accepted.into_iter().map(|accepted| jobs.ticket(accepted.entry)).collect()
            },
        )
        .await
    }

    pub async fn get(self: &Arc<Self>, id: String) -> Result<Option<Ticket>, ArchiveError> {
        self.commit(move |ledger| ledger.get(&id), |jobs, entry| entry.map(|entry| jobs.ticket(entry))).await
    }

    pub async fn list(self: &Arc<Self>, filter: Filter) -> Result<(Vec<Listed>, Option<i64>), ArchiveError> {
        self.commit(move |ledger| ledger.list(&filter), |_, page| page).await
    }

    /// Cancels a job if it is pending, and gives it as it then stands.
    pub async fn cancel(self: &Arc<Self>, id: String) -> Result<Option<Entry>, ArchiveError> {
        self.commit(
            move |ledger| Ok((ledger.cancel(&id)?, ledger.get(&id)?)),
            |jobs, (cancelled, entry)| {
                if let Some(outcome) = cancelled {
                    jobs.withdraw(&[Arc::clone(&outcome)], &Cancellation::new(Some(outcome.id.clone()), None));
                }
                entry
            },
        )
        .await
    }

    /// Cancels the pending jobs of a batch, and says how many there were.
    pub async fn cancel_batch(self: &Arc<Self>, batch: String) -> Result<usize, ArchiveError> {
        let cancellation = Cancellation::new(None, Some(batch.clone()));
        self.commit(
            move |ledger| {
                ledger.pending_in_batch(&batch)?.iter().filter_map(|id| ledger.cancel(id).transpose()).collect()
            },
            move |jobs, cancelled: Vec<_>| {
                jobs.withdraw(&cancelled, &cancellation);
                cancelled.len()
            },
        )
        .await
    }

    fn withdraw(&self, cancelled: &[Arc<Outcome>], cancellation: &Cancellation) {
        for outcome in cancelled {
            if let Some(search) = lock(&self.running).get(&outcome.id) {
                search.stop();
            }
            self.announce(outcome);
        }
        if let Some(publisher) = &self.publisher {
            self.runtime.spawn(publisher.publish(cancellation.message()));
        }
    }

    /// The job, unless it has been cancelled or answered since it was lined up.
    async fn still_pending(self: &Arc<Self>, id: &str) -> Option<Job> {
        let id = id.to_owned();
        match self.persist(move |ledger| ledger.get(&id), |_, entry| entry).await? {
            Entry::Pending(job) => Some(Arc::unwrap_or_clone(job)),
            Entry::Finished(_) => None,
        }
    }

    async fn finish(self: &Arc<Self>, outcome: Outcome) {
        let announce = |jobs: &Self, kept: Option<_>| kept.iter().for_each(|outcome| jobs.announce(outcome));
        self.persist(move |ledger| ledger.record(outcome), announce).await;
    }

    fn announce(&self, outcome: &Arc<Outcome>) {
        tracing::debug!(job_id = outcome.id, status = outcome.status.name(), "archived");
        self.metrics.outcomes.with_label_values(&[outcome.status.name()]).inc();
        if let Some(waiters) = lock(&self.waiters).remove(&outcome.id) {
            waiters.send_replace(Some(Arc::clone(outcome)));
        }
    }

    fn ticket(&self, entry: Entry) -> Ticket {
        let subscribe = || lock(&self.waiters).entry(entry.id().into()).or_default().subscribe();
        Ticket { news: entry.is_pending().then(subscribe), entry }
    }

    async fn commit<T: 'static, U: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(Ledger<'_>) -> Result<T, ArchiveError> + Send + 'static,
        committed: impl FnOnce(&Self, T) -> U + Send + 'static,
    ) -> Result<U, ArchiveError> {
        let jobs = Arc::clone(self);
        let result = self.archive.call_then(work, move |value| committed(&jobs, value)).await;
        if let Err(error @ ArchiveError::Storage(_)) = &result {
            tracing::error!("{error}");
            self.metrics.archive_errors.inc();
        }
        result
    }

    /// Commits, however many tries it takes: there is no caller to hand a failure to.
    async fn persist<T: 'static, U: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(Ledger<'_>) -> Result<T, ArchiveError> + Clone + Send + 'static,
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

fn lane(in_batch: bool) -> Lane {
    if in_batch { Lane::Bulk } else { Lane::Interactive }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
