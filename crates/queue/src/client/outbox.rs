//! The jobs of a submission on their way to the broker: gathered into packs if asked, under a window of confirms.

use std::collections::VecDeque;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use crate::error::Error;
use crate::headers::{Headers, now_ms};
use crate::message::{Message, ReplyTo};
use crate::pack::{self, Destination};
use crate::publisher::Publisher;
use crate::topology::{JOBS_V2, JobQueue, Lane};

/// The messages, and their bytes, that may await confirms.
const WINDOW: usize = 1024;
const WINDOW_BYTES: usize = 4 << 20;
/// A pack of typical boards then fits in a worker's slice, and its messages cost the broker a few percent of that.
const PACK_JOBS: usize = 2000;
const PACK_BYTES: usize = 1 << 20;
/// How long a pack that is not full waits for more of the input.
const PACK_WAIT: Duration = Duration::from_millis(200);

type Confirm = futures_util::future::BoxFuture<'static, Result<(), Error>>;

struct Unconfirmed {
    /// The place in the input of its first board.
    place: u64,
    boards: u64,
    bytes: usize,
    confirm: Confirm,
}

#[derive(Debug)]
struct OpenPack {
    place: u64,
    jobs: usize,
    text: Vec<u8>,
    deadline: Instant,
}

pub(super) struct Outbox {
    pub publisher: Publisher,
    /// Whether anything was sent that a worker of the first release cannot take.
    pub needs_new_worker: bool,
    asked_at: u64,
    sends_packs: bool,
    open: Option<OpenPack>,
    unconfirmed: VecDeque<Unconfirmed>,
    unconfirmed_bytes: usize,
}

impl Outbox {
    pub fn new(publisher: Publisher, asked_at: u64, sends_packs: bool) -> Self {
        let unconfirmed = VecDeque::new();
        Self {
            publisher,
            needs_new_worker: false,
            asked_at,
            sends_packs,
            open: None,
            unconfirmed,
            unconfirmed_bytes: 0,
        }
    }

    pub fn has_room(&self) -> bool {
        self.unconfirmed.len() < WINDOW && self.unconfirmed_bytes < WINDOW_BYTES
    }

    /// The place of the first board that the broker has yet to confirm.
    pub fn first_unconfirmed(&self) -> Option<u64> {
        let open = self.open.as_ref().map(|open| open.place);
        self.unconfirmed.front().map(|oldest| oldest.place).into_iter().chain(open).min()
    }

    pub fn headers(&self) -> Headers {
        Headers { asked_at: Some(self.asked_at), ..Headers::default() }
    }

    pub fn send_job(&mut self, place: u64, body: &[u8], lane: Lane) {
        if !self.sends_packs {
            let headers = Headers { sent_at: Some(now_ms()), ..self.headers() };
            return self.send(place, Message::encoded_job(body.into(), lane, &headers));
        }
        if self.open.as_ref().is_some_and(|open| open.text.len() + body.len() > PACK_BYTES) {
            self.flush();
        }
        let new = || OpenPack { place, jobs: 0, text: Vec::new(), deadline: Instant::now() + PACK_WAIT };
        let open = self.open.get_or_insert_with(new);
        open.text.extend_from_slice(body);
        open.text.push(b'\n');
        open.jobs += 1;
        if open.jobs == PACK_JOBS {
            self.flush();
        }
    }

    /// Publishes the one message that stands for the board at `place`.
    pub fn send(&mut self, place: u64, message: Message) {
        self.needs_new_worker |= message.exchange == JOBS_V2;
        let (bytes, confirm) = (message.body.len(), self.publisher.publish(message).boxed());
        self.await_confirm(Unconfirmed { place, boards: 1, bytes, confirm });
    }

    /// Sends the pack that is being filled.
    pub fn flush(&mut self) {
        let Some(OpenPack { place, jobs, text, .. }) = self.open.take() else { return };
        let (publisher, bytes) = (self.publisher.clone(), text.len());
        let headers = Headers { sent_at: Some(now_ms()), ..self.headers() };
        // A task sends it at once, and a set of one ends that task if the submission is dropped.
        let mut task = JoinSet::new();
        task.spawn(async move {
            let destination = Destination::Jobs(JobQueue::Packs, ReplyTo::default());
            let refused = pack::publish(&publisher, &text, &destination, &headers).await?;
            refused.into_iter().next().map_or(Ok(()), |(_, error)| Err(error))
        });
        let stopped = Err(Error::Lost("the publisher has stopped"));
        let confirm = async move { task.join_next().await.and_then(Result::ok).unwrap_or(stopped) }.boxed();
        self.needs_new_worker = true;
        self.await_confirm(Unconfirmed { place, boards: jobs as u64, bytes, confirm });
    }

    fn await_confirm(&mut self, message: Unconfirmed) {
        self.unconfirmed_bytes += message.bytes;
        self.unconfirmed.push_back(message);
    }

    /// Waits for the oldest message's confirm, and returns its number of boards. It is safe to cancel.
    ///
    /// After an error the outbox must not be used, except to ask which board was not confirmed.
    pub async fn next_confirm(&mut self) -> Result<u64, Error> {
        loop {
            let deadline = self.open.as_ref().map(|open| open.deadline).filter(|_| self.has_room());
            tokio::select! {
                Some(result) = async { Some(self.unconfirmed.front_mut()?.confirm.as_mut().await) } => break result?,
                Some(()) = async { sleep_until(deadline?).await; Some(()) } => self.flush(),
                else => std::future::pending().await,
            }
        }
        let (boards, bytes) = self.unconfirmed.pop_front().map_or((0, 0), |oldest| (oldest.boards, oldest.bytes));
        self.unconfirmed_bytes -= bytes;
        Ok(boards)
    }
}
