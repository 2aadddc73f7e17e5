//! What the scraper does with one source's boards: it puts the new ones in the outbox.

use std::sync::Arc;

use floodq_common::Job;
use floodq_service::sources::{Look, LookResult, Observer, Origin, Sighting, Source};
use jiff::Timestamp;
use tokio::task::block_in_place;

use crate::files::stamp;
use crate::metrics::Metrics;
use crate::settings::Settings;
use crate::store::Store;

pub struct Scraper {
    pub source: Source,
    /// The source's kind and place among the sources, such as `page-1`. With this, no address reaches a metric.
    pub label: String,
    pub settings: Arc<Settings>,
    pub store: Arc<Store>,
    pub metrics: Metrics,
}

pub fn label(place: usize, origin: &Origin) -> String {
    let kind = match origin {
        Origin::Page(_) => "page",
        Origin::Files(path) if !path.is_dir() => "picture",
        Origin::Files(_) | Origin::Watched(_) => "folder",
    };
    format!("{kind}-{}", place + 1)
}

/// What the state folder files a source's last board under. It may hold a secret, so only its hash is stored.
fn seen_key(origin: &Origin) -> String {
    let Origin::Page(site) = origin else { return origin.to_string() };
    let mut url = site.url().clone();
    let _ = url.set_password(None);
    url.into()
}

impl Observer for Scraper {
    async fn take(&self, sighting: Sighting) -> Result<bool, String> {
        let Sighting { mut job, place, fingerprint, is_one_of_many, confidence } = sighting;
        let Self { source, label, settings, store, metrics } = self;
        metrics.note_confidence(label, confidence);
        let origin = seen_key(&source.origin);
        let key = if is_one_of_many { format!("{origin} {fingerprint}") } else { origin };
        if !settings.force && store.has_seen(&key, &fingerprint) {
            tracing::info!(source = label, name = place, "the board has not changed; --force would publish it");
            return Ok(false);
        }

        job.id =
            Some(format!("{}-{:.8}", stamp(), Job::id_of_body(format!("{label} {place} {fingerprint}").as_bytes())));
        job.time_limit_ms = settings.time_limit_ms();
        // By this `floodq serve` knows the source, and gives it a link, a feed and notices.
        job.meta = Some(serde_json::json!({"floodq_source": source.name, "captured_at": Timestamp::now().to_string()}));
        tracing::info!(source = label, job_id = job.id, name = place, confidence, "captured a board");
        for warning in &job.warnings {
            tracing::warn!(source = label, job_id = job.id, "{warning}");
        }
        job.board.name = Some(place);
        let posted = block_in_place(|| store.post(&job, &key, &fingerprint));
        posted.map_err(|error| format!("cannot write to {}: {error}", store.outbox().display()))?;
        metrics.note_outbox(store);
        Ok(true)
    }

    fn report(&self, look: Look) {
        if let LookResult::Failed { cause, screenshot } = &look.result {
            let keep = |screenshot| block_in_place(|| self.store.keep_failure(&self.label, screenshot));
            let kept = screenshot.as_ref().map_or(Ok(None), keep).unwrap_or_else(|error| {
                tracing::warn!("cannot keep a screenshot: {error}");
                None
            });
            let screenshot = kept.map(|path| path.display().to_string());
            tracing::error!(source = self.label, name = look.place, screenshot, "the capture failed: {cause}");
        }
        self.metrics.count(&self.label, &look);
    }
}
