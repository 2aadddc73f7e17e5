//! Jobs and their outcomes, kept in SQLite. docs/internals/archive.md describes the design.

mod backup;
mod batches;
mod captures;
mod entry;
mod error;
mod handle;
mod jobs;
mod listing;
mod outcomes;
mod packed;
mod row;
mod schema;
mod table;
#[cfg(test)]
mod tests;
mod transaction;

pub use backup::back_up;
pub(crate) use batches::BatchSummary;
pub(crate) use captures::{Capture, source_meta};
pub(crate) use entry::{Bounds, Entry, Key, PendingJson, Stored};
pub(crate) use error::ArchiveError;
pub(crate) use handle::Archive;
pub(crate) use jobs::Accepted;
pub(crate) use listing::{Cursor, Filter, Sort};
pub(crate) use outcomes::Recorded;
pub(crate) use row::{Row, State};
pub(crate) use table::{Found, Purpose};
pub(crate) use transaction::{Transaction, to_time};
