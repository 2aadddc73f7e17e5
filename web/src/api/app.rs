//! What the routes share.

use std::sync::Arc;

use axum::http::StatusCode;
use floodq_service::MAX_CONNECTIONS;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::error::Problem;
use super::memory::Budget;
use crate::archive::BatchSummary;
use crate::jobs::Jobs;
use crate::settings::Limits;
use crate::sources::watch::Checks;

/// Requests that may wait for their turn at heavy work. Each holds its body.
const MAX_WAITING: usize = 128;
/// API requests under way. The other connections are left for the health checks and the page's files.
const MAX_REQUESTS: usize = MAX_CONNECTIONS - 100;
/// Reading the largest picture takes over 300 MB, so one is read at once for each this much of the memory limit.
const MEMORY_PER_READER: u64 = 512 << 20;

#[derive(Clone)]
pub(crate) struct App {
    pub(super) jobs: Arc<Jobs>,
    pub(super) limits: Limits,
    /// Reads pictures and files.
    pub(super) readers: WorkLimit,
    /// Carries out hints and the other operations that search.
    pub(super) tools: WorkLimit,
    pub(super) requests: Arc<Semaphore>,
    pub(super) memory: Budget,
    pub(super) checks: Checks,
    pub(super) public_url: Option<String>,
    pub(super) draining: CancellationToken,
}

impl App {
    pub fn new(jobs: Arc<Jobs>, checks: Checks, public_url: Option<String>, draining: CancellationToken) -> Self {
        let limits = jobs.limits;
        let readers = WorkLimit::new((limits.memory / MEMORY_PER_READER).clamp(1, limits.threads as u64) as usize);
        let (tools, requests) = (WorkLimit::new(limits.threads), Arc::new(Semaphore::new(MAX_REQUESTS)));
        Self { jobs, limits, readers, tools, requests, memory: Budget::new(limits.body), checks, public_url, draining }
    }

    /// A misspelled name must not look like a batch that needs nothing.
    pub(super) async fn require_batch(&self, name: &str) -> Result<BatchSummary, Problem> {
        let missing = Problem::new(StatusCode::NOT_FOUND, format!("there is no batch called {name:?}"));
        let name = name.to_owned();
        self.jobs.read(move |archive| archive.batch(&name)).await?.ok_or(missing)
    }
}

/// Bounds the heavy work that is done during requests.
#[derive(Clone)]
pub(super) struct WorkLimit {
    admitted: Arc<Semaphore>,
    working: Arc<Semaphore>,
}

impl WorkLimit {
    fn new(at_once: usize) -> Self {
        Self { admitted: Arc::new(Semaphore::new(at_once + MAX_WAITING)), working: Arc::new(Semaphore::new(at_once)) }
    }

    /// Does `work` on a thread of its own, once it is its turn.
    pub async fn take<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let _admitted = self.admitted.try_acquire().map_err(|_| Problem::busy())?;
        let turn = Arc::clone(&self.working).acquire_owned().await.map_err(|_| Problem::busy())?;
        let work = move || {
            let _turn = turn;
            work()
        };
        let done = tokio::task::spawn_blocking(work).await;
        done.map_err(|_| Problem::internal("floodq panicked: please report this input"))?
    }
}
