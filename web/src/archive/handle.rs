//! The way into the archive from async code.
//!
//! One thread does all the writing. Whatever asked while it was busy shares its next transaction, and so its one sync to
//! disk, and nobody hears back before that has committed. Lists are read on connections of their own, so that a slow one
//! holds up no job.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::Mutex;
use rusqlite::Connection;
use tokio::sync::{Semaphore, mpsc, oneshot};

use super::error::ArchiveError;
use super::schema;
use super::transaction::Transaction;
use crate::settings::Durability;

const MAX_REQUESTS_PER_COMMIT: usize = 256;
const MAX_READERS: usize = 4;

/// Runs inside a transaction, unless none could begin, and gives what to do once it has ended.
type Request = Box<dyn FnOnce(Result<&Connection, ArchiveError>) -> Reply + Send>;
type Reply = Box<dyn FnOnce(Result<(), ArchiveError>)>;

/// A handle on the archive's thread, which ends with the last handle.
#[derive(Clone)]
pub(crate) struct Archive {
    /// Dropped first, so that the writer is the last to close and folds the write-ahead log into the database.
    readers: Arc<Readers>,
    requests: mpsc::UnboundedSender<Request>,
}

struct Readers {
    folder: PathBuf,
    idle: Mutex<Vec<Connection>>,
    turns: Arc<Semaphore>,
}

impl Archive {
    /// Opens the archive in `folder`, creating or migrating it.
    pub fn open(folder: &Path, durability: Durability) -> Result<(Self, JoinHandle<()>), ArchiveError> {
        let (lock, connection) = schema::open(folder, durability)?;
        let (sender, mut receiver) = mpsc::unbounded_channel();
        let serve = move || {
            let mut requests = Vec::new();
            while receiver.blocking_recv_many(&mut requests, MAX_REQUESTS_PER_COMMIT) > 0 {
                transact(&connection, requests.drain(..));
            }
            drop((connection, lock));
        };
        let thread = std::thread::Builder::new().name("archive".into()).spawn(serve);
        let thread =
            thread.map_err(|error| ArchiveError::Folder { folder: folder.into(), cause: error.to_string() })?;
        let turns = Arc::new(Semaphore::new(MAX_READERS));
        let readers = Arc::new(Readers { folder: folder.into(), idle: Mutex::default(), turns });
        Ok((Self { readers, requests: sender }, thread))
    }

    pub fn is_closed(&self) -> bool {
        self.requests.is_closed()
    }

    /// Runs `work`, which must not write, on one snapshot of what has been committed.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(Transaction<'_>) -> Result<T, ArchiveError> + Send + 'static,
    ) -> Result<T, ArchiveError> {
        let readers = Arc::clone(&self.readers);
        let turn = Arc::clone(&readers.turns).acquire_owned().await.map_err(|_| ArchiveError::Closed)?;
        let read = move || {
            let (_turn, idle) = (turn, readers.idle.lock().pop());
            let mut connection = idle.map_or_else(|| schema::open_reader(&readers.folder), Ok)?;
            let result = work(Transaction(&*connection.transaction()?));
            readers.idle.lock().push(connection);
            result
        };
        tokio::task::spawn_blocking(read).await.unwrap_or(Err(ArchiveError::Closed))
    }

    /// Does all of `work` or none of it. `Ok` means that it has been committed.
    pub async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(Transaction<'_>) -> Result<T, ArchiveError> + Send + 'static,
    ) -> Result<T, ArchiveError> {
        self.call_then(work, |value| value).await
    }

    /// Like [`call`](Self::call), with a step that follows the commit even if the caller has gone by then.
    pub async fn call_then<T: 'static, U: Send + 'static>(
        &self,
        work: impl FnOnce(Transaction<'_>) -> Result<T, ArchiveError> + Send + 'static,
        committed: impl FnOnce(T) -> U + Send + 'static,
    ) -> Result<U, ArchiveError> {
        let (sender, receiver) = oneshot::channel();
        let request: Request = Box::new(move |connection| {
            let result = connection.and_then(|connection| within_savepoint(connection, work));
            Box::new(move |commit| drop(sender.send(result.and_then(|value| commit.map(|()| committed(value))))))
        });
        self.requests.send(request).map_err(|_| ArchiveError::Closed)?;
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
    for reply in replies {
        reply(commit.clone());
    }
}

fn within_savepoint<T>(
    connection: &Connection,
    work: impl FnOnce(Transaction<'_>) -> Result<T, ArchiveError>,
) -> Result<T, ArchiveError> {
    execute(connection, "SAVEPOINT request")?;
    let result = work(Transaction(connection));
    let undone = if result.is_err() { execute(connection, "ROLLBACK TO request") } else { Ok(()) };
    let released = undone.and_then(|()| execute(connection, "RELEASE request"));
    result.and_then(|value| released.map(|()| value))
}

fn execute(connection: &Connection, statement: &str) -> Result<(), ArchiveError> {
    connection.prepare_cached(statement)?.execute([])?;
    Ok(())
}
