//! Follows one source: captures it on its schedule, retries it, and posts what is new.

use std::convert::Infallible;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBuilder};
use floodq_browser::{self as browser, Capture, Options, Site};
use floodq_common::{Job, Puzzle};
use floodq_service::sleep_until;
use floodq_toolkit::{Input, fingerprint};
use floodq_vision::Picture;
use jiff::Timestamp;
use tokio::sync::Semaphore;
use tokio::task::block_in_place;
use tokio::time::sleep;

use crate::files::stamp;
use crate::metrics::{Captured, Metrics};
use crate::settings::Settings;
use crate::source::{Listing, Origin, Source, load_picture};
use crate::store::Store;

/// Each capture of a page has a browser of its own, so that a crash or a hang costs one attempt of one source.
const MOST_BROWSERS: usize = 4;
const RETRIES_OF_A_SINGLE_RUN: usize = 2;
const LONGEST_BACKOFF: Duration = Duration::from_secs(10 * 60);
const WATCH_INTERVAL: Duration = Duration::from_millis(500);
const LONGEST_WATCH_BACKOFF: Duration = Duration::from_secs(30);

/// A failure that has been logged and counted.
#[derive(Clone, Copy, PartialEq)]
enum Failure {
    /// Another try may work.
    Temporary,
    /// The same picture would fail the same way.
    Permanent,
}

type CaptureResult = Result<(), Failure>;

pub struct Scraper {
    settings: Settings,
    /// The settings for pages, less those that each site already holds.
    pages: Options,
    boards: floodq_toolkit::Options,
    store: Arc<Store>,
    metrics: Metrics,
    browsers: Semaphore,
}

/// One try at one page or picture.
struct Attempt<'a> {
    source: &'a Source,
    /// The page's address or the picture's path.
    name: String,
    began: Instant,
}

impl<'a> Attempt<'a> {
    fn new(source: &'a Source, name: impl ToString) -> Self {
        Self { source, name: name.to_string(), began: Instant::now() }
    }
}

impl Scraper {
    pub fn new(settings: Settings, store: Arc<Store>, metrics: Metrics) -> Self {
        let mut pages = settings.pages.clone();
        (pages.clicks, pages.profile) = (Vec::new(), None);
        let (boards, browsers) = (settings.options(), Semaphore::new(pages.most_at_once(MOST_BROWSERS)));
        Self { settings, pages, boards, store, metrics, browsers }
    }

    /// Ends only if the source is captured just once, and then says whether that worked.
    pub async fn follow(self: Arc<Self>, source: Source) -> bool {
        let mut listing = Listing::default();
        loop {
            let due = self.settings.schedule.after(Timestamp::now());
            let result = match &source.origin {
                Origin::Page(site) => self.retrying(&source, due, || self.capture_page(&source, site)).await,
                Origin::Files(path) if path.is_dir() => self.capture_folder(&source, path, &mut listing).await,
                Origin::Files(path) => self.retrying(&source, due, || self.capture_picture(&source, path)).await,
                Origin::Watched(folder) => match self.watch(&source, folder).await {},
            };
            let Some(due) = due else { return result.is_ok() };
            tracing::debug!(source = source.label, %due, "waiting for the next capture");
            sleep_until(due).await;
        }
    }

    /// Tries until it works, the retries are spent, or the next capture is `due`.
    async fn retrying<F>(&self, source: &Source, due: Option<Timestamp>, capture: impl Fn() -> F) -> CaptureResult
    where
        F: Future<Output = CaptureResult>,
    {
        let retries = self.settings.retries.unwrap_or(if due.is_some() { usize::MAX } else { RETRIES_OF_A_SINGLE_RUN });
        let backoff = ExponentialBuilder::new().with_max_delay(LONGEST_BACKOFF).with_max_times(retries);
        for pause in backoff.with_jitter().build() {
            match capture().await {
                Err(Failure::Temporary) if due.is_none_or(|due| Timestamp::now() + pause < due) => {
                    tracing::info!(source = source.label, "trying again in {:.1} s", pause.as_secs_f32());
                    sleep(pause).await;
                }
                result => return result,
            }
        }
        capture().await
    }

    async fn capture_page(&self, source: &Source, site: &Site) -> CaptureResult {
        let turn = self.browsers.acquire().await;
        let attempt = Attempt::new(source, site);
        let captured = browser::capture(site, &self.pages, &self.boards.picture_hints()).await;
        drop(turn);
        let posted = block_in_place(|| match captured {
            Ok(Capture { reading, screenshot, .. }) => {
                self.post(&attempt, Input::from_reading(reading, screenshot.clone(), &self.boards), Some(&screenshot))
            }
            Err(error) => match error.bytes() {
                Some(file) => self.post(&attempt, floodq_toolkit::read_first(file, &self.boards), None),
                None => self.fail(&attempt, Failure::Temporary, &error, error.screenshot()),
            },
        });
        // Unlike a picture, a page may show something else next time.
        posted.or(Err(Failure::Temporary))
    }

    async fn capture_folder(&self, source: &Source, folder: &Path, listing: &mut Listing) -> CaptureResult {
        let attempt = Attempt::new(source, folder.display());
        match block_in_place(|| listing.changed(folder)) {
            Ok(paths) if paths.is_empty() && !self.settings.is_service() => {
                self.fail(&attempt, Failure::Permanent, &"the folder holds no pictures", None)
            }
            Ok(paths) if paths.is_empty() => {
                self.metrics.note_success(&source.label);
                Ok(())
            }
            Ok(paths) => self.capture_pictures(source, &paths, listing).await,
            Err(error) => self.fail(&attempt, Failure::Temporary, &error, None),
        }
    }

    async fn watch(&self, source: &Source, folder: &Path) -> Infallible {
        let backoff = ExponentialBuilder::new().with_max_delay(LONGEST_WATCH_BACKOFF).without_max_times();
        let (mut listing, mut pauses) = (Listing::default(), backoff.build());
        loop {
            let result = match block_in_place(|| listing.settled(folder)) {
                Ok(paths) => self.capture_pictures(source, &paths, &mut listing).await,
                Err(error) => self.fail(&Attempt::new(source, folder.display()), Failure::Temporary, &error, None),
            };
            if result == Err(Failure::Temporary) {
                sleep(pauses.next().unwrap_or(LONGEST_WATCH_BACKOFF)).await;
            } else {
                pauses = backoff.build();
                sleep(WATCH_INTERVAL).await;
            }
        }
    }

    /// A picture with a temporary failure comes again in the next listing.
    async fn capture_pictures(&self, source: &Source, paths: &[PathBuf], listing: &mut Listing) -> CaptureResult {
        let mut result = Ok(());
        for path in paths {
            match self.capture_picture(source, path).await {
                Err(Failure::Temporary) => {
                    listing.forget(path);
                    result = Err(Failure::Temporary);
                }
                other => result = result.and(other),
            }
        }
        result
    }

    async fn capture_picture(&self, source: &Source, path: &Path) -> CaptureResult {
        // Gives a shutdown its chance between the pictures of a large folder.
        tokio::task::yield_now().await;
        let attempt = Attempt::new(source, path.display());
        block_in_place(|| match load_picture(path) {
            Ok(picture) => self.post(&attempt, Input::from_picture(picture.clone(), &self.boards), Some(&picture)),
            Err(error) if error.is::<std::io::Error>() => self.fail(&attempt, Failure::Temporary, &error, None),
            Err(error) => self.fail(&attempt, Failure::Permanent, &error, None),
        })
    }

    /// Puts the board in the outbox, unless it is the one that the source had before.
    fn post(
        &self,
        attempt: &Attempt,
        read: Result<Input, floodq_toolkit::Error>,
        screenshot: Option<&Picture>,
    ) -> CaptureResult {
        let Source { label, origin } = attempt.source;
        let Input { mut job, picture, .. } = match read {
            Ok(input) => input,
            Err(error) => return self.fail(attempt, Failure::Permanent, &error, screenshot),
        };
        let fingerprint = match Puzzle::new(&job.board) {
            Ok(puzzle) => fingerprint(&puzzle),
            Err(error) => return self.fail(attempt, Failure::Permanent, &error, screenshot),
        };
        let confidence = picture.map_or(1.0, |seen| seen.reading.confidence);
        self.metrics.note_confidence(label, confidence);
        // A page or picture has one board at a time. A folder has many, and two of its files may show the same one.
        let is_one_of_many = attempt.name != origin.to_string();
        let key = if is_one_of_many { format!("{origin} {fingerprint}") } else { origin.to_string() };
        if !self.settings.force && self.store.has_seen(&key, &fingerprint) {
            tracing::info!(source = label, name = attempt.name, "the board has not changed; --force would publish it");
            self.metrics.count(label, Captured::Unchanged, attempt.began.elapsed());
            return Ok(());
        }

        job.id = Some(format!("{}-{:.8}", stamp(), Job::id_of_body(format!("{key} {fingerprint}").as_bytes())));
        job.board.name = Some(attempt.name.clone());
        job.time_limit_ms = self.settings.time_limit_ms().or(job.time_limit_ms);
        // By this `floodq serve` knows the source, and gives it a link, a feed and notices.
        let captured_at = Timestamp::now().to_string();
        job.meta = Some(serde_json::json!({"floodq_source": attempt.source.name(), "captured_at": captured_at}));
        tracing::info!(source = label, job_id = job.id, name = attempt.name, confidence, "captured a board");
        job.warnings.iter().for_each(|warning| tracing::warn!(source = label, job_id = job.id, "{warning}"));
        if let Err(error) = self.store.post(&job, &key, &fingerprint) {
            let error = format!("cannot write to {}: {error}", self.store.outbox().display());
            return self.fail(attempt, Failure::Temporary, &error, None);
        }
        self.metrics.note_outbox(&self.store);
        self.metrics.count(label, Captured::New, attempt.began.elapsed());
        Ok(())
    }

    /// Logs and counts a failure.
    fn fail(
        &self,
        attempt: &Attempt,
        kind: Failure,
        error: &dyn Display,
        screenshot: Option<&Picture>,
    ) -> CaptureResult {
        let label = &attempt.source.label;
        let kept = screenshot.map_or(Ok(None), |screenshot| self.store.keep_failure(label, screenshot));
        let kept = kept.inspect_err(|error| tracing::warn!("cannot keep a screenshot: {error}")).ok().flatten();
        let screenshot = kept.map(|path| path.display().to_string());
        tracing::error!(source = label, name = attempt.name, screenshot, "the capture failed: {error}");
        self.metrics.count(label, Captured::Failed, attempt.began.elapsed());
        Err(kind)
    }
}
