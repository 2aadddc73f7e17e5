//! The state of every batch, counted from the ledger and the results logs.
//!
//! A command that had much to count saves the result in a stream, so that the next reads only what came after. That
//! copy is only a cache: without one, the streams are read from their start.

use std::collections::HashMap;
use std::time::Duration;

use floodq_queue::topology::{BATCHES, CATALOG};
use floodq_queue::{
    Bookmark, Broker, Cursor, Entry, Gap, Headers, Log, LogMessage, Message, OutcomeLog, Position, Publisher, Session,
    StreamReader,
};
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use crate::batch::Batch;
use crate::error::Error;
use crate::record::Record;

const MAX_SAVED_BYTES: usize = 512 << 20;
/// Reading this many messages costs about as much as saving a small catalog.
const MIN_UNSAVED: usize = 300;
/// Counting this many outcomes costs about as much as reading a message.
const OUTCOMES_A_MESSAGE: usize = 20;
const SAVE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, Default, Serialize, Deserialize)]
struct Saved {
    batches: HashMap<String, Batch>,
    last_record: Option<Bookmark>,
    /// How far the results logs have been counted.
    cursor: Cursor,
}

#[derive(Debug)]
pub(crate) struct Catalog {
    saved: Saved,
    /// What has been read since it was saved, in messages.
    unsaved: usize,
    broker: Broker,
    ledger: StreamReader,
    log: Option<OutcomeLog>,
}

impl Catalog {
    /// Loads the saved catalog, and reads the rest of the ledger. Later outcomes are not counted yet.
    pub async fn open(broker: &Broker) -> Result<Self, Error> {
        let mut stream = StreamReader::start(broker, CATALOG, Position::Last);
        let text = stream.next_kept().await?.and_then(|entry| entry.text(MAX_SAVED_BYTES).ok());
        let saved = text.and_then(|text| serde_json::from_slice::<Saved>(&text).ok());
        // It takes a while to be sure that a stream is empty, so the first command saves one in any case.
        let unsaved = if saved.is_none() { MIN_UNSAVED } else { 0 };
        let saved = saved.unwrap_or_default();
        let ledger = StreamReader::start(broker, BATCHES, saved.last_record.into());
        let mut catalog = Self { saved, unsaved, broker: broker.clone(), ledger, log: None };
        while let Some(entry) = catalog.ledger.next_kept().await? {
            catalog.note_record(&entry);
        }
        stream.close().await;
        Ok(catalog)
    }

    pub fn batches(&self) -> &HashMap<String, Batch> {
        &self.saved.batches
    }

    /// Counts the outcomes that the logs have got since the catalog was saved.
    pub async fn count_outcomes(&mut self) -> Result<(), Error> {
        let is_first_count = self.log.is_none();
        let mut log = self.log.take().unwrap_or_else(|| OutcomeLog::start(&self.broker, self.saved.cursor));
        while let Some(message) = log.next_kept().await? {
            self.note_outcomes(&message);
        }
        for which in Log::ALL {
            self.note_gap(which, log.take_gap(which));
        }
        // Later on, the ledger may have been read further than the logs, and missing outcomes may only be late.
        if is_first_count {
            for batch in self.saved.batches.values_mut() {
                batch.has_lost_outcomes = batch.lacks_outcomes();
            }
        }
        self.saved.cursor = log.cursor();
        self.log = Some(log);
        Ok(())
    }

    /// Counts what comes, until the future is dropped. [`Self::count_outcomes`] must have been called.
    pub async fn follow(&mut self) {
        while let Some(log) = &mut self.log {
            tokio::select! {
                entry = self.ledger.next() => self.note_record(&entry),
                message = log.next() => {
                    self.saved.cursor = log.cursor();
                    self.note_outcomes(&message);
                }
            }
        }
    }

    fn note_record(&mut self, entry: &Entry) {
        self.saved.last_record = Some(entry.bookmark);
        self.unsaved += 1;
        if let Some(record) = entry.decode::<Record>() {
            let batch = self.saved.batches.entry(record.batch.clone()).or_default();
            batch.last_record = entry.bookmark.offset;
            batch.note_record(record);
        }
    }

    fn note_outcomes(&mut self, message: &LogMessage) {
        self.note_gap(message.log(), message.gap());
        let mut outcomes = 0;
        for mut line in message.lines().flatten() {
            if let Some(name) = line.address.batch.take() {
                self.saved.batches.entry(name).or_default().note_outcome(message, &line.address);
            }
            outcomes += 1;
        }
        self.unsaved += 1 + outcomes / OUTCOMES_A_MESSAGE;
    }

    fn note_gap(&mut self, log: Log, gap: Option<Gap>) {
        if gap == Some(Gap::Replaced) {
            self.note_loss(log, u64::MAX);
        }
    }

    fn note_loss(&mut self, log: Log, first_kept: u64) {
        for batch in self.saved.batches.values_mut() {
            batch.note_loss(log, first_kept);
        }
    }

    /// Takes account of what the broker's retention has dropped, and returns the first offset of each log.
    pub async fn note_retention(&mut self, session: &Session) -> Result<[u64; 2], Error> {
        let first = async |stream, matters: bool| match matters {
            true => session.first_offset(stream).await.map(Option::unwrap_or_default),
            false => Ok(0),
        };
        // It takes a while to be sure that a log is empty, so one that no batch has used is not asked.
        let is_used = |log| {
            let mut parts = self.saved.batches.values().flat_map(|batch| &batch.parts);
            self.saved.cursor.last(log).is_some() || parts.any(|part| part.record.log == log)
        };
        let [single, packed] = Log::ALL.map(|log| first(log.stream(), is_used(log)));
        let ledger = first(BATCHES, self.saved.last_record.is_some());
        let (single, packed, first_record) = tokio::try_join!(single, packed, ledger)?;
        for (log, first_kept) in [(Log::Single, single), (Log::Packed, packed)] {
            if first_kept > 0 {
                self.note_loss(log, first_kept);
            }
        }
        self.saved.batches.retain(|_, batch| batch.last_record >= first_record || batch.has_outcomes_in_logs());
        Ok([single, packed])
    }

    /// Saves the catalog, if that spares the next command more than it costs.
    pub async fn save(&mut self) {
        if self.unsaved >= MIN_UNSAVED.max(self.saved.batches.len() / 4) {
            self.unsaved = 0;
            let message = Message::control(CATALOG, Message::encode(&self.saved), &Headers::default()).compressed();
            let publisher = Publisher::start(&self.broker);
            if timeout(SAVE_TIMEOUT, publisher.publish(message)).await.is_ok() {
                publisher.close().await;
            }
        }
    }

    /// Saves it if that is worth while, and closes the connections.
    pub async fn close(mut self) {
        self.save().await;
        self.ledger.close().await;
        if let Some(log) = self.log {
            log.close().await;
        }
    }

    /// The batch with this name. The logs are counted only if the ledger does not say where all its outcomes are.
    pub async fn into_batch(mut self, name: &str) -> Result<Option<Batch>, Error> {
        if self.batches().get(name).is_none_or(|batch| batch.outside.is_some()) {
            self.count_outcomes().await?;
        }
        let batch = self.batches().get(name).cloned();
        self.close().await;
        Ok(batch)
    }
}
