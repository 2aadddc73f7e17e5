//! Jobs and packs that were held when workers died, guilty or not: tried one job at a time in a child process.

use std::sync::Arc;
use std::time::Duration;

use floodq_queue::{Error, JobQueue, Session, Subscription};
use prometheus::IntGauge;
use tokio::time::{sleep, timeout};

use crate::child::Child;
use crate::pack::Pack;
use crate::task::{Task, Verdict};
use crate::worker::Worker;

const MAX_DELAY: Duration = Duration::from_secs(60);
/// How often to look whether the running suspect was cancelled.
const POLL: Duration = Duration::from_millis(50);
/// The pause when no process can be started, so that the suspect does not spin between queue and worker.
const SPAWN_PAUSE: Duration = Duration::from_secs(5);

/// Subscribes to the suspects. Workers are counted by this consumer.
pub async fn subscribe(session: &Session) -> Result<Subscription, Error> {
    Subscription::open(session, JobQueue::Suspects, 1).await
}

/// Tries suspects until the worker drains. Each delivery is one try, so retries never add up to the consumer timeout.
pub async fn serve(worker: &Arc<Worker>, session: &Session, mut subscription: Subscription) -> Result<(), Error> {
    loop {
        let next = timeout(Subscription::QUIET, subscription.next());
        let Some(delivery) = worker.shutdown.drain.run_until_cancelled(next).await else { break };
        let Ok(delivery) = delivery else {
            subscription = subscribe(session).await?;
            continue;
        };
        if let Some(pack) = worker.admit(delivery?) {
            try_pack(worker, &pack).await;
        }
    }
    Ok(())
}

/// The jobs of a pack share a child until one of them kills it.
async fn try_pack(worker: &Arc<Worker>, pack: &Arc<Pack>) {
    let (_slice, mut child) = (worker.begin_slice(pack), None);
    while let Some(span) = pack.next_job() {
        let (task, refusal) = worker.decode(&pack.delivery, span);
        // If the connection is lost, this future is dropped, and the job must not count as done.
        let mut unfinished = Unfinished { pack, task: Some(task.clone()) };
        let verdict = match refusal.or_else(|| worker.known_verdict(&task)) {
            Some(verdict) => verdict,
            None => try_alone(worker, &task, &mut child).await,
        };
        unfinished.task = None;
        worker.record(pack, task, verdict);
        if worker.shutdown.drain.is_cancelled() {
            break;
        }
        // A run of bad or cancelled lines waits for nothing, and must not keep the slice from ending.
        tokio::task::coop::consume_budget().await;
    }
}

/// Notes its job as unfinished when it is dropped.
struct Unfinished<'a> {
    pack: &'a Pack,
    task: Option<Arc<Task>>,
}

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        if let Some(task) = self.task.take() {
            self.pack.record(task, Verdict::Unfinished);
        }
    }
}

async fn try_alone(worker: &Worker, task: &Task, child: &mut Option<Child>) -> Verdict {
    tokio::select! {
        biased;
        () = worker.grace_over.cancelled() => Verdict::Unfinished,
        () = cancellation(worker, task) => Verdict::Unfinished,
        verdict = solve_after_delay(worker, task, child) => verdict,
    }
}

async fn solve_after_delay(worker: &Worker, task: &Task, idle_child: &mut Option<Child>) -> Verdict {
    let (drain, pause) = (&worker.shutdown.drain, delay(worker.options.retry_delay, task.delivery.headers.crashes));
    if drain.is_cancelled() || (!pause.is_zero() && drain.run_until_cancelled(sleep(pause)).await.is_none()) {
        return Verdict::Unfinished;
    }
    worker.metrics.retries.inc();
    worker.metrics.count_start(&task.delivery);
    let attempt = async {
        let _running = Running::count(&worker.metrics.running);
        let child = idle_child.take().map_or_else(|| Child::spawn(worker.options.panic_on.as_deref()), Ok)?;
        match task.delivery.is_pack && task.delivery.headers.crashes == 0 {
            true => tracing::debug!(job_id = task.id(), pid = child.pid(), "trying a suspect alone"),
            false => tracing::info!(job_id = task.id(), pid = child.pid(), "trying a suspect alone"),
        }
        child.solve(task).await
    };
    match attempt.await {
        Ok((Verdict::Crashed(error), _)) => {
            // A service manager may signal the child along with the worker, which is no fault of the job.
            drain.run_until_cancelled(sleep(POLL)).await.map_or(Verdict::Unfinished, |()| Verdict::Crashed(error))
        }
        Ok((verdict, child)) => {
            *idle_child = child;
            verdict
        }
        Err(error) => {
            tracing::error!(job_id = task.id(), %error, "cannot start a process for a suspect");
            drain.run_until_cancelled(sleep(SPAWN_PAUSE)).await;
            Verdict::Unfinished
        }
    }
}

/// Most suspects were only fetched beside the culprit, so one that has not crashed on its own does not wait.
fn delay(first: Duration, crashes: u32) -> Duration {
    crashes.checked_sub(1).map_or(Duration::ZERO, |doublings| (first * (1 << doublings.min(16))).min(MAX_DELAY))
}

async fn cancellation(worker: &Worker, task: &Task) {
    while !worker.is_cancelled(task) {
        sleep(POLL).await;
    }
}

/// Counts a running job until dropped, however its future ends.
struct Running<'a>(&'a IntGauge);

impl<'a> Running<'a> {
    fn count(gauge: &'a IntGauge) -> Self {
        gauge.inc();
        Self(gauge)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.dec();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_doubles_up_to_a_minute() {
        let delays = [0, 1, 2, 3, u32::MAX].map(|crashes| delay(Duration::from_secs(1), crashes).as_secs());
        assert_eq!(delays, [0, 1, 2, 4, 60]);
    }
}
