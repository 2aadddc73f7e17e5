//! Loading a saved tally, bringing it up to date from the streams, and saving it.

use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::batch::SHORTEST_WINDOW;
use super::counts::Tally;
use crate::broker::Broker;
use crate::error::Error;
use crate::headers::{Headers, now_ms};
use crate::log::OutcomeLog;
use crate::message::Message;
use crate::pack;
use crate::stream::{Position, StreamReader};
use crate::topology::{BATCHES, PACKS_LOG, TALLY};

/// The tally that was saved last, or an empty one.
pub(crate) async fn load(broker: &Broker) -> Result<Tally, Error> {
    let mut stream = StreamReader::start(broker, TALLY, Position::Last);
    let entry = stream.next_kept_promptly().await?;
    stream.close().await;
    let text = entry.and_then(|entry| pack::decompress(entry.body, entry.encoding.as_deref()).ok());
    Ok(text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default())
}

/// A tally, and the streams that it counts.
pub(crate) struct TallyReader {
    pub tally: Tally,
    /// The entries counted since the tally was loaded or saved.
    pub unsaved: u64,
    broker: Broker,
    outcomes: OutcomeLog,
    records: StreamReader,
    packs: StreamReader,
}

impl TallyReader {
    /// Loads the saved tally, and counts all that the streams have got since.
    pub async fn start(broker: &Broker) -> Result<Self, Error> {
        let mut reader = Self::after(broker, load(broker).await?);
        reader.catch_up().await?;
        Ok(reader)
    }

    fn after(broker: &Broker, tally: Tally) -> Self {
        Self {
            outcomes: OutcomeLog::start(broker, tally.cursor),
            records: StreamReader::start(broker, BATCHES, tally.last_record.into()),
            packs: StreamReader::start(broker, PACKS_LOG, tally.last_pack.into()),
            broker: broker.clone(),
            unsaved: 0,
            tally,
        }
    }

    async fn catch_up(&mut self) -> Result<(), Error> {
        loop {
            while let Some(message) = self.outcomes.next_kept().await? {
                self.tally.count_outcomes(&message, self.outcomes.cursor());
                self.unsaved += 1;
            }
            if !self.outcomes.was_replaced() {
                break;
            }
            // The outcomes that were counted are gone.
            *self = Self::after(&self.broker, Tally::default());
        }
        while let Some(entry) = self.records.next_kept_promptly().await? {
            self.tally.count_record(&entry);
            self.unsaved += 1;
        }
        while let Some(entry) = self.packs.next_kept_promptly().await? {
            self.tally.count_pack(entry);
            self.unsaved += 1;
        }
        self.tally.sample();
        Ok(())
    }

    /// Counts what comes during `time`.
    pub async fn follow(&mut self, time: Duration) -> Result<(), Error> {
        let mut end = std::pin::pin!(sleep_until(Instant::now() + time));
        loop {
            tokio::select! {
                () = &mut end => return self.catch_up().await,
                message = self.outcomes.next() => self.tally.count_outcomes(&message, self.outcomes.cursor()),
                entry = self.records.next() => self.tally.count_record(&entry),
                entry = self.packs.next() => self.tally.count_pack(entry),
            }
            self.unsaved += 1;
        }
    }

    /// Watches for a moment if a running batch has no rate yet.
    pub async fn measure_rates(&mut self) -> Result<(), Error> {
        match self.tally.lacks_a_rate() {
            true => self.follow(Duration::from_millis(SHORTEST_WINDOW + 10)).await,
            false => Ok(()),
        }
    }

    /// The message that saves the tally.
    pub fn save(&mut self) -> Message {
        self.unsaved = 0;
        self.tally.trim(now_ms());
        pack::gzip(Message::control(TALLY, Message::encode(&self.tally), &Headers::default()))
    }

    pub async fn close(self) {
        tokio::join!(self.outcomes.close(), self.records.close(), self.packs.close());
    }
}
