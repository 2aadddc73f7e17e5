//! Opening connections, and opening them again.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use floodq_common::Printable;
use lapin::tcp::OwnedTLSConfig;
use lapin::uri::AMQPUri;
use lapin::{Channel, Connection, ConnectionProperties, DefaultConnectionBuilder};
use parking_lot::Mutex;
use prometheus::IntCounter;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::address::{Nodes, public_address};
use crate::backoff::Backoff;
use crate::depths::Depths;
use crate::error::{Error, describe, is_away};
use crate::log::Cursor;
use crate::{tls, topology};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long an open connection may take over one request.
pub(crate) const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);
/// Programs that declare one new queue at the same moment can fail each other.
const DECLARE_TRIES: u32 = 4;
/// A program opens several connections as it starts, and one declaration serves them all.
const DECLARED_FOR: Duration = Duration::from_secs(10);

/// Opens connections to one RabbitMQ broker or cluster. It displays as its address, without credentials.
#[derive(Clone)]
pub struct Broker {
    shared: Arc<Settings>,
    declares: bool,
    timeout: Duration,
}

struct Settings {
    nodes: Vec<AMQPUri>,
    /// The node that answered last.
    preferred: AtomicUsize,
    tls: OwnedTLSConfig,
    program: String,
    reconnects: IntCounter,
    last_warning: Mutex<Option<Instant>>,
    /// Forgotten at any failure, which a missing queue may have caused.
    last_declared: Mutex<Option<Instant>>,
    /// Held while declaring, so that connections that open together do not all do it.
    declaring: tokio::sync::Mutex<()>,
}

/// An open connection, on which the topology has been declared. It closes with the last of its channels.
#[derive(Debug)]
pub struct Session {
    pub(crate) connection: Connection,
    pub(crate) channel: Channel,
}

/// The state of a connection that is kept alive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConnectionState {
    /// Messages flow.
    Up,
    /// Not connected, for this reason.
    Down(String),
    /// The broker takes no messages until this alarm clears.
    Blocked(String),
    /// The broker turns messages away, as it does when a queue is at its length limit.
    Refusing,
}

impl ConnectionState {
    /// The state before the first attempt has ended.
    pub fn connecting() -> Self {
        Self::Down("not yet connected to RabbitMQ".into())
    }

    /// Whether messages flow.
    pub fn is_up(&self) -> bool {
        *self == Self::Up
    }
}

impl Display for ConnectionState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Up => f.write_str("connected"),
            Self::Down(reason) => Printable(reason).fmt(f),
            Self::Blocked(alarm) => write!(f, "the broker has blocked publishing: it is {}", Printable(alarm)),
            Self::Refusing => f.write_str("the broker is turning messages away: a queue is full or has no leader"),
        }
    }
}

impl Broker {
    pub(crate) fn new(nodes: Nodes, tls: OwnedTLSConfig, program: &str) -> Self {
        let reconnects = IntCounter::new("floodq_reconnects_total", "Connections to the broker that were lost")
            .expect("the name is valid");
        let shared = Arc::new(Settings {
            nodes: nodes.uris,
            preferred: AtomicUsize::new(0),
            tls,
            program: program.into(),
            last_warning: Mutex::default(),
            last_declared: Mutex::default(),
            declaring: tokio::sync::Mutex::default(),
            reconnects,
        });
        Self { shared, declares: true, timeout: ANSWER_TIMEOUT }
    }

    /// The broker at `urls`, with commas between a cluster's nodes. `program` names its connections in listings.
    pub fn at(urls: &str, program: &str) -> Result<Self, Error> {
        Self::with_tls(urls, None, None, program)
    }

    /// Like [`Self::at`], with a private CA to trust, and a client's certificate and key. All are PEM files.
    pub fn with_tls(
        urls: &str,
        ca: Option<&Path>,
        identity: Option<(&Path, &Path)>,
        program: &str,
    ) -> Result<Self, Error> {
        let nodes = Nodes::parse(urls).map_err(|reason| Error::Setting(format!("bad broker URL: {reason}")))?;
        let tls = tls::config(&nodes, ca, identity)?;
        Ok(Self::new(nodes, tls, program))
    }

    /// The same broker for a user who may only publish. Another program must declare the topology.
    #[must_use]
    pub fn without_declaring(self) -> Self {
        Self { declares: false, ..self }
    }

    /// Sets how long a command waits for a broker that has gone away. By default 30 s.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// See [`Self::with_timeout`].
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// The count of lost connections, for a service to register.
    pub fn reconnects(&self) -> IntCounter {
        self.shared.reconnects.clone()
    }

    /// Connects to the first node that answers, and declares the topology.
    ///
    /// A cluster that has just lost a node takes connections, but may declare nothing for a minute. So while that is the
    /// failure, the nodes are tried again until [the timeout](Self::with_timeout).
    pub async fn connect(&self) -> Result<Session, Error> {
        let Settings { nodes, preferred, .. } = &*self.shared;
        let (first, began, mut backoff) = (preferred.load(Ordering::Relaxed), Instant::now(), Backoff::default());
        let (mut place, mut is_stalled) = (first, false);
        loop {
            let result = match self.open(&nodes[place]).await {
                Ok(connection) => self.declare_on(connection, &nodes[place]).await.inspect_err(|error| {
                    is_stalled |= matches!(error, Error::Connect { is_away: true, .. });
                }),
                Err(error) => Err(error),
            };
            if result.is_ok() {
                preferred.store(place, Ordering::Relaxed);
                return result;
            }
            place = (place + 1) % nodes.len();
            if place == first {
                if !std::mem::take(&mut is_stalled) || began.elapsed() >= self.timeout {
                    return result;
                }
                backoff.wait().await;
            }
        }
    }

    async fn open(&self, node: &AMQPUri) -> Result<Connection, Error> {
        let failure = |reason: String, is_away| Error::Connect { address: public_address(node), reason, is_away };
        let name = format!("{} (pid {})", self.shared.program, std::process::id());
        let builder = DefaultConnectionBuilder::new()?
            .with_uri(node.clone())
            .with_tls_config(self.shared.tls.clone())
            .with_properties(ConnectionProperties::default().with_connection_name(name.into()));
        let limit = node.query.connection_timeout().unwrap_or(CONNECT_TIMEOUT);
        timeout(limit, builder.connect())
            .await
            .map_err(|_| failure(format!("no answer in {limit:?}"), true))?
            .map_err(|error| failure(describe(&error), is_away(&error)))
    }

    async fn declare_on(&self, connection: Connection, node: &AMQPUri) -> Result<Session, Error> {
        let declaring = self.shared.declaring.lock().await;
        if !self.declares || self.shared.last_declared.lock().is_some_and(|last| last.elapsed() < DECLARED_FOR) {
            drop(declaring);
            let channel = Session::answered(connection.create_channel()).await?;
            return Ok(Session { connection, channel });
        }
        let (mut backoff, mut tries) = (Backoff::default(), 1);
        loop {
            match Session::answered(topology::declare(&connection)).await {
                Ok(channel) => {
                    *self.shared.last_declared.lock() = Some(Instant::now());
                    return Ok(Session { connection, channel });
                }
                Err(Error::Amqp(_)) if tries < DECLARE_TRIES && connection.status().connected() => tries += 1,
                Err(error) => {
                    let is_away = matches!(error, Error::Lost(_)) || !connection.status().connected();
                    let reason = format!("cannot declare floodq's queues: {error}");
                    return Err(Error::Connect { address: public_address(node), reason, is_away });
                }
            }
            backoff.wait().await;
        }
    }

    /// Connects, however long it takes. Failures are logged, and shown in `link`.
    pub async fn connect_patiently(&self, link: &watch::Sender<ConnectionState>, backoff: &mut Backoff) -> Session {
        loop {
            match self.connect().await {
                Ok(session) => {
                    backoff.note_connected();
                    return session;
                }
                Err(error) => {
                    self.warn_once(&error);
                    link.send_replace(ConnectionState::Down(error.to_string()));
                    backoff.wait().await;
                }
            }
        }
    }

    /// A program's connections all fail alike, so one log line is enough.
    fn warn_once(&self, error: &Error) {
        let mut last = self.shared.last_warning.lock();
        if last.is_none_or(|last| last.elapsed() > Backoff::MAX_PAUSE) {
            *last = Some(Instant::now());
            tracing::warn!(%error, "waiting for the broker");
        }
    }

    /// Logs and counts the loss of a connection, shows it in `link`, and waits until it is time to try again.
    pub async fn recover_from(&self, error: &Error, link: &watch::Sender<ConnectionState>, backoff: &mut Backoff) {
        tracing::warn!(%error, "lost the broker, and will connect again");
        self.shared.reconnects.inc();
        link.send_replace(ConnectionState::Down(format!("lost RabbitMQ at {self}: {error}")));
        backoff.wait().await;
        self.forget_declaration();
    }

    /// Makes the next connection declare the topology, because a queue may be missing.
    pub(crate) fn forget_declaration(&self) {
        *self.shared.last_declared.lock() = None;
    }

    /// The jobs that wait and the workers, over a connection of its own.
    pub async fn depths(&self) -> Result<Depths, Error> {
        let session = self.connect().await?;
        let depths = session.depths().await;
        session.close().await;
        depths
    }

    /// The ends of the results logs, over a connection of its own.
    pub async fn log_ends(&self) -> Result<Cursor, Error> {
        let session = self.connect().await?;
        let ends = session.log_ends().await;
        session.close().await;
        ends
    }
}

impl Display for Broker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&public_address(&self.shared.nodes[self.shared.preferred.load(Ordering::Relaxed)]))
    }
}

impl fmt::Debug for Broker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Broker({self})")
    }
}

impl Session {
    /// How long to keep a channel open after an ack. A quorum queue applies acks lazily and never confirms them, so a
    /// channel that closes at once can have its acked jobs delivered again.
    pub const ACK_TIME: Duration = Duration::from_millis(300);

    /// Declares whatever has been deleted since the connection was opened.
    pub async fn declare_again(&self) -> Result<(), Error> {
        Self::answered(topology::declare(&self.connection)).await.map(drop)
    }

    /// Whether the connection is still open.
    pub fn is_connected(&self) -> bool {
        self.connection.status().connected()
    }

    /// Gives up on a request that the broker leaves unanswered, as it does while a queue has no leader.
    pub(crate) async fn answered<T, E: Into<Error>>(request: impl Future<Output = Result<T, E>>) -> Result<T, Error> {
        timeout(ANSWER_TIMEOUT, request).await.map_err(|_| Error::Lost("the broker did not answer"))?.map_err(E::into)
    }

    /// Closes the connection once the broker has read all that was sent, unless that takes seconds.
    pub async fn close(&self) {
        let _ = timeout(Duration::from_secs(2), self.connection.close(200, "done".into())).await;
    }
}
