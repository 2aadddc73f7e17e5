//! The workers, the boards that wait, and every batch.

use std::convert::Infallible;
use std::time::{Duration, SystemTime};

use floodq_queue::{Broker, Publisher, Session, now_ms};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::batch::Batch;
use crate::catalog::Catalog;
use crate::client::Client;
use crate::error::Error;
use crate::sender::CHUNK_JOBS;

/// How many running batches the metrics show. Each gets a number, since names would make labels without end.
pub const BATCH_SLOTS: usize = 8;
const WATCH_INTERVAL: Duration = Duration::from_secs(5);
const ALARM_TIMEOUT: Duration = Duration::from_secs(5);

/// The state of the queue.
#[derive(Clone, Debug, PartialEq)]
pub struct QueueStatus {
    /// The broker's address, without credentials.
    pub broker: String,
    /// The broker's memory or disk alarm. While it has one, it takes no jobs and no outcomes.
    pub alarm: Option<String>,
    /// Workers that are connected.
    pub workers: u64,
    /// Boards that wait in the interactive lane.
    pub interactive: u64,
    /// Boards that wait in the bulk lane, singly or in packs.
    pub bulk: u64,
    /// Those of them that are in packs. It may include some that workers hold, and another tool's pack counts as one.
    pub packed: u64,
    /// Jobs and packs that wait to be tried in a process of their own.
    pub suspect: u64,
    /// Jobs that crashed every try.
    pub dead: u64,
    /// Every batch that the broker has a trace of, the latest first.
    pub batches: Vec<BatchStatus>,
}

/// How far a batch has got.
#[derive(Clone, Debug, PartialEq)]
pub struct BatchStatus {
    /// Its name.
    pub name: String,
    /// When it was first asked for.
    pub began: SystemTime,
    /// The boards that the broker is known to have confirmed.
    pub sent: u64,
    /// Whether those are known to be all its boards.
    pub all_sent: bool,
    /// Its jobs whose latest request has an outcome.
    pub done: u64,
    /// All its jobs, if its sender said how many.
    pub total: Option<u64>,
    /// Whether some of its outcomes are no longer in the results logs.
    pub is_gone: bool,
    /// Its jobs that have no outcome, though no queue and no worker has any job.
    pub lost: u64,
    /// Jobs answered a second over the last minute or two, while it runs.
    pub per_second: Option<f64>,
    /// How long the rest will take at that rate.
    pub time_left: Option<Duration>,
    /// The number under which the dashboard shows it, from 1, while it runs.
    pub slot: Option<usize>,
}

impl Client {
    /// Counts the queues and the batches.
    pub async fn status(&self) -> Result<QueueStatus, Error> {
        let mut watcher = Watcher::open(&self.broker).await?;
        let status = watcher.status().await?;
        // Saving the catalog would only wait for the alarm.
        if status.alarm.is_none() {
            tokio::join!(watcher.catalog.close(), watcher.session.close(), watcher.publisher.close());
        }
        Ok(status)
    }
}

/// Keeps the status up to date in the background, for as long as a receiver is left. It is `None` during an outage.
pub fn watch_status(broker: &Broker) -> watch::Receiver<Option<QueueStatus>> {
    let (sender, receiver) = watch::channel(None);
    let broker = broker.clone();
    tokio::spawn(async move {
        let keep_watching = async {
            loop {
                let Err(error) = follow(&broker, &sender).await;
                tracing::debug!(%error, "cannot count the batches");
                sender.send_replace(None);
                sleep(WATCH_INTERVAL).await;
            }
        };
        tokio::select! {
            () = sender.closed() => {}
            () = keep_watching => {}
        }
    });
    receiver
}

async fn follow(broker: &Broker, sender: &watch::Sender<Option<QueueStatus>>) -> Result<Infallible, Error> {
    let mut watcher = Watcher::open(broker).await?;
    loop {
        let status = watcher.status().await?;
        let may_save = status.alarm.is_none();
        sender.send_replace(Some(status));
        if may_save {
            watcher.catalog.save().await;
        }
        let _ = timeout(WATCH_INTERVAL, watcher.catalog.follow()).await;
    }
}

struct Watcher {
    broker: Broker,
    session: Session,
    publisher: Publisher,
    catalog: Catalog,
}

impl Watcher {
    async fn open(broker: &Broker) -> Result<Self, Error> {
        let session = broker.connect().await?;
        let publisher = Publisher::start(broker);
        Ok(Self { broker: broker.clone(), session, publisher, catalog: Catalog::open(broker).await? })
    }

    async fn status(&mut self) -> Result<QueueStatus, Error> {
        // A batch whose jobs were in no queue before the logs were read has had all the outcomes that it will get.
        let depths = self.session.depths().await?;
        self.catalog.count_outcomes().await?;
        let first_kept = self.catalog.note_retention(&self.session).await?;
        let now = now_ms();
        let mut pending_in_packs = 0;
        let mut batches = Vec::new();
        for (name, batch) in self.catalog.batches() {
            let is_gone = batch.has_lost_outcomes || (depths.is_idle() && batch.may_lack_outcomes(first_kept));
            let (status, in_packs) = describe(name, batch, is_gone, depths.is_idle(), now);
            pending_in_packs += if is_gone { 0 } else { in_packs };
            batches.push(status);
        }
        batches.sort_by(|one, other| (other.began, &one.name).cmp(&(one.began, &other.name)));
        let is_running = |batch: &&mut BatchStatus| self.catalog.batches()[&batch.name].is_running(now);
        for (batch, slot) in batches.iter_mut().rev().filter(is_running).zip(1..=BATCH_SLOTS) {
            batch.slot = Some(slot);
        }
        // A queue only counts its messages.
        let packs = u64::from(depths.packs) + u64::from(depths.remainders);
        let packed = pending_in_packs.clamp(packs, packs * CHUNK_JOBS as u64);
        Ok(QueueStatus {
            broker: self.broker.to_string(),
            alarm: timeout(ALARM_TIMEOUT, self.publisher.alarm()).await.unwrap_or_default(),
            workers: depths.workers.into(),
            interactive: depths.interactive.into(),
            bulk: packed + u64::from(depths.bulk),
            packed,
            suspect: depths.suspect.into(),
            dead: depths.dead.into(),
            batches,
        })
    }
}

impl Batch {
    fn changed_at(&self) -> u64 {
        self.last_submission().map_or(0, |record| record.asked_at).max(self.pace.last_at_ms())
    }

    /// Whether more outcomes are to be expected soon. A batch of unknown size ends when it has been quiet a while.
    fn is_running(&self, now: u64) -> bool {
        const MAX_STANDSTILL_MS: u64 = 15 * 60_000;
        let counts = self.counts();
        match counts.total {
            Some(_) => !counts.is_complete() && now < self.changed_at().saturating_add(MAX_STANDSTILL_MS),
            None => self.pace.is_recent(now),
        }
    }
}

/// The batch's status, and how many of its jobs in packs have no outcome.
fn describe(name: &str, batch: &Batch, is_gone: bool, is_idle: bool, now: u64) -> (BatchStatus, u64) {
    /// One count of the queues may miss jobs that have just been sent or taken.
    const MIN_STANDSTILL_MS: u64 = 5000;
    let counts = batch.counts();
    let is_lost = is_idle && counts.is_all_sent && now > batch.changed_at().saturating_add(MIN_STANDSTILL_MS);
    let per_second = batch.pace.per_second(now).filter(|_| batch.is_running(now));
    let seconds_left = counts.total.zip(per_second).map(|(total, rate)| (total - counts.done) as f64 / rate);
    let status = BatchStatus {
        name: name.into(),
        began: SystemTime::UNIX_EPOCH + Duration::from_millis(batch.began_at.unwrap_or(0).min(now)),
        sent: counts.sent,
        all_sent: counts.is_all_sent,
        done: counts.done,
        total: counts.total,
        is_gone,
        lost: counts.total.filter(|_| is_lost).map_or(0, |total| total - counts.done),
        per_second,
        time_left: seconds_left.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
        slot: None,
    };
    (status, counts.pending_in_packs)
}
