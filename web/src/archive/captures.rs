//! The boards that came from watched sources, and how far each webhook has been told about them.

use std::time::Duration;

use floodq_common::Outcome;
use jiff::Timestamp;
use rusqlite::{Row, params};

use super::entry::{Key, Stored};
use super::error::Result;
use super::transaction::{Transaction, now, to_integer, to_time};

const LONGEST_NAME: usize = 64;
/// A new webhook hears of boards from this long before it was added, since the scraper may have started first. Older
/// ones are history that the results stream happens to hold.
const HEAD_START: Duration = Duration::from_secs(3600);

/// One board of a source.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Capture {
    pub source: String,
    pub captured: Timestamp,
    pub stored: Stored,
}

/// A name as it stands in a link: lowercase letters and digits, with a hyphen for whatever lies between them.
pub fn source_name(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").to_lowercase().chars().take(LONGEST_NAME).collect();
    if name.is_empty() { "source".into() } else { name }
}

impl Transaction<'_> {
    /// Notes that the job `key` is a board of `source`.
    pub fn add_capture(self, key: Key, source: &str, captured: Timestamp, fingerprint: Option<&str>) -> Result<()> {
        let insert = "INSERT OR IGNORE INTO captures (job, source, captured, fingerprint) VALUES (?1, ?2, ?3, ?4)";
        self.execute(insert, params![key, source, captured.as_microsecond(), fingerprint]).map(drop)
    }

    /// Notes an outcome as a board of the source that the scraper named in its `meta`, if it did.
    pub fn add_scraped(self, key: Key, outcome: &Outcome) -> Result<()> {
        let field = |name: &str| outcome.meta.as_ref()?.get(name)?.as_str();
        let Some(source) = field("floodq_source") else { return Ok(()) };
        // A clock that is ahead must not make a board the latest for good.
        let captured = field("captured_at").and_then(|time| time.parse().ok()).unwrap_or(Timestamp::MAX);
        self.add_capture(key, &source_name(source), captured.min(Timestamp::now()), None)?;
        self.count_answer(key, outcome)
    }

    /// Gives the first solution of a captured board its number.
    pub(super) fn count_answer(self, key: Key, outcome: &Outcome) -> Result<()> {
        let number = "UPDATE captures SET answer = (SELECT answers + 1 FROM state) WHERE job = ?1 AND answer IS NULL";
        if outcome.status.is_solved() && self.execute(number, [key])? > 0 {
            self.execute("UPDATE state SET answers = answers + 1", [])?;
        }
        Ok(())
    }

    /// The fingerprint of the last board that this server captured from `source`.
    pub fn last_fingerprint(self, source: &str) -> Result<Option<String>> {
        let query = "SELECT fingerprint FROM captures WHERE source = ?1 AND fingerprint IS NOT NULL
                     ORDER BY captured DESC LIMIT 1";
        self.first(query, [source], |row| row.get(0))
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
