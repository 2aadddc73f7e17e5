//! Archives every outcome on the broker's results logs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use floodq_queue::{Cursor, Gap, Log, LogMessage, OutcomeLog, now_ms};
use futures_util::FutureExt;
use tokio::sync::watch;
use tokio::time::timeout;

use super::service::Jobs;
use crate::archive::{Recorded, Row, Transaction};

/// A commit takes messages until it has this many outcomes. More would make the requests behind it wait.
const OUTCOMES_PER_COMMIT: usize = 2000;
/// A log that gives nothing for this long has been read to its end.
const CAUGHT_UP_AFTER: Duration = Duration::from_secs(1);

/// How far the archive has read a broker's logs.
pub(super) struct Progress {
    /// The broker's address. A cursor means nothing on another broker.
    pub broker: String,
    /// The place after the outcomes that have been committed.
    pub cursor: watch::Sender<Cursor>,
    /// For each log, when the message in hand was published, in milliseconds since 1970.
    pub in_hand: watch::Sender<[Option<u64>; 2]>,
    /// When an outcome last answered one of this server's jobs.
    pub last_answer: watch::Sender<Instant>,
}

impl Progress {
    /// How long the oldest outcome that is not yet archived has waited.
    pub fn lag(&self) -> Duration {
        let oldest = self.in_hand.borrow().iter().flatten().copied().min();
        Duration::from_millis(oldest.map_or(0, |oldest| now_ms().saturating_sub(oldest)))
    }
}

/// The cursor is committed with the outcomes before it, so a restart neither skips nor repeats one.
pub(super) async fn archive(jobs: Arc<Jobs>, log: Log, mut reader: OutcomeLog, progress: Arc<Progress>) {
    let hold = |sent_at| progress.in_hand.send_modify(|in_hand| in_hand[log as usize] = sent_at);
    loop {
        let Ok(first) = timeout(CAUGHT_UP_AFTER, reader.next()).await else {
            hold(None);
            continue;
        };
        hold(Some(first.sent_at().unwrap_or_else(now_ms)));
        let mut rows = decode(&jobs, &first);
        while rows.len() < OUTCOMES_PER_COMMIT
            && let Some(message) = reader.next().now_or_never()
        {
            rows.extend(decode(&jobs, &message));
        }
        let (rows, broker, cursor) = (Arc::new(rows), progress.broker.clone(), reader.cursor());
        let record = move |archive: Transaction<'_>| {
            let stored: Cursor = archive.stream_cursor(&broker)?;
            archive.set_stream_cursor(&broker, &stored.with(log, cursor))?;
            archive.record(&rows)
        };
        let announce = |jobs: &Jobs, recorded: Vec<Recorded>| {
            jobs.announce(&recorded);
            recorded.iter().any(|recorded| recorded.was_pending)
        };
        if jobs.persist(record, announce).await {
            progress.last_answer.send_replace(Instant::now());
        }
        progress.cursor.send_modify(|committed| *committed = committed.with(log, cursor));
    }
}

fn decode(jobs: &Jobs, message: &LogMessage) -> Vec<Row> {
    match message.gap() {
        Some(gap @ Gap::Expired { messages }) => {
            tracing::error!("outcomes are gone that were not yet archived: {gap}");
            jobs.metrics.archive_missed.inc_by(messages);
        }
        Some(gap) => tracing::warn!("{gap}, with any outcomes that were not yet archived"),
        None => {}
    }
    let asked = message.asked_at().and_then(|time| time.try_into().ok());
    let rows = || message.outcomes().into_iter().map(|outcome| Row::new(outcome, asked)).collect();
    // A pack takes milliseconds, and other tasks must not wait for it.
    if message.log() == Log::Packed { tokio::task::block_in_place(rows) } else { rows() }
}
