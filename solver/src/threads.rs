//! The solver threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use floodq_common::{Job, Outcome, Status};
use floodq_search::{Cache, Solver};

use crate::child;
use crate::metrics::queue_label;
use crate::pack::Pack;
use crate::pool::Priority;
use crate::task::{Task, Verdict};
use crate::worker::Worker;

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Starts the threads. They last as long as the process.
pub fn start(worker: &Arc<Worker>) -> std::io::Result<()> {
    let solver = match worker.sizing.cache {
        0 => Solver::new(),
        bytes => Solver::new().cache(Cache::new(bytes.try_into().unwrap_or(usize::MAX))),
    };
    for thread in 0..worker.sizing.threads {
        let (worker, solver) = (worker.clone(), solver.clone());
        std::thread::Builder::new().name(format!("solver-{thread}")).stack_size(STACK_BYTES).spawn(move || {
            loop {
                solve_pack(&worker, &solver, thread, &worker.pool.next(thread));
            }
        })?;
    }
    Ok(())
}

fn solve_pack(worker: &Arc<Worker>, solver: &Solver, thread: usize, pack: &Arc<Pack>) {
    let _slice = worker.begin_slice(pack);
    while let Some(span) = pack.next_job() {
        let (task, refusal) = worker.decode(&pack.delivery, span);
        worker.pool.begin(thread, task.clone());
        // This comes after `begin`, so that a cancellation either is seen here or stops the search.
        let known = refusal.or_else(|| worker.known_verdict(&task));
        let verdict = known.unwrap_or_else(|| solve(worker, solver, &task));
        worker.keep_if_orphaned(&task, &verdict);
        worker.record(pack, task, verdict);
        let is_needed_elsewhere = worker.pool.longest_wait(Priority::Interactive).is_some();
        if is_needed_elsewhere || worker.shutdown.drain.is_cancelled() || !pack.delivery.is_held() {
            break;
        }
    }
}

fn solve(worker: &Worker, solver: &Solver, task: &Task) -> Verdict {
    tracing::debug!(job_id = task.id(), queue = queue_label(task.delivery.queue), "started");
    worker.metrics.count_start(&task.delivery);
    worker.metrics.running.inc();
    let result = catch_unwind(AssertUnwindSafe(|| search(solver, task, worker.options.panic_on.as_deref())));
    worker.metrics.running.dec();
    match result {
        Ok(outcome) => task.judge(outcome),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Verdict::Crashed(format!("the solver panicked: {}", text.unwrap_or("no reason given")))
        }
    }
}

/// Searches on this thread. If the pool lends idle threads to the job, it starts again on all of them.
fn search(solver: &Solver, task: &Task, panic_on: Option<&str>) -> Outcome {
    let began = Instant::now();
    let alone = child::run(&solver.clone().stop_flag(task.stop_alone.clone()), task.job.clone(), panic_on);
    let helpers = task.helpers.load(Ordering::Acquire);
    if helpers == 0 || alone.status != Status::Bounded || task.stop.is_stopped() {
        return alone;
    }
    tracing::debug!(job_id = task.id(), helpers, "idle threads help");
    let job = Job {
        time_limit_ms: task.job.time_limit_ms.map(|limit| limit.saturating_sub(began.elapsed().as_millis() as u64)),
        known_moves: alone.to_job().map(|job| job.known_moves).unwrap_or_default(),
        ..task.job.clone()
    };
    let together = solver.clone().threads(1 + helpers).stop_flag(task.stop.clone()).run(job);
    let mut outcome = if together.status.is_solved() { alone.merge(together) } else { together };
    if let Some(stats) = &mut outcome.stats {
        stats.seconds = began.elapsed().as_secs_f64();
    }
    outcome
}
