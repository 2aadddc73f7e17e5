//! The boards of a submission, drawn on a thread of their own since reading may block.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use floodq_common::{Job, Outcome};
use parking_lot::{Condvar, Mutex};
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::error::Error;
use crate::topology::Lane;

/// Up to this many boards are interactive.
const MOST_INTERACTIVE: usize = 16;
/// An input that pauses this long is not waited for to learn its size.
const PAUSE: Duration = Duration::from_millis(500);
/// The cells that are read ahead. Each board counts for at least [`LEAST_WEIGHT`].
const READ_AHEAD_CELLS: usize = 1 << 19;
const LEAST_WEIGHT: usize = 1 << 9;
/// Waking up for each board would cost more than reading it, so boards gather this long.
const GATHER: Duration = Duration::from_millis(2);

/// A job, or the outcome of a board that cannot be read.
pub(super) type Input = Result<Job, Box<Outcome>>;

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
pub(super) struct Feed {
    shared: Arc<Shared>,
    ready: VecDeque<Input>,
    has_ended: bool,
    /// The lane of the first boards. Any after them are bulk.
    first_lane: Lane,
}

impl Feed {
    /// Starts reading, and waits until it is clear whether the boards are few or many.
    pub async fn start(inputs: impl Iterator<Item = Result<Input, Error>> + Send + 'static) -> Result<Self, Error> {
        let shared = Arc::<Shared>::default();
        let mut feed =
            Self { shared: shared.clone(), ready: VecDeque::new(), has_ended: false, first_lane: Lane::Bulk };
        let read = move || {
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| shared.fill(inputs)));
            let mut state = shared.state.lock();
            state.failure = result.unwrap_or_else(|_| Err(Error::System("reading the boards panicked".into()))).err();
            state.has_ended = true;
            shared.has_news.notify_one();
        };
        let thread = std::thread::Builder::new().name("input".into()).spawn(read);
        thread.map_err(|error| Error::System(format!("cannot start a thread: {error}")))?;
        feed.receive().await?;
        while feed.ready.len() <= MOST_INTERACTIVE
            && !feed.has_ended
            && let Ok(result) = timeout(PAUSE, feed.receive()).await
        {
            result?;
        }
        if feed.ready.len() <= MOST_INTERACTIVE {
            feed.first_lane = Lane::Interactive;
        }
        Ok(feed)
    }

    /// Waits for more boards, or for the end. It is safe to cancel.
    pub async fn receive(&mut self) -> Result<(), Error> {
        loop {
            {
                let mut state = self.shared.state.lock();
                if !state.boards.is_empty() || state.has_ended {
                    self.ready.append(&mut state.boards);
                    (self.has_ended, state.weight) = (state.has_ended, 0);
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

    /// The next of the boards that have been received.
    pub fn pop(&mut self) -> Option<Input> {
        self.ready.pop_front()
    }

    pub fn peek(&self) -> Option<&Input> {
        self.ready.front()
    }

    /// Whether every board has been popped.
    pub fn is_finished(&self) -> bool {
        self.has_ended && self.ready.is_empty()
    }

    pub fn lane(&self, place: u64) -> Lane {
        if place < MOST_INTERACTIVE as u64 { self.first_lane } else { Lane::Bulk }
    }

    /// Whether the input has ended with at most one board. Ask before taking any.
    pub fn is_single(&self) -> bool {
        self.has_ended && self.ready.len() <= 1
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.shared.state.lock().has_ended = true;
        self.shared.has_room.notify_one();
    }
}

impl Shared {
    fn fill(&self, inputs: impl Iterator<Item = Result<Input, Error>>) -> Result<(), Error> {
        for input in inputs {
            let input = input?;
            let cells = input.as_ref().map_or(0, |job| job.board.rows.iter().map(String::len).sum());
            let mut state = self.state.lock();
            state.boards.push_back(input);
            state.weight += cells.max(LEAST_WEIGHT);
            if state.boards.len() == 1 || state.weight >= READ_AHEAD_CELLS {
                self.has_news.notify_one();
            }
            self.has_room.wait_while(&mut state, |state| state.weight >= READ_AHEAD_CELLS && !state.has_ended);
            if state.has_ended {
                break;
            }
        }
        Ok(())
    }
}
