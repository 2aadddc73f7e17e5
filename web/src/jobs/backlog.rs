//! The jobs that wait for a solver. Only their keys are here: the jobs themselves stay in the archive.

use floodq_queue::Lane;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::archive::{Found, Key};

pub(super) struct Backlog {
    interactive: UnboundedSender<Key>,
    bulk: UnboundedSender<Key>,
}

/// Where the solvers take each lane's jobs from.
pub(super) type Lanes = [(Lane, UnboundedReceiver<Key>); 2];

impl Backlog {
    pub fn new() -> (Self, Lanes) {
        let (interactive, interactive_jobs) = unbounded_channel();
        let (bulk, bulk_jobs) = unbounded_channel();
        (Self { interactive, bulk }, [(Lane::Interactive, interactive_jobs), (Lane::Bulk, bulk_jobs)])
    }

    /// Someone is likely to be waiting for a single board, so it does not queue behind the jobs of batches.
    pub fn push(&self, job: Found) {
        self.push_to(if job.in_batch { Lane::Bulk } else { Lane::Interactive }, job.key);
    }

    pub fn push_to(&self, lane: Lane, key: Key) {
        let sender = if lane == Lane::Bulk { &self.bulk } else { &self.interactive };
        // The solvers have gone only at a shutdown, and the job is then taken up at the next start.
        sender.send(key).ok();
    }
}
