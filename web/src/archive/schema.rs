//! Opens the database and brings its schema up to date.

use std::fs::{File, TryLockError};
use std::path::Path;

use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::error::ArchiveError;
use crate::data_dir;
use crate::settings::Durability;

pub(super) const FILE_NAME: &str = "archive.sqlite";

/// "flod", which tells our files from other databases.
const APPLICATION_ID: u32 = 0x666c_6f64;

/// Step `n` takes version `n` to `n + 1`. A step that was released never changes.
pub(super) const MIGRATIONS: &[&str] =
    &[include_str!("migrations/1.sql"), include_str!("migrations/2.sql"), include_str!("migrations/3.sql")];

/// The lock that keeps a second server out of `folder`, and the database in it.
pub(super) fn open(folder: &Path, durability: Durability) -> Result<(File, Connection), ArchiveError> {
    open_with(folder, durability, MIGRATIONS)
}

pub(super) fn open_with(
    folder: &Path,
    durability: Durability,
    migrations: &[&str],
) -> Result<(File, Connection), ArchiveError> {
    let lock = lock(folder)?;
    let file = folder.join(FILE_NAME);
    let version = version(&file, migrations.len() as u32)?;
    let mut connection = Connection::open(&file)?;
    // SQLite gives its other files the permissions of this one.
    data_dir::make_private(&file);
    // Under NORMAL a commit outlives the process, and a power cut can lose it but cannot corrupt the file. On macOS
    // only `fullfsync` reaches past the drive's cache.
    connection.execute_batch(match durability {
        Durability::Synced => "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;",
        Durability::Unsynced => "PRAGMA synchronous = NORMAL;",
    })?;
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA temp_store = MEMORY;
         PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864;",
    )?;
    connection.set_prepared_statement_cache_capacity(64);
    let is_in_use = version > 0;
    for (version, migration) in (1_u32..).zip(migrations).skip(version as usize) {
        if is_in_use {
            tracing::info!(version, "migrating the archive, which may take a while if it is large");
        }
        let transaction = connection.transaction()?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", version)?;
        transaction.commit()?;
    }
    Ok((lock, connection))
}

/// One more connection to an archive that is open, for lists and searches.
pub(super) fn open_reader(folder: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(folder.join(FILE_NAME), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.pragma_update(None, "temp_store", "MEMORY")?;
    connection
        .create_scalar_function("has_words", -1, FunctionFlags::SQLITE_DETERMINISTIC, |texts| Ok(has_words(texts)))?;
    Ok(connection)
}

/// `has_words(WORDS, TEXT...)`: whether each word is part of one of the texts. `LIKE` ignores case only in ASCII.
fn has_words(arguments: &Context<'_>) -> bool {
    let lowercase = |at: usize| arguments.get_raw(at).as_str().unwrap_or_default().to_lowercase();
    let texts: Vec<String> = (1..arguments.len()).map(lowercase).collect();
    lowercase(0).split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
}

fn lock(folder: &Path) -> Result<File, ArchiveError> {
    let unusable = |error: std::io::Error| ArchiveError::Folder { folder: folder.into(), cause: error.to_string() };
    data_dir::prepare(folder).map_err(unusable)?;
    // Windows locks only a file that is open for reading or writing, and appending is neither.
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    let lock = options.open(folder.join("archive.lock")).map_err(unusable)?;
    data_dir::make_private(&folder.join("archive.lock"));
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(ArchiveError::InUse(folder.into())),
        Err(TryLockError::Error(error)) => Err(unusable(error)),
    }
}

/// The schema version of `file`. It is opened read-only, so one that we refuse stays as it was.
fn version(file: &Path, known: u32) -> Result<u32, ArchiveError> {
    if !file.exists() {
        return Ok(0);
    }
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    let header: rusqlite::Result<(i64, i64, i64)> = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY)
        .and_then(|connection| connection.query_row(query, [], |row| row.try_into()));
    match header {
        Ok((0, 0, 0)) => Ok(0),
        Ok((application, version, _)) if application == i64::from(APPLICATION_ID) => match version as u32 {
            found if found > known => Err(ArchiveError::Newer { file: file.into(), found, known }),
            found => Ok(found),
        },
        Err(error) if error.sqlite_error_code() != Some(ErrorCode::NotADatabase) => Err(error.into()),
        _ => Err(ArchiveError::Foreign(file.into())),
    }
}
