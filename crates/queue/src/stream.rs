//! Reading a RabbitMQ stream in order, across lost connections.

use std::fmt::{self, Display};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use lapin::options::BasicAckOptions;
use lapin::types::AMQPValue;
use serde::de::DeserializeOwned;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use crate::backoff::Backoff;
use crate::broker::{ANSWER_TIMEOUT, Broker, ConnectionState, Session};
use crate::error::Error;
use crate::headers::Headers;
use crate::pack;
use crate::stream_ends::{Bookmark, subscribe, with_bookmark};
use crate::topology::{BATCH_JOBS, PACK_RESULTS_LOG};

/// The consumers of a stream that was deleted and declared again get nothing, so a quiet reader subscribes afresh.
const QUIET: Duration = Duration::from_secs(15);
/// The longest that an entry stays unacked. The broker's `consumer_timeout` applies to the readers of streams too.
const ACK_DELAY: Duration = Duration::from_millis(500);

/// Where in a stream to start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// The oldest entry that is kept.
    First,
    /// This offset, or the oldest entry after it. A stream that is now shorter than that is read from the start.
    At(u64),
    /// After this entry. If the stream has been replaced since, it is read from the start.
    After(Bookmark),
    /// The newest entry.
    Last,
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
    encoding: Option<String>,
    body: Vec<u8>,
}

impl Entry {
    /// The body as a `T`. Anyone may write to a stream, so it need not be one.
    pub fn decode<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.body).ok()
    }

    /// The body, decompressed to at most `max_bytes`, or why it cannot be.
    pub fn text(&self, max_bytes: usize) -> Result<Vec<u8>, String> {
        pack::decompress(&self.body, self.encoding.as_deref(), max_bytes)
    }
}

/// Entries that a stream lost before its reader came to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The stream's retention dropped them.
    Expired {
        /// How many.
        messages: u64,
    },
    /// The stream was deleted and declared again.
    Replaced,
}

impl Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Expired { messages } => write!(f, "the broker's retention dropped {messages} of the log's messages"),
            Self::Replaced => f.write_str("the log was deleted"),
        }
    }
}

enum Item {
    Entry(Entry),
    /// All that the stream held at first has been passed on.
    CaughtUp,
    Gap(Gap),
}

/// Reads a stream over a connection of its own, and carries on where it was when that is lost.
///
/// Every method that waits is safe to cancel.
#[derive(Debug)]
pub struct StreamReader {
    items: mpsc::Receiver<Item>,
    link: watch::Receiver<ConnectionState>,
    timeout: Duration,
    is_caught_up: bool,
    gap: Option<Gap>,
}

impl StreamReader {
    /// Starts reading `stream` in the background. It must be called within a tokio runtime.
    pub fn start(broker: &Broker, stream: &'static str, from: Position) -> Self {
        let prefetch = if [BATCH_JOBS, PACK_RESULTS_LOG].contains(&stream) { 16 } else { 256 };
        let (sender, items) = mpsc::channel(usize::from(prefetch / 4));
        let (state, link) = watch::channel(ConnectionState::connecting());
        let follower = Follower { stream, prefetch, position: from, items: sender, link: state, is_caught_up: false };
        tokio::spawn(follower.run(broker.clone()));
        Self { items, link, timeout: broker.timeout(), is_caught_up: false, gap: None }
    }

    /// The next entry, whenever it comes.
    pub async fn next(&mut self) -> Entry {
        loop {
            if let Some(entry) = self.receive().await {
                return entry;
            }
        }
    }

    /// The next of the entries that the stream held when the reader connected, or `None` after the last.
    ///
    /// It fails if the broker stays away for [`Broker::timeout`].
    pub async fn next_kept(&mut self) -> Result<Option<Entry>, Error> {
        if self.is_caught_up {
            return Ok(None);
        }
        let began = Instant::now();
        loop {
            if let Ok(entry) = timeout(self.timeout, self.receive()).await {
                return Ok(entry);
            }
            // A broker that is only slow gets the time of any other request.
            let link = self.link.borrow().clone();
            if began.elapsed() >= ANSWER_TIMEOUT || !(link.is_up() || link == ConnectionState::connecting()) {
                return Err(Error::TimedOut {
                    after: Duration::from_secs(began.elapsed().as_secs()).max(self.timeout),
                    reason: link.to_string(),
                });
            }
        }
    }

    /// The gap that the reader has passed since the last call.
    pub fn take_gap(&mut self) -> Option<Gap> {
        self.gap.take()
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
                Some(Item::Gap(gap)) => self.gap = Some(gap),
                Some(Item::CaughtUp) => {
                    self.is_caught_up = true;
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
        let last = session.last_entry(self.stream).await?;
        let end = Bookmark::next_offset(last);
        if self.position == Position::Last {
            self.position = Position::At(end.saturating_sub(1));
        }
        // The entry of a bookmark is read again, to see that it is still the same.
        let (mut next, to_check) = match self.position {
            Position::After(bookmark) if Some(bookmark) == last => (end, None),
            Position::After(bookmark) if bookmark.offset < end.saturating_sub(1) => {
                (bookmark.offset + 1, Some(bookmark))
            }
            Position::After(_) => return self.start_over().await,
            Position::At(offset) if offset <= end => (offset, None),
            Position::At(_) => return self.start_over().await,
            Position::First | Position::Last => (0, None),
        };
        let from = AMQPValue::LongLongInt(to_check.map_or(next, |known| known.offset).try_into().unwrap_or(i64::MAX));
        let (_channel, mut consumer) = Session::answered(subscribe(session, self.stream, from, self.prefetch)).await?;
        self.link.send_if_modified(|link| std::mem::replace(link, ConnectionState::Up) != ConnectionState::Up);
        let mut acks = Acks { every: u64::from(self.prefetch / 4), owed: None };
        loop {
            if next >= end && !std::mem::replace(&mut self.is_caught_up, true) {
                let _ = self.items.send(Item::CaughtUp).await;
            }
            let delivery = match timeout(if acks.owed.is_some() { ACK_DELAY } else { QUIET }, consumer.next()).await {
                Ok(delivery) => delivery,
                Err(_) if acks.flush().await? => continue,
                Err(_) => return Ok(()),
            };
            let (bookmark, delivery) = with_bookmark(delivery)?;
            acks.note(delivery.delivery_tag, delivery.acker).await?;
            match to_check.filter(|known| known.offset == bookmark.offset) {
                Some(known) if known != bookmark => return self.start_over().await,
                None if bookmark.offset >= next => {
                    if bookmark.offset > next {
                        self.report_expired(session, next, bookmark.offset).await?;
                    }
                    let headers = Headers::of(&delivery.properties);
                    let encoding = delivery.properties.content_encoding().as_ref().map(ToString::to_string);
                    let entry = Entry { bookmark, headers, encoding, body: delivery.data };
                    let _ = self.items.send(Item::Entry(entry)).await;
                    next = bookmark.offset + 1;
                    self.position = Position::After(bookmark);
                }
                _ => {}
            }
        }
    }

    /// Looks why the entry at `found` came in place of the one at `expected`.
    async fn report_expired(&self, session: &Session, expected: u64, found: u64) -> Result<(), Error> {
        // Offsets are also skipped where clients of the stream protocol have stored their places.
        if self.position != Position::First && session.first_offset(self.stream).await? > Some(expected) {
            let _ = self.items.send(Item::Gap(Gap::Expired { messages: found - expected })).await;
        }
        Ok(())
    }

    async fn start_over(&mut self) -> Result<(), Error> {
        tracing::warn!(stream = self.stream, "the stream has been replaced, so it is read from its start");
        self.position = Position::First;
        let _ = self.items.send(Item::Gap(Gap::Replaced)).await;
        Ok(())
    }
}

/// The acks of a stream only give credit, so one is sent for many entries.
struct Acks {
    every: u64,
    /// The last entry that is not acked, and when the first came.
    owed: Option<(lapin::Acker, Instant)>,
}

impl Acks {
    async fn note(&mut self, tag: u64, acker: lapin::Acker) -> Result<(), Error> {
        let since = self.owed.as_ref().map_or_else(Instant::now, |&(_, since)| since);
        self.owed = Some((acker, since));
        if tag.is_multiple_of(self.every) || since.elapsed() > ACK_DELAY {
            self.flush().await?;
        }
        Ok(())
    }

    /// Says whether anything was owed.
    async fn flush(&mut self) -> Result<bool, Error> {
        let Some((acker, _)) = self.owed.take() else { return Ok(false) };
        acker.ack(BasicAckOptions { multiple: true }).await?;
        Ok(true)
    }
}
