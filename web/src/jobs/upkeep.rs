//! Chores: retention, and the gauges that are read from the archive.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::Jobs;

const PAUSE: Duration = Duration::from_secs(1);
/// Few enough that requests in between hardly wait.
const DELETES_A_COMMIT: u32 = 500;

pub(crate) async fn keep_up(jobs: Arc<Jobs>, retention: Option<Duration>) {
    loop {
        if let Some(cutoff) = retention.and_then(|retention| Timestamp::now().checked_sub(retention).ok()) {
            while jobs.persist(move |ledger| ledger.expire(cutoff, DELETES_A_COMMIT), |_, deleted| deleted).await > 0 {}
        }
        let (pending, bytes) =
            jobs.persist(|ledger| Ok((ledger.pending_count()?, ledger.bytes()?)), |_, read| read).await;
        jobs.metrics.pending_jobs.set(pending as i64);
        jobs.metrics.archive_bytes.set(bytes);
        tokio::time::sleep(PAUSE).await;
    }
}
