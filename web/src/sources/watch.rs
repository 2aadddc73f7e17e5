//! Submits the new boards of a watched source, and notes how each look went.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use floodq_service::sources::{Look, LookResult, Observer, Sighting, Source};
use jiff::Timestamp;
use parking_lot::Mutex;

use crate::jobs::Jobs;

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

/// Follows `source` for as long as the server runs.
pub(crate) async fn run(jobs: Arc<Jobs>, source: Source, checks: Checks) {
    // Each series starts at zero, so that its first event shows as an increase.
    for result in ["new", "unchanged", "failed"] {
        jobs.metrics.captures.with_label_values(&[source.name.as_str(), result]);
    }
    source.follow(&Submitter { jobs, source: source.name.clone(), checks }).await;
}

struct Submitter {
    jobs: Arc<Jobs>,
    source: String,
    checks: Checks,
}

impl Observer for Submitter {
    async fn take(&self, Sighting { mut job, fingerprint, is_one_of_many, .. }: Sighting) -> Result<bool, String> {
        // The id holds the time in milliseconds, and two files of a folder must not share it.
        tokio::time::sleep(Duration::from_millis(2)).await;
        let id = format!("{}-{}", self.source, Timestamp::now().strftime("%Y%m%dT%H%M%S%.3fZ"));
        job.id = Some(id.clone());
        job.board.name.get_or_insert_with(|| self.source.clone());
        let job = self.jobs.limits.apply(job);
        let submitted = self.jobs.submit_board(self.source.clone(), fingerprint, job, is_one_of_many).await;
        let is_new = submitted.map_err(|error| error.to_string())?;
        if is_new {
            tracing::info!(source = self.source, job_id = id, "captured a board");
        }
        Ok(is_new)
    }

    fn report(&self, look: Look) {
        let (result, error) = match look.result {
            LookResult::New => ("new", None),
            LookResult::Unchanged | LookResult::Idle => ("unchanged", None),
            LookResult::Failed { cause, .. } => {
                tracing::error!(source = self.source, "the capture failed: {cause}");
                ("failed", Some(cause))
            }
        };
        self.jobs.metrics.captures.with_label_values(&[self.source.as_str(), result]).inc();
        self.checks.0.lock().insert(self.source.clone(), Check { at: Some(Timestamp::now()), error });
    }
}
