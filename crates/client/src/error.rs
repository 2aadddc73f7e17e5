//! Why a command failed.

use floodq_common::Printable;

/// A failure of a [`Client`](crate::Client). Its text never holds a password.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The broker cannot be reached or used.
    #[error(transparent)]
    Broker(floodq_queue::Error),
    /// A setting cannot be used.
    #[error("{0}")]
    Setting(String),
    /// The broker has no trace of a batch with this name.
    #[error("no batch is named {}", Printable(.0))]
    UnknownBatch(String),
    /// A name could mean several things, so nothing was cancelled.
    #[error("{} could mean {}: say which batch", Printable(.name), Printable(&.meanings.join(" or ")))]
    Ambiguous {
        /// The name.
        name: String,
        /// What it could mean, in words.
        meanings: Vec<String>,
    },
    /// A submission failed part of the way.
    #[error("batch {} is {}: {cause}", Printable(.batch), shortfall(*.accepted))]
    Incomplete {
        /// The batch's name.
        batch: String,
        /// How many boards, from the first on, the broker is known to have. `None` if it has all that were read.
        accepted: Option<u64>,
        /// What went wrong.
        cause: Box<Error>,
    },
    /// Outcomes that were asked for are no longer in the results logs.
    #[error("{}outcomes are gone from the broker: its retention dropped them, or its log was deleted", of_batch(.0))]
    OutcomesGone(Option<String>),
    /// Jobs of a batch have no outcome, and will never get one unless they are sent again.
    #[error("batch {}: {jobs} of its jobs are in no queue, and their outcomes are gone or never came", Printable(.batch))]
    JobsLost {
        /// The batch's name.
        batch: String,
        /// How many.
        jobs: u64,
    },
    /// This machine refused a thread or a temporary file.
    #[error("{0}")]
    System(String),
}

fn shortfall(accepted: Option<u64>) -> String {
    match accepted {
        Some(boards) => format!("incomplete: the broker accepted {boards} of its boards, but not all after those"),
        None => "unfinished, and submitting it again carries it on".into(),
    }
}

fn of_batch(batch: &Option<String>) -> String {
    batch.as_ref().map(|batch| format!("batch {}: ", Printable(batch))).unwrap_or_default()
}

impl From<floodq_queue::Error> for Error {
    fn from(error: floodq_queue::Error) -> Self {
        match error {
            floodq_queue::Error::Setting(reason) => Self::Setting(reason),
            error => Self::Broker(error),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::System(format!("cannot keep outcomes in a temporary file (TMPDIR says where): {error}"))
    }
}
