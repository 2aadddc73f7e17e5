//! What the routes share.

use std::sync::Arc;

use axum::http::StatusCode;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::error::Problem;
use crate::jobs::Jobs;
use crate::settings::Limits;
use crate::sources::watch::Checks;

/// Requests that may wait for their turn at heavy work. Each holds its body.
const MOST_WAITING: usize = 128;

#[derive(Clone)]
pub(crate) struct App {
    pub(super) jobs: Arc<Jobs>,
    pub(super) limits: Limits,
    /// Reads pictures and files.
    pub(super) readers: WorkLimit,
    /// Searches for hints.
    pub(super) advisers: WorkLimit,
    pub(super) checks: Checks,
    pub(super) public_url: Option<String>,
    pub(super) draining: CancellationToken,
}

impl App {
    pub fn new(jobs: Arc<Jobs>, checks: Checks, public_url: Option<String>, draining: CancellationToken) -> Self {
        let limits = jobs.limits;
        let [readers, advisers] = [(); 2].map(|()| WorkLimit::new(limits.threads));
        Self { jobs, limits, readers, advisers, checks, public_url, draining }
    }

    /// A misspelled name must not look like a batch that needs nothing.
    pub(super) async fn require_batch(&self, name: &str) -> Result<(), Problem> {
        let missing = Problem::new(StatusCode::NOT_FOUND, format!("there is no batch called {name:?}"));
        let name = name.to_owned();
        self.jobs.read(move |archive| archive.has_batch(&name)).await?.then_some(()).ok_or(missing)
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
        Self { admitted: Arc::new(Semaphore::new(at_once + MOST_WAITING)), working: Arc::new(Semaphore::new(at_once)) }
    }

    /// Does `work` on a thread of its own, once it is its turn.
    pub async fn take<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let busy = || Problem::new(StatusCode::TOO_MANY_REQUESTS, "the server is busy: try again shortly");
        let _admitted = self.admitted.try_acquire().map_err(|_| busy())?;
        let turn = Arc::clone(&self.working).acquire_owned().await.map_err(|_| busy())?;
        let work = move || {
            let _turn = turn;
            work()
        };
        let done = tokio::task::spawn_blocking(work).await;
        done.map_err(|_| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "floodq panicked: please report this input"))?
    }
}
