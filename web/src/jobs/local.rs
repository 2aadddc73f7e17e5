//! Solving on the server's own threads.

use std::sync::Arc;

use floodq_common::{Job, Outcome};
use floodq_search::{Cache, Solver, StopFlag};
use tokio::task::JoinSet;

use super::{Jobs, lock};

const CACHE_BYTES: usize = 32 << 20;

/// Stops a search when whoever awaits it has gone.
#[derive(Default)]
pub(crate) struct StopOnDrop(pub StopFlag);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

pub(super) fn start(jobs: &Arc<Jobs>, background: &mut JoinSet<()>) {
    let solver = Solver::new().memory_limit(jobs.limits.memory_a_search()).cache(Cache::new(CACHE_BYTES));
    for _ in 0..jobs.limits.threads {
        let (jobs, solver) = (Arc::clone(jobs), solver.clone());
        background.spawn(async move {
            while let Some(id) = jobs.line.pop().await {
                // The flag is listed before the job is looked up, so a cancel is seen by one or the other.
                let stop = StopOnDrop::default();
                lock(&jobs.running).insert(id.clone(), stop.0.clone());
                if let Some(job) = jobs.still_pending(&id).await {
                    let outcome = solve(&jobs, solver.clone().stop_flag(stop.0.clone()), job).await;
                    if !stop.0.is_stopped() {
                        // The next search need not wait for this commit.
                        let jobs = Arc::clone(&jobs);
                        tokio::spawn(async move { jobs.finish(outcome).await });
                    }
                }
                lock(&jobs.running).remove(&id);
            }
        });
    }
}

async fn solve(jobs: &Jobs, solver: Solver, mut job: Job) -> Outcome {
    job.memory_limit_bytes = job.memory_limit_bytes.map(|bytes| bytes.min(jobs.limits.memory_a_search()));
    let spare = job.clone();
    let outcome = tokio::task::spawn_blocking(move || solver.run(job)).await;
    outcome.unwrap_or_else(|_| Outcome::failed(spare, "the solver panicked: please report this board"))
}
