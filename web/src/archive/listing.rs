//! Pages of jobs, newest first. Each is one range of one index, so its cost does not depend on the archive's size.

use jiff::Timestamp;
use rusqlite::params;
use schemars::JsonSchema;
use serde::Serialize;

use super::{ArchiveError, Entry, Ledger};

/// A page ends early once it holds this much JSON.
const PAGE_BYTES: usize = 8 << 20;

/// Which jobs to list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    pub batch: Option<String>,
    pub status: Option<&'static str>,
    /// Received at this time or later.
    pub since: Option<Timestamp>,
    /// Received before this time.
    pub until: Option<Timestamp>,
    /// The `next` of the page before.
    pub cursor: Option<i64>,
    pub limit: usize,
}

/// A job in a list.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Listed {
    /// When the server first saw the job or its outcome.
    #[schemars(extend("format" = "date-time"))]
    pub received_at: String,
    #[serde(flatten)]
    pub entry: Entry,
}

impl Filter {
    pub(super) fn query(&self) -> String {
        let (index, condition) = match (&self.batch, self.status) {
            (None, None) => ("NOT INDEXED", "?3 IS NULL AND ?4 IS NULL"),
            (None, Some(_)) => ("INDEXED BY jobs_by_status", "?3 IS NULL AND status = ?4"),
            (Some(_), None) => ("INDEXED BY jobs_by_batch", "batch = ?3 AND ?4 IS NULL"),
            (Some(_), Some(_)) => ("INDEXED BY jobs_by_batch_and_status", "batch = ?3 AND status = ?4"),
        };
        format!(
            "SELECT status, message, received FROM jobs {index}
             WHERE received >= ?1 AND received < ?2 AND {condition} ORDER BY received DESC"
        )
    }
}

impl Ledger<'_> {
    /// One page, and the cursor of the next if there is more.
    pub fn list(self, filter: &Filter) -> Result<(Vec<Listed>, Option<i64>), ArchiveError> {
        let from = filter.since.map_or(i64::MIN, Timestamp::as_microsecond);
        let to = filter.until.map(Timestamp::as_microsecond).into_iter().chain(filter.cursor).min().unwrap_or(i64::MAX);
        let mut query = self.0.prepare_cached(&filter.query())?;
        let mut rows = query.query(params![from, to, filter.batch, filter.status])?;
        let (mut page, mut bytes, mut last) = (Vec::new(), 0, to);
        while let Some(row) = rows.next()? {
            if page.len() == filter.limit || bytes >= PAGE_BYTES {
                return Ok((page, Some(last)));
            }
            last = row.get(2)?;
            bytes += row.get_ref(1)?.as_bytes().map_or(0, <[u8]>::len);
            let received_at = Timestamp::from_microsecond(last).unwrap_or_default().to_string();
            page.push(Listed { received_at, entry: Entry::from_row(row)? });
        }
        Ok((page, None))
    }
}
