//! Reading a RabbitMQ stream in order, across lost connections.

use std::time::Duration;

use futures_util::{FutureExt, StreamExt};
use lapin::message::Delivery;
use lapin::options::{BasicAckOptions, BasicConsumeOptions, BasicQosOptions};
use lapin::types::AMQPValue;
use lapin::{Channel, Consumer};
use serde::de::DeserializeOwned;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use super::message::number;
use super::topology::{RESULTS_LOG, table};
use super::{Backoff, Broker, ConnectionState, Depth, Error, Headers, Session};
use floodq_common::Outcome;

const OFFSET: &str = "x-stream-offset";
const PREFETCH: u16 = 256;
/// A stream that was deleted and declared again leaves its consumers deaf, so a quiet reader subscribes afresh.
const QUIET: Duration = Duration::from_secs(15);
/// How long an entry is awaited before the broker is asked, once more, whether the stream is empty.
const EMPTY_PAUSE: Duration = Duration::from_millis(60);
const EMPTY_ROUNDS: u32 = 4;

/// Where in a stream to start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// The oldest entry that is kept.
    First,
    /// This offset, or the oldest entry after it. If the stream is now shorter than that, it is read from the start.
    At(u64),
    /// What comes after the reader has first connected.
    End,
}

/// One message of a stream.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its place. To carry on after it, start at `Position::At(offset + 1)`.
    pub offset: u64,
    /// Its headers.
    pub stamps: Headers,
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
}

/// Reads a stream over a connection of its own, and carries on where it was when that is lost.
///
/// Every method that waits is safe to cancel.
#[derive(Debug)]
pub struct StreamReader {
    items: mpsc::Receiver<Item>,
    link: watch::Receiver<ConnectionState>,
    caught_up_at: Option<u64>,
}

impl StreamReader {
    /// Starts reading `stream` in the background. It must be called within a tokio runtime.
    pub fn start(broker: &Broker, stream: &'static str, from: Position) -> Self {
        let (sender, items) = mpsc::channel(usize::from(PREFETCH / 4));
        let (state, link) = watch::channel(ConnectionState::connecting());
        let follower = Follower { stream, position: from, items: sender, link: state, is_caught_up: false };
        tokio::spawn(follower.run(broker.clone()));
        Self { items, link, caught_up_at: None }
    }

    /// Starts reading the stream of every outcome.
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
    pub async fn next_outcome(&mut self) -> (u64, Outcome) {
        loop {
            let entry = self.next().await;
            if let Some(outcome) = entry.decode() {
                return (entry.offset, outcome);
            }
        }
    }

    /// The next of the entries that the stream held when the reader connected, or `None` after the last.
    pub async fn next_kept(&mut self) -> Option<Entry> {
        if self.caught_up_at.is_some() { None } else { self.receive().await }
    }

    /// Skips what the stream held when the reader connected, and gives the offset after it.
    pub async fn skip_kept(&mut self) -> u64 {
        while self.next_kept().await.is_some() {}
        self.caught_up_at.unwrap_or(0)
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
        match self.items.recv().await {
            Some(Item::Entry(entry)) => return Some(entry),
            Some(Item::CaughtUp(offset)) => self.caught_up_at = Some(offset),
            // The follower outlives the reader unless the runtime is ending.
            None => std::future::pending().await,
        }
        None
    }
}

struct Follower {
    stream: &'static str,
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

    /// Passes entries on until the stream is quiet.
    async fn follow(&mut self, session: &Session) -> Result<(), Error> {
        let end = Session::answered(end_of(session, self.stream)).await?;
        let mut next = match self.position {
            Position::At(offset) if offset <= end => offset,
            Position::First | Position::At(_) => 0,
            Position::End => end,
        };
        self.position = Position::At(next);
        let from = AMQPValue::LongLongInt(next.try_into().unwrap_or(i64::MAX));
        let (_channel, mut consumer) = Session::answered(subscribe(session, self.stream, from, PREFETCH)).await?;
        self.link.send_if_modified(|link| std::mem::replace(link, ConnectionState::Up) != ConnectionState::Up);
        loop {
            if next >= end && !std::mem::replace(&mut self.is_caught_up, true) {
                let _ = self.items.send(Item::CaughtUp(next)).await;
            }
            let Ok(delivery) = timeout(QUIET, consumer.next()).await else { return Ok(()) };
            let (offset, delivery) = located(delivery)?;
            // Acks are only credit here. What is left unacked goes with the channel, long before it can time out.
            if delivery.delivery_tag % u64::from(PREFETCH / 4) == 0 {
                delivery.ack(BasicAckOptions { multiple: true }).await?;
            }
            if offset >= next {
                let entry = Entry { offset, stamps: Headers::of(&delivery.properties), body: delivery.data };
                let _ = self.items.send(Item::Entry(entry)).await;
                next = offset + 1;
                self.position = Position::At(next);
            }
        }
    }
}

async fn subscribe(
    session: &Session,
    stream: &str,
    from: AMQPValue,
    prefetch: u16,
) -> Result<(Channel, Consumer), Error> {
    let channel = session.connection.create_channel().await?;
    channel.basic_qos(prefetch, BasicQosOptions::default()).await?;
    let arguments = table(&[(OFFSET, from)]);
    let consumer = channel.basic_consume(stream.into(), "".into(), BasicConsumeOptions::default(), arguments).await?;
    Ok((channel, consumer))
}

fn located(delivery: Option<lapin::Result<Delivery>>) -> Result<(u64, Delivery), Error> {
    let delivery = delivery.ok_or(Error::Lost("the broker ended the subscription"))??;
    let offset = number(&delivery.properties, OFFSET).ok_or(Error::Lost("a stream's entry has no offset"))?;
    Ok((offset, delivery))
}

/// The offset after a stream's last entry.
///
/// AMQP has no request for it. A subscription to `last` gets the last chunk of entries in one go, so once the first
/// has come, the answer to any request follows the rest. An empty stream sends nothing at all, and the broker's count
/// can be seconds old, so a stream is empty only if it stays silent and counts none over several round trips.
async fn end_of(session: &Session, stream: &str) -> Result<u64, Error> {
    let (channel, mut consumer) = subscribe(session, stream, AMQPValue::LongString("last".into()), u16::MAX).await?;
    let mut rounds = 0;
    let (mut last, _) = loop {
        match timeout(EMPTY_PAUSE, consumer.next()).await {
            Ok(delivery) => break located(delivery)?,
            Err(_) if rounds == EMPTY_ROUNDS => return Ok(0),
            Err(_) => rounds += u32::from(Depth::of(&channel, stream).await?.ready == 0),
        }
    };
    Depth::of(&channel, stream).await?;
    while let Some(delivery) = consumer.next().now_or_never() {
        last = located(delivery)?.0;
    }
    Ok(last + 1)
}
