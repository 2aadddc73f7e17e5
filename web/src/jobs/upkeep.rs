//! What is done once a second: ending abandoned searches, deleting old outcomes, and setting the archive's gauges.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::service::Jobs;

const PAUSE: Duration = Duration::from_secs(1);
/// Few enough that requests in between hardly wait.
const DELETES_A_COMMIT: usize = 500;

pub(super) async fn run(jobs: Arc<Jobs>, retention: Option<Duration>) {
    loop {
        for key in jobs.waiters.take_abandoned() {
            // A failure has been logged, and the job still ends at its time limit.
            drop(jobs.stop(key).await);
        }
        if let Some(cutoff) = retention.and_then(|retention| Timestamp::now().checked_sub(retention).ok()) {
            while jobs.persist(move |archive| archive.expire(cutoff, DELETES_A_COMMIT), |_, deleted| deleted).await > 0
            {
            }
        }
        let (pending, bytes) =
            jobs.persist(|archive| Ok((archive.pending_count()?, archive.bytes()?)), |_, read| read).await;
        jobs.metrics.pending_jobs.set(pending as i64);
        jobs.metrics.archive_bytes.set(bytes);
        tokio::time::sleep(PAUSE).await;
    }
}
