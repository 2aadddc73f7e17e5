use floodq_common::Outcome;
use rusqlite::params;
use tempfile::TempDir;

use super::{Fresh, in_batch, job, of_batch, solved};
use crate::archive::schema::{MIGRATIONS, open_with};
use crate::archive::{Entry, Filter, Sort};
use crate::settings::Durability::Unsynced;

#[test]
fn an_archive_of_schema_1_keeps_its_jobs_and_gains_counts_and_orders() {
    let folder = TempDir::new().unwrap();
    let (lock, old) = open_with(folder.path(), Unsynced, &MIGRATIONS[..1]).unwrap();
    let mut far = solved(in_batch("first", job("far", "ab")), 9, 2);
    far.index = Some(u64::MAX);
    let entries: [(Entry, _); 4] = [
        (far.into(), Some("first")),
        (solved(in_batch("second", job("moved", "ab")), 1, 1).into(), Some("first")),
        (in_batch("first", job("waiting", "ab")).into(), Some("first")),
        (Outcome::cancelled(job("alone", "ab")).into(), None),
    ];
    for ((entry, batch), received) in entries.iter().zip(1_i64..) {
        let message = match entry {
            Entry::Pending(pending) => serde_json::to_string(&*pending.job),
            Entry::Finished(outcome) => serde_json::to_string(&**outcome),
        };
        let values = params![received, entry.id(), batch, entry.state().name(), entry.board_hash(), message.unwrap()];
        old.execute("INSERT INTO jobs VALUES (?1, ?2, ?3, ?4, ?5, NULL, NULL, ?6)", values).unwrap();
    }
    old.execute("INSERT INTO streams VALUES ('broker', 7)", []).unwrap();
    drop((old, lock));

    let archive = Fresh::in_folder(folder);
    let moved = solved(in_batch("first", job("moved", "ab")), 1, 1).into();
    let by_length = Filter { sort: Sort::Length, ..Filter::default() };
    assert_eq!(archive.entries(&by_length), [entries[0].0.clone(), moved, entries[3].0.clone(), entries[2].0.clone()]);
    assert_eq!(archive.read().stream_cursor::<Option<u64>>("broker").unwrap(), None);
    let progress = || {
        let batch = archive.read().batches(None, None, 9).unwrap().remove(0);
        (batch.total, batch.done, archive.read().pending_count().unwrap())
    };
    assert_eq!(progress(), (3, 2, 1));
    archive.record(solved(in_batch("first", job("waiting", "ab")), 1, 1));
    assert_eq!(progress(), (3, 3, 0));
}

#[test]
fn renamed_jobs_of_schema_2_get_their_ids_back() {
    let folder = TempDir::new().unwrap();
    let (lock, old) = open_with(folder.path(), Unsynced, &MIGRATIONS[..2]).unwrap();
    let rows = [
        ("monday", "ab", false, 1),
        ("tuesday", "ba", true, 2),
        ("edited", "ab", false, 3),
        ("edited", "abc", true, 4),
        ("doubled", "ba", true, 5),
        ("doubled", "ba", false, 6),
    ];
    for (batch, row, is_renamed, length) in rows {
        let mut outcome = solved(in_batch(batch, job("x", row)), length, 1);
        let hash = Entry::from(outcome.clone()).board_hash().unwrap();
        if is_renamed {
            outcome.id += &format!("~{hash:.8}");
        }
        let insert = "INSERT INTO jobs (received, id, batch, status, board, length, message) VALUES (?1, ?2, ?3, ?4, ?5, ?1, ?6)";
        let message = serde_json::to_string(&outcome).unwrap();
        old.execute(insert, params![length as i64, outcome.id, batch, outcome.status.name(), hash, message]).unwrap();
    }
    drop((old, lock));

    let archive = Fresh::in_folder(folder);
    for (batch, row, _, length) in [rows[0], rows[1], rows[3], rows[4]] {
        assert_eq!(archive.entries(&of_batch(batch)), [solved(in_batch(batch, job("x", row)), length, 1).into()]);
        assert_eq!(archive.read().batch(batch).unwrap().unwrap().total, 1);
    }
    assert_eq!(archive.ids(&Filter::default()), ["x~6", "x", "x", "x~3", "x", "x"]);
}
