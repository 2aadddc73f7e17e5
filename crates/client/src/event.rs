//! What a client reports while it waits.

use std::fmt::{self, Display};

use floodq_common::Outcome;

/// One item of a [`Submission`](crate::Submission) or of [`Results`](crate::Results).
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// What became of a job.
    Outcome(Box<Outcome>),
    /// Something that the user should hear, though the work goes on.
    Notice(Notice),
}

/// Why a client waits, or what it has done about a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// No worker is connected.
    NoWorker,
    /// The broker is away or takes no messages, for this reason.
    Waiting(String),
    /// That trouble is over.
    BrokerBack,
    /// Jobs have left the queues without an outcome, and are being sent again.
    Resending,
    /// A retry leaves out this many jobs without an outcome, because a queue or a worker may still have them.
    PerhapsQueued(u64),
    /// A retry leaves out this many lost jobs, because floodq did not send them and has no copy.
    NotKept(u64),
    /// The broker has no trace of the batch yet.
    UnknownBatch,
    /// This many entries of the results logs were skipped, because they are not outcomes.
    Skipped(u64),
}

impl Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoWorker => f.write_str("no worker is listening: the jobs will wait until floodq-solver is started"),
            Self::Waiting(reason) => write!(f, "waiting: {reason}"),
            Self::BrokerBack => f.write_str("the broker is back"),
            Self::Resending => f.write_str(
                "jobs have left the queue without an outcome, as when it is purged or deleted: sending them again",
            ),
            Self::PerhapsQueued(jobs) => {
                write!(f, "jobs without an outcome are sent again only when the queues are empty: left out {jobs}")
            }
            Self::NotKept(jobs) => write!(f, "floodq has no copy of jobs that it did not record: left out {jobs}"),
            Self::UnknownBatch => f.write_str("nothing is known of this batch yet: waiting for it"),
            Self::Skipped(1) => f.write_str("skipped an entry of the results log that is not an outcome"),
            Self::Skipped(entries) => write!(f, "skipped {entries} entries of the results log that are not outcomes"),
        }
    }
}
