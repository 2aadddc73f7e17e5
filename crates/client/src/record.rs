//! What a submission writes to the ledger, the stream `floodq.batches`.

use floodq_queue::{Bookmark, Headers, Log, Message, topology};
use serde::{Deserialize, Serialize};

use crate::key_set::KeySet;

/// One entry of the ledger. A submission writes one before it sends each chunk of jobs, and one after.
///
/// An entry without a `submission` says that the batch has outside jobs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    pub batch: String,
    /// A random number, which the submission's jobs and their outcomes carry in a header.
    pub submission: Option<u64>,
    /// Rises with each of the submission's entries, since one that is published again may come late.
    pub sequence: u64,
    /// When the submission began, in milliseconds since 1970. It is later than that of all before it in the batch.
    pub asked_at: u64,
    /// A hash of the inputs' names. A submission that was stopped is made up for by a later one of the same source.
    pub source: String,
    /// A hash of the inputs and options, by which the same command finds its batch again.
    pub fingerprint: String,
    /// The log that gets its outcomes.
    pub log: Log,
    /// The last entries that this log and the stream of jobs had when it began.
    pub log_start: Option<Bookmark>,
    pub jobs_start: Option<Bookmark>,
    /// How many jobs it has put in the stream of jobs so far.
    pub recorded: u64,
    /// The jobs of this chunk that are new to the batch.
    #[serde(skip_serializing_if = "KeySet::is_empty")]
    pub added: KeySet,
    /// Those that the batch had already, and whose earlier outcomes no longer answer them.
    #[serde(skip_serializing_if = "KeySet::is_empty")]
    pub again: KeySet,
    pub stage: Stage,
    /// The size of the batch, in an entry that an earlier version wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stage {
    /// It has more to send, or was stopped before it had sent all.
    #[default]
    Open,
    /// All is sent, and its command waits for the outcomes or was stopped.
    Waiting,
    /// All is sent, and its command has ended without waiting.
    Left,
    /// Every outcome has been printed.
    Shown,
}

impl Record {
    pub fn message(&self) -> Message {
        Message::control(topology::BATCHES, Message::encode(self), &Headers::default())
    }
}
