//! One run of `submit`: jobs go out under a window of confirms, and outcomes are printed once each, in input order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use floodq_common::limits::MAX_JOB_BYTES;
use floodq_common::{Job, Outcome, Status};
use floodq_queue::{Entry, Error, Headers, Lane, Message, Publisher, StreamReader, now_ms};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::time::{MissedTickBehavior, interval};

use super::feed::{Board, Feed};
use super::ledger::Record;
use super::shelf::Shelf;
use super::watch::Watch;
use crate::output::words::{count, grouped};
use crate::output::{Printer, report};

/// The messages, and their bytes, that may await confirms.
const WINDOW: usize = 1024;
const WINDOW_BYTES: usize = 16 << 20;
const TICK: Duration = Duration::from_millis(250);
/// Jobs that an earlier run sent are taken for lost when the queues are empty and no outcome has come for this long.
const QUIET: Duration = Duration::from_secs(3);

pub struct Plan {
    pub record: Record,
    pub wait: bool,
    pub lane: Option<Lane>,
    /// Whether a run that does not wait prints the outcomes of unreadable boards, or only complains of them.
    pub prints_refusals: bool,
}

struct Unconfirmed {
    place: u64,
    bytes: usize,
    confirm: BoxFuture<'static, Result<(), Error>>,
}

pub struct Transfer<'a> {
    plan: Plan,
    feed: Feed,
    publisher: &'a Publisher,
    printer: &'a Printer,
    watch: Watch,
    shelf: Shelf,
    unconfirmed: VecDeque<Unconfirmed>,
    unconfirmed_bytes: usize,
    /// The boards that an earlier run sent. They are presumably still queued, so they are held back.
    sent_earlier: u64,
    /// Once those seem lost: the place from which to send them after all.
    resend_from: Option<u64>,
    last_outcome: Instant,
    saved: Option<Record>,
    read: u64,
    total: Option<u64>,
    refusals: u64,
    printed: u64,
    /// For the progress bar: boards answered, or boards sent if nobody waits.
    done: Arc<AtomicU64>,
}

impl<'a> Transfer<'a> {
    pub fn new(
        plan: Plan,
        feed: Feed,
        publisher: &'a Publisher,
        printer: &'a Printer,
        watch: Watch,
    ) -> anyhow::Result<Self> {
        let (done, progress) = (Arc::new(AtomicU64::new(0)), feed.progress.clone());
        printer.estimate(move || progress.estimated_total());
        printer.count_by(done.clone());
        Ok(Self {
            // A run that does not wait could never notice that a job it held back was lost.
            sent_earlier: if plan.wait { plan.record.sent } else { 0 },
            plan,
            feed,
            publisher,
            printer,
            watch,
            shelf: Shelf::new()?,
            unconfirmed: VecDeque::new(),
            unconfirmed_bytes: 0,
            resend_from: None,
            last_outcome: Instant::now(),
            saved: None,
            read: 0,
            total: None,
            refusals: 0,
            printed: 0,
            done,
        })
    }

    /// Runs until every job is confirmed and, if there is a `log` to read, every outcome is printed.
    pub async fn run(&mut self, mut log: Option<StreamReader>) -> anyhow::Result<()> {
        log.iter().for_each(|log| self.watch.add(log.link()));
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        self.tick()?;
        while self.total.is_none() || !self.unconfirmed.is_empty() || (self.plan.wait && self.printed < self.read) {
            let has_room = self.has_room();
            tokio::select! {
                _ = ticks.tick() => self.tick()?,
                board = self.feed.next(), if has_room && self.total.is_none() => match board {
                    Some(board) => self.take(board)?,
                    None => self.total = Some(self.read),
                },
                Some(result) = async { Some(self.unconfirmed.front_mut()?.confirm.as_mut().await) } => self.confirm(result)?,
                Some(entry) = async { Some(log.as_mut()?.next().await) } => self.receive(&entry)?,
            }
        }
        if let Some(log) = log {
            log.close().await;
        }
        Ok(())
    }

    /// The batch as it stands, and the number of boards that could not be sent as jobs.
    pub fn end(self) -> (Record, u64) {
        (self.record(), self.refusals)
    }

    fn record(&self) -> Record {
        let sent = self.confirmed().max(self.sent_earlier);
        Record { sent, total: self.total.or(self.plan.record.total), ..self.plan.record.clone() }
    }

    /// The boards, from the first on, that need no more sending.
    fn confirmed(&self) -> u64 {
        self.unconfirmed.front().map_or(self.read, |oldest| oldest.place)
    }

    fn has_room(&self) -> bool {
        self.unconfirmed.len() < WINDOW && self.unconfirmed_bytes < WINDOW_BYTES
    }

    /// Sends the next board of the input, unless it is answered or already queued.
    fn take(&mut self, board: Board) -> anyhow::Result<()> {
        let place = self.read;
        self.read += 1;
        let encoded = self.encode(board, place);
        let key = match &encoded {
            Ok(body) => Job::id_of_body(body),
            Err(refusal) => Job::id_of_body(&Message::encode(refusal)),
        };
        let is_answered = self.shelf.has(place, &key)?;
        let is_held_back = !is_answered && place < self.sent_earlier && self.resend_from.is_none();
        if self.plan.wait {
            self.shelf.expect(place, &key, encoded.as_deref().ok().filter(|_| is_held_back))?;
        }
        match encoded {
            Ok(body) if !is_answered && !is_held_back => self.send_job(place, body),
            Ok(_) => {}
            Err(refusal) => self.refuse(place, key, &refusal, is_answered)?,
        }
        if is_answered {
            self.done.fetch_add(1, Ordering::Relaxed);
        }
        self.print_from(place)
    }

    fn encode(&self, board: Board, place: u64) -> Result<Vec<u8>, Box<Outcome>> {
        let address = (Some(self.plan.record.batch.clone()), Some(place));
        let mut job = board.map_err(|mut refusal| {
            (refusal.batch, refusal.index) = address.clone();
            refusal
        })?;
        (job.batch, job.index) = address;
        let body = Message::encode(&job);
        if body.len() > MAX_JOB_BYTES {
            Job::from_json(&body)?;
        }
        Ok(body)
    }

    fn stamps(&self) -> Headers {
        Headers { asked_at: Some(self.plan.record.asked_at), ..Headers::default() }
    }

    fn send_job(&mut self, place: u64, body: Vec<u8>) {
        let (lane, stamps) =
            (self.plan.lane.unwrap_or(self.feed.lane(place)), Headers { sent_at: Some(now_ms()), ..self.stamps() });
        self.send(place, Message::encoded_job(body, lane, &stamps));
    }

    /// Publishes the outcome of a board that no worker need see, so that the batch has one for every place.
    fn refuse(&mut self, place: u64, key: String, refusal: &Outcome, is_published: bool) -> anyhow::Result<()> {
        self.refusals += 1;
        if !is_published {
            self.send(place, Message::outcome(refusal, &Headers { digest: Some(key), ..self.stamps() }));
        }
        match self.plan {
            Plan { wait: true, .. } => {}
            Plan { prints_refusals: true, .. } => self.printer.print(refusal)?,
            _ => self.printer.note(&report::refusal(refusal)),
        }
        Ok(())
    }

    fn send(&mut self, place: u64, message: Message) {
        let bytes = message.bytes();
        self.unconfirmed_bytes += bytes;
        self.unconfirmed.push_back(Unconfirmed { place, bytes, confirm: self.publisher.publish(message).boxed() });
    }

    fn confirm(&mut self, result: Result<(), Error>) -> anyhow::Result<()> {
        result.with_context(|| self.shortfall())?;
        self.unconfirmed_bytes -= self.unconfirmed.pop_front().map_or(0, |oldest| oldest.bytes);
        self.watch.saw_progress();
        if !self.plan.wait {
            self.done.fetch_add(1, Ordering::Relaxed);
        }
        if self.total.is_some() && self.unconfirmed.is_empty() && self.plan.wait {
            self.save();
        }
        self.resend()
    }

    /// What the user must know when the run fails.
    fn shortfall(&self) -> String {
        let batch = &self.plan.record.batch;
        match self.unconfirmed.front() {
            Some(oldest) => {
                let (accepted, next) = (count(oldest.place, "board"), grouped(oldest.place + 1));
                format!("batch {batch} is incomplete: the broker accepted {accepted}, but not board {next}")
            }
            None => format!("batch {batch} is unfinished, and the same command carries it on"),
        }
    }

    /// Shelves an entry of the results log if it may answer one of our boards.
    pub fn receive(&mut self, entry: &Entry) -> anyhow::Result<()> {
        let (Some(key), Some(outcome)) = (&entry.stamps.digest, entry.decode::<Outcome>()) else { return Ok(()) };
        let Some(place) = outcome.index.filter(|&place| place >= self.printed) else { return Ok(()) };
        if outcome.batch.as_ref() != Some(&self.plan.record.batch) || is_stale(&outcome, entry, &self.plan.record) {
            return Ok(());
        }
        self.last_outcome = Instant::now();
        if self.shelf.keep(place, key, &outcome, &entry.body)? && self.shelf.expects(place, key)? {
            self.done.fetch_add(1, Ordering::Relaxed);
        }
        self.print_from(place)
    }

    /// Prints what news of the board at `place` has unblocked.
    fn print_from(&mut self, place: u64) -> anyhow::Result<()> {
        if self.plan.wait && place == self.printed {
            while let Some(outcome) = self.shelf.answer(self.printed)? {
                self.printer.print(&outcome)?;
                self.printed += 1;
            }
        }
        Ok(())
    }

    fn tick(&mut self) -> anyhow::Result<()> {
        self.save();
        self.watch.check(self.printer).with_context(|| self.shortfall())?;
        self.shelf.forget_before(self.printed)?;
        let is_drained = self.watch.depths().is_some_and(|depths| depths.waiting() == 0);
        if is_drained && self.printed < self.sent_earlier && self.last_outcome.elapsed() > QUIET {
            self.resend_from.get_or_insert(self.printed);
        }
        self.resend()
    }

    fn resend(&mut self) -> anyhow::Result<()> {
        while let Some(first) = self.resend_from.filter(|&first| first < self.sent_earlier && self.has_room()) {
            let next = self.shelf.unsent_job(first)?;
            self.resend_from = Some(next.as_ref().map_or(self.sent_earlier, |(place, _)| place + 1));
            next.into_iter().for_each(|(place, body)| self.send_job(place, body));
        }
        Ok(())
    }

    /// Notes the progress in the ledger.
    fn save(&mut self) {
        let record = self.record();
        if self.saved.as_ref() != Some(&record) {
            tokio::spawn(self.publisher.publish(record.message()));
            self.saved = Some(record);
        }
    }
}

/// Whether an outcome says only that a job was cancelled or failed before the batch began anew.
pub fn is_stale(outcome: &Outcome, entry: &Entry, record: &Record) -> bool {
    matches!(outcome.status, Status::Cancelled | Status::Failed) && entry.stamps.asked_at < Some(record.asked_at)
}
