//! What the solver threads are working on, and the little that waits for them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use floodq_queue::{JobQueue, Lane};
use parking_lot::{Condvar, Mutex};
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::pace::Pace;
use crate::pack::{Pack, SLICE};
use crate::task::Task;

/// The longest that an outcome waits for others. Bursts save the broker two fifths of its work on quick boards.
const GATHER: Duration = Duration::from_millis(25);
/// A search that has run this long on one thread is worth starting again on several.
const HELP_AFTER: Duration = Duration::from_secs(1);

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
            JobQueue::Single(Lane::Interactive) => Self::Interactive,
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
    waiting: [VecDeque<(Arc<Pack>, Instant)>; Priority::ALL.len()],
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

    pub fn push(&self, work: Arc<Pack>) {
        self.state.lock().waiting[Priority::of(work.delivery.queue) as usize].push_back((work, Instant::now()));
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
        self.state.lock().waiting[priority as usize].front().is_some_and(|(work, _)| work.delivery.is_pack)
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
    pub fn clear(&self, priority: Priority) -> Vec<Arc<Pack>> {
        self.state.lock().waiting[priority as usize].drain(..).map(|(work, _)| work).collect()
    }

    /// Stops the chosen searches.
    pub fn stop(&self, is_chosen: impl Fn(&Task) -> bool) {
        self.state.lock().tasks().filter(|(task, _)| is_chosen(task)).for_each(|(task, _)| task.stop());
    }

    /// Shares the idle threads among the long searches that run alone.
    ///
    /// The threads stay free for new jobs, which then share the cores with those searches.
    pub fn lend_idle_threads(&self) {
        let state = self.state.lock();
        let lent: usize = state.tasks().map(|(task, _)| task.helpers.load(Ordering::Relaxed)).sum();
        let mut idle = state.running.len().saturating_sub(state.held() + lent);
        // Starting again costs what was done so far, which a search near its time limit cannot make up.
        let needs_help = |(task, since): &&(Arc<Task>, Instant)| {
            (HELP_AFTER..task.time_limit() / 2).contains(&since.elapsed()) && !task.stop_alone.is_stopped()
        };
        let hard = Vec::from_iter(state.tasks().filter(needs_help));
        for (place, (task, _)) in hard.iter().enumerate() {
            let share = idle.div_ceil(hard.len() - place);
            if share > 0 {
                idle -= share;
                task.helpers.store(share, Ordering::Release);
                task.stop_alone.stop();
            }
        }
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
    pub fn next(&self, thread: usize) -> Arc<Pack> {
        let mut state = self.state.lock();
        if let Some(Running { since, is_pack, .. }) = state.running[thread].take() {
            state.pace(is_pack).record(since.elapsed());
        }
        loop {
            if let Some((work, _)) = state.waiting.iter_mut().find_map(VecDeque::pop_front) {
                state.running[thread] =
                    Some(Running { since: Instant::now(), is_pack: work.delivery.is_pack, task: None });
                return work;
            }
            self.thread_idle.notify_one();
            self.flush.notify_waiters();
            self.has_work.wait(&mut state);
        }
    }
}
