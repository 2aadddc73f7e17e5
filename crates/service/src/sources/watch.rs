//! Follows one source: looks at it on its schedule, tries again after a failure, and hands on its boards.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use floodq_browser::{Capture, Site};
use floodq_common::{Job, Puzzle};
use floodq_toolkit::{self as toolkit, ErrorKind, Input};
use floodq_vision::{MAX_PICTURE_BYTES, Picture, SNIFF_BYTES, is_picture};
use tokio::task::block_in_place;
use tokio::time::sleep;

use super::folder::{Folder, SETTLE_TIME};
use super::{Origin, Schedule, Source, Timer};

const RETRIES_OF_A_SINGLE_RUN: usize = 2;
/// How often one look at a folder waits for files that are still being written.
const MAX_SETTLING_ROUNDS: usize = 10;
/// How long a watched folder is left alone after a failure that may pass.
const WATCH_PAUSE: Duration = Duration::from_secs(5);

/// What a program does with a source's boards.
pub trait Observer: Sync {
    /// Has the board solved, unless it is one that was seen before. Says whether it was new, or why it was not taken.
    fn take(&self, sighting: Sighting) -> impl Future<Output = Result<bool, String>> + Send;

    /// Logs and counts how one look went.
    fn report(&self, look: Look);
}

/// A board that a source shows.
pub struct Sighting {
    /// Only the board and its doubts, since limits, ids and batches are not a source's to choose.
    ///
    /// A board in doubt comes too. Its outcome is `invalid`, and so its notice says that it needs a look.
    pub job: Job,
    /// The page's address or the file's path.
    pub place: String,
    /// The same for two readings of one puzzle, unless a doubt blocks only one of them.
    pub fingerprint: String,
    /// Whether it is from a folder, whose boards are new only once. Any other is new if it differs from the last.
    pub is_one_of_many: bool,
    /// From 0 to 1.
    pub confidence: f32,
}

/// One try at one page or file.
pub struct Look {
    /// The page's address or the file's path.
    pub place: String,
    /// How long it took.
    pub took: Duration,
    /// What came of it.
    pub result: LookResult,
}

/// What came of a look.
pub enum LookResult {
    /// A board was taken.
    New,
    /// The board had been seen before.
    Unchanged,
    /// A folder had no new file.
    Idle,
    /// There was no board, or it is in doubt.
    Failed {
        /// Why, with the cure if there is one.
        cause: String,
        /// What was seen, if it got that far.
        screenshot: Option<Picture>,
    },
}

/// A failure that has been reported. The later kind outweighs the earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Failure {
    /// Another try would fail the same way.
    Lasting,
    /// Another try may work.
    Passing,
}

impl Source {
    /// Looks now, and then on the schedule. It ends only if there is none, and then says whether the look succeeded.
    ///
    /// It needs a runtime with several threads, since it reads pictures in place.
    pub async fn follow(&self, observer: &impl Observer) -> bool {
        let is_watched = matches!(self.origin, Origin::Watched(_));
        let schedule = if is_watched { Schedule::every(SETTLE_TIME) } else { self.settings.schedule.clone() };
        let is_single_run = schedule.period().is_none();
        let retries = self.settings.retries.unwrap_or(if is_single_run { RETRIES_OF_A_SINGLE_RUN } else { usize::MAX });
        let mut timer = Timer::new(schedule, retries);
        let mut watcher =
            Watcher { source: self, observer, folder: Folder::default(), is_single_run, has_bad_file: false };
        loop {
            let failure = watcher.look().await;
            if failure == Some(Failure::Passing)
                && let Some(pause) = if is_watched { Some(WATCH_PAUSE) } else { timer.retry_pause() }
            {
                tracing::info!(source = self.name, "trying again in {:.1} s", pause.as_secs_f32());
                sleep(pause).await;
            } else if !timer.wait_for_next().await {
                return failure.is_none() && !watcher.has_bad_file;
            }
        }
    }
}

struct Watcher<'a, O> {
    source: &'a Source,
    observer: &'a O,
    folder: Folder,
    is_single_run: bool,
    /// Whether a file of the folder failed for good. A retry does not read it again.
    has_bad_file: bool,
}

/// A look that is under way.
struct Attempt {
    place: String,
    began: Instant,
    is_in_folder: bool,
}

impl Attempt {
    fn at(place: impl Display) -> Self {
        Self { place: place.to_string(), began: Instant::now(), is_in_folder: false }
    }
}

impl<O: Observer> Watcher<'_, O> {
    async fn look(&mut self) -> Option<Failure> {
        match &self.source.origin {
            Origin::Page(site) => self.look_at_page(site).await,
            Origin::Files(path) if !path.is_dir() => self.look_at_file(path, false).await,
            Origin::Files(path) | Origin::Watched(path) => self.look_in_folder(path).await,
        }
    }

    async fn look_at_page(&self, site: &Site) -> Option<Failure> {
        let settings = &self.source.settings;
        let turn = settings.browsers.acquire().await;
        let attempt = Attempt::at(site);
        let captured = floodq_browser::capture(site, &settings.pages, &settings.boards).await;
        drop(turn);
        let read = match captured {
            Ok(Capture::Page(read)) => *read,
            Ok(Capture::File(bytes)) => self.read(&attempt, &bytes),
            Err(error) => return self.fail(attempt, Failure::Passing, &error, error.screenshot().cloned()),
        };
        // Unlike a file, a page may show something else next time.
        self.hand_on(attempt, read, Failure::Passing, &[]).await
    }

    async fn look_in_folder(&mut self, path: &Path) -> Option<Failure> {
        let (attempt, mut worst, mut is_idle) = (Attempt::at(path.display()), None, true);
        for _ in 0..MAX_SETTLING_ROUNDS {
            let changes = match self.folder.changes(path).await {
                Ok(changes) => changes,
                Err(error) => {
                    return self.fail(attempt, Failure::Passing, &format!("{}: {error}", path.display()), None);
                }
            };
            for file in &changes.settled {
                // A file that cannot be opened counts as a picture, so that its error is reported.
                if !self.source.settings.takes_text && head(file, SNIFF_BYTES).is_ok_and(|start| !is_picture(&start)) {
                    continue;
                }
                is_idle = false;
                let failure = self.look_at_file(file, true).await;
                match failure {
                    Some(Failure::Passing) => self.folder.forget(file),
                    Some(Failure::Lasting) => self.has_bad_file = true,
                    None => {}
                }
                worst = worst.max(failure);
            }
            if !changes.has_more {
                break;
            }
        }
        if is_idle && self.is_single_run {
            return self.fail(attempt, Failure::Lasting, &"the folder holds no pictures", None);
        }
        if is_idle {
            self.report(attempt, LookResult::Idle);
        }
        worst
    }

    async fn look_at_file(&self, path: &Path, is_in_folder: bool) -> Option<Failure> {
        // Gives a shutdown its chance between the pictures of a large folder.
        tokio::task::yield_now().await;
        let attempt = Attempt { is_in_folder, ..Attempt::at(path.display()) };
        // Going past the limit at all is enough for the decoder to refuse.
        let bytes = match block_in_place(|| head(path, MAX_PICTURE_BYTES + 1)) {
            Ok(bytes) => bytes,
            Err(error) => return self.fail(attempt, Failure::Passing, &format!("{}: {error}", path.display()), None),
        };
        match self.read(&attempt, &bytes) {
            Err(error) if is_in_folder && error.kind() == ErrorKind::NotABoard => {
                tracing::info!(source = self.source.name, "skipped {}, which is not a board", attempt.place);
                None
            }
            read => self.hand_on(attempt, read, Failure::Lasting, &bytes).await,
        }
    }

    fn read(&self, attempt: &Attempt, bytes: &[u8]) -> Result<Input, toolkit::Error> {
        let mut options = self.source.settings.boards.clone();
        options.name = Some(attempt.place.clone());
        block_in_place(|| toolkit::read_first(bytes, &options))
    }

    /// Gives the observer what was `read` from `file`. If that is no playable board, the failure is `if_unreadable`.
    async fn hand_on(
        &self,
        attempt: Attempt,
        read: Result<Input, toolkit::Error>,
        if_unreadable: Failure,
        file: &[u8],
    ) -> Option<Failure> {
        let refusal = read.as_ref().err().map(ToString::to_string);
        let (job, seen) = match read.or_else(toolkit::Error::into_input) {
            Ok(input) => (input.job, input.picture),
            Err(error) => return self.fail(attempt, if_unreadable, &error, Picture::decode(file).ok()),
        };
        let confidence = seen.as_ref().map_or(1.0, |seen| seen.reading.confidence);
        let screenshot = seen.map(|seen| seen.picture);
        let fingerprint = match Puzzle::new(&job.board) {
            Ok(puzzle) => toolkit::fingerprint(&puzzle) + if refusal.is_some() { "?" } else { "" },
            Err(error) => return self.fail(attempt, if_unreadable, &refusal.unwrap_or(error.to_string()), screenshot),
        };
        let Job { board, doubts, accept_doubts, assumed, warnings, .. } = job;
        let job = Job { board, doubts, accept_doubts, assumed, warnings, ..Job::default() };
        let place = attempt.place.clone();
        let sighting = Sighting { job, place, fingerprint, is_one_of_many: attempt.is_in_folder, confidence };
        match (self.observer.take(sighting).await, refusal) {
            (Err(cause), _) => self.fail(attempt, Failure::Passing, &cause, None),
            // Each retry could be misread in another way, and each would send a notice.
            (Ok(_), Some(refusal)) => self.fail(attempt, Failure::Lasting, &refusal, screenshot),
            (Ok(is_new), None) => {
                self.report(attempt, if is_new { LookResult::New } else { LookResult::Unchanged });
                None
            }
        }
    }

    fn fail(
        &self,
        attempt: Attempt,
        kind: Failure,
        cause: &dyn Display,
        screenshot: Option<Picture>,
    ) -> Option<Failure> {
        self.report(attempt, LookResult::Failed { cause: cause.to_string(), screenshot });
        Some(kind)
    }

    fn report(&self, Attempt { place, began, .. }: Attempt, result: LookResult) {
        self.observer.report(Look { place, took: began.elapsed(), result });
    }
}

/// The first `length` bytes of a regular file. A pipe or a device could keep the watcher waiting for good.
fn head(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("this is neither a file nor a folder"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
