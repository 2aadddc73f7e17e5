//! The solver threads, and the few jobs that wait for them.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use floodq_common::Status;
use floodq_queue::Lane;
use floodq_search::{Cache, Solver};
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::child;
use crate::pace::Pace;
use crate::task::{Task, Verdict};
use crate::worker::Worker;

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;
/// The longest that an outcome waits for others. Bursts save the broker two fifths of its work on quick boards.
const GATHER: Duration = Duration::from_millis(25);

pub struct Pool {
    state: Mutex<State>,
    work: Condvar,
    /// Told whenever a thread finds nothing to do.
    pub hunger: Notify,
    /// Told when the outcomes that have gathered must go.
    flush: Notify,
    /// A fair lock, which keeps those outcomes in order.
    turn: tokio::sync::Mutex<()>,
}

struct State {
    /// By lane, the more urgent first.
    waiting: [VecDeque<Arc<Task>>; Lane::ALL.len()],
    /// By thread: its task, and since when.
    running: Vec<Option<(Arc<Task>, Instant)>>,
    pace: Pace,
}

impl State {
    fn held(&self) -> usize {
        self.running.iter().flatten().count() + self.waiting.iter().map(VecDeque::len).sum::<usize>()
    }
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        let state = State { waiting: Default::default(), running: vec![None; threads], pace: Pace::default() };
        Self {
            state: Mutex::new(state),
            work: Condvar::new(),
            hunger: Notify::new(),
            flush: Notify::new(),
            turn: Default::default(),
        }
    }

    pub fn push(&self, lane: Lane, task: Arc<Task>) {
        self.lock().waiting[lane as usize].push_back(task);
        self.work.notify_one();
    }

    /// Whether a thread has nothing to do, and nothing waits for it.
    pub fn is_hungry(&self) -> bool {
        let state = self.lock();
        state.held() < state.running.len()
    }

    /// Waits for a moment while more jobs are in line, so that outcomes reach the broker in bursts.
    pub async fn gather(&self) {
        let flush = self.flush.notified();
        let _turn = self.turn.lock().await;
        if self.lock().waiting.iter().any(|waiting| !waiting.is_empty()) {
            let _ = timeout(GATHER, flush).await;
        }
        self.flush.notify_waiters();
    }

    pub fn is_empty(&self) -> bool {
        self.lock().held() == 0
    }

    /// How long the lane's oldest job has waited here for a thread.
    pub fn longest_wait(&self, lane: Lane) -> Duration {
        self.lock().waiting[lane as usize].front().map_or(Duration::ZERO, |task| task.received.elapsed())
    }

    pub fn with_pace<T>(&self, action: impl FnOnce(&mut Pace) -> T) -> T {
        action(&mut self.lock().pace)
    }

    /// Takes out the lane's waiting tasks.
    pub fn clear(&self, lane: Lane) -> VecDeque<Arc<Task>> {
        std::mem::take(&mut self.lock().waiting[lane as usize])
    }

    /// Stops the chosen tasks that run, and takes out those that wait.
    pub fn stop(&self, chosen: impl Fn(&Task) -> bool) -> Vec<Arc<Task>> {
        let mut state = self.lock();
        state.running.iter().flatten().filter(|(task, _)| chosen(task)).for_each(|(task, _)| task.stop.stop());
        let mut taken = Vec::new();
        for waiting in &mut state.waiting {
            let (out, kept): (VecDeque<_>, _) = waiting.drain(..).partition(|task| chosen(task));
            *waiting = kept;
            taken.extend(out);
        }
        taken
    }

    /// The id of a job whose search has ignored its time limit.
    pub fn hung_job(&self) -> Option<String> {
        let state = self.lock();
        let hung = state.running.iter().flatten().find(|(task, since)| since.elapsed() > task.patience());
        hung.map(|(task, _)| task.id().into())
    }

    /// Notes the end of the thread's task, and waits for its next.
    fn next(&self, thread: usize) -> Arc<Task> {
        let mut state = self.lock();
        if let Some((_, since)) = state.running[thread].take() {
            state.pace.record(since.elapsed());
        }
        loop {
            if let Some(task) = state.waiting.iter_mut().find_map(VecDeque::pop_front) {
                state.running[thread] = Some((task.clone(), Instant::now()));
                return task;
            }
            self.hunger.notify_one();
            self.flush.notify_waiters();
            state = self.work.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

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
                let task = worker.pool.next(thread);
                let verdict = solve(&worker, &solver, &task);
                worker.settle(task, verdict);
            }
        })?;
    }
    Ok(())
}

fn solve(worker: &Worker, solver: &Solver, task: &Task) -> Verdict {
    tracing::debug!(job_id = task.id(), queue = task.origin.name(), "started");
    worker.metrics.count_start(task.origin, &task.stamps);
    worker.metrics.running.inc();
    let solver = solver.clone().stop_flag(task.stop.clone());
    let result = catch_unwind(AssertUnwindSafe(|| child::run(&solver, task.job.clone(), worker.must_panic_on(task))));
    worker.metrics.running.dec();
    match result {
        Ok(outcome) if outcome.status == Status::Bounded && task.stop.is_stopped() => Verdict::Unfinished,
        Ok(outcome) => outcome.into(),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Verdict::Crashed(format!("the solver panicked: {}", text.unwrap_or("no reason given")))
        }
    }
}
