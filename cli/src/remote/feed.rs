//! The boards of `submit`'s inputs, read on a thread of their own since reading blocks.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Context;
use floodq_common::{Job, Outcome};
use floodq_queue::{Lane, Message};
use tokio::sync::mpsc;

use crate::input::{InputArgs, Progress};
use crate::output::SearchArgs;

/// Up to this many boards are interactive.
const MOST_INTERACTIVE: usize = 16;
/// An input that pauses this long is not waited for to learn its size.
const PAUSE: Duration = Duration::from_millis(500);
const READ_AHEAD: usize = 64;

/// A job, or the outcome of a board that cannot be read.
pub type Board = Result<Job, Box<Outcome>>;

pub struct Feed {
    ahead: VecDeque<Board>,
    rest: mpsc::Receiver<Board>,
    /// The lane of the first boards. Any after them are bulk.
    first_lane: Lane,
    pub progress: Progress,
}

impl Feed {
    /// Starts reading, and waits until it is clear whether the boards are few or many.
    pub async fn start(input: &InputArgs, search: &SearchArgs) -> anyhow::Result<Self> {
        let (jobs, search) = (input.jobs(), search.clone());
        let (boards, mut rest) = mpsc::channel(READ_AHEAD);
        let progress = jobs.progress();
        let read = move || {
            for mut board in jobs {
                board.iter_mut().for_each(|job| search.apply(job));
                if boards.blocking_send(board).is_err() {
                    break;
                }
            }
        };
        std::thread::Builder::new().name("input".into()).spawn(read).context("cannot start a thread")?;
        let mut ahead = VecDeque::from_iter(rest.recv().await);
        while ahead.len() <= MOST_INTERACTIVE
            && let Ok(Some(board)) = tokio::time::timeout(PAUSE, rest.recv()).await
        {
            ahead.push_back(board);
        }
        let first_lane = if ahead.len() > MOST_INTERACTIVE { Lane::Bulk } else { Lane::Interactive };
        Ok(Self { ahead, rest, first_lane, progress })
    }

    /// The next board. It is safe to cancel.
    pub async fn next(&mut self) -> Option<Board> {
        match self.ahead.pop_front() {
            Some(board) => Some(board),
            None => self.rest.recv().await,
        }
    }

    pub fn lane(&self, place: u64) -> Lane {
        if place < MOST_INTERACTIVE as u64 { self.first_lane } else { Lane::Bulk }
    }

    /// Whether the input has ended with at most one board. Ask before taking any.
    pub fn is_single(&self) -> bool {
        self.ahead.len() <= 1 && self.rest.is_closed() && self.rest.is_empty()
    }

    /// A hash that is the same when the same command is run again on the same files. Ask before taking any board.
    pub fn fingerprint(&self, input: &InputArgs) -> String {
        let files = input.inputs.iter().map(|name| {
            let file = std::fs::metadata(name).ok().filter(|file| file.is_file());
            (name, file.map(|file| (std::fs::canonicalize(name).ok(), file.len(), file.modified().ok())))
        });
        // The first job shows the options, and tells one standard input from another.
        let first = self.ahead.front().map(Message::encode).unwrap_or_default();
        Job::id_of_body(&[format!("{:?}", Vec::from_iter(files)).into_bytes(), first].concat())
    }
}
