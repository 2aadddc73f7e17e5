//! Jobs and the best outcome of each, in a temporary file, since a batch need not fit in memory.
//!
//! Jobs and outcomes may be put in any order, and any number of times.

use std::cell::Cell;

use floodq_common::{Job, Outcome};
use floodq_queue::{Digest, LogLine, Message, decode_outcome, short_text};
use rusqlite::{Connection, OptionalExtension, params};

use crate::error::Error;
use crate::key_set::key_of;
use crate::scan::RecordedJob;

/// How to sort outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Order {
    /// The slowest first
    Seconds,
    /// The longest solution first
    Length,
    /// By place in the batch
    Index,
}

/// A job's number in the store. Jobs get consecutive ones as they come, from 1.
pub(crate) type Row = u64;

/// All that is known of one job.
#[derive(Debug)]
pub(crate) struct Member {
    pub index: Option<u64>,
    /// When a submission last asked for it, and the job as it was then sent.
    pub asked_at: u64,
    pub body: Option<Vec<u8>>,
    outcome: Option<Outcome>,
    /// The [`Digest::short`] of the job that the latest outcome answers.
    pub answered_digest: Option<u64>,
    /// Whether the latest request has an outcome.
    pub is_answered: bool,
}

impl Member {
    /// The outcome of the latest request.
    pub fn answer(&self) -> Option<&Outcome> {
        self.outcome.as_ref().filter(|_| self.is_answered)
    }

    pub fn job(&self) -> Option<Job> {
        Job::from_json(self.body.as_ref()?).ok()
    }

    /// The job to send for another try. One that has an answer starts from that, and without its old limits.
    pub fn job_to_retry(&self) -> Option<Job> {
        self.answer().map_or_else(|| self.job(), Outcome::to_job)
    }

    /// The answer or, while the job is being tried again, an earlier solution of the same puzzle.
    pub fn best_so_far(self) -> Option<Outcome> {
        let earlier = self.outcome.as_ref().filter(|outcome| !self.is_answered && outcome.status.is_solved());
        let jobs = earlier.and_then(Outcome::to_job).and_then(|earlier| Some((earlier, self.job()?)));
        let is_same_puzzle = jobs.is_some_and(|(earlier, job)| earlier.board.is_same_puzzle(&job.board));
        self.outcome.filter(|_| self.is_answered || is_same_puzzle)
    }
}

#[derive(Debug)]
pub(crate) struct Store {
    file: Connection,
    /// A new batch is sent without a single search, so the index is made when it is first needed.
    has_index: Cell<bool>,
}

impl Store {
    pub fn new() -> Result<Self, Error> {
        // A database without a name is a file that vanishes with the process.
        let database = Connection::open("")?;
        database.execute_batch(
            "PRAGMA page_size = 32768; PRAGMA journal_mode = OFF; PRAGMA cache_size = -12000;
             CREATE TABLE jobs (row INTEGER PRIMARY KEY, key INTEGER, id TEXT, place INTEGER, asked_at INTEGER,
                                is_claimed INTEGER, body BLOB);
             CREATE TABLE outcomes (row INTEGER PRIMARY KEY, asked_at INTEGER, digest INTEGER, body BLOB);
             BEGIN",
        )?;
        Ok(Self { file: database, has_index: Cell::new(false) })
    }

    fn need_index(&self) -> Result<(), Error> {
        if !self.has_index.replace(true) {
            self.file.execute_batch("CREATE INDEX by_key ON jobs (key, id)")?;
        }
        Ok(())
    }

    fn find(&self, key: u64, id: &str) -> Result<Option<Row>, Error> {
        self.need_index()?;
        let mut query = self.file.prepare_cached("SELECT row FROM jobs WHERE key = ?1 AND id = ?2")?;
        Ok(query.query_row(params![key.cast_signed(), short_text(id)], |row| number(row, 0)).optional()?)
    }

    fn insert(&self, key: u64, job: &RecordedJob, is_claimed: bool) -> Result<Row, Error> {
        let mut insert = self.file.prepare_cached("INSERT INTO jobs VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6)")?;
        let place = job.index.map(u64::cast_signed);
        let body = Some(job.body).filter(|body| !body.is_empty());
        let asked_at = job.asked_at.cast_signed();
        insert.execute(params![key.cast_signed(), short_text(&job.id), place, asked_at, is_claimed, body])?;
        Ok(self.file.last_insert_rowid().cast_unsigned())
    }

    /// Adds a job that the batch did not have. An empty body stands for a board that could not be read.
    pub fn add_claimed(&self, job: &RecordedJob) -> Result<Row, Error> {
        self.insert(key_of(job.index, &job.id), job, true)
    }

    /// Notes a request for a job, unless a later one is known.
    pub fn keep_job(&self, job: &RecordedJob) -> Result<Row, Error> {
        let key = key_of(job.index, &job.id);
        let Some(row) = self.find(key, &job.id)? else { return self.insert(key, job, false) };
        let mut update =
            self.file.prepare_cached("UPDATE jobs SET asked_at = ?2, body = ?3 WHERE row = ?1 AND asked_at <= ?2")?;
        update.execute(params![row.cast_signed(), job.asked_at.cast_signed(), job.body])?;
        Ok(row)
    }

    /// Merges an outcome with the others of its job, and returns the job's row.
    pub fn keep_outcome(&self, key: u64, line: &LogLine) -> Result<Row, Error> {
        let row = match self.find(key, &line.address.id)? {
            Some(row) => row,
            None => {
                let job =
                    RecordedJob { id: line.address.id.clone(), index: line.address.index, asked_at: 0, body: &[] };
                self.insert(key, &job, false)?
            }
        };
        self.answer(row, line.asked_at, line.digest, line.json)?;
        Ok(row)
    }

    /// Merges the outcome of a request of `asked_at` with the others in `row`.
    pub fn answer(&self, row: Row, asked_at: u64, digest: Option<Digest>, json: &[u8]) -> Result<(), Error> {
        let (row, asked_at) = (row.cast_signed(), asked_at.cast_signed());
        let digest = digest.map(|digest| digest.short().cast_signed());
        let mut insert = self.file.prepare_cached("INSERT OR IGNORE INTO outcomes VALUES (?1, ?2, ?3, ?4)")?;
        if insert.execute(params![row, asked_at, digest, json])? == 1 {
            return Ok(());
        }
        let mut query = self.file.prepare_cached("SELECT asked_at, digest, body FROM outcomes WHERE row = ?1")?;
        let kept =
            query.query_row([row], |row| Ok((row.get(0)?, row.get(1)?, decode_outcome(row.get_ref(2)?.as_blob()?))))?;
        let new = (asked_at, digest, decode_outcome(json));
        let ((_, _, earlier), (asked_at, digest, later)) = if kept.0 <= new.0 { (kept, new) } else { (new, kept) };
        let mut replace = self.file.prepare_cached("REPLACE INTO outcomes VALUES (?1, ?2, ?3, ?4)")?;
        replace.execute(params![row, asked_at, digest, Message::encode(&earlier.merge(later))])?;
        Ok(())
    }

    pub fn member(&self, row: Row) -> Result<Member, Error> {
        let mut query = self.file.prepare_cached(
            "SELECT place, jobs.asked_at, jobs.body, outcomes.body, digest, outcomes.asked_at >= jobs.asked_at
             FROM jobs LEFT JOIN outcomes USING (row) WHERE row = ?1",
        )?;
        let read = |row: &rusqlite::Row| {
            Ok(Member {
                index: row.get::<_, Option<i64>>(0)?.map(i64::cast_unsigned),
                asked_at: number(row, 1)?,
                body: row.get(2)?,
                outcome: row.get_ref(3)?.as_blob_or_null()?.map(decode_outcome),
                answered_digest: row.get::<_, Option<i64>>(4)?.map(i64::cast_unsigned),
                is_answered: row.get::<_, Option<bool>>(5)?.unwrap_or(false),
            })
        };
        Ok(query.query_row([row.cast_signed()], read)?)
    }

    /// The outcome in `row`, whichever request it answers.
    pub fn outcome(&self, row: Row) -> Result<Outcome, Error> {
        let mut query = self.file.prepare_cached("SELECT body FROM outcomes WHERE row = ?1")?;
        Ok(query.query_row([row.cast_signed()], |row| Ok(decode_outcome(row.get_ref(0)?.as_blob()?)))?)
    }

    /// Takes a job with this id that has not been taken before: the one with `index` if there is one, or else the first.
    pub fn claim(&self, id: &str, index: Option<u64>) -> Result<Option<Row>, Error> {
        self.file
            .prepare_cached("CREATE INDEX IF NOT EXISTS by_id ON jobs (id, place) WHERE NOT is_claimed")?
            .execute([])?;
        let mut claim = self.file.prepare_cached(
            "UPDATE jobs SET is_claimed = 1 WHERE row = coalesce(
                 (SELECT row FROM jobs WHERE id = ?1 AND NOT is_claimed AND place = ?2),
                 (SELECT row FROM jobs WHERE id = ?1 AND NOT is_claimed ORDER BY place LIMIT 1)
             ) RETURNING row",
        )?;
        Ok(claim.query_row(params![short_text(id), index.map(u64::cast_signed)], |row| number(row, 0)).optional()?)
    }

    /// The rows of the jobs with this index.
    pub fn rows_at(&self, index: u64) -> Result<Vec<Row>, Error> {
        self.need_index()?;
        let mut query = self.file.prepare_cached("SELECT row FROM jobs WHERE key = ?1 ORDER BY row")?;
        Ok(query.query_map([index.cast_signed()], |row| number(row, 0))?.collect::<Result<_, _>>()?)
    }

    /// Sorts the jobs that are here now, for [`Self::sorted`]. Without an order they stay as they came.
    pub fn sort(&self, order: Option<Order>) -> Result<(), Error> {
        let largest = |path| {
            format!(
                "(SELECT CAST(body AS TEXT) ->> '{path}' FROM outcomes WHERE row = jobs.row) DESC, place NULLS LAST,"
            )
        };
        let columns = match order {
            Some(Order::Seconds) => largest("$.stats.seconds"),
            Some(Order::Length) => largest("$.length"),
            Some(Order::Index) => "place NULLS LAST,".into(),
            None => String::new(),
        };
        Ok(self.file.execute_batch(&format!(
            "DROP TABLE IF EXISTS listing; CREATE TABLE listing AS SELECT row FROM jobs ORDER BY {columns} row"
        ))?)
    }

    /// The row at this place of the last [`Self::sort`], from 0.
    pub fn sorted(&self, place: u64) -> Result<Option<Row>, Error> {
        let mut query = self.file.prepare_cached("SELECT row FROM listing WHERE rowid = ?1 + 1")?;
        Ok(query.query_row([place.cast_signed()], |row| number(row, 0)).optional()?)
    }
}

fn number(row: &rusqlite::Row, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

#[cfg(test)]
mod tests {
    use floodq_common::{Board, Cell, Move, Stats};

    use super::*;

    fn job(id: &str, index: Option<u64>, row: &str) -> Job {
        Job { id: Some(id.into()), index, ..Job::new(Board::new([row])) }
    }

    fn ask(store: &Store, job: &Job, asked_at: u64) -> Row {
        let (id, body) = (job.id.clone().unwrap(), &Message::encode(job));
        store.keep_job(&RecordedJob { id, index: job.index, asked_at, body }).unwrap()
    }

    fn solve(store: &Store, job: &Job, length: usize, asked_at: u64) {
        let moves = vec![Move::new(Cell::new(0, 0), 'b'); length];
        let json = &Message::encode(&Outcome::solved(job.clone(), moves, 0, Stats::default()));
        let line = LogLine { json, address: serde_json::from_slice(json).unwrap(), digest: None, asked_at };
        store.keep_outcome(key_of(job.index, &line.address.id), &line).unwrap();
    }

    fn list(store: &Store, order: Option<Order>) -> String {
        store.sort(order).unwrap();
        let rows = (0..).map_while(|place| store.sorted(place).unwrap());
        let outcomes = rows.filter_map(|row| store.member(row).unwrap().best_so_far());
        outcomes.map(|outcome| format!("{}{}", outcome.id, outcome.length.unwrap())).collect()
    }

    #[test]
    fn each_job_is_listed_once_at_its_best() {
        let store = Store::new().unwrap();
        for (id, index, length) in
            [("z", None, 1), ("b", Some(7), 5), ("b", Some(7), 3), ("c", Some(0), 2), ("b", Some(7), 4)]
        {
            solve(&store, &job(id, index, "ab"), length, 0);
        }
        let lists = [None, Some(Order::Index), Some(Order::Length)].map(|order| list(&store, order));
        assert_eq!(lists, ["z1b3c2", "c2b3z1", "b3c2z1"]);
    }

    #[test]
    fn only_the_latest_board_of_an_id_counts() {
        let store = Store::new().unwrap();
        let (old, new) = (job("x", Some(0), "ab"), job("x", Some(0), "aba"));
        solve(&store, &old, 1, 10);
        let row = ask(&store, &old, 15);
        assert_eq!((list(&store, None).as_str(), store.member(row).unwrap().is_answered), ("x1", false));
        ask(&store, &new, 20);
        assert_eq!(list(&store, None), "");
        solve(&store, &new, 2, 20);
        solve(&store, &old, 1, 15);
        ask(&store, &old, 10);
        assert_eq!((list(&store, None).as_str(), store.member(row).unwrap().is_answered), ("x2", true));
    }

    #[test]
    fn boards_with_one_id_are_claimed_once_each() {
        let store = Store::new().unwrap();
        let rows = [0, 1, 2].map(|index| Some(ask(&store, &job("x", Some(index), "ab"), 1)));
        let claims = [Some(1), None, Some(1), None].map(|index| store.claim("x", index).unwrap());
        assert_eq!(claims, [rows[1], rows[0], rows[2], None]);
    }
}
