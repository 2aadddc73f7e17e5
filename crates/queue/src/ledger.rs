//! The stream in which a sender notes how far each batch has got.
//!
//! It lets a later command carry a batch on, and know how many outcomes to expect. It is only a guide: an outcome
//! answers a board by the digest of its job, never by what is written here.

use floodq_common::Job;
use serde::{Deserialize, Serialize};

use crate::broker::Broker;
use crate::cancellation::Cancellations;
use crate::error::Error;
use crate::headers::Headers;
use crate::message::Message;
use crate::stream::{Position, StreamReader};
use crate::topology::{BATCHES, CANCELLATIONS};

/// The state of a batch. Its latest record replaces the earlier ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub batch: String,
    /// A hash of the inputs and options, by which the same command finds its batch again.
    pub fingerprint: String,
    /// When the batch began, in milliseconds since 1970.
    pub asked_at: u64,
    /// None of its outcomes is earlier in the log of single jobs. Only the first release reads this.
    pub first_offset: u64,
    /// The boards, from the first on, that the broker has confirmed.
    pub sent: u64,
    /// All its boards, once the input has ended.
    pub total: Option<u64>,
    pub stage: Stage,
    /// Whether the input held only some of the batch's jobs, so that the others keep their outcomes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stage {
    /// Its command is running, or was stopped.
    #[default]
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

    /// Whether the broker has confirmed every board of the input.
    pub fn is_all_sent(&self) -> bool {
        self.total == Some(self.sent) || self.stage != Stage::Open
    }

    /// Whether the batch has been cancelled since it began.
    pub async fn is_cancelled(&self, broker: &Broker) -> Result<bool, Error> {
        let mut stream = StreamReader::start(broker, CANCELLATIONS, Position::First);
        let mut cancellations = Cancellations::default();
        while let Some(entry) = stream.next_kept_promptly().await? {
            entry.decode().into_iter().for_each(|cancellation| cancellations.insert(cancellation));
        }
        stream.close().await;
        let any_job = Job { batch: Some(self.batch.clone()), ..Job::default() };
        Ok(cancellations.covers(&any_job, Some(self.asked_at)))
    }
}

/// Shows `visit` every record that is kept, oldest first, and returns the reader that will see the later ones.
pub(crate) async fn read(broker: &Broker, mut visit: impl FnMut(Record)) -> Result<StreamReader, Error> {
    let mut stream = StreamReader::start(broker, BATCHES, Position::First);
    while let Some(entry) = stream.next_kept_promptly().await? {
        entry.decode().into_iter().for_each(&mut visit);
    }
    Ok(stream)
}

/// The latest record that `wanted` accepts.
pub(crate) async fn latest(broker: &Broker, wanted: impl Fn(&Record) -> bool) -> Result<Option<Record>, Error> {
    let mut latest = None;
    read(broker, |record| latest = Some(record).filter(&wanted).or(latest.take())).await?.close().await;
    Ok(latest)
}
