//! Tells which files of a folder are new. It polls, which also works on network drives and container mounts.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// A file that stays the same for this long is no longer being written.
pub(super) const SETTLE_TIME: Duration = Duration::from_millis(500);

/// What changes when a file is written: its time and its length.
type Version = (Option<SystemTime>, u64);

/// The files of one folder that have been dealt with.
#[derive(Default)]
pub(super) struct Folder {
    taken: HashMap<PathBuf, Version>,
}

/// The files that have appeared or changed.
pub(super) struct Changes {
    /// Oldest first.
    pub settled: Vec<PathBuf>,
    /// Whether others are still being written.
    pub has_more: bool,
}

impl Folder {
    /// Each file is given once, and again after it has changed. Hidden files and subfolders are left out.
    pub async fn changes(&mut self, folder: &Path) -> io::Result<Changes> {
        let mut files = tokio::task::block_in_place(|| list(folder))?;
        self.taken.retain(|path, version| files.get(path) == Some(version));
        files.retain(|path, _| !self.taken.contains_key(path));
        if !files.is_empty() {
            tokio::time::sleep(SETTLE_TIME).await;
        }
        let changed = files.len();
        files.retain(|path, version| version_of(path) == Some(*version));
        let mut settled: Vec<PathBuf> = files.keys().cloned().collect();
        settled.sort_by_cached_key(|path| (files[path].0, path.clone()));
        self.taken.extend(files);
        Ok(Changes { has_more: settled.len() < changed, settled })
    }

    /// Gives `path` again next time.
    pub fn forget(&mut self, path: &Path) {
        self.taken.remove(path);
    }
}

fn list(folder: &Path) -> io::Result<HashMap<PathBuf, Version>> {
    let entries = std::fs::read_dir(folder)?.flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    Ok(shown.filter_map(|entry| Some((entry.path(), version_of(&entry.path())?))).collect())
}

fn version_of(path: &Path) -> Option<Version> {
    let file = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((file.modified().ok(), file.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    async fn every_file_is_given_once_it_stops_growing_and_again_when_it_changes() {
        let (place, mut folder) = (tempfile::tempdir().unwrap(), Folder::default());
        let write = |name: &str, text: &str| std::fs::write(place.path().join(name), text).unwrap();
        for name in [".hidden", "a", "b", "growing"] {
            write(name, "1");
        }
        let (first, ()) = tokio::join!(biased; folder.changes(place.path()), async { write("growing", "12") });
        let first = first.unwrap();
        assert_eq!((first.settled, first.has_more), (["a", "b"].map(|name| place.path().join(name)).to_vec(), true));
        write("a", "123");
        assert_eq!(folder.changes(place.path()).await.unwrap().settled.len(), 2);
        assert!(folder.changes(place.path()).await.unwrap().settled.is_empty());
    }
}
