//! The boards that came from watched sources, and how far each webhook has been told about them.

use std::time::Duration;

use floodq_common::Status;
use floodq_service::sources::link_name;
use jiff::Timestamp;
use rusqlite::{Row, params};
use serde_json::{Value, json};

use super::entry::Stored;
use super::error::Result;
use super::row::State;
use super::table::Found;
use super::transaction::{Transaction, now, to_integer, to_time};

/// A new webhook hears of boards from this long before it was added, since the scraper may have started first. Older
/// ones are history that the results stream happens to hold.
const HEAD_START: Duration = Duration::from_secs(3600);
/// A board that failed is tried again after this long. Each further pause is four times the last.
const FIRST_RETRY: Duration = Duration::from_secs(5);
const MAX_RETRIES: u32 = 7;

/// One board of a source.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Capture {
    pub source: String,
    pub captured: Timestamp,
    pub stored: Stored,
}

/// The `meta` of a source's job, as the scraper writes it too.
pub(crate) fn source_meta(source: &str, captured: Timestamp) -> Value {
    json!({"floodq_source": source, "captured_at": captured.to_string()})
}

/// The source that `meta` names, and when the board was captured there.
pub(super) fn scraped_from(meta: &Value) -> Option<(String, Timestamp)> {
    let source = link_name(meta["floodq_source"].as_str()?);
    let captured = meta["captured_at"].as_str().and_then(|time| time.parse().ok()).unwrap_or(Timestamp::MAX);
    // A clock that is ahead must not make a board the latest for good.
    Some((source, captured.min(Timestamp::now())))
}

impl Transaction<'_> {
    /// Notes that `job` is a board of `source`.
    pub fn add_capture(self, job: Found, source: &str, captured: Timestamp, fingerprint: Option<&str>) -> Result<()> {
        let insert = "INSERT OR IGNORE INTO captures (job, source, captured, fingerprint) VALUES (?1, ?2, ?3, ?4)";
        self.execute(insert, params![job.key, source, captured.as_microsecond(), fingerprint])?;
        if let Some(fingerprint) = fingerprint {
            self.execute("INSERT OR IGNORE INTO seen VALUES (?1, ?2)", [source, fingerprint])?;
        }
        self.advance_capture(job)
    }

    /// If `job` is a source's board, numbers it for the webhooks: when it first fails, and when it is solved or refused.
    pub(super) fn advance_capture(self, job: Found) -> Result<()> {
        let stage = match job.state.name().parse() {
            Ok(Status::Optimal | Status::Bounded | Status::Invalid) => 2,
            Ok(Status::Failed) => 1,
            _ => return Ok(()),
        };
        let update = "UPDATE captures SET stage = ?2, answer = (SELECT answers + 1 FROM state)
                      WHERE job = ?1 AND stage < ?2";
        if self.execute(update, [job.key, stage])? > 0 {
            self.execute("UPDATE state SET answers = answers + 1", [])?;
        }
        Ok(())
    }

    /// The sources' boards that have failed and are due for another try at `time`. Each then counts as tried.
    pub fn take_failed_captures(self, time: Timestamp) -> Result<Vec<Found>> {
        let query = format!(
            "SELECT {} FROM captures CROSS JOIN jobs ON received = job
             WHERE stage = 1 AND retries < ?1 AND status = ?2 AND finished + (?3 << (2 * retries)) <= ?4",
            Found::COLUMNS
        );
        let failed = State::from(Status::Failed).0;
        let values = params![MAX_RETRIES, failed, to_integer(FIRST_RETRY.as_micros()), time.as_microsecond()];
        let due = self.all(&query, values, Found::from_row)?;
        for job in &due {
            self.execute("UPDATE captures SET retries = retries + 1 WHERE job = ?1", [job.key])?;
        }
        Ok(due)
    }

    /// Whether this is the puzzle that this server last captured from `source`, or with `ever`, any that it has.
    pub fn has_seen(self, source: &str, fingerprint: &str, ever: bool) -> Result<bool> {
        let query = match ever {
            true => "SELECT 1 FROM seen WHERE source = ?1 AND fingerprint = ?2",
            false => {
                "SELECT fingerprint = ?2 FROM captures WHERE source = ?1 AND fingerprint IS NOT NULL
                 ORDER BY captured DESC LIMIT 1"
            }
        };
        Ok(self.first(query, [source, fingerprint], |row| row.get(0))?.unwrap_or(false))
    }

    /// The latest board of each source, by name.
    pub fn latest_captures(self) -> Result<Vec<Capture>> {
        self.all(&select("GROUP BY source HAVING captured = max(captured) ORDER BY source"), [], capture)
    }

    /// Up to `limit` boards of one source or of all, newest first.
    pub fn captures(self, source: Option<&str>, limit: usize) -> Result<Vec<Capture>> {
        let query = select("WHERE ?1 IS NULL OR source = ?1 ORDER BY captured DESC LIMIT ?2");
        self.all(&query, params![source, to_integer(limit)], capture)
    }

    /// Starts a webhook at the present, unless it is known.
    pub fn add_webhook(self, hash: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO webhooks SELECT ?1, ?2, answers FROM state", params![hash, now()]).map(drop)
    }

    /// The first answer that a webhook has not been told, and its number.
    pub fn next_notice(self, hash: &str) -> Result<Option<(i64, Capture)>> {
        let query = select(
            "JOIN webhooks ON hash = ?1 WHERE answer > last_answer AND captured >= added - ?2 ORDER BY answer LIMIT 1",
        );
        self.first(&query, params![hash, to_integer(HEAD_START.as_micros())], |row| {
            Ok((row.get("answer")?, capture(row)?))
        })
    }

    pub fn mark_told(self, hash: &str, answer: i64) -> Result<()> {
        self.execute("UPDATE webhooks SET last_answer = ?2 WHERE hash = ?1", params![hash, answer]).map(drop)
    }
}

fn select(rest: &str) -> String {
    format!(
        "SELECT {}, source, captured, answer FROM captures CROSS JOIN jobs ON received = job {rest}",
        Stored::COLUMNS
    )
}

fn capture(row: &Row<'_>) -> rusqlite::Result<Capture> {
    Ok(Capture { source: row.get("source")?, captured: to_time(row.get("captured")?), stored: Stored::from_row(row)? })
}
