//! Outcomes that wait for their turn, in a temporary file.
//!
//! Outcomes come in any order and any number of times. One slow board can hold back a million, and none of them may
//! stay in memory.

use anyhow::Context;
use floodq_common::Outcome;
use rusqlite::{Connection, OptionalExtension, Params, Row, params};

/// The place of an outcome that has none. Those are kept in the order in which they came.
pub const NO_PLACE: u64 = i64::MAX as u64;

pub struct Shelf(Connection);

impl Shelf {
    pub fn new() -> anyhow::Result<Self> {
        // A database without a name is a file that vanishes with the process.
        let database = Connection::open("").context(TROUBLE)?;
        let schema = "PRAGMA journal_mode = OFF;
            CREATE TABLE outcomes (place INTEGER, key TEXT, body BLOB, UNIQUE (place, key));
            CREATE TABLE boards (place INTEGER PRIMARY KEY, key TEXT, unsent_job BLOB);
            BEGIN";
        database.execute_batch(schema).context(TROUBLE)?;
        Ok(Self(database))
    }

    /// Keeps `outcome`, whose JSON is `body`, unless a better one has that place and key. Says whether it is the first.
    pub fn keep(&self, place: u64, key: &str, outcome: &Outcome, body: &[u8]) -> anyhow::Result<bool> {
        let values = params![sql(place), key, body];
        if self.execute("INSERT OR IGNORE INTO outcomes VALUES (?1, ?2, ?3)", values)? > 0 {
            return Ok(true);
        }
        let earlier =
            self.outcome("SELECT body FROM outcomes WHERE place = ?1 AND key = ?2", params![sql(place), key])?;
        // An id may be used again for another board, and then the two answers cannot be compared.
        let is_other_board = |earlier: &Outcome| outcome.status.is_solved() && earlier.board != outcome.board;
        if earlier.is_some_and(|earlier| is_other_board(&earlier) || outcome.supersedes(&earlier)) {
            self.execute("UPDATE outcomes SET body = ?3 WHERE place = ?1 AND key = ?2", values)?;
        }
        Ok(false)
    }

    /// Keeps only the key of an outcome, as [`Self::show`] does, so that it is not shown again.
    pub fn mark_shown(&self, place: u64, key: &str) -> anyhow::Result<()> {
        self.execute("UPDATE outcomes SET body = NULL WHERE place = ?1 AND key = ?2", params![sql(place), key])
            .map(drop)
    }

    pub fn has(&self, place: u64, key: &str) -> anyhow::Result<bool> {
        let query = "SELECT 1 FROM outcomes WHERE place = ?1 AND key = ?2";
        Ok(self.row(query, params![sql(place), key], |_| Ok(()))?.is_some())
    }

    /// Shows `visit` the outcomes at these places that it has not seen, in order. Counts all that are there.
    pub fn show(
        &self,
        first: u64,
        last: u64,
        mut visit: impl FnMut(&Outcome) -> std::io::Result<()>,
    ) -> anyhow::Result<u64> {
        let query = "SELECT body FROM outcomes WHERE place BETWEEN ?1 AND ?2 ORDER BY place, rowid";
        let mut statement = self.0.prepare_cached(query).context(TROUBLE)?;
        let mut count = 0;
        for body in
            statement.query_map([sql(first), sql(last)], |row| row.get::<_, Option<Vec<u8>>>(0)).context(TROUBLE)?
        {
            if let Some(body) = body.context(TROUBLE)? {
                visit(&serde_json::from_slice(&body)?)?;
            }
            count += 1;
        }
        self.execute("UPDATE outcomes SET body = NULL WHERE place BETWEEN ?1 AND ?2", [sql(first), sql(last)])?;
        Ok(count)
    }

    /// Notes that the outcome with this key answers the board at `place`. A job that was not sent is kept beside it.
    pub fn expect(&self, place: u64, key: &str, unsent_job: Option<&[u8]>) -> anyhow::Result<()> {
        self.execute("INSERT INTO boards VALUES (?1, ?2, ?3)", params![sql(place), key, unsent_job]).map(drop)
    }

    pub fn expects(&self, place: u64, key: &str) -> anyhow::Result<bool> {
        let query = "SELECT 1 FROM boards WHERE place = ?1 AND key = ?2";
        Ok(self.row(query, params![sql(place), key], |_| Ok(()))?.is_some())
    }

    /// The outcome that answers the board at `place`, if both are here.
    pub fn answer(&self, place: u64) -> anyhow::Result<Option<Outcome>> {
        self.outcome("SELECT body FROM boards JOIN outcomes USING (place, key) WHERE place = ?1", [sql(place)])
    }

    /// The first job from `first` on that was not sent and has no outcome, and its place.
    pub fn unsent_job(&self, first: u64) -> anyhow::Result<Option<(u64, Vec<u8>)>> {
        let query = "SELECT place, unsent_job FROM boards LEFT JOIN outcomes USING (place, key)
            WHERE place >= ?1 AND unsent_job IS NOT NULL AND body IS NULL ORDER BY place LIMIT 1";
        self.row(query, [sql(first)], |row| Ok((row.get::<_, i64>(0)? as u64, row.get(1)?)))
    }

    pub fn forget_before(&self, place: u64) -> anyhow::Result<()> {
        self.execute("DELETE FROM boards WHERE place < ?1", [sql(place)])?;
        self.execute("DELETE FROM outcomes WHERE place < ?1", [sql(place)]).map(drop)
    }

    fn execute(&self, query: &str, values: impl Params) -> anyhow::Result<usize> {
        self.0.prepare_cached(query).and_then(|mut statement| statement.execute(values)).context(TROUBLE)
    }

    fn row<T>(
        &self,
        query: &str,
        values: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> anyhow::Result<Option<T>> {
        self.0
            .prepare_cached(query)
            .and_then(|mut statement| statement.query_row(values, read))
            .optional()
            .context(TROUBLE)
    }

    fn outcome(&self, query: &str, values: impl Params) -> anyhow::Result<Option<Outcome>> {
        let body = self.row(query, values, |row| row.get::<_, Option<Vec<u8>>>(0))?.flatten();
        Ok(body.map(|body| serde_json::from_slice(&body)).transpose()?)
    }
}

const TROUBLE: &str = "cannot keep outcomes in a temporary file (TMPDIR says where)";

fn sql(place: u64) -> i64 {
    place.min(NO_PLACE) as i64
}

#[cfg(test)]
mod tests {
    use floodq_common::{Board, Job, Stats, Status};
    use floodq_queue::Message;

    use super::*;

    fn keep(shelf: &Shelf, place: u64, key: &str, outcome: &Outcome) -> bool {
        shelf.keep(place, key, outcome, &Message::encode(outcome)).unwrap()
    }

    fn solved(row: &str) -> Outcome {
        Outcome::solved(Job::new(Board::new([row])), vec![], 0, Stats::default())
    }

    #[test]
    fn a_board_gets_the_best_outcome_of_its_own_job() {
        let (shelf, cancelled) = (Shelf::new().unwrap(), Outcome::cancelled(Job::default()));
        shelf.expect(0, "mine", Some(b"job")).unwrap();
        assert!(keep(&shelf, 0, "another's", &solved("b")));
        assert_eq!((shelf.answer(0).unwrap(), shelf.unsent_job(0).unwrap()), (None, Some((0, b"job".to_vec()))));
        let firsts = [&cancelled, &solved("a"), &cancelled].map(|outcome| keep(&shelf, 0, "mine", outcome));
        assert_eq!(firsts, [true, false, false]);
        assert_eq!((shelf.answer(0).unwrap(), shelf.unsent_job(0).unwrap()), (Some(solved("a")), None));
    }

    #[test]
    fn outcomes_are_listed_by_place_and_then_as_they_came() {
        let shelf = Shelf::new().unwrap();
        for (place, key) in [(u64::MAX, "z"), (7, "b"), (NO_PLACE, "y"), (0, "c")] {
            keep(&shelf, place, key, &solved(key));
        }
        let mut rows = String::new();
        let count = shelf.show(0, NO_PLACE, |outcome| {
            assert_eq!(outcome.status, Status::Optimal);
            rows += &outcome.board.as_ref().unwrap().rows[0];
            Ok(())
        });
        assert_eq!((count.unwrap(), rows.as_str()), (4, "cbzy"));
        assert!(!keep(&shelf, 7, "b", &solved("b")));
        assert_eq!(shelf.show(0, 7, |_| panic!("an outcome is shown twice")).unwrap(), 2);
    }
}
