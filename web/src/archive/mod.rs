//! Jobs and their outcomes, kept in SQLite.

mod backup;
mod batches;
mod captures;
mod entry;
mod error;
mod handle;
mod jobs;
mod listing;
mod outcomes;
mod schema;
#[cfg(test)]
mod tests;
mod transaction;

pub use backup::back_up;
pub(crate) use batches::BatchSummary;
pub(crate) use captures::Capture;
pub use captures::source_name;
pub(crate) use entry::{Bounds, Entry, Key, PENDING, PendingJson, Stored};
pub(crate) use error::ArchiveError;
pub(crate) use handle::Archive;
pub(crate) use jobs::Accepted;
pub(crate) use listing::{Cursor, Filter, Listed, Sort};
pub(crate) use outcomes::Recorded;
pub(crate) use transaction::Transaction;
