//! The best outcome of each job, in a temporary file, since a results log does not fit in memory.

use std::collections::VecDeque;

use floodq_common::{Board, Cell, Outcome, Rules, Status};
use rusqlite::{Connection, OptionalExtension, params};

use crate::error::Error;
use crate::log::LogLine;
use crate::log_line::decode;

/// The place of an outcome that has none. Those are kept in the order in which they came.
const NO_PLACE: i64 = i64::MAX;
const PAGE_ROWS: usize = 64;

/// How to sort outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Order {
    /// The slowest first
    Seconds,
    /// The longest solution first
    Length,
    /// By place in the batch
    Index,
}

#[derive(Debug)]
pub(super) struct OutcomeTable(Connection);

impl OutcomeTable {
    pub fn new() -> Result<Self, Error> {
        // A database without a name is a file that vanishes with the process.
        let database = Connection::open("")?;
        database.execute_batch(
            "PRAGMA journal_mode = OFF;
             CREATE TABLE outcomes (key TEXT UNIQUE, place INTEGER, status TEXT, seconds REAL, length INTEGER,
                                    asked_at INTEGER, is_shown INTEGER DEFAULT 0, body BLOB);
             CREATE INDEX by_place ON outcomes (place);
             BEGIN",
        )?;
        Ok(Self(database))
    }

    /// Keeps `line` unless its job has a better outcome. Returns the job's row if it was kept.
    pub fn keep(&self, line: &LogLine) -> Result<Option<i64>, Error> {
        let outcome = decode(line.json);
        let key = format!("{:?}", (&outcome.batch, outcome.index, &outcome.id));
        let asked_at = line.asked_at.map(u64::cast_signed);
        let mut query = self.0.prepare_cached("SELECT body, asked_at FROM outcomes WHERE key = ?1")?;
        let earlier =
            query.query_row([&key], |row| Ok((decode(row.get_ref(0)?.as_blob()?), row.get(1)?))).optional()?;
        if earlier.is_some_and(|(earlier, then)| !replaces((&outcome, asked_at), (&earlier, then))) {
            return Ok(None);
        }
        let mut upsert = self.0.prepare_cached(
            "INSERT INTO outcomes VALUES (?1, ?2, ?3, ?4, ?5, ?6, 0, ?7) ON CONFLICT DO UPDATE
             SET status = ?3, seconds = ?4, length = ?5, asked_at = ?6, body = ?7 RETURNING rowid",
        )?;
        let place = outcome.index.and_then(|index| i64::try_from(index).ok()).unwrap_or(NO_PLACE);
        let (seconds, length) = (outcome.stats.map(|stats| stats.seconds), outcome.length.map(|length| length as i64));
        let values = params![key, place, outcome.status.name(), seconds, length, asked_at, line.json];
        Ok(Some(upsert.query_row(values, |row| row.get(0))?))
    }

    /// The rows of the jobs with this index.
    pub fn rows_at(&self, index: u64) -> Result<Vec<i64>, Error> {
        let mut query = self.0.prepare_cached("SELECT rowid FROM outcomes WHERE place = ?1 ORDER BY rowid")?;
        Ok(query.query_map([index.cast_signed()], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// The outcome in `row`, if it has not been taken before and has one of `statuses`. An empty list allows all.
    pub fn take(&self, row: i64, statuses: &[Status]) -> Result<Option<Outcome>, Error> {
        let mut query = self.0.prepare_cached("SELECT status, body FROM outcomes WHERE rowid = ?1 AND NOT is_shown")?;
        let read = |row: &rusqlite::Row| {
            let (status, body) = (row.get_ref(0)?.as_str()?, row.get_ref(1)?.as_blob()?);
            Ok((statuses.is_empty() || statuses.iter().any(|wanted| wanted.name() == status)).then(|| decode(body)))
        };
        Ok(query.query_row([row], read).optional()?.flatten())
    }

    /// Keeps [`Self::take`] from returning the outcome in `row` again.
    pub fn mark_shown(&self, row: i64) -> Result<(), Error> {
        self.0.prepare_cached("UPDATE outcomes SET is_shown = 1 WHERE rowid = ?1")?.execute([row])?;
        Ok(())
    }

    /// Sorts the rows that are here now. Without an order they stay as they came.
    pub fn sort(&self, order: Option<Order>) -> Result<Listing, Error> {
        let columns = match order {
            Some(Order::Seconds) => "seconds DESC, place, rowid",
            Some(Order::Length) => "length DESC, place, rowid",
            Some(Order::Index) => "place, rowid",
            None => "rowid",
        };
        self.0.execute_batch(&format!(
            "DROP TABLE IF EXISTS listing; CREATE TABLE listing AS SELECT rowid AS item FROM outcomes ORDER BY {columns}"
        ))?;
        Ok(Listing::default())
    }

    /// The next row of the last [`Self::sort`].
    pub fn next_row(&self, listing: &mut Listing) -> Result<Option<i64>, Error> {
        if listing.page.is_empty() {
            let mut query =
                self.0.prepare_cached("SELECT item FROM listing WHERE rowid > ?1 ORDER BY rowid LIMIT ?2")?;
            let rows = query.query_map([listing.fetched, PAGE_ROWS as i64], |row| row.get(0))?;
            listing.page = rows.collect::<Result<_, _>>()?;
            listing.fetched += listing.page.len() as i64;
        }
        Ok(listing.page.pop_front())
    }
}

/// How far a sorted table has been read.
#[derive(Debug, Default)]
pub(super) struct Listing {
    page: VecDeque<i64>,
    fetched: i64,
}

/// Whether to keep a new outcome in place of an earlier one with the same id. Each comes with its job's `asked_at`.
fn replaces((new, asked_at): (&Outcome, Option<i64>), (earlier, then): (&Outcome, Option<i64>)) -> bool {
    // An id may be used again for another board. Those answers cannot be compared, so the later request wins.
    let board = |outcome: &Outcome| outcome.to_job().map(|job| spelled_out(job.board));
    let is_later = asked_at.zip(then).is_none_or(|(asked_at, then)| asked_at >= then);
    match (new.status.is_solved(), earlier.status.is_solved()) {
        (true, true) if board(new) != board(earlier) => is_later,
        (false, false) => is_later,
        _ => earlier.clone().merge(new.clone()).moves == new.moves,
    }
}

/// `board` with its defaults filled in, so that a job's board equals that of its outcome.
pub(super) fn spelled_out(mut board: Board) -> Board {
    (board.rules, board.lattice) = (Some(board.rules_or_default()), Some(board.lattice_or_default()));
    let has_start = board.rules == Some(Rules::Fixed);
    board.start = has_start.then(|| board.start.unwrap_or(Cell::new(0, 0).into()));
    board
}

#[cfg(test)]
mod tests {
    use floodq_common::{Job, Move, Stats};

    use super::*;
    use crate::message::Message;

    fn keep(table: &OutcomeTable, id: &str, index: Option<u64>, board: Board, length: usize, asked_at: u64) {
        let mut job = Job::new(board);
        (job.id, job.index) = (Some(id.into()), index);
        let moves = vec![Move::new(Cell::new(0, 0), 'b'); length];
        let json = &Message::encode(&Outcome::solved(job, moves, 0, Stats::default()));
        let address = serde_json::from_slice(json).unwrap();
        table.keep(&LogLine { json, address, digest: None, asked_at: Some(asked_at) }).unwrap();
    }

    fn list(table: &OutcomeTable, order: Option<Order>) -> String {
        let mut listing = table.sort(order).unwrap();
        let rows = std::iter::from_fn(|| table.next_row(&mut listing).unwrap());
        let outcomes = rows.filter_map(|row| table.take(row, &[]).unwrap());
        outcomes.map(|outcome| format!("{}{}", outcome.id, outcome.length.unwrap())).collect()
    }

    #[test]
    fn each_job_is_listed_once_at_its_best() {
        let (table, board) = (OutcomeTable::new().unwrap(), || Board::new(["ab"]));
        for (id, index, length) in
            [("z", None, 1), ("b", Some(7), 5), ("b", Some(7), 3), ("c", Some(0), 2), ("b", Some(7), 4)]
        {
            keep(&table, id, index, board(), length, 0);
        }
        assert_eq!(
            [None, Some(Order::Index), Some(Order::Length)].map(|it| list(&table, it)),
            ["z1b3c2", "c2b3z1", "b3c2z1"]
        );
    }

    #[test]
    fn a_shorter_answer_without_the_target_does_not_replace_a_later_job_with_one() {
        let (table, mut with_target) = (OutcomeTable::new().unwrap(), Board::new(["ab"]));
        with_target.target = Some('a');
        keep(&table, "x", None, with_target, 2, 20);
        keep(&table, "x", None, Board::new(["ab"]), 1, 10);
        assert_eq!(list(&table, None), "x2");
    }
}
