//! Follows one source: captures it on its schedule, retries it, and posts what is new.

use std::convert::Infallible;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBuilder};
use floodq_browser::{self as browser, Options, Site};
use floodq_common::{Job, Puzzle};
use floodq_vision::{Picture, Reading};
use jiff::Timestamp;
use tokio::sync::Semaphore;
use tokio::task::block_in_place;
use tokio::time::sleep;

use crate::metrics::{Captured, Metrics};
use crate::settings::Settings;
use crate::source::{Listing, Origin, Source, load_picture};
use crate::store::{Store, fingerprint, stamp};
use floodq_service::sleep_until;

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
    Passing,
    /// The same picture would fail the same way.
    Lasting,
}

type Tried = Result<(), Failure>;

pub struct Scraper {
    settings: Settings,
    /// The settings for pages, less those that each site already holds.
    options: Options,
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
        let mut options = settings.pages.clone();
        (options.clicks, options.profile) = (Vec::new(), None);
        Self { settings, options, store, metrics, browsers: Semaphore::new(MOST_BROWSERS) }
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
    async fn retrying<F>(&self, source: &Source, due: Option<Timestamp>, capture: impl Fn() -> F) -> Tried
    where
        F: Future<Output = Tried>,
    {
        let retries = self.settings.retries.unwrap_or(if due.is_some() { usize::MAX } else { RETRIES_OF_A_SINGLE_RUN });
        let backoff = ExponentialBuilder::new().with_max_delay(LONGEST_BACKOFF).with_max_times(retries);
        for pause in backoff.with_jitter().build() {
            match capture().await {
                Err(Failure::Passing) if due.is_none_or(|due| Timestamp::now() + pause < due) => {
                    tracing::info!(source = source.label, "trying again in {:.1} s", pause.as_secs_f32());
                    sleep(pause).await;
                }
                result => return result,
            }
        }
        capture().await
    }

    async fn capture_page(&self, source: &Source, site: &Site) -> Tried {
        let turn = self.browsers.acquire().await;
        let attempt = Attempt::new(source, site);
        let captured = browser::capture(site, &self.options, &self.settings.hints()).await;
        drop(turn);
        block_in_place(|| match &captured {
            Ok(capture) => self.post(&attempt, &capture.reading, &capture.screenshot).or(Err(Failure::Passing)),
            Err(error) => self.fail(&attempt, Failure::Passing, error, error.screenshot()),
        })
    }

    async fn capture_folder(&self, source: &Source, folder: &Path, listing: &mut Listing) -> Tried {
        let attempt = Attempt::new(source, folder.display());
        match block_in_place(|| listing.changed(folder)) {
            Ok(paths) if paths.is_empty() && !self.settings.is_service() => {
                self.fail(&attempt, Failure::Lasting, &"the folder holds no pictures", None)
            }
            Ok(paths) if paths.is_empty() => {
                self.metrics.note_success(&source.label);
                Ok(())
            }
            Ok(paths) => self.capture_pictures(source, &paths, listing).await,
            Err(error) => self.fail(&attempt, Failure::Passing, &error, None),
        }
    }

    async fn watch(&self, source: &Source, folder: &Path) -> Infallible {
        let backoff = ExponentialBuilder::new().with_max_delay(LONGEST_WATCH_BACKOFF).without_max_times();
        let (mut listing, mut pauses) = (Listing::default(), backoff.build());
        loop {
            let result = match block_in_place(|| listing.settled(folder)) {
                Ok(paths) => self.capture_pictures(source, &paths, &mut listing).await,
                Err(error) => self.fail(&Attempt::new(source, folder.display()), Failure::Passing, &error, None),
            };
            if result == Err(Failure::Passing) {
                sleep(pauses.next().unwrap_or(LONGEST_WATCH_BACKOFF)).await;
            } else {
                pauses = backoff.build();
                sleep(WATCH_INTERVAL).await;
            }
        }
    }

    /// A picture with a passing failure comes again in the next listing.
    async fn capture_pictures(&self, source: &Source, paths: &[PathBuf], listing: &mut Listing) -> Tried {
        let mut result = Ok(());
        for path in paths {
            match self.capture_picture(source, path).await {
                Err(Failure::Passing) => {
                    listing.forget(path);
                    result = Err(Failure::Passing);
                }
                other => result = result.and(other),
            }
        }
        result
    }

    async fn capture_picture(&self, source: &Source, path: &Path) -> Tried {
        // Gives a shutdown its chance between the pictures of a large folder.
        tokio::task::yield_now().await;
        let attempt = Attempt::new(source, path.display());
        block_in_place(|| match load_picture(path) {
            Ok(picture) => match picture.read(&self.settings.hints()) {
                Ok(reading) => self.post(&attempt, &reading, &picture),
                Err(error) => self.fail(&attempt, Failure::Lasting, &error, Some(&picture)),
            },
            Err(error) if error.is::<std::io::Error>() => self.fail(&attempt, Failure::Passing, &error, None),
            Err(error) => self.fail(&attempt, Failure::Lasting, &error, None),
        })
    }

    /// Puts the board in the outbox, unless it is the one that the source had before.
    fn post(&self, attempt: &Attempt, reading: &Reading, screenshot: &Picture) -> Tried {
        let Source { label, origin } = attempt.source;
        let mut job = self.settings.job(reading);
        let fingerprint = match Puzzle::new(&job.board) {
            Ok(puzzle) => fingerprint(&puzzle),
            Err(error) => return self.fail(attempt, Failure::Lasting, &error, Some(screenshot)),
        };
        self.metrics.note_confidence(label, reading.confidence);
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
        tracing::info!(
            source = label,
            job_id = job.id,
            name = attempt.name,
            confidence = reading.confidence,
            "captured a board"
        );
        job.warnings.iter().for_each(|warning| tracing::warn!(source = label, job_id = job.id, "{warning}"));
        if let Err(error) = self.store.post(&job, &key, &fingerprint) {
            let error = format!("cannot write to {}: {error}", self.store.outbox().display());
            return self.fail(attempt, Failure::Passing, &error, None);
        }
        self.metrics.note_outbox(&self.store);
        self.metrics.count(label, Captured::New, attempt.began.elapsed());
        Ok(())
    }

    /// Logs and counts a failure.
    fn fail(&self, attempt: &Attempt, kind: Failure, error: &dyn Display, screenshot: Option<&Picture>) -> Tried {
        let label = &attempt.source.label;
        let kept = screenshot.map_or(Ok(None), |screenshot| self.store.keep_failure(label, screenshot));
        let kept = kept.inspect_err(|error| tracing::warn!("cannot keep a screenshot: {error}")).ok().flatten();
        let screenshot = kept.map(|path| path.display().to_string());
        tracing::error!(source = label, name = attempt.name, screenshot, "the capture failed: {error}");
        self.metrics.count(label, Captured::Failed, attempt.began.elapsed());
        Err(kind)
    }
}
