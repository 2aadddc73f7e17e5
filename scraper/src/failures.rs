//! Screenshots of failed captures, kept for diagnosis.

use std::io;
use std::path::{Path, PathBuf};

use crate::files::{files_in, stamp, write_durably};

const SUFFIX: &str = ".failed.png";

/// Adds `png` to `folder`, and removes the oldest screenshots beyond `max_kept`. Gives its path, if it was kept.
pub fn keep(folder: &Path, max_kept: usize, label: &str, png: &[u8]) -> io::Result<Option<PathBuf>> {
    let path = (max_kept > 0).then(|| folder.join(format!("{}-{label}{SUFFIX}", stamp())));
    if let Some(path) = &path {
        write_durably(path, png)?;
    }
    for old in files_in(folder, SUFFIX)?.iter().rev().skip(max_kept) {
        // Another capture may have got there first.
        let _ = std::fs::remove_file(old);
    }
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_newest_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("0-mine.png"), "").unwrap();
        let kept: Vec<_> = (0..5).flat_map(|n| keep(folder.path(), 2, &format!("page-{n}"), b"png").unwrap()).collect();
        assert_eq!(files_in(folder.path(), SUFFIX).unwrap(), kept[3..]);
        assert_eq!(keep(folder.path(), 0, "page-1", b"png").unwrap(), None);
        assert_eq!(files_in(folder.path(), ".png").unwrap(), [folder.path().join("0-mine.png")]);
    }
}
