//! The boards of a submission. Those of an input are drawn on a thread of their own, since reading may block.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use floodq_common::{Job, Outcome};
use parking_lot::{Condvar, Mutex};
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::error::Error;
use crate::store::{Row, Store};

/// Up to this many boards are interactive.
const MAX_INTERACTIVE: usize = 16;
/// An input that pauses this long is not waited for to learn its size.
const PAUSE: Duration = Duration::from_millis(500);
/// The cells that are read ahead. Each board counts for at least [`MIN_WEIGHT`].
const READ_AHEAD_CELLS: usize = 1 << 19;
const MIN_WEIGHT: usize = 1 << 9;
/// Waking up for each board would cost more than reading it, so boards gather this long.
const GATHER: Duration = Duration::from_millis(2);

/// A job, or the outcome of a board that cannot be read.
pub(crate) type Input = Result<Job, Box<Outcome>>;

pub(crate) struct Boards {
    origin: Origin,
    /// Whether there is known to be one board at most.
    pub is_single: bool,
    /// Whether no more than [`MAX_INTERACTIVE`] had come at the start.
    were_few: bool,
}

enum Origin {
    Input(Feed),
    Retries { rows: VecDeque<Row>, adjust: Adjust },
}

type Adjust = Box<dyn FnMut(&mut Job) + Send>;

impl Boards {
    pub fn of_input(feed: Feed) -> Self {
        let count = feed.ready.len();
        Self {
            is_single: feed.has_ended && count <= 1,
            were_few: count <= MAX_INTERACTIVE,
            origin: Origin::Input(feed),
        }
    }

    pub fn of_retries(rows: VecDeque<Row>, adjust: Adjust) -> Self {
        let count = rows.len();
        Self { is_single: count <= 1, were_few: count <= MAX_INTERACTIVE, origin: Origin::Retries { rows, adjust } }
    }

    pub fn are_retries(&self) -> bool {
        matches!(self.origin, Origin::Retries { .. })
    }

    /// Whether they count as interactive, now that `read` of them have been taken.
    pub fn are_few(&self, read: u64) -> bool {
        self.were_few && read <= MAX_INTERACTIVE as u64
    }

    /// The next of the boards that have been received.
    pub fn pop(&mut self, store: &Store) -> Result<Option<Input>, Error> {
        match &mut self.origin {
            Origin::Input(feed) => Ok(feed.ready.pop_front()),
            Origin::Retries { rows, adjust } => {
                let Some(row) = rows.pop_front() else { return Ok(None) };
                let Some(mut job) = store.member(row)?.job_to_retry() else { return self.pop(store) };
                adjust(&mut job);
                Ok(Some(Ok(job)))
            }
        }
    }

    /// Waits until more boards or the end have come, if all earlier ones have been taken. It is safe to cancel.
    pub async fn receive(&mut self) -> Result<(), Error> {
        match &mut self.origin {
            Origin::Input(feed) if feed.ready.is_empty() && !feed.has_ended => feed.receive().await,
            _ => std::future::pending().await,
        }
    }

    /// Whether every board has been taken.
    pub fn is_finished(&self) -> bool {
        match &self.origin {
            Origin::Input(feed) => feed.has_ended && feed.ready.is_empty(),
            Origin::Retries { rows, .. } => rows.is_empty(),
        }
    }
}

#[derive(Debug, Default)]
struct Shared {
    state: Mutex<State>,
    has_room: Condvar,
    has_news: Notify,
}

#[derive(Debug, Default)]
struct State {
    boards: VecDeque<Input>,
    weight: usize,
    /// Set by the thread at the end of the input, and by the feed when it is dropped.
    has_ended: bool,
    failure: Option<Error>,
}

#[derive(Debug)]
pub(crate) struct Feed {
    shared: Arc<Shared>,
    ready: VecDeque<Input>,
    has_ended: bool,
}

impl Feed {
    /// Starts reading, and waits until it is clear whether the boards are few or many.
    pub async fn start(inputs: impl Iterator<Item = Input> + Send + 'static) -> Result<Self, Error> {
        let shared = Arc::<Shared>::default();
        let mut feed = Self { shared: shared.clone(), ready: VecDeque::new(), has_ended: false };
        let read = move || {
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| shared.fill(inputs)));
            let mut state = shared.state.lock();
            state.failure = result.err().map(|_| Error::System("reading the boards panicked".into()));
            state.has_ended = true;
            shared.has_news.notify_one();
        };
        let thread = std::thread::Builder::new().name("input".into()).spawn(read);
        thread.map_err(|error| Error::System(format!("cannot start a thread: {error}")))?;
        feed.receive().await?;
        while feed.ready.len() <= MAX_INTERACTIVE
            && !feed.has_ended
            && let Ok(result) = timeout(PAUSE, feed.receive()).await
        {
            result?;
        }
        Ok(feed)
    }

    /// Waits for more boards, or for the end. It is safe to cancel.
    async fn receive(&mut self) -> Result<(), Error> {
        loop {
            {
                let mut state = self.shared.state.lock();
                if !state.boards.is_empty() || state.has_ended {
                    self.ready.append(&mut state.boards);
                    self.has_ended = state.has_ended;
                    state.weight = 0;
                    self.shared.has_room.notify_one();
                    return state.failure.clone().map_or(Ok(()), Err);
                }
            }
            self.shared.has_news.notified().await;
            if !self.shared.state.lock().has_ended {
                let _ = timeout(GATHER, self.shared.has_news.notified()).await;
            }
        }
    }

    pub fn peek(&self) -> Option<&Input> {
        self.ready.front()
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.shared.state.lock().has_ended = true;
        self.shared.has_room.notify_one();
    }
}

impl Shared {
    fn fill(&self, inputs: impl Iterator<Item = Input>) {
        for input in inputs {
            let cells = input.as_ref().map_or(0, |job| job.board.rows.iter().map(String::len).sum());
            let mut state = self.state.lock();
            state.boards.push_back(input);
            state.weight += cells.max(MIN_WEIGHT);
            if state.boards.len() == 1 || state.weight >= READ_AHEAD_CELLS {
                self.has_news.notify_one();
            }
            self.has_room.wait_while(&mut state, |state| state.weight >= READ_AHEAD_CELLS && !state.has_ended);
            if state.has_ended {
                break;
            }
        }
    }
}
