//! What happens to a delivery before it is solved: it may be malformed, or withdrawn.

use std::sync::Arc;

use floodq_queue::{Cancellation, Delivery};

use crate::pack::Pack;
use crate::pool::Work;
use crate::task::{Task, Verdict};
use crate::worker::Worker;

impl Worker {
    /// The work in a delivery. A single job that is malformed or withdrawn needs none, and is settled at once.
    pub fn admit(self: &Arc<Self>, delivery: Delivery) -> Option<Work> {
        if delivery.is_pack && delivery.damage.is_none() {
            return Some(Work::Pack(Arc::new(Pack::new(delivery, &self.metrics.packed_jobs_held))));
        }
        let whole = 0..delivery.body.len();
        let (task, refusal) = self.decode(&Arc::new(delivery), whole);
        match refusal.or_else(|| self.is_withdrawn(&task).then_some(Verdict::Unfinished)) {
            Some(verdict) => self.settle(task, verdict),
            None => return Some(Work::Job(task)),
        }
        None
    }

    /// Notes a cancellation, and stops the jobs here that it covers.
    pub fn withdraw(self: &Arc<Self>, cancellation: Cancellation) {
        self.cancellations.write().insert(cancellation);
        self.stop_jobs(|task| self.is_withdrawn(task));
    }

    /// Stops the chosen jobs in the pool, running or waiting.
    pub fn stop_jobs(self: &Arc<Self>, is_chosen: impl Fn(&Task) -> bool) {
        self.pool.stop(is_chosen).into_iter().for_each(|task| self.settle(task, Verdict::Unfinished));
    }

    /// Leaves work that has not been started to other workers.
    pub fn give_back(self: &Arc<Self>, work: Work) {
        match work {
            Work::Job(task) => self.settle(task, Verdict::Unfinished),
            Work::Pack(pack) => self.give_back_pack(pack),
        }
    }
}
