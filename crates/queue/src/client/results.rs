//! The outcomes in the results logs: the best of each job, once.

use std::collections::VecDeque;
use std::time::{Duration, SystemTime};

use floodq_common::Status;
use tokio::time::{Interval, interval};

use super::event::{Event, Notice};
use super::handle::Client;
use super::outcome_table::{Listing, Order, OutcomeTable};
use super::since::Since;
use super::trouble::{TICK, TroubleWatch};
use crate::error::Error;
use crate::ledger::{self, Record};
use crate::log::{LogMessage, OutcomeLog};
use crate::queue_watch::QueueWatch;
use crate::stream::{Position, StreamReader};
use crate::tally::{self, JobSet, TallyReader};

/// The settings of [`Client::results`]. By default, every outcome that is kept.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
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
    table: OutcomeTable,
    /// There is none for a batch that another tool sent.
    record: Option<Record>,
    batch_size: Option<u64>,
    /// The batch's jobs that have an outcome, wanted or not.
    answered: JobSet,
    following: Option<Following>,
    /// The rows that are being returned one after another.
    listing: Option<Listing>,
    /// While a batch is followed in order, the indexes before this one have been returned.
    next_index: u64,
    events: VecDeque<Event>,
    returned: u64,
    skipped: u64,
}

#[derive(Debug)]
struct Following {
    log: OutcomeLog,
    ledger: StreamReader,
    watch: TroubleWatch,
    ticks: Interval,
}

impl Client {
    /// Reads the outcomes that the broker has kept.
    pub async fn results(&self, options: ResultsOptions) -> Result<Results, Error> {
        let session = self.broker.connect().await?;
        let mut results = Results::new(options)?;
        let (mut log, ledger) = {
            let options = results.options.clone();
            tokio::try_join!(self.open_log(&options), ledger::read(&self.broker, |record| results.note(record)))?
        };
        while let Some(message) = log.next_kept().await? {
            results.keep(&message, false)?;
        }
        if let (Some(batch), Some(_)) = (&results.options.batch, results.options.since) {
            // The earlier outcomes were not read, but they count toward the batch's end.
            let reader = TallyReader::start(&self.broker).await?;
            (results.answered, results.batch_size) = reader.tally.progress_of(batch).unwrap_or_default();
            reader.close().await;
        }
        let unknown = results.options.batch.clone().filter(|_| results.record.is_none() && results.answered() == 0);
        if results.options.follow {
            results.events.extend(unknown.map(|_| Event::Notice(Notice::UnknownBatch)));
            let watch = TroubleWatch::new(QueueWatch::over(&self.broker, session).await?, log.links(), Duration::MAX);
            results.following = Some(Following { log, ledger, watch, ticks: interval(TICK) });
        } else {
            tokio::join!(log.close(), ledger.close(), session.close());
            unknown.map_or(Ok(()), |batch| Err(Error::UnknownBatch(batch)))?;
        }
        if results.following.is_none() || results.returns_as_they_come() {
            results.list()?;
        }
        Ok(results)
    }

    async fn open_log(&self, options: &ResultsOptions) -> Result<OutcomeLog, Error> {
        let from = match (options.since, &options.batch) {
            (Some(Since::Now), _) => Position::End,
            (Some(Since::Time(time)), _) => {
                Position::Since(time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs())
            }
            (None, Some(batch)) => {
                return Ok(OutcomeLog::start(&self.broker, tally::load(&self.broker).await?.start_of(batch)));
            }
            (None, None) => Position::First,
        };
        Ok(OutcomeLog::at(&self.broker, Some(from), Some(from)))
    }
}

impl Results {
    fn new(options: ResultsOptions) -> Result<Self, Error> {
        Ok(Self {
            options,
            table: OutcomeTable::new()?,
            record: None,
            batch_size: None,
            answered: JobSet::default(),
            following: None,
            listing: None,
            next_index: 0,
            events: VecDeque::new(),
            returned: 0,
            skipped: 0,
        })
    }

    /// The number of jobs in the batch, if its sender said.
    pub fn total(&self) -> Option<u64> {
        self.record.as_ref().and_then(|record| record.total).max(self.batch_size)
    }

    /// How many of the batch's jobs have an outcome, whether or not the options let it through.
    pub fn answered(&self) -> u64 {
        self.answered.len()
    }

    /// Whether the batch is known to have jobs without an outcome, or to be still on its way.
    pub fn is_incomplete(&self) -> bool {
        self.total().map_or(self.record.is_some(), |total| self.answered() < total)
    }

    /// Waits no more. [`Self::next`] then returns what has come and was held back.
    pub fn stop_following(&mut self) -> Result<(), Error> {
        self.following.take().map_or(Ok(()), |_| self.list())
    }

    /// The next outcome or notice, or `None` after the last. It is safe to cancel.
    pub async fn next(&mut self) -> Result<Option<Event>, Error> {
        while self.options.limit.is_none_or(|limit| self.returned < limit) {
            if let Some(event) = self.events.pop_front() {
                self.returned += u64::from(matches!(event, Event::Outcome(_)));
                return Ok(Some(event));
            } else if self.skipped > 0 {
                return Ok(Some(Event::Notice(Notice::Skipped(std::mem::take(&mut self.skipped)))));
            } else if let Some(listing) = &mut self.listing {
                match self.table.next_row(listing)? {
                    Some(row) => self.release(row)?,
                    None => self.listing = None,
                }
            } else if self.following.is_none() {
                break;
            } else if self.total().is_some() && !self.is_incomplete() {
                self.stop_following()?;
            } else if !self.release_next_index()? {
                self.wait().await?;
            }
        }
        Ok(None)
    }

    async fn wait(&mut self) -> Result<(), Error> {
        let as_they_come = self.returns_as_they_come();
        let Some(Following { log, ledger, watch, ticks }) = &mut self.following else { return Ok(()) };
        watch.needs_new_worker = watch.queues.depths().is_some_and(|depths| depths.for_new_workers > 0);
        tokio::select! {
            // A batch's first record is published before its first job, so it should be read first too.
            biased;
            entry = ledger.next() => entry.decode().into_iter().for_each(|record| self.note(record)),
            _ = ticks.tick() => watch.check(&mut self.events)?,
            message = log.next() => self.keep(&message, as_they_come)?,
        }
        Ok(())
    }

    fn is_sorted_at_the_end(&self) -> bool {
        self.options.order.is_some_and(|order| order != Order::Index)
    }

    /// Only a batch with a record is known to fill every index from 0, so only there can one be waited for.
    fn returns_as_they_come(&self) -> bool {
        self.options.order.is_none() && (self.record.is_none() || self.options.since.is_some())
    }

    fn release_next_index(&mut self) -> Result<bool, Error> {
        if self.options.batch.is_none() || self.is_sorted_at_the_end() || self.returns_as_they_come() {
            return Ok(false);
        }
        let rows = self.table.rows_at(self.next_index)?;
        self.next_index += u64::from(!rows.is_empty());
        rows.iter().try_for_each(|&row| self.release(row))?;
        Ok(!rows.is_empty())
    }

    fn release(&mut self, row: i64) -> Result<(), Error> {
        let Some(outcome) = self.table.take(row, &self.options.statuses)? else { return Ok(()) };
        self.events.push_back(Event::Outcome(Box::new(outcome)));
        // The last listing comes to each row only once.
        if self.following.is_some() { self.table.mark_shown(row) } else { Ok(()) }
    }

    fn list(&mut self) -> Result<(), Error> {
        let order = self.options.order.or(self.options.batch.as_ref().map(|_| Order::Index));
        self.listing = Some(self.table.sort(order)?);
        Ok(())
    }

    fn note(&mut self, record: Record) {
        if self.options.batch.as_ref() == Some(&record.batch) {
            self.record = Some(record);
        }
    }

    fn keep(&mut self, message: &LogMessage, release_at_once: bool) -> Result<(), Error> {
        for line in message.lines() {
            self.skipped += u64::from(line.is_none());
            let Some(line) = line else { continue };
            if self.options.batch.is_some() {
                // When all of a batch is sent again, what was cancelled or failed before is about to be answered.
                let began_anew = self.record.as_ref().filter(|record| !record.is_partial).map(|record| record.asked_at);
                let is_stale = line.address.is_cancelled_or_failed() && line.asked_at < began_anew;
                if is_stale || line.address.batch != self.options.batch {
                    continue;
                }
                self.answered.insert(&line.address);
                self.batch_size = self.batch_size.max(line.address.batch_size);
            }
            if let Some(row) = self.table.keep(&line)?.filter(|_| release_at_once) {
                self.release(row)?;
            }
        }
        Ok(())
    }
}
