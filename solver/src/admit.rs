//! What happens to a delivery before it is solved, and what cancellations do to the jobs here.

use std::sync::Arc;

use floodq_queue::{Cancellation, Delivery, JobQueue, now_ms};

use crate::pack::Pack;
use crate::task::Task;
use crate::worker::Worker;

impl Worker {
    /// The jobs in a delivery, unless there is nothing to solve.
    pub fn admit(self: &Arc<Self>, mut delivery: Delivery) -> Option<Arc<Pack>> {
        if let Some(at_ms) = delivery.headers.marker {
            let told = self.reach_marker(delivery.queue, at_ms);
            self.settling.spawn(async move { told.await.is_ok() && delivery.ack().await });
            return None;
        }
        if delivery.headers.asked_at.is_none() {
            delivery.headers.asked_at = self.cancellations.read().next_marker(delivery.queue).or(Some(now_ms()));
        }
        let pack = Arc::new(Pack::new(delivery, &self.metrics.packed_jobs_held));
        if pack.delivery.damage.is_none() {
            return Some(pack);
        }
        // Only a stand-in is left of its body, so it could not be handed back.
        let _slice = self.begin_slice(&pack);
        if let (task, Some(refusal)) = self.decode(&pack.delivery, pack.next_job()?) {
            self.record(&pack, task, refusal);
        }
        None
    }

    /// Tells all workers that whatever `queue` delivers from now on was sent after `at_ms`.
    fn reach_marker(
        &self,
        queue: JobQueue,
        at_ms: u64,
    ) -> impl Future<Output = Result<(), floodq_queue::Error>> + use<> {
        let reached = Cancellation::marker_reached(queue, at_ms);
        let told = self.publisher.publish(reached.message());
        self.cancellations.write().insert(reached);
        told
    }

    /// A marker that is not in its empty queue has been purged, and would be waited for in vain.
    pub fn note_empty(&self, queue: JobQueue) {
        while let Some(at_ms) = { self.cancellations.read().next_marker(queue) } {
            tokio::spawn(self.reach_marker(queue, at_ms));
        }
    }

    /// Notes a cancellation, and stops the searches that it covers.
    pub fn cancel(&self, cancellation: Cancellation) {
        self.cancellations.write().insert(cancellation);
        self.pool.stop(|task| self.is_cancelled(task));
    }

    pub fn is_cancelled(&self, task: &Task) -> bool {
        let cancelled_at = self.cancellations.read().last_of(&task.job, task.body());
        cancelled_at.is_some() && cancelled_at >= task.delivery.headers.asked_at
    }
}
