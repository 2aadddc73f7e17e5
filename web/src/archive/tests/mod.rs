mod captures;
mod jobs;
mod lists;
mod migrations;
mod model;
mod packed;
mod storage;

use floodq_common::{Board, Cell, Job, Move, Outcome, Stats};
use rusqlite::Connection;
use tempfile::TempDir;

use super::schema::open;
use super::{Entry, Filter, Found, Purpose, Row, Transaction};
use crate::settings::Durability::Unsynced;

fn job(id: &str, row: &str) -> Job {
    let mut job = Job::new(Board::new([row]));
    job.id = Some(id.into());
    job
}

fn in_batch(batch: &str, mut job: Job) -> Job {
    job.batch = Some(batch.into());
    job
}

fn solved(job: Job, length: usize, lower_bound: usize) -> Outcome {
    Outcome::solved(job, vec![Move::new(Cell::new(0, 0), 'b'); length], lower_bound, Stats::default())
}

fn of_batch(name: &str) -> Filter {
    Filter { batch: Some(name.into()), ..Filter::default() }
}

/// An empty archive, with one connection to write and one to list.
struct Fresh {
    reader: Connection,
    writer: Connection,
    folder: TempDir,
}

impl Fresh {
    fn new() -> Self {
        Self::in_folder(TempDir::new().unwrap())
    }

    fn in_folder(folder: TempDir) -> Self {
        let (_, writer) = open(folder.path(), Unsynced).unwrap();
        Self { reader: super::schema::open_reader(folder.path()).unwrap(), writer, folder }
    }

    fn write(&self) -> Transaction<'_> {
        Transaction(&self.writer)
    }

    fn read(&self) -> Transaction<'_> {
        Transaction(&self.reader)
    }

    fn accept(&self, job: Job) -> Found {
        self.write().accept(&[Row::new(job, None)], 100).unwrap()[0].job
    }

    /// Gives the job's outcome, if this one changed it.
    fn record(&self, outcome: Outcome) -> Option<Outcome> {
        let recorded = self.write().record(&[Row::new(outcome, None)]).unwrap().pop()?;
        self.write().get(recorded.job.key).unwrap().unwrap().entry.outcome().cloned()
    }

    fn found(&self, id: &str, batch: Option<&str>) -> Found {
        self.read().find(id, batch, Purpose::Read).unwrap().unwrap()
    }

    fn find(&self, id: &str, batch: Option<&str>) -> Entry {
        self.read().get(self.found(id, batch).key).unwrap().unwrap().entry
    }

    /// The entries that `filter` lists, fetched two at a time.
    fn entries(&self, filter: &Filter) -> Vec<Entry> {
        let (mut entries, mut cursor) = (Vec::new(), None);
        loop {
            let page = self.read().list(filter, cursor, 2).unwrap();
            entries.extend(page.iter().map(|place| self.read().get(place.key).unwrap().unwrap().entry));
            let Some(next) = page.last() else { return entries };
            cursor = Some(next.to_string().parse().unwrap());
        }
    }

    fn ids(&self, filter: &Filter) -> Vec<String> {
        self.entries(filter).iter().map(|entry| entry.id().to_owned()).collect()
    }
}
