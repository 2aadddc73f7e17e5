//! The solver threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use floodq_search::{Cache, Solver};

use crate::child;
use crate::metrics::queue_label;
use crate::pack::Pack;
use crate::pool::{Priority, Work};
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
                match worker.pool.next(thread) {
                    Work::Job(task) => worker.settle(task.clone(), solve(&worker, &solver, &task)),
                    Work::Pack(pack) => solve_pack(&worker, &solver, thread, &pack),
                }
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
        let withdrawn = || worker.is_withdrawn(&task).then_some(Verdict::Unfinished);
        let verdict = refusal.or_else(withdrawn).unwrap_or_else(|| solve(worker, solver, &task));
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
    let (solver, panic_on) = (solver.clone().stop_flag(task.stop.clone()), worker.options.panic_on.as_deref());
    let result = catch_unwind(AssertUnwindSafe(|| child::run(&solver, task.job.clone(), panic_on)));
    worker.metrics.running.dec();
    match result {
        Ok(outcome) => task.judge(outcome),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Verdict::Crashed(format!("the solver panicked: {}", text.unwrap_or("no reason given")))
        }
    }
}
