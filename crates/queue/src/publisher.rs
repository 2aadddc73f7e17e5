//! Publishing that outlasts the connection: a message is sent until the broker confirms it.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use floodq_common::Job;
use futures_util::StreamExt;
use futures_util::stream::FuturesOrdered;
use lapin::options::{BasicPublishOptions, ConfirmSelectOptions};
use lapin::{Channel, Confirmation, Event};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{MissedTickBehavior, interval};

use crate::backoff::Backoff;
use crate::broker::{Broker, ConnectionState, Session};
use crate::error::Error;
use crate::headers::Headers;
use crate::message::Message;
use crate::topology::{JobQueue, Lane};

/// Messages that may await their confirms at once.
const WINDOW: usize = 1024;
/// How often messages that were turned away are sent again.
const TICK: Duration = Duration::from_millis(250);
/// Ticks without a confirm, and with no alarm to explain it, after which the connection is given up: 30 s.
const SILENT_TICKS: u32 = 120;
/// Sends of a message that is not mandatory. The second is for one that only shared a channel with a bad one.
const OPTIONAL_SENDS: u32 = 2;

/// Publishes with pipelined confirms, and connects again whenever it must. Clones share one connection.
#[derive(Clone, Debug)]
pub struct Publisher {
    requests: mpsc::UnboundedSender<Request>,
    link: watch::Receiver<ConnectionState>,
    pack_bytes: Arc<AtomicUsize>,
    confirms: Arc<AtomicU64>,
}

#[derive(Debug)]
struct Request {
    message: Arc<Message>,
    sends: u32,
    confirmed: oneshot::Sender<Result<(), Error>>,
}

impl Publisher {
    /// Starts connecting in the background. It must be called within a tokio runtime.
    pub fn start(broker: &Broker) -> Self {
        let (requests, incoming) = mpsc::unbounded_channel();
        let (state, link) = watch::channel(ConnectionState::connecting());
        let confirms = Arc::<AtomicU64>::default();
        let outbox = Outbox {
            incoming,
            unsent: VecDeque::new(),
            sent: VecDeque::new(),
            refused: Vec::new(),
            confirms: confirms.clone(),
        };
        tokio::spawn(outbox.run(broker.clone(), state));
        Self { requests, link, pack_bytes: Arc::new(AtomicUsize::new(usize::MAX)), confirms }
    }

    /// Queues `message` at once, and resolves when the broker has confirmed it. It may arrive more than once.
    ///
    /// This waits out outages and alarms, so set a timeout if someone is waiting, and say why from [`Self::link`].
    /// Dropping the future drops the message unless it has been sent. The caller bounds how many are pending.
    pub fn publish(&self, message: Message) -> impl Future<Output = Result<(), Error>> + Send + use<> {
        let (confirmed, confirmation) = oneshot::channel();
        let _ = self.requests.send(Request { message: Arc::new(message), sends: 0, confirmed });
        async { confirmation.await.unwrap_or(Err(Error::Lost("the publisher has stopped"))) }
    }

    /// Publishes a job, as [`Self::publish`] does.
    pub fn send_job(&self, job: &Job, lane: Lane) -> impl Future<Output = Result<(), Error>> + Send + use<> {
        self.publish(Message::new(JobQueue::Single(lane).route(), Message::encode(job), &Headers::now()))
    }

    /// The broker's memory or disk alarm, if it has one. It only tells a connection that publishes, so this does.
    pub fn alarm(&self) -> impl Future<Output = Option<String>> + Send + use<> {
        let publisher = self.clone();
        let mut link = self.link();
        async move {
            // The message that makes the broker block a connection may still be confirmed, but the next one is not.
            let probes = async {
                publisher.publish(Message::probe()).await?;
                publisher.publish(Message::probe()).await
            };
            tokio::select! {
                _ = probes => None,
                Ok(state) = link.wait_for(|state| matches!(state, ConnectionState::Blocked(_))) => match &*state {
                    ConnectionState::Blocked(alarm) => Some(alarm.clone()),
                    _ => None,
                },
            }
        }
    }

    /// How many messages have reached their queues so far.
    pub fn confirms(&self) -> u64 {
        self.confirms.load(Ordering::Relaxed)
    }

    /// The most text worth trying in one pack, given what the broker has refused as too large.
    pub(crate) fn pack_bytes(&self) -> usize {
        self.pack_bytes.load(Ordering::Relaxed)
    }

    pub(crate) fn limit_pack_bytes(&self, bytes: usize) {
        self.pack_bytes.fetch_min(bytes, Ordering::Relaxed);
    }

    /// The state of the connection, now and as it changes.
    pub fn link(&self) -> watch::Receiver<ConnectionState> {
        self.link.clone()
    }

    /// Closes the connection in good order, if this is the last clone. Messages not yet confirmed are dropped.
    pub async fn close(self) {
        let Self { requests, mut link, .. } = self;
        if requests.strong_count() == 1 && link.borrow().is_up() {
            drop(requests);
            while link.changed().await.is_ok() {}
        }
    }
}

/// Every message that is not yet confirmed.
struct Outbox {
    incoming: mpsc::UnboundedReceiver<Request>,
    unsent: VecDeque<Request>,
    /// In the order of their confirms.
    sent: VecDeque<Request>,
    refused: Vec<Request>,
    confirms: Arc<AtomicU64>,
}

impl Outbox {
    async fn run(mut self, broker: Broker, link: watch::Sender<ConnectionState>) {
        let mut backoff = Backoff::default();
        loop {
            let session = tokio::select! {
                session = broker.connect_patiently(&link, &mut backoff) => session,
                () = self.collect() => return,
            };
            let Err(error) = self.send_all(&session, &link).await else { return session.close().await };
            drop(session);
            self.requeue_unconfirmed(&error);
            broker.recover_from(&error, &link, &mut backoff).await;
        }
    }

    /// Holds what comes during an outage, for as long as its callers wait. Ends when no publisher is left.
    async fn collect(&mut self) {
        while let Some(request) = self.incoming.recv().await {
            if self.unsent.len() == self.unsent.capacity() {
                self.unsent.retain(|request| !request.confirmed.is_closed());
            }
            self.unsent.push_back(request);
        }
    }

    /// Publishes until no publisher is left or the connection fails.
    async fn send_all(&mut self, session: &Session, link: &watch::Sender<ConnectionState>) -> Result<(), Error> {
        let Session { connection, channel } = session;
        let mut events = pin!(connection.events_listener());
        Session::answered(channel.confirm_select(ConfirmSelectOptions::default())).await?;
        link.send_replace(ConnectionState::Up);
        let mut confirms = FuturesOrdered::new();
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut silent_ticks = 0;
        loop {
            while self.sent.len() < WINDOW
                && self.refused.is_empty()
                && let Some(mut request) = self.unsent.pop_front().or_else(|| self.incoming.try_recv().ok())
            {
                if !request.confirmed.is_closed() {
                    request.sends += 1;
                    confirms.push_back(send(channel, request.message.clone()));
                    self.sent.push_back(request);
                }
            }
            tokio::select! {
                            request = self.incoming.recv() => match request {
                                Some(request) => self.unsent.push_back(request),
                                None => return Ok(()),
                            },
                            Some(confirmation) = confirms.next() => {
                                silent_ticks = 0;
                                self.note_confirm(confirmation?, link)?;
                            }
                            Some(event) = events.next() => match event {
                                Event::ConnectionBlocked(alarm) => set_state(link, ConnectionState::Blocked(alarm)),
                                Event::ConnectionUnblocked => set_state(link, ConnectionState::Up),
                                // A pending confirm reports the error itself, after the confirms that came before it.
                                Event::Error(error) if confirms.is_empty() => return Err(error.into()),
                                _ => {}
                            },
                            _ = ticks.tick() => {
                                let is_waiting = !confirms.is_empty() && !connection.status().blocked();
                                silent_ticks = if is_waiting { silent_ticks + 1 } else { 0 };
                                if silent_ticks > SILENT_TICKS {
                                    return Err(Error::Lost("the broker stopped confirming messages"));
                                }
                                if !channel.status().connected() && (confirms.is_empty() || !connection.status().connected()) {
                                    return Err(Error::Lost("the connection was closed"));
                                }
                                for request in self.refused.drain(..).rev() {
             self.unsent.push_front(request);
            }
                            }
                        }
        }
    }

    /// Handles the broker's confirm of the oldest message sent.
    fn note_confirm(&mut self, confirmation: Confirmation, link: &watch::Sender<ConnectionState>) -> Result<(), Error> {
        // lapin attaches a returned message to the first confirm after it, which may be an earlier message's. So from
        // here on no confirm is believed, and all are sent again once the topology has been declared anew.
        if matches!(confirmation, Confirmation::Ack(Some(_)) | Confirmation::Nack(Some(_))) {
            return Err(Error::Lost("a message reached no queue"));
        }
        let Some(request) = self.sent.pop_front() else { return Ok(()) };
        if confirmation.is_ack() {
            self.confirms.fetch_add(request.message.is_mandatory.into(), Ordering::Relaxed);
            let _ = request.confirmed.send(Ok(()));
            if self.refused.is_empty() && *link.borrow() == ConnectionState::Refusing {
                set_state(link, ConnectionState::Up);
            }
        } else if request.message.is_mandatory {
            self.refused.push(request);
            set_state(link, ConnectionState::Refusing);
        } else {
            let _ = request.confirmed.send(Err(Error::Refused("its queue is full".into())));
        }
        Ok(())
    }

    /// Queues again what a failed connection left unconfirmed, except what would fail the next one too.
    fn requeue_unconfirmed(&mut self, error: &Error) {
        let largest = self.sent.iter().map(|request| request.message.body.len()).max();
        // Whatever is as large as the message that the broker names would be refused too.
        let oversize = match error {
            Error::Oversize { bytes, .. } => bytes.or(largest),
            _ => None,
        };
        for request in self.refused.drain(..).chain(self.sent.drain(..)).rev() {
            let is_out_of_tries = !request.message.is_mandatory && request.sends >= OPTIONAL_SENDS;
            if is_out_of_tries || oversize.is_some_and(|bytes| request.message.body.len() >= bytes) {
                let _ = request.confirmed.send(Err(Error::Refused(error.to_string())));
            } else {
                self.unsent.push_front(request);
            }
        }
    }
}

async fn send(channel: &Channel, message: Arc<Message>) -> lapin::Result<Confirmation> {
    let Message { exchange, routing_key, properties, body, is_mandatory } = &*message;
    let options = BasicPublishOptions { mandatory: *is_mandatory, ..Default::default() };
    channel.basic_publish((*exchange).into(), routing_key.clone(), options, body, properties.clone()).await?.await
}

fn set_state(link: &watch::Sender<ConnectionState>, state: ConnectionState) {
    if *link.borrow() != state {
        match &state {
            ConnectionState::Up => tracing::info!("the broker takes messages again"),
            trouble => tracing::warn!("{trouble}"),
        }
        link.send_replace(state);
    }
}
