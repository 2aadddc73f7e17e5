//! The stream in which `submit` notes how far each batch has got.
//!
//! It lets a later command find a batch's outcomes without reading the whole results log, and know how many to expect.
//! It is only a guide: an outcome answers a board by the hash of its job, never by what is written here.

use floodq_common::Job;
use floodq_queue::topology::{BATCHES, CANCELLATIONS};
use floodq_queue::{Broker, Cancellations, Headers, Message, Position, StreamReader};
use serde::{Deserialize, Serialize};

use super::watch::next_kept;

/// The state of a batch. Its latest record replaces the earlier ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub batch: String,
    /// A hash of the inputs and options, by which the same command finds its batch again.
    pub fingerprint: String,
    /// When the batch began, in milliseconds since 1970.
    pub asked_at: u64,
    /// None of its outcomes is earlier in the results log.
    pub first_offset: u64,
    /// The boards, from the first on, that the broker has confirmed.
    pub sent: u64,
    /// All its boards, once the input has ended.
    pub total: Option<u64>,
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Its command is running, or was stopped.
    Open,
    /// Its command has ended without waiting for the outcomes.
    Left,
    /// Every outcome has been printed.
    Shown,
}

impl Record {
    pub fn message(&self) -> Message {
        Message::control(BATCHES, Message::encode(self), &Headers::default())
    }

    /// Whether the batch has been cancelled since it began.
    pub async fn is_withdrawn(&self, broker: &Broker) -> anyhow::Result<bool> {
        let mut stream = StreamReader::start(broker, CANCELLATIONS, Position::First);
        let mut cancellations = Cancellations::default();
        while let Some(entry) = next_kept(&mut stream).await? {
            entry.decode().into_iter().for_each(|cancellation| cancellations.insert(cancellation));
        }
        stream.close().await;
        let mut any_job = Job::default();
        any_job.batch = Some(self.batch.clone());
        Ok(cancellations.covers(&any_job, Some(self.asked_at)))
    }
}

/// Shows `visit` every record that is kept, oldest first, and gives the reader that will see the later ones.
pub async fn read(broker: &Broker, mut visit: impl FnMut(Record)) -> anyhow::Result<StreamReader> {
    let mut stream = StreamReader::start(broker, BATCHES, Position::First);
    while let Some(entry) = next_kept(&mut stream).await? {
        entry.decode().into_iter().for_each(&mut visit);
    }
    Ok(stream)
}

/// The latest record that `wanted` accepts.
pub async fn latest(broker: &Broker, wanted: impl Fn(&Record) -> bool) -> anyhow::Result<Option<Record>> {
    let mut latest = None;
    read(broker, |record| latest = Some(record).filter(&wanted).or(latest.take())).await?.close().await;
    Ok(latest)
}
