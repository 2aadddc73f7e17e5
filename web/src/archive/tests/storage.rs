use floodq_common::Outcome;
use rusqlite::{Connection, params};
use tempfile::TempDir;

use super::{Fresh, in_batch, job, solved};
use crate::archive::schema::{FILE_NAME, MIGRATIONS, open, open_with};
use crate::archive::{Archive, ArchiveError, Entry, Filter, Sort};
use crate::settings::Durability::{Synced, Unsynced};

#[tokio::test]
async fn a_refused_submission_leaves_nothing_behind() {
    let folder = TempDir::new().unwrap();
    let (archive, _) = Archive::open(folder.path(), Synced).unwrap();
    let accept = |names: &[&str]| {
        let entries = names.iter().map(|id| job(id, "ab").into()).collect();
        archive.call(|archive| archive.accept(entries, 2).map(drop))
    };
    let (first, too_many, last) = tokio::join!(accept(&["a"]), accept(&["b", "c"]), accept(&["d"]));
    assert!(first.is_ok() && last.is_ok());
    assert!(matches!(too_many, Err(ArchiveError::Full { pending: 1, more: 2, limit: 2 })));
    accept(&["a"]).await.expect("a repeat takes no room");
    let (page, _) = archive.read(|archive| archive.list(&Filter::default(), None, 10)).await.unwrap();
    assert_eq!(Vec::from_iter(page.iter().map(|listed| listed.entry.id())), ["d", "a"]);
}

#[tokio::test]
async fn a_full_disk_refuses_the_job_and_the_archive_goes_on() {
    let folder = TempDir::new().unwrap();
    let (archive, _) = Archive::open(folder.path(), Synced).unwrap();
    let allow = |pages: u32| archive.call(move |archive| Ok(archive.0.pragma_update(None, "max_page_count", pages)?));
    let big = || vec![job("big", &"ab".repeat(50_000)).into()];
    let accept = || archive.call(move |archive| archive.accept(big(), 9).map(drop));
    allow(1).await.unwrap();
    assert!(matches!(accept().await, Err(ArchiveError::Storage(_))));
    assert_eq!(archive.call(|archive| archive.pending_count()).await.unwrap(), 0);
    allow(1000).await.unwrap();
    accept().await.unwrap();
}

#[test]
fn commits_are_synced_unless_that_is_turned_off() {
    const FULL: i64 = 2;
    const NORMAL: i64 = 1;
    let folder = TempDir::new().unwrap();
    let level = |durability| {
        open(folder.path(), durability).unwrap().1.pragma_query_value(None, "synchronous", |row| row.get(0))
    };
    assert_eq!([Synced, Unsynced].map(level), [Ok(FULL), Ok(NORMAL)]);
}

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
        let values = params![received, entry.id(), batch, entry.status(), entry.board_hash(), message.unwrap()];
        old.execute("INSERT INTO jobs VALUES (?1, ?2, ?3, ?4, ?5, NULL, NULL, ?6)", values).unwrap();
    }
    old.execute("INSERT INTO streams VALUES ('broker', 7)", []).unwrap();
    drop((old, lock));

    let archive = Fresh::in_folder(folder);
    let moved = solved(in_batch("first", job("moved", "ab")), 1, 1).into();
    let by_length = Filter { sort: Sort::Length, ..Filter::default() };
    assert_eq!(archive.entries(&by_length), [entries[0].0.clone(), moved, entries[3].0.clone(), entries[2].0.clone()]);
    assert_eq!(archive.read().stream_cursor("broker").unwrap(), None);
    let progress = || {
        let batch = archive.read().batches(None, None, 9).unwrap().remove(0);
        (batch.total, batch.done, archive.read().pending_count().unwrap())
    };
    assert_eq!(progress(), (3, 2, 1));
    archive.write().record(solved(in_batch("first", job("waiting", "ab")), 1, 1)).unwrap();
    assert_eq!(progress(), (3, 3, 0));
}

#[test]
fn a_newer_schema_is_left_untouched() {
    let Fresh { folder, .. } = Fresh::new();
    let later = [MIGRATIONS, &["ALTER TABLE jobs ADD COLUMN note TEXT"]].concat();
    drop(open_with(folder.path(), Unsynced, &later).unwrap());
    let before = std::fs::read(folder.path().join(FILE_NAME)).unwrap();
    assert!(matches!(open(folder.path(), Unsynced), Err(ArchiveError::Newer { .. })));
    assert_eq!(std::fs::read(folder.path().join(FILE_NAME)).unwrap(), before);
}

#[test]
fn refuses_other_files_and_a_folder_in_use() {
    let folder = TempDir::new().unwrap();
    let (file, open) = (folder.path().join(FILE_NAME), || open(folder.path(), Unsynced));
    std::fs::write(&file, "these are somebody's notes, and no database at all").unwrap();
    assert!(matches!(open(), Err(ArchiveError::Foreign(_))));
    std::fs::remove_file(&file).unwrap();
    Connection::open(&file).unwrap().execute_batch("CREATE TABLE recipes (name)").unwrap();
    assert!(matches!(open(), Err(ArchiveError::Foreign(_))));
    std::fs::remove_file(&file).unwrap();
    let _first = open().unwrap();
    assert!(matches!(open(), Err(ArchiveError::InUse(_))));
}
