//! The outcomes in the results logs: the best of each job, once.

use std::collections::VecDeque;
use std::time::{Duration, SystemTime};

use floodq_common::{Outcome, Status};
use floodq_queue::topology::{BATCH_JOBS, BATCHES};
use floodq_queue::{
    Bookmark, Cursor, Entry, Log, LogMessage, OutcomeLog, Position, Publisher, QueueWatch, Session, StreamReader,
};

use crate::batch::{Batch, Counts};
use crate::catalog::Catalog;
use crate::client::Client;
use crate::error::Error;
use crate::event::{Event, Notice};
use crate::key_set::{KeySet, hashed_key};
use crate::record::Record;
use crate::scan::{read_jobs, read_outcomes, scan_jobs, scan_outcomes};
use crate::since::Since;
use crate::store::{Order, Row, Store};
use crate::trouble::TroubleWatch;

/// How long a batch must stand still beside idle workers before its jobs count as lost. A sender that waits for them
/// sends them again sooner.
const QUIET: Duration = Duration::from_secs(10);

/// The settings of [`Client::results`]. By default, every outcome that is kept.
#[derive(Clone, Debug, Default)]
pub struct ResultsOptions {
    /// Only this batch.
    pub batch: Option<String>,
    /// Only jobs whose best outcome has one of these statuses. An empty list allows all.
    pub statuses: Vec<Status>,
    /// Only outcomes since then.
    pub since: Option<Since>,
    /// By default a batch is in the order of its indexes, and all else as it came.
    pub order: Option<Order>,
    /// The most outcomes to return.
    pub limit: Option<u64>,
    /// Whether to go on until the batch is complete. With an `order` other than by index, nothing comes until then.
    pub follow: bool,
}

/// Outcomes that are being read.
#[derive(Debug)]
pub struct Results {
    options: ResultsOptions,
    store: Store,
    batch: Batch,
    counts: Counts,
    following: Option<Following>,
    /// The next place in the store's listing, while that is being returned.
    listing: Option<u64>,
    /// While a batch is followed in order, the indexes before this one have been returned.
    next_index: u64,
    shown: KeySet,
    events: VecDeque<Event>,
    /// What to fail with, once all that is there has been returned.
    failure: Option<Error>,
    returned: u64,
    skipped: u64,
}

#[derive(Debug)]
struct Following {
    log: OutcomeLog,
    ledger: StreamReader,
    jobs: StreamReader,
    watch: TroubleWatch,
    /// Entries of the stream of jobs that came before the record that says whose they are.
    unclaimed: VecDeque<Entry>,
    changed: SystemTime,
}

impl Client {
    /// Reads the outcomes that the broker has kept.
    pub async fn results(&self, options: ResultsOptions) -> Result<Results, Error> {
        let session = self.broker.connect().await?;
        // Following starts where the streams end before anything is read, so that nothing falls between the two.
        let ends = match options.follow || options.since.is_some() {
            true => tokio::try_join!(session.log_ends(), session.last_entry(BATCHES), session.last_entry(BATCH_JOBS))?,
            false => Default::default(),
        };
        let (log_ends, last_record, last_jobs) = ends;
        let from = first_offsets(&session, options.since, log_ends).await?;
        let mut results = Results::new(options)?;
        match results.options.batch.clone() {
            Some(name) => results.read_batch(self, &name, from).await?,
            None => results.read_all(self, from).await?,
        }
        let has_lost_some = results.options.batch.is_some() && results.failure.is_some();
        if results.options.follow && !results.counts.is_complete() && !has_lost_some {
            let log = OutcomeLog::start(&self.broker, log_ends);
            let queues = QueueWatch::over(&self.broker, session).await?;
            let mut watch = TroubleWatch::new(queues, Publisher::start(&self.broker), Duration::MAX);
            watch.links.extend(log.links());
            let read = |stream, last: Option<Bookmark>| StreamReader::start(&self.broker, stream, last.into());
            let (ledger, jobs) = (read(BATCHES, last_record), read(BATCH_JOBS, last_jobs));
            let (unclaimed, changed) = (VecDeque::new(), SystemTime::now());
            results.following = Some(Following { log, ledger, jobs, watch, unclaimed, changed });
        } else {
            session.close().await;
        }
        if results.following.is_none() || results.returns_as_they_come() {
            results.list()?;
        }
        Ok(results)
    }
}

/// For each log, the offset from which on outcomes are wanted.
async fn first_offsets(session: &Session, since: Option<Since>, ends: Cursor) -> Result<[u64; 2], Error> {
    let first = async |log: Log| {
        let end = Bookmark::next_offset(ends.last(log));
        let seconds = match since {
            None => return Ok(0),
            Some(Since::Now) => return Ok(end),
            Some(Since::Time(time)) => time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs(),
        };
        let Some(first) = session.first_offset_since(log.stream(), seconds).await? else { return Ok(end) };
        // If that is the oldest entry, those that were dropped before it may be wanted too.
        let is_oldest = first > 0 && session.first_offset(log.stream()).await? == Some(first);
        Ok::<_, Error>(if is_oldest { 0 } else { first.min(end) })
    };
    Ok(tokio::try_join!(first(Log::Single), first(Log::Packed))?.into())
}

impl Results {
    fn new(options: ResultsOptions) -> Result<Self, Error> {
        Ok(Self {
            options,
            store: Store::new()?,
            batch: Batch::default(),
            counts: Counts::default(),
            following: None,
            listing: None,
            next_index: 0,
            shown: KeySet::default(),
            events: VecDeque::new(),
            failure: None,
            returned: 0,
            skipped: 0,
        })
    }

    async fn read_batch(&mut self, client: &Client, name: &str, from: [u64; 2]) -> Result<(), Error> {
        let Some(known) = Catalog::open(&client.broker).await?.into_batch(name).await? else {
            self.events.push_back(Event::Notice(Notice::UnknownBatch));
            return if self.options.follow { Ok(()) } else { Err(Error::UnknownBatch(name.into())) };
        };
        // The jobs themselves only matter to tell an outcome of an earlier request from the current one.
        if known.parts.len() + usize::from(known.outside.is_some()) > 1 {
            let store = &mut self.store;
            scan_jobs(&client.broker, &known, move |job| store.keep_job(&job).map(drop)).await?;
        }
        let store = &mut self.store;
        let scanned = scan_outcomes(&client.broker, name, &known, move |message, key, line| {
            if message.offset() >= from[message.log() as usize] {
                store.keep_outcome(key, line)?;
            }
            Ok(())
        });
        let scanned = scanned.await?;
        self.batch = scanned.batch;
        self.counts = self.batch.counts();
        // After a gap, jobs without an outcome may still be queued. Following finds that out.
        if scanned.lacks_outcomes || (scanned.has_gap && !self.counts.is_complete() && !self.options.follow) {
            self.failure = Some(Error::OutcomesGone(Some(name.into())));
        }
        Ok(())
    }

    async fn read_all(&mut self, client: &Client, from: [u64; 2]) -> Result<(), Error> {
        let start =
            |log: Log| (log, StreamReader::start(&client.broker, log.stream(), Position::At(from[log as usize])));
        for (log, mut reader) in Log::ALL.map(start) {
            while let Some(entry) = reader.next_kept().await? {
                self.keep(&LogMessage::new(log, entry), false)?;
            }
            if reader.take_gap().is_some() {
                self.failure = Some(Error::OutcomesGone(None));
            }
            reader.close().await;
        }
        Ok(())
    }

    /// The number of jobs in the batch, if its sender said.
    pub fn total(&self) -> Option<u64> {
        self.counts.total
    }

    /// How many of the batch's jobs have an outcome, whether or not the options let it through.
    pub fn answered(&self) -> u64 {
        self.counts.done
    }

    /// Whether the batch's senders are known to have come to the end of their inputs.
    pub fn is_all_sent(&self) -> bool {
        self.counts.is_all_sent
    }

    /// Whether the batch is known to have jobs without an outcome, or to be still on its way.
    pub fn is_incomplete(&self) -> bool {
        match self.counts.total {
            Some(_) => !self.counts.is_complete(),
            None => self.batch.last_submission().is_some(),
        }
    }

    /// Waits no more. [`Self::next`] then returns what has come and was held back.
    pub fn stop_following(&mut self) -> Result<(), Error> {
        self.counts = self.batch.counts();
        self.following.take().map_or(Ok(()), |_| self.list())
    }

    /// The next outcome or notice, or `None` after the last. It is safe to cancel.
    ///
    /// If outcomes are gone from the broker, it returns those that are left and then fails.
    pub async fn next(&mut self) -> Result<Option<Event>, Error> {
        while self.options.limit.is_none_or(|limit| self.returned < limit) {
            if let Some(event) = self.events.pop_front() {
                self.returned += u64::from(matches!(event, Event::Outcome(_)));
                return Ok(Some(event));
            } else if self.skipped > 0 {
                return Ok(Some(Event::Notice(Notice::Skipped(std::mem::take(&mut self.skipped)))));
            } else if let Some(place) = self.listing {
                let row = self.store.sorted(place)?;
                self.listing = row.map(|_| place + 1);
                row.map_or(Ok(()), |row| self.release(row))?;
            } else if self.following.is_none() {
                break;
            } else if self.counts.is_complete() {
                self.stop_following()?;
            } else if !self.release_next_index()? {
                self.wait().await?;
            }
        }
        self.failure.clone().map_or(Ok(None), Err)
    }

    async fn wait(&mut self) -> Result<(), Error> {
        /// Enough for the chunks that several senders have on their way at one time.
        const MAX_UNCLAIMED: usize = 64;
        let as_they_come = self.returns_as_they_come();
        let Some(following) = &mut self.following else { return Ok(()) };
        let Following { log, ledger, jobs, watch, unclaimed, changed } = following;
        tokio::select! {
            // Jobs and their record are published before their outcomes, so they should be read first too.
            biased;
            entry = jobs.next() => {
                unclaimed.push_back(entry);
                unclaimed.drain(..unclaimed.len().saturating_sub(MAX_UNCLAIMED));
            }
            entry = ledger.next() => {
                if let Some(record) = entry.decode::<Record>().filter(|it| Some(&it.batch) == self.options.batch.as_ref()) {
                    *changed = SystemTime::now();
                    watch.note_outcome();
                    self.batch.note_record(record);
                }
            }
            () = watch.tick() => {
                watch.check(&mut self.events)?;
                self.counts = self.batch.counts();
                let jobs = self.counts.total.unwrap_or(0).saturating_sub(self.counts.done);
                let is_idle = watch.queues.depths().is_some_and(|depths| depths.is_idle());
                let is_lost = is_idle && watch.is_quiet(QUIET) && watch.queues.lost_before(None) >= Some(*changed);
                if let Some(batch) = self.options.batch.clone().filter(|_| is_lost && self.counts.is_all_sent && jobs > 0) {
                    self.failure = Some(Error::JobsLost { batch, jobs });
                    return self.stop_following();
                }
            }
            message = log.next() => {
                watch.note_outcome();
                if message.gap().is_some() && self.options.batch.is_none() {
                    self.failure = Some(Error::OutcomesGone(None));
                    self.following = None;
                }
                return self.keep(&message, as_they_come);
            }
        }
        let is_ours =
            |entry: &Entry| self.batch.parts.iter().any(|it| it.record.submission == entry.headers.submission);
        while let Some(entry) = unclaimed.iter().position(is_ours).and_then(|place| unclaimed.remove(place)) {
            read_jobs(&entry, |job| self.store.keep_job(&job).map(drop))?;
        }
        Ok(())
    }

    /// Only a batch that was submitted is known to fill every index from 0, so only there can one be waited for.
    fn returns_as_they_come(&self) -> bool {
        self.options.order.is_none() && (self.batch.last_submission().is_none() || self.options.since.is_some())
    }

    fn release_next_index(&mut self) -> Result<bool, Error> {
        let is_sorted_at_the_end = self.options.order.is_some_and(|order| order != Order::Index);
        if self.options.batch.is_none() || is_sorted_at_the_end || self.returns_as_they_come() {
            return Ok(false);
        }
        let rows = self.store.rows_at(self.next_index)?;
        let members = rows.iter().map(|&row| self.store.member(row)).collect::<Result<Vec<_>, _>>()?;
        if rows.is_empty() || members.iter().any(|member| !member.is_answered) {
            return Ok(false);
        }
        self.next_index += 1;
        for (row, member) in rows.into_iter().zip(members) {
            self.show(row, member.best_so_far());
        }
        Ok(true)
    }

    fn release(&mut self, row: Row) -> Result<(), Error> {
        if !self.shown.contains(row) {
            let member = self.store.member(row)?;
            if member.is_answered || self.following.is_none() {
                self.show(row, member.best_so_far());
            }
        }
        Ok(())
    }

    fn show(&mut self, row: Row, outcome: Option<Outcome>) {
        let is_wanted = |it: &Outcome| self.options.statuses.is_empty() || self.options.statuses.contains(&it.status);
        if let Some(outcome) = outcome.filter(|outcome| is_wanted(outcome) && !self.shown.contains(row)) {
            self.events.push_back(Event::Outcome(Box::new(outcome)));
            // The last listing comes to each row only once.
            if self.following.is_some() {
                self.shown.insert(row);
            }
        }
    }

    fn list(&mut self) -> Result<(), Error> {
        self.listing = Some(0);
        self.store.sort(self.options.order.or(self.options.batch.as_ref().map(|_| Order::Index)))
    }

    fn keep(&mut self, message: &LogMessage, release_at_once: bool) -> Result<(), Error> {
        let mut rows = Vec::new();
        if let Some(name) = &self.options.batch {
            read_outcomes(name, &mut self.batch, message, |key, line| {
                rows.push(self.store.keep_outcome(key, line)?);
                Ok(())
            })?;
        } else {
            for line in message.lines() {
                self.skipped += u64::from(line.is_none());
                let Some(line) = line else { continue };
                let key = hashed_key(&format!("{:?}", (&line.address.batch, line.address.index, &line.address.id)));
                rows.push(self.store.keep_outcome(key, &line)?);
            }
        }
        rows.into_iter().filter(|_| release_at_once).try_for_each(|row| self.release(row))
    }
}
