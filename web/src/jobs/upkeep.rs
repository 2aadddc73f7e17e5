//! What is done once a second. A step that fails has been logged, and is tried again in the next round.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::service::Jobs;
use crate::archive::Transaction;

const PAUSE: Duration = Duration::from_secs(1);
/// Few enough that requests in between hardly wait.
const DELETES_PER_COMMIT: usize = 500;
/// A disk that takes this much counts as having room again.
const PROBE_BYTES: u32 = 1 << 20;

pub(super) async fn run(jobs: Arc<Jobs>, retention: Option<Duration>) {
    loop {
        for key in jobs.waiters.take_abandoned() {
            drop(jobs.stop(key).await);
        }
        drop(jobs.retry_failed_captures().await);
        if let Some(cutoff) = retention.and_then(|retention| Timestamp::now().checked_sub(retention).ok()) {
            let expire = move |archive: Transaction<'_>| archive.expire(cutoff, DELETES_PER_COMMIT);
            while jobs.commit(expire, |_, deleted| deleted > 0).await.unwrap_or(false) {}
        }
        if jobs.metrics.archive_writable.get() == 0
            && write_probe(&jobs, PROBE_BYTES).await
            && write_probe(&jobs, 1).await
        {
            tracing::info!("the archive can be written again");
            jobs.metrics.archive_writable.set(1);
        }
        if let Ok((pending, bytes)) = jobs.read(|archive| Ok((archive.pending_count()?, archive.bytes()?))).await {
            jobs.metrics.pending_jobs.set(pending as i64);
            jobs.metrics.archive_bytes.set(bytes);
        }
        tokio::time::sleep(PAUSE).await;
    }
}

async fn write_probe(jobs: &Arc<Jobs>, bytes: u32) -> bool {
    jobs.commit(move |archive| archive.write_probe(bytes), |_, ()| ()).await.is_ok()
}
