//! What a client reports while it waits.

use std::fmt::{self, Display};

use floodq_common::Outcome;

/// One item of a [`Submission`](crate::Submission) or of [`Results`](crate::Results).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// What became of a job.
    Outcome(Box<Outcome>),
    /// Something that the user should hear, though the work goes on.
    Notice(Notice),
}

/// Why a client waits, or what it has done about a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// No worker is connected.
    NoWorker,
    /// Jobs wait that no connected worker can take, since all are of the first release.
    NoNewWorker,
    /// The broker is away or takes no messages, for this reason.
    Waiting(String),
    /// That trouble is over.
    BrokerBack,
    /// Jobs have left the queues without an outcome, and are being sent again.
    Resending,
    /// The broker has no trace of the batch yet.
    UnknownBatch,
    /// This many entries of the results logs were skipped, because they are not outcomes.
    Skipped(u64),
}

impl Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoWorker => f.write_str("no worker is listening: the jobs will wait until floodq-solver is started"),
            Self::NoNewWorker => f.write_str(
                "only workers of the first release are listening: packs, and boards with a target, the best start or \
                 a newer lattice, will wait until a newer floodq-solver is started",
            ),
            Self::Waiting(reason) => write!(f, "waiting: {reason}"),
            Self::BrokerBack => f.write_str("the broker is back"),
            Self::Resending => f.write_str(
                "jobs have left the queue without an outcome, as when it is purged or deleted: sending them again",
            ),
            Self::UnknownBatch => f.write_str("nothing is known of this batch yet: waiting for it"),
            Self::Skipped(1) => f.write_str("skipped an entry of the results log that is not an outcome"),
            Self::Skipped(entries) => write!(f, "skipped {entries} entries of the results log that are not outcomes"),
        }
    }
}
