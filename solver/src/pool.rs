//! What the solver threads are working on, and the little that waits for them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use floodq_queue::{Delivery, JobQueue, Lane};
use parking_lot::{Condvar, Mutex};
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::pace::Pace;
use crate::pack::{Pack, SLICE};
use crate::task::Task;

/// The longest that an outcome waits for others. Bursts save the broker two fifths of its work on quick boards.
const GATHER: Duration = Duration::from_millis(25);

/// One message's worth of work for a thread.
pub enum Work {
    Job(Arc<Task>),
    Pack(Arc<Pack>),
}

impl Work {
    pub fn delivery(&self) -> &Arc<Delivery> {
        match self {
            Self::Job(task) => &task.delivery,
            Self::Pack(pack) => &pack.delivery,
        }
    }
}

/// Which work is started first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    Interactive,
    Remainder,
    Bulk,
}

impl Priority {
    /// The more urgent first.
    pub const ALL: [Self; 3] = [Self::Interactive, Self::Remainder, Self::Bulk];

    pub fn of(queue: JobQueue) -> Self {
        match queue {
            JobQueue::Single(Lane::Interactive) | JobQueue::SingleV2(Lane::Interactive) => Self::Interactive,
            JobQueue::Remainders => Self::Remainder,
            _ => Self::Bulk,
        }
    }
}

pub struct Pool {
    state: Mutex<State>,
    has_work: Condvar,
    /// Notified whenever a thread finds nothing to do.
    pub thread_idle: Notify,
    /// Notified when the outcomes that have gathered must go.
    flush: Notify,
    /// A fair lock, which keeps those outcomes in order.
    turn: tokio::sync::Mutex<()>,
}

struct State {
    /// By priority, each with when it came.
    waiting: [VecDeque<(Work, Instant)>; Priority::ALL.len()],
    /// By thread.
    running: Vec<Option<Running>>,
    job_pace: Pace,
    pack_pace: Pace,
}

#[derive(Clone)]
struct Running {
    since: Instant,
    is_pack: bool,
    /// The job that was started last, and when.
    task: Option<(Arc<Task>, Instant)>,
}

impl State {
    fn held(&self) -> usize {
        self.running.iter().flatten().count() + self.waiting.iter().map(VecDeque::len).sum::<usize>()
    }

    fn tasks(&self) -> impl Iterator<Item = &(Arc<Task>, Instant)> {
        self.running.iter().flatten().flat_map(|running| &running.task)
    }

    fn pace(&mut self, of_packs: bool) -> &mut Pace {
        if of_packs { &mut self.pack_pace } else { &mut self.job_pace }
    }
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        let (running, pace) = (vec![None; threads], Pace::default());
        Self {
            state: Mutex::new(State { waiting: Default::default(), running, job_pace: pace, pack_pace: pace }),
            has_work: Condvar::new(),
            thread_idle: Notify::new(),
            flush: Notify::new(),
            turn: Default::default(),
        }
    }

    pub fn push(&self, work: Work) {
        self.state.lock().waiting[Priority::of(work.delivery().queue) as usize].push_back((work, Instant::now()));
        self.has_work.notify_one();
    }

    /// Whether a thread has nothing to do, and nothing waits for it.
    pub fn needs_work(&self) -> bool {
        let state = self.state.lock();
        state.held() < state.running.len()
    }

    /// Waits for a moment while more jobs are in line, so that outcomes reach the broker in bursts.
    pub async fn gather(&self) {
        let flush = self.flush.notified();
        let _turn = self.turn.lock().await;
        if self.state.lock().waiting.iter().any(|waiting| !waiting.is_empty()) {
            let _ = timeout(GATHER, flush).await;
        }
        self.flush.notify_waiters();
    }

    pub fn is_empty(&self) -> bool {
        self.state.lock().held() == 0
    }

    /// How long the oldest work of this priority has waited here for a thread, if any waits.
    pub fn longest_wait(&self, priority: Priority) -> Option<Duration> {
        self.state.lock().waiting[priority as usize].front().map(|(_, since)| since.elapsed())
    }

    /// Whether the oldest work of this priority is a pack.
    pub fn is_pack_next(&self, priority: Priority) -> bool {
        matches!(self.state.lock().waiting[priority as usize].front(), Some((Work::Pack(_), _)))
    }

    /// Whether every thread is on a board that has clearly outlasted its pack's slice.
    pub fn is_stuck(&self) -> bool {
        let is_stuck = |running: &Running| running.is_pack && running.since.elapsed() > SLICE + SLICE / 8;
        self.state.lock().running.iter().all(|running| running.as_ref().is_some_and(is_stuck))
    }

    pub fn with_pace<T>(&self, of_packs: bool, action: impl FnOnce(&mut Pace) -> T) -> T {
        action(self.state.lock().pace(of_packs))
    }

    /// Takes out the waiting work of this priority.
    pub fn clear(&self, priority: Priority) -> Vec<Work> {
        self.state.lock().waiting[priority as usize].drain(..).map(|(work, _)| work).collect()
    }

    /// Stops the chosen jobs that run, and takes out the chosen single jobs that wait.
    pub fn stop(&self, is_chosen: impl Fn(&Task) -> bool) -> Vec<Arc<Task>> {
        let (mut state, mut taken) = (self.state.lock(), Vec::new());
        state.tasks().filter(|(task, _)| is_chosen(task)).for_each(|(task, _)| task.stop.stop());
        for waiting in &mut state.waiting {
            waiting.retain(|(work, _)| match work {
                Work::Job(task) if is_chosen(task) => {
                    taken.push(task.clone());
                    false
                }
                _ => true,
            });
        }
        taken
    }

    /// The id of a job whose search has ignored its time limit.
    pub fn hung_job(&self) -> Option<String> {
        let state = self.state.lock();
        state.tasks().find(|(task, since)| since.elapsed() > task.hung_after()).map(|(task, _)| task.id().into())
    }

    /// Notes that the thread begins a job of its pack, which [`Self::stop`] can reach from now on.
    pub fn begin(&self, thread: usize, task: Arc<Task>) {
        if let Some(running) = &mut self.state.lock().running[thread] {
            running.task = Some((task, Instant::now()));
        }
    }

    /// Notes the end of the thread's work, and waits for its next.
    pub fn next(&self, thread: usize) -> Work {
        let mut state = self.state.lock();
        if let Some(Running { since, is_pack, .. }) = state.running[thread].take() {
            state.pace(is_pack).record(since.elapsed());
        }
        loop {
            if let Some((work, _)) = state.waiting.iter_mut().find_map(VecDeque::pop_front) {
                let since = Instant::now();
                let task = if let Work::Job(task) = &work { Some((task.clone(), since)) } else { None };
                state.running[thread] = Some(Running { since, is_pack: task.is_none(), task });
                return work;
            }
            self.thread_idle.notify_one();
            self.flush.notify_waiters();
            self.has_work.wait(&mut state);
        }
    }
}
