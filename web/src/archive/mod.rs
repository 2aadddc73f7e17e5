//! Jobs and their outcomes, kept in SQLite.
//!
//! One thread owns the database. Whatever asked while it was busy shares its next transaction, and nobody hears back
//! before that has committed.

mod entry;
mod ledger;
mod listing;
mod schema;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rusqlite::Connection;
use tokio::sync::{mpsc, oneshot};

pub(crate) use entry::{Entry, PENDING, Waiting};
pub(crate) use ledger::Ledger;
pub(crate) use listing::{Filter, Listed};

const REQUESTS_A_TRANSACTION: usize = 256;

/// Why the archive cannot be opened, or did not do as asked.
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

/// Runs inside a transaction, unless none could begin, and gives what to do once it has ended.
type Request = Box<dyn FnOnce(Result<&Connection, ArchiveError>) -> Reply + Send>;
type Reply = Box<dyn FnOnce(Result<(), ArchiveError>)>;

/// A handle on the archive's thread, which ends with the last handle.
#[derive(Clone)]
pub(crate) struct Archive(mpsc::UnboundedSender<Request>);

impl Archive {
    /// Opens the archive in `folder`, creating or migrating it.
    pub fn open(folder: &Path) -> Result<(Self, std::thread::JoinHandle<()>), ArchiveError> {
        let (lock, connection) = schema::open(folder)?;
        let (sender, mut receiver) = mpsc::unbounded_channel();
        let serve = move || {
            let mut requests = Vec::new();
            while receiver.blocking_recv_many(&mut requests, REQUESTS_A_TRANSACTION) > 0 {
                transact(&connection, requests.drain(..));
            }
            drop((connection, lock));
        };
        let thread = std::thread::Builder::new().name("archive".into()).spawn(serve);
        let thread =
            thread.map_err(|error| ArchiveError::Folder { folder: folder.into(), cause: error.to_string() })?;
        Ok((Self(sender), thread))
    }

    pub fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    /// Does all of `work` or none of it. `Ok` means that it has been committed.
    pub async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(Ledger<'_>) -> Result<T, ArchiveError> + Send + 'static,
    ) -> Result<T, ArchiveError> {
        self.call_then(work, |value| value).await
    }

    /// Like [`call`](Self::call), with a step that follows the commit even if the caller has gone by then.
    pub async fn call_then<T: 'static, U: Send + 'static>(
        &self,
        work: impl FnOnce(Ledger<'_>) -> Result<T, ArchiveError> + Send + 'static,
        committed: impl FnOnce(T) -> U + Send + 'static,
    ) -> Result<U, ArchiveError> {
        let (sender, receiver) = oneshot::channel();
        let request: Request = Box::new(move |connection| {
            let result = connection.and_then(|connection| within_savepoint(connection, work));
            Box::new(move |commit| drop(sender.send(result.and_then(|value| commit.map(|()| committed(value))))))
        });
        self.0.send(request).map_err(|_| ArchiveError::Closed)?;
        receiver.await.unwrap_or(Err(ArchiveError::Closed))
    }
}

fn transact(connection: &Connection, requests: impl Iterator<Item = Request>) {
    let mut state = execute(connection, "BEGIN IMMEDIATE");
    let mut replies = Vec::new();
    for request in requests {
        replies.push(request(state.clone().map(|()| connection)));
        // On a full disk SQLite may roll the whole transaction back by itself.
        if state.is_ok() && connection.is_autocommit() {
            let code = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_ABORT);
            state = Err(rusqlite::Error::SqliteFailure(code, Some("a write failed: is the disk full?".into())).into());
        }
    }
    let commit = state.and_then(|()| execute(connection, "COMMIT"));
    if !connection.is_autocommit() {
        drop(execute(connection, "ROLLBACK"));
    }
    replies.into_iter().for_each(|reply| reply(commit.clone()));
}

fn within_savepoint<T>(
    connection: &Connection,
    work: impl FnOnce(Ledger<'_>) -> Result<T, ArchiveError>,
) -> Result<T, ArchiveError> {
    execute(connection, "SAVEPOINT request")?;
    let result = work(Ledger(connection));
    let undone = if result.is_err() { execute(connection, "ROLLBACK TO request") } else { Ok(()) };
    let released = undone.and_then(|()| execute(connection, "RELEASE request"));
    result.and_then(|value| released.map(|()| value))
}

fn execute(connection: &Connection, statement: &str) -> Result<(), ArchiveError> {
    connection.prepare_cached(statement)?.execute([])?;
    Ok(())
}
