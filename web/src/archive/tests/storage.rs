use rusqlite::Connection;
use tempfile::TempDir;

use super::{Fresh, job};
use crate::archive::schema::{FILE_NAME, MIGRATIONS, open, open_with};
use crate::archive::{Archive, ArchiveError, Filter, Row};
use crate::settings::Durability::{Synced, Unsynced};

#[tokio::test]
async fn a_refused_submission_leaves_nothing_behind() {
    let folder = TempDir::new().unwrap();
    let (archive, _) = Archive::open(folder.path(), Synced).unwrap();
    let accept = |names: &[&str]| {
        let rows = Vec::from_iter(names.iter().map(|id| Row::new(job(id, "ab"), None)));
        archive.call(move |archive| archive.accept(&rows, 2).map(drop))
    };
    let (first, too_many, last) = tokio::join!(accept(&["a"]), accept(&["b", "c"]), accept(&["d"]));
    assert!(first.is_ok() && last.is_ok());
    assert!(matches!(too_many, Err(ArchiveError::Full { pending: 1, more: 2, limit: 2 })));
    accept(&["a"]).await.expect("a repeat takes no room");
    let ids = archive.read(|archive| {
        let places = archive.list(&Filter::default(), None, 10)?;
        places.iter().map(|place| Ok(archive.get(place.key)?.unwrap().entry.id().to_owned())).collect()
    });
    let ids: Vec<String> = ids.await.unwrap();
    assert_eq!(ids, ["d", "a"]);
}

#[tokio::test]
async fn a_full_disk_refuses_the_job_and_the_archive_goes_on() {
    let folder = TempDir::new().unwrap();
    let (archive, _) = Archive::open(folder.path(), Synced).unwrap();
    let allow = |pages: u32| archive.call(move |archive| Ok(archive.0.pragma_update(None, "max_page_count", pages)?));
    let big = || [Row::new(job("big", &"ab".repeat(50_000)), None)];
    let accept = || archive.call(move |archive| archive.accept(&big(), 9).map(drop));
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
