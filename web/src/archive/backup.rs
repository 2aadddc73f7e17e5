//! A copy of the archive, taken while a server may be writing to it.

use std::path::Path;

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use super::schema::{FILE_NAME, open_reader};

/// Copies the archive of `data_dir`, as of one moment, to a private temporary file in `folder`.
pub fn back_up(data_dir: &Path, folder: &Path) -> anyhow::Result<NamedTempFile> {
    ensure!(data_dir.join(FILE_NAME).exists(), "there is no archive in {}: give --data-dir", data_dir.display());
    let copy = NamedTempFile::new_in(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
    let path = copy.path().to_str().context("the path of the backup is not UTF-8")?;
    open_reader(data_dir)?.execute("VACUUM INTO ?1", [path]).context("cannot copy the archive")?;
    copy.as_file().sync_all()?;
    Ok(copy)
}
