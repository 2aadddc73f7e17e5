//! Why the archive cannot be opened, or did not do as asked.

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) type Result<T> = std::result::Result<T, ArchiveError>;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum ArchiveError {
    #[error("cannot use the data folder {}: {cause}", .folder.display())]
    Folder { folder: PathBuf, cause: String },
    #[error("another floodq serve is using {}: stop it, or choose another --data-dir", .0.display())]
    InUse(PathBuf),
    #[error("{} is not a floodq archive: move it away, or choose another --data-dir", .0.display())]
    Foreign(PathBuf),
    #[error(
        "{} has schema version {found}, and this floodq knows versions up to {known}: \
         it was left untouched, so use a newer floodq or another --data-dir", .file.display()
    )]
    Newer { file: PathBuf, found: u32, known: u32 },
    #[error("the id {0:?} already belongs to a job with a different board")]
    Conflict(String),
    #[error("{batches} batches have a job with the id {id:?}: give the parameter batch")]
    Ambiguous { id: String, batches: usize },
    #[error("{pending} jobs are pending and {more} more would pass the limit of {limit}: try again shortly")]
    Full { pending: usize, more: usize, limit: usize },
    #[error("the archive failed: {0}")]
    Storage(Arc<rusqlite::Error>),
    #[error("the archive has closed")]
    Closed,
}

impl From<rusqlite::Error> for ArchiveError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Storage(Arc::new(error))
    }
}
