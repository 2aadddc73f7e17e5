//! Tells a webhook each new answer of a watched source, in order.
//!
//! The archive notes the last answer that each webhook took, so what is undelivered is tried again after a restart.

use std::sync::Arc;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use jiff::Timestamp;

use super::summary;
use crate::archive::Capture;
use crate::jobs::Jobs;
use crate::links;
use crate::webhook::{Failure, Notice, Webhook};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(5 * 60);
/// A notice that still fails when its board is this old is given up.
const GIVE_UP_AFTER: Duration = Duration::from_secs(3 * 24 * 3600);

/// `base` is the server's address, for the link in each notice.
pub(crate) async fn run(jobs: Arc<Jobs>, webhook: Webhook, base: String, with_moves: bool) {
    let counter = |result| jobs.metrics.notices.with_label_values(&[result]);
    let (sent, failed, dropped) = (counter("sent"), counter("failed"), counter("dropped"));
    loop {
        let hash = webhook.hash();
        let Ok(Some((answer, capture))) = jobs.read(move |archive| archive.next_notice(&hash)).await else {
            tokio::time::sleep(POLL_INTERVAL).await;
            continue;
        };
        let (notice, job_id) = (notice(&capture, &base, with_moves), capture.stored.entry.id());
        for pause in ExponentialBuilder::new().with_max_delay(LONGEST_BACKOFF).without_max_times().build() {
            let Err(Failure { cause, is_lasting, retry_after }) = webhook.send(&notice).await else {
                tracing::info!(%webhook, job_id, "sent a notice");
                sent.inc();
                break;
            };
            if is_lasting || capture.captured + GIVE_UP_AFTER < Timestamp::now() {
                tracing::error!(%webhook, job_id, "gave up a notice: {cause}");
                dropped.inc();
                break;
            }
            let pause = pause.max(retry_after.min(LONGEST_BACKOFF));
            tracing::warn!(%webhook, job_id, "a notice failed, and is tried again in {} s: {cause}", pause.as_secs());
            failed.inc();
            tokio::time::sleep(pause).await;
        }
        let hash = webhook.hash();
        jobs.persist(move |archive| archive.mark_told(&hash, answer), |_, ()| ()).await;
    }
}

fn notice(Capture { source, stored, .. }: &Capture, base: &str, with_moves: bool) -> Notice {
    let answer = stored.entry.outcome().and_then(|outcome| summary::answer(outcome, with_moves));
    Notice {
        text: format!("{source}: {}", answer.unwrap_or_default()),
        link: format!("{base}{}", links::play(stored.entry.id())),
    }
}
