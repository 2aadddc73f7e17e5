//! Solving on the server's own threads.

use std::sync::Arc;

use floodq_common::{Job, Outcome};
use floodq_search::{Cache, Solver};
use tokio::sync::Semaphore;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinSet;

use super::backlog::Lanes;
use super::searches::{Search, StopOnDrop};
use super::service::Jobs;
use crate::archive::{Bounds, Entry, Key, Stored};

const CACHE_BYTES: usize = 32 << 20;

/// Each lane may use every thread. Together they get one more, so that a single board starts at once during a batch.
pub(super) fn start(jobs: &Arc<Jobs>, lanes: Lanes, background: &mut JoinSet<()>) {
    let solver = Solver::new().memory_limit(jobs.limits.memory_per_search()).cache(Cache::new(CACHE_BYTES));
    let threads = Arc::new(Semaphore::new(jobs.limits.threads + 1));
    for (_, keys) in lanes {
        background.spawn(work_through(keys, Arc::clone(jobs), solver.clone(), Arc::clone(&threads)));
    }
}

async fn work_through(mut keys: UnboundedReceiver<Key>, jobs: Arc<Jobs>, solver: Solver, threads: Arc<Semaphore>) {
    let mut running = JoinSet::new();
    while let Some(key) = keys.recv().await {
        if running.len() >= jobs.limits.threads {
            running.join_next().await;
        }
        let thread = Arc::clone(&threads).acquire_owned().await;
        let (jobs, solver) = (Arc::clone(&jobs), solver.clone());
        running.spawn(async move {
            work(jobs, solver, key).await;
            drop(thread);
        });
    }
}

async fn work(jobs: Arc<Jobs>, solver: Solver, key: Key) {
    // This runs in step with the commits, so no cancel or retry can come between the look-up and the listing.
    let begin = |jobs: &Jobs, stored: Option<Stored>| match stored? {
        Stored { key, asked, entry: Entry::Pending(pending) } => Some((jobs.searches.begin(key)?, pending.job, asked)),
        _ => None,
    };
    let Some((search, job, asked)) = jobs.persist(move |archive| archive.get(key), begin).await else { return };
    let outcome = solve(&jobs, solver, Arc::clone(&search), *job).await;
    if jobs.searches.is_listed(key, &search) {
        // The next search need not wait for this commit.
        tokio::spawn(async move { jobs.finish(outcome, asked).await });
    }
}

async fn solve(jobs: &Jobs, solver: Solver, search: Arc<Search>, mut job: Job) -> Outcome {
    job.memory_limit_bytes = job.memory_limit_bytes.map(|bytes| bytes.min(jobs.limits.memory_per_search()));
    let (stop, spare) = (StopOnDrop(search.stop.clone()), job.clone());
    let solver = solver.stop_flag(stop.0.clone()).on_progress(move |progress| {
        *search.bounds.lock() = Some(Bounds { length: progress.length, lower_bound: progress.lower_bound });
    });
    let outcome = tokio::task::spawn_blocking(move || solver.run(job)).await;
    outcome.unwrap_or_else(|_| Outcome::failed(spare, "the solver panicked: please report this board"))
}
