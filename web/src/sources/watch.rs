//! Captures each source on its schedule, and submits the boards that are new.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use floodq_common::{Job, Puzzle};
use floodq_service::{Schedule, sleep_until};
use jiff::Timestamp;
use parking_lot::Mutex;

use crate::jobs::Jobs;
use crate::settings::Source;

const DEFAULT_INTERVAL: Duration = Duration::from_secs(3600);
const LONGEST_BACKOFF: Duration = Duration::from_secs(10 * 60);

/// How the last look at each source went.
#[derive(Clone)]
pub(crate) struct Checks(Arc<Mutex<BTreeMap<String, Check>>>);

#[derive(Clone, Default)]
pub(crate) struct Check {
    pub at: Option<Timestamp>,
    pub error: Option<String>,
}

impl Checks {
    pub fn new(sources: &[Source]) -> Self {
        Self(Arc::new(Mutex::new(sources.iter().map(|source| (source.name.clone(), Check::default())).collect())))
    }

    pub fn all(&self) -> BTreeMap<String, Check> {
        self.0.lock().clone()
    }
}

/// Captures `source` now, and then whenever it is due. A capture that fails is tried again sooner.
pub(crate) async fn run(jobs: Arc<Jobs>, source: Source, schedule: Schedule, checks: Checks) {
    let backoff = ExponentialBuilder::new().with_max_delay(LONGEST_BACKOFF).without_max_times().with_jitter();
    let mut pauses = backoff.build();
    let counter = |result| jobs.metrics.captures.with_label_values(&[source.name.as_str(), result]);
    let (new, unchanged, failed) = (counter("new"), counter("unchanged"), counter("failed"));
    loop {
        let began = Timestamp::now();
        let mut due = schedule.after(began).unwrap_or(began + DEFAULT_INTERVAL);
        let result = capture(&jobs, &source).await;
        match &result {
            Ok(is_new) => {
                pauses = backoff.build();
                if *is_new { new.inc() } else { unchanged.inc() }
            }
            Err(error) => {
                tracing::error!(source = source.name, "the capture failed: {error}");
                failed.inc();
                due = due.min(Timestamp::now() + pauses.next().unwrap_or(LONGEST_BACKOFF));
            }
        }
        checks.0.lock().insert(source.name.clone(), Check { at: Some(Timestamp::now()), error: result.err() });
        sleep_until(due).await;
    }
}

/// Says whether the board was new.
async fn capture(jobs: &Arc<Jobs>, source: &Source) -> Result<bool, String> {
    let read = (source.capture)().await?;
    let fingerprint = floodq_toolkit::fingerprint(&Puzzle::new(&read.board).map_err(|error| error.to_string())?);
    // Only the board and its doubts are the source's to choose. The limits are the server's.
    let (mut job, now) = (Job::new(read.board), Timestamp::now());
    let id = format!("{}-{}", source.name, now.strftime("%Y%m%dT%H%M%S%.3fZ"));
    (job.id, job.warnings) = (Some(id.clone()), read.warnings);
    job.board.name.get_or_insert_with(|| source.name.clone());
    job.time_limit_ms = jobs.limits.time.as_millis().try_into().ok();
    let is_new = jobs.submit_capture(source.name.clone(), fingerprint, job).await.map_err(|error| error.to_string())?;
    if is_new {
        tracing::info!(source = source.name, job_id = id, "captured a board");
    }
    Ok(is_new)
}
