//! Reading a RabbitMQ stream in order, across lost connections.

use std::time::Duration;

use futures_util::StreamExt;
use lapin::options::BasicAckOptions;
use lapin::types::AMQPValue;
use serde::de::DeserializeOwned;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use crate::backoff::Backoff;
use crate::broker::{Broker, ConnectionState, Session};
use crate::error::Error;
use crate::headers::Headers;
use crate::stream_ends::{Bookmark, first_since, last_entry, subscribe, with_bookmark};
use crate::topology::{PACK_RESULTS_LOG, PACKS_LOG, RESULTS_LOG};

/// The consumers of a stream that was deleted and declared again get nothing, so a quiet reader subscribes afresh.
const QUIET: Duration = Duration::from_secs(15);
/// How long a command with little to do waits for the broker.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

/// Where in a stream to start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// The oldest entry that is kept.
    First,
    /// This offset, or the oldest entry after it. If the stream is now shorter than that, it is read from the start.
    At(u64),
    /// After this entry. If the stream has been replaced since, it is read from the start.
    After(Bookmark),
    /// The first entry of this second since 1970, or later.
    Since(u64),
    /// The newest entry.
    Last,
    /// What comes after the reader has first connected.
    End,
}

impl From<Option<Bookmark>> for Position {
    fn from(last_read: Option<Bookmark>) -> Self {
        last_read.map_or(Self::First, Self::After)
    }
}

/// One message of a stream.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its place in the stream.
    pub bookmark: Bookmark,
    /// Its headers.
    pub headers: Headers,
    /// Its `content_encoding`.
    pub encoding: Option<String>,
    /// Its body.
    pub body: Vec<u8>,
}

impl Entry {
    /// The body as a `T`. Anyone may write to a stream, so it need not be one.
    pub fn decode<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.body).ok()
    }
}

enum Item {
    Entry(Entry),
    /// All that the stream held at first has been passed on, and this is the next offset.
    CaughtUp(u64),
    /// The stream is no longer the one that was being read.
    Replaced,
}

/// Reads a stream over a connection of its own, and carries on where it was when that is lost.
///
/// Every method that waits is safe to cancel.
#[derive(Debug)]
pub struct StreamReader {
    items: mpsc::Receiver<Item>,
    link: watch::Receiver<ConnectionState>,
    caught_up_at: Option<u64>,
    was_replaced: bool,
}

impl StreamReader {
    /// Starts reading `stream` in the background. It must be called within a tokio runtime.
    pub fn start(broker: &Broker, stream: &'static str, from: Position) -> Self {
        let prefetch = if [PACKS_LOG, PACK_RESULTS_LOG].contains(&stream) { 16 } else { 256 };
        let (sender, items) = mpsc::channel(usize::from(prefetch / 4));
        let (state, link) = watch::channel(ConnectionState::connecting());
        let follower = Follower { stream, prefetch, position: from, items: sender, link: state, is_caught_up: false };
        tokio::spawn(follower.run(broker.clone()));
        Self { items, link, caught_up_at: None, was_replaced: false }
    }

    /// Starts reading the outcomes of single jobs.
    pub fn outcomes(broker: &Broker, from: Position) -> Self {
        Self::start(broker, RESULTS_LOG, from)
    }

    /// The next entry, whenever it comes.
    pub async fn next(&mut self) -> Entry {
        loop {
            if let Some(entry) = self.receive().await {
                return entry;
            }
        }
    }

    /// The next entry that is an outcome, and its offset.
    pub async fn next_outcome(&mut self) -> (u64, floodq_common::Outcome) {
        loop {
            let entry = self.next().await;
            if let Some(outcome) = entry.decode() {
                return (entry.bookmark.offset, outcome);
            }
        }
    }

    /// The next of the entries that the stream held when the reader connected, or `None` after the last.
    pub async fn next_kept(&mut self) -> Option<Entry> {
        if self.caught_up_at.is_some() { None } else { self.receive().await }
    }

    /// Like [`Self::next_kept`], but fails if the broker stays away.
    pub(crate) async fn next_kept_promptly(&mut self) -> Result<Option<Entry>, Error> {
        let entry = timeout(PATIENCE, self.next_kept()).await;
        entry.map_err(|_| Error::TimedOut { after: PATIENCE, reason: self.link.borrow().to_string() })
    }

    /// The offset after what the stream held when the reader connected, once all of that has been read.
    pub(crate) fn caught_up_at(&self) -> Option<u64> {
        self.caught_up_at
    }

    /// Whether the reader found the stream replaced, and began again at its start.
    pub(crate) fn was_replaced(&self) -> bool {
        self.was_replaced
    }

    /// The state of the connection, now and as it changes.
    pub fn link(&self) -> watch::Receiver<ConnectionState> {
        self.link.clone()
    }

    /// Closes the connection in good order.
    pub async fn close(self) {
        let Self { items, mut link, .. } = self;
        drop(items);
        if link.borrow().is_up() {
            while link.changed().await.is_ok() {}
        }
    }

    async fn receive(&mut self) -> Option<Entry> {
        loop {
            match self.items.recv().await {
                Some(Item::Entry(entry)) => return Some(entry),
                Some(Item::Replaced) => self.was_replaced = true,
                Some(Item::CaughtUp(offset)) => {
                    self.caught_up_at = Some(offset);
                    return None;
                }
                // The follower outlives the reader unless the runtime is ending.
                None => std::future::pending().await,
            }
        }
    }
}

/// The background task of a [`StreamReader`].
struct Follower {
    stream: &'static str,
    prefetch: u16,
    position: Position,
    items: mpsc::Sender<Item>,
    link: watch::Sender<ConnectionState>,
    is_caught_up: bool,
}

impl Follower {
    async fn run(mut self, broker: Broker) {
        let (mut backoff, reader) = (Backoff::default(), self.items.clone());
        loop {
            let session = tokio::select! {
                session = broker.connect_patiently(&self.link, &mut backoff) => session,
                () = reader.closed() => return,
            };
            let error = loop {
                tokio::select! {
                    result = self.follow(&session) => if let Err(error) = result { break error },
                    () = reader.closed() => return session.close().await,
                }
            };
            drop(session);
            broker.recover_from(&error, &self.link, &mut backoff).await;
        }
    }

    /// Passes entries on until the stream is quiet, or turns out to have been replaced.
    async fn follow(&mut self, session: &Session) -> Result<(), Error> {
        let last = Session::answered(last_entry(session, self.stream)).await?;
        let end = last.map_or(0, |last| last.offset + 1);
        self.position = match self.position {
            Position::End => last.into(),
            Position::Last => Position::At(end.saturating_sub(1)),
            Position::Since(seconds) => match Session::answered(first_since(session, self.stream, seconds)).await? {
                Some(first) => Position::At(first.offset.min(end)),
                None => last.into(),
            },
            position => position,
        };
        // The entry of a bookmark is read again, to see that it is still the same.
        let (mut next, to_check) = match self.position {
            Position::After(bookmark) if Some(bookmark) == last => (end, None),
            Position::After(bookmark) if bookmark.offset < end.saturating_sub(1) => (bookmark.offset, Some(bookmark)),
            Position::After(_) => return self.start_over().await,
            Position::At(offset) if offset <= end => (offset, None),
            _ => (0, None),
        };
        let from = AMQPValue::LongLongInt(next.try_into().unwrap_or(i64::MAX));
        let (_channel, mut consumer) = Session::answered(subscribe(session, self.stream, from, self.prefetch)).await?;
        self.link.send_if_modified(|link| std::mem::replace(link, ConnectionState::Up) != ConnectionState::Up);
        loop {
            if next >= end && !std::mem::replace(&mut self.is_caught_up, true) {
                let _ = self.items.send(Item::CaughtUp(next)).await;
            }
            let Ok(delivery) = timeout(QUIET, consumer.next()).await else { return Ok(()) };
            let (bookmark, delivery) = with_bookmark(delivery)?;
            // Acks are only credit here. What is left unacked goes with the channel, long before it can time out.
            if delivery.delivery_tag % u64::from(self.prefetch / 4) == 0 {
                delivery.ack(BasicAckOptions { multiple: true }).await?;
            }
            match to_check.filter(|known| known.offset == bookmark.offset) {
                Some(known) if known != bookmark => return self.start_over().await,
                None if bookmark.offset >= next => {
                    let headers = Headers::of(&delivery.properties);
                    let encoding = delivery.properties.content_encoding().as_ref().map(ToString::to_string);
                    let entry = Entry { bookmark, headers, encoding, body: delivery.data };
                    let _ = self.items.send(Item::Entry(entry)).await;
                    (next, self.position) = (bookmark.offset + 1, Position::After(bookmark));
                }
                _ => {}
            }
        }
    }

    async fn start_over(&mut self) -> Result<(), Error> {
        tracing::warn!(stream = self.stream, "the stream has been replaced, so it is read from its start");
        self.position = Position::First;
        let _ = self.items.send(Item::Replaced).await;
        Ok(())
    }
}
