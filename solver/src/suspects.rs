//! Jobs that were held when workers died, guilty or not: tried one at a time, each in a child process.

use std::sync::Arc;
use std::time::Duration;

use floodq_queue::topology::SUSPECT;
use floodq_queue::{Error, Session};
use prometheus::IntGauge;
use tokio::time::{sleep, timeout};

use crate::child;
use crate::subscription::{QUIET, Subscription};
use crate::task::{Origin, Task, Verdict};
use crate::worker::Worker;

const LONGEST_DELAY: Duration = Duration::from_secs(60);
/// How often to look whether the running suspect was withdrawn.
const POLL: Duration = Duration::from_millis(50);
/// The pause when no process can be started, so that the suspect does not spin between queue and worker.
const SPAWN_PAUSE: Duration = Duration::from_secs(5);

/// Tries suspects until the worker drains. Each delivery is one try, so retries never add up to the consumer timeout.
pub async fn serve(worker: &Arc<Worker>, session: &Session, mut subscription: Subscription) -> Result<(), Error> {
    while let Some(delivery) = worker.shutdown.drain.run_until_cancelled(timeout(QUIET, subscription.next())).await {
        let Ok(delivery) = delivery else {
            // The new one comes first, since workers are counted by these consumers.
            subscription = Subscription::open(session, SUSPECT, 1).await?;
            continue;
        };
        if let Some(task) = worker.admit(delivery?, Origin::Suspects, &subscription.channel) {
            let verdict = tokio::select! {
                verdict = try_alone(worker, &task) => verdict,
                () = worker.grace_over.cancelled() => Verdict::Unfinished,
                () = withdrawal(worker, &task) => Verdict::Unfinished,
            };
            worker.settle(task, verdict);
        }
    }
    Ok(())
}

async fn try_alone(worker: &Worker, task: &Task) -> Verdict {
    let drain = &worker.shutdown.drain;
    if drain.run_until_cancelled(sleep(delay(worker.options.retry_delay, task.stamps.crashes))).await.is_none() {
        return Verdict::Unfinished;
    }
    worker.metrics.retries.inc();
    worker.metrics.count_start(task.origin, &task.stamps);
    let running = Running::count(&worker.metrics.running);
    match child::solve(task, worker.must_panic_on(task)).await {
        Ok(Verdict::Crashed(error)) => {
            // A service manager may signal the child along with the worker, which is no fault of the job.
            drain.run_until_cancelled(sleep(POLL)).await.map_or(Verdict::Unfinished, |()| Verdict::Crashed(error))
        }
        Ok(verdict) => verdict,
        Err(error) => {
            drop(running);
            tracing::error!(job_id = task.id(), %error, "cannot start a process for a suspect");
            drain.run_until_cancelled(sleep(SPAWN_PAUSE)).await;
            Verdict::Unfinished
        }
    }
}

/// Most suspects only stood next to the culprit, so one that has not crashed on its own does not wait.
fn delay(first: Duration, crashes: u32) -> Duration {
    crashes.checked_sub(1).map_or(Duration::ZERO, |doublings| (first * (1 << doublings.min(16))).min(LONGEST_DELAY))
}

async fn withdrawal(worker: &Worker, task: &Task) {
    while !worker.is_withdrawn(task) {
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
