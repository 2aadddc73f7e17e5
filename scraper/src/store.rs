//! What the scraper keeps on disk: `outbox/` has one job message a file, `seen/` one board's fingerprint a file, and
//! `failures/` screenshots.

use std::path::{Path, PathBuf};
use std::{fs, io};

use floodq_common::Job;
use floodq_vision::Picture;
use tokio::sync::Notify;

use crate::failures;
use crate::files::{files_in, stamp, write_durably};

pub struct Store {
    outbox: PathBuf,
    seen: PathBuf,
    failures: PathBuf,
    max_failures: usize,
    /// Notified for each job that enters the outbox.
    pub posted: Notify,
}

impl Store {
    pub fn open(folder: &Path, max_failures: usize) -> io::Result<Self> {
        let [outbox, seen, failures] = ["outbox", "seen", "failures"].map(|name| folder.join(name));
        // Screenshots may show a page behind a login.
        let mut private = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        for inner in [&outbox, &seen, &failures] {
            private.recursive(true).create(inner)?;
        }
        tempfile::tempfile_in(&outbox)?;
        Ok(Self { outbox, seen, failures, max_failures, posted: Notify::new() })
    }

    /// Whether `fingerprint` is the last that was posted under `key`.
    pub fn has_seen(&self, key: &str, fingerprint: &str) -> bool {
        fs::read(self.seen_file(key)).is_ok_and(|last| last == fingerprint.as_bytes())
    }

    /// Puts `job` in the outbox, and only then notes it as seen: a crash between the two repeats it and loses nothing.
    pub fn post(&self, job: &Job, key: &str, fingerprint: &str) -> io::Result<()> {
        let body = serde_json::to_vec(job)?;
        write_durably(&self.outbox.join(format!("{}-{:.8}.json", stamp(), Job::id_of_body(&body))), &body)?;
        self.posted.notify_one();
        write_durably(&self.seen_file(key), fingerprint.as_bytes())
    }

    /// The jobs that the broker has yet to confirm, oldest first.
    pub fn unsent(&self) -> io::Result<Vec<PathBuf>> {
        files_in(&self.outbox, ".json")
    }

    pub fn outbox(&self) -> &Path {
        &self.outbox
    }

    pub fn keep_failure(&self, label: &str, screenshot: &Picture) -> io::Result<Option<PathBuf>> {
        failures::keep(&self.failures, self.max_failures, label, &screenshot.to_png())
    }

    fn seen_file(&self, key: &str) -> PathBuf {
        self.seen.join(Job::id_of_body(key.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use floodq_common::Board;

    use super::*;

    #[test]
    fn what_was_posted_outlasts_the_store() {
        let folder = tempfile::tempdir().unwrap();
        let job = Job::new(Board::new(["ab"]));
        Store::open(folder.path(), 1).unwrap().post(&job, "page", "first").unwrap();
        let store = Store::open(folder.path(), 1).unwrap();
        assert!(
            store.has_seen("page", "first") && !store.has_seen("page", "second") && !store.has_seen("other", "first")
        );
        assert_eq!(serde_json::from_slice::<Job>(&fs::read(&store.unsent().unwrap()[0]).unwrap()).unwrap(), job);
    }
}
