//! Tells a webhook what became of each new board of a watched source, in order.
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
use crate::webhook::{Failure, FailureKind, Notice, Webhook};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
const MAX_BACKOFF: Duration = Duration::from_secs(5 * 60);
/// A notice that still fails when its board is this old is given up.
const GIVE_UP_AFTER: Duration = Duration::from_secs(3 * 24 * 3600);

/// `base` is the server's address, for the link in each notice.
pub(crate) async fn run(jobs: Arc<Jobs>, webhook: Webhook, base: String, with_moves: bool) {
    for result in ["sent", "failed", "dropped"] {
        jobs.metrics.notices.with_label_values(&[result]);
    }
    let mut is_gone = false;
    loop {
        let hash = webhook.hash();
        let Ok(Some((answer, capture))) = jobs.read(move |archive| archive.next_notice(&hash)).await else {
            tokio::time::sleep(POLL_INTERVAL).await;
            continue;
        };
        let job_id = capture.stored.entry.id();
        let delivery = match is_gone {
            true => Err(Failure { cause: "the webhook no longer exists".into(), kind: FailureKind::Gone }),
            false => deliver(&jobs, &webhook, &notice(&capture, &base, with_moves), capture.captured).await,
        };
        match &delivery {
            Ok(()) => tracing::info!(%webhook, job_id, "sent a notice"),
            Err(Failure { cause, kind }) => {
                tracing::error!(%webhook, job_id, "gave up a notice: {cause}");
                is_gone = matches!(kind, FailureKind::Gone);
            }
        }
        jobs.metrics.notices.with_label_values(&[if delivery.is_ok() { "sent" } else { "dropped" }]).inc();
        let hash = webhook.hash();
        jobs.persist(move |archive| archive.mark_told(&hash, answer), |_, ()| ()).await;
    }
}

/// Sends a notice until it is taken or refused, or its board is too old.
async fn deliver(jobs: &Jobs, webhook: &Webhook, notice: &Notice, captured: Timestamp) -> Result<(), Failure> {
    let mut pauses = ExponentialBuilder::new().with_max_delay(MAX_BACKOFF).without_max_times().build();
    loop {
        let result = webhook.send(notice).await;
        let Err(Failure { cause, kind: FailureKind::Temporary(retry_after) }) = &result else { return result };
        let pause = pauses.next().unwrap_or(MAX_BACKOFF).max(*retry_after);
        tracing::warn!(%webhook, "a notice failed, and the next try is in {} s: {cause}", pause.as_secs());
        jobs.metrics.notices.with_label_values(&["failed"]).inc();
        // The pause is owed to the service, so it holds for the next notice too.
        tokio::time::sleep(pause).await;
        if captured + GIVE_UP_AFTER < Timestamp::now() {
            return result;
        }
    }
}

fn notice(Capture { source, stored, .. }: &Capture, base: &str, with_moves: bool) -> Notice {
    let text = stored.entry.outcome().map_or(summary::FAILED.into(), |outcome| summary::of(outcome, with_moves));
    Notice { text: format!("{source}: {text}"), link: format!("{base}{}", links::play(stored.entry.id())) }
}
