//! What the scraper keeps on disk: `outbox/` has one job message a file, `seen/` one board's fingerprint a file, and
//! `failures/` screenshots.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use floodq_common::puzzle::BLANK;
use floodq_common::{Job, Puzzle};
use floodq_vision::Picture;
use tokio::sync::Notify;

use crate::failures;

pub struct Store {
    outbox: PathBuf,
    seen: PathBuf,
    failures: PathBuf,
    most_failures: usize,
    /// Rung for each job that enters the outbox.
    pub posted: Notify,
}

impl Store {
    pub fn open(folder: &Path, most_failures: usize) -> io::Result<Self> {
        let [outbox, seen, failures] = ["outbox", "seen", "failures"].map(|name| folder.join(name));
        [&outbox, &seen, &failures].into_iter().try_for_each(fs::create_dir_all)?;
        tempfile::tempfile_in(&outbox)?;
        Ok(Self { outbox, seen, failures, most_failures, posted: Notify::new() })
    }

    /// Whether `fingerprint` is the last that was posted under `key`.
    pub fn has_seen(&self, key: &str, fingerprint: &str) -> bool {
        fs::read(self.memo(key)).is_ok_and(|last| last == fingerprint.as_bytes())
    }

    /// Puts `job` in the outbox, and only then notes it as seen: a crash between the two repeats it and loses nothing.
    pub fn post(&self, job: &Job, key: &str, fingerprint: &str) -> io::Result<()> {
        let body = serde_json::to_vec(job)?;
        write_durably(&self.outbox.join(format!("{}-{:.8}.json", stamp(), Job::id_of_body(&body))), &body)?;
        self.posted.notify_one();
        write_durably(&self.memo(key), fingerprint.as_bytes())
    }

    /// The jobs that the broker has yet to confirm, oldest first.
    pub fn unsent(&self) -> io::Result<Vec<PathBuf>> {
        files_in(&self.outbox, ".json")
    }

    pub fn outbox(&self) -> &Path {
        &self.outbox
    }

    pub fn keep_failure(&self, label: &str, screenshot: &Picture) -> io::Result<Option<PathBuf>> {
        failures::keep(&self.failures, self.most_failures, label, &screenshot.to_png())
    }

    fn memo(&self, key: &str) -> PathBuf {
        self.seen.join(Job::id_of_body(key.as_bytes()))
    }
}

/// The same for two readings of one puzzle, whatever letters and shades they gave its colors.
pub fn fingerprint(puzzle: &Puzzle) -> String {
    let number = |color: char| puzzle.colors().iter().position(|&known| known == color && color != BLANK);
    let rows: Vec<Vec<_>> = puzzle.to_board().rows.iter().map(|row| row.chars().map(number).collect()).collect();
    Job::id_of_body(serde_json::json!([rows, puzzle.rules(), puzzle.lattice(), puzzle.start()]).to_string().as_bytes())
}

/// The time, written so that it sorts and fits in a file name.
pub fn stamp() -> String {
    jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S%.3fZ").to_string()
}

pub fn files_in(folder: &Path, suffix: &str) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.as_os_str().as_encoded_bytes().ends_with(suffix.as_bytes()));
    paths.sort();
    Ok(paths)
}

/// After a crash or a power cut the file is whole or absent.
pub fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    // Windows cannot open a folder, and has no need to.
    File::open(folder).map_or(Ok(()), |folder| folder.sync_all())
}

#[cfg(test)]
mod tests {
    use floodq_common::{Board, Rules};

    use super::*;

    #[test]
    fn a_fingerprint_ignores_letters_but_not_cells_or_rules() {
        let print = |rows: [&str; 2], rules| {
            let mut board = Board::new(rows);
            board.rules = Some(rules);
            fingerprint(&Puzzle::new(&board).unwrap())
        };
        let first = print(["ab", "ba"], Rules::Fixed);
        assert_eq!(first, print(["xa", "ax"], Rules::Fixed));
        assert_ne!(first, print(["ab", "bb"], Rules::Fixed));
        assert_ne!(first, print(["ab", "ba"], Rules::Free));
    }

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
