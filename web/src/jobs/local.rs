//! Solving on the server's own threads.

use std::sync::Arc;

use floodq_common::{Job, Outcome};
use floodq_search::{Cache, Solver};
use tokio::task::JoinSet;

use super::searches::{Search, StopOnDrop};
use super::service::Jobs;
use crate::archive::{Bounds, Entry, Stored};

const CACHE_BYTES: usize = 32 << 20;

pub(super) fn start(jobs: &Arc<Jobs>, background: &mut JoinSet<()>) {
    let solver = Solver::new().memory_limit(jobs.limits.memory_a_search()).cache(Cache::new(CACHE_BYTES));
    for _ in 0..jobs.limits.threads {
        background.spawn(work(Arc::clone(jobs), solver.clone()));
    }
}

async fn work(jobs: Arc<Jobs>, solver: Solver) {
    while let Some((key, _)) = jobs.backlog.pop().await {
        // This runs in step with the commits, so no cancel or retry can come between the look-up and the listing.
        let begin = |jobs: &Jobs, stored: Option<Stored>| match stored? {
            Stored { key, entry: Entry::Pending(pending) } => Some((jobs.searches.begin(key)?, pending.job)),
            _ => None,
        };
        let Some((search, job)) = jobs.persist(move |archive| archive.get(key), begin).await else { continue };
        let outcome = solve(&jobs, solver.clone(), Arc::clone(&search), Arc::unwrap_or_clone(job)).await;
        if jobs.searches.is_listed(key, &search) {
            // The next search need not wait for this commit.
            let jobs = Arc::clone(&jobs);
            tokio::spawn(async move { jobs.finish(outcome).await });
        }
    }
}

async fn solve(jobs: &Jobs, solver: Solver, search: Arc<Search>, mut job: Job) -> Outcome {
    job.memory_limit_bytes = job.memory_limit_bytes.map(|bytes| bytes.min(jobs.limits.memory_a_search()));
    let (stop, spare) = (StopOnDrop(search.stop.clone()), job.clone());
    let solver = solver.stop_flag(stop.0.clone()).on_progress(move |progress| {
        *search.bounds.lock() = Some(Bounds { length: progress.length, lower_bound: progress.lower_bound });
    });
    let outcome = tokio::task::spawn_blocking(move || solver.run(job)).await;
    outcome.unwrap_or_else(|_| Outcome::failed(spare, "the solver panicked: please report this board"))
}
