use floodq_common::{Board, Cell, Job, Move, Outcome, Rules, Stats, Status};
use jiff::Timestamp;
use rusqlite::StatementStatus;
use tempfile::TempDir;

use super::schema::{FILE_NAME, MIGRATIONS, open, open_with};
use super::*;

fn job(id: &str, row: &str) -> Job {
    let mut job = Job::new(Board::new([row]));
    job.id = Some(id.into());
    job
}

fn solved(job: Job, length: usize, lower_bound: usize) -> Outcome {
    Outcome::solved(job, vec![Move::new(Cell::new(0, 0), 'b'); length], lower_bound, Stats::default())
}

fn fresh() -> (TempDir, Connection) {
    let folder = TempDir::new().unwrap();
    let (_, connection) = open(folder.path()).unwrap();
    (folder, connection)
}

fn ids(ledger: Ledger<'_>, filter: &Filter) -> Vec<String> {
    ledger.list(filter).unwrap().0.iter().map(|listed| listed.entry.id().to_owned()).collect()
}

#[test]
fn an_id_keeps_its_board_whether_or_not_defaults_are_spelled_out() {
    let (_folder, connection) = fresh();
    let accept = |job: Job| Ledger(&connection).accept(vec![job.into()], 10).map(|accepted| accepted[0].is_new);
    assert!(accept(job("x", "ab")).unwrap());
    let mut again = job("x", "ab");
    (again.board.rules, again.board.start) = (Some(Rules::Fixed), Some(Cell::new(0, 0)));
    assert!(!accept(again.clone()).unwrap());
    again.board.start = Some(Cell::new(0, 1));
    assert!(matches!(accept(again), Err(ArchiveError::Conflict(_))));
    assert!(matches!(accept(job("x", "ba")), Err(ArchiveError::Conflict(_))));
}

#[test]
fn the_stored_hash_of_a_board_never_changes() {
    let hash = Entry::from(job("x", "ab")).board_hash().unwrap();
    assert_eq!(hash, Job::id_of_body(b"fixed squares 0,0 \nab"));
}

#[test]
fn the_best_outcome_stays() {
    let (_folder, connection) = fresh();
    let ledger = Ledger(&connection);
    ledger.accept(vec![job("x", "ab").into()], 10).unwrap();
    assert_eq!(ledger.cancel("x").unwrap().unwrap().status, Status::Cancelled);
    let kept = [(6, 3), (7, 3), (5, 5), (5, 3)]
        .map(|(length, bound)| ledger.record(solved(job("x", "ab"), length, bound)).unwrap().is_some());
    assert_eq!(kept, [true, false, true, false]);
    assert_eq!(ledger.cancel("x").unwrap(), None);
    assert_eq!(ledger.get("x").unwrap(), Some(solved(job("x", "ab"), 5, 5).into()));
    assert_eq!(ledger.pending_count().unwrap(), 0);
}

#[test]
fn an_outcome_of_another_board_neither_answers_a_job_nor_is_lost() {
    let (_folder, connection) = fresh();
    let ledger = Ledger(&connection);
    ledger.accept(vec![job("x", "ab").into()], 10).unwrap();
    let kept = ledger.record(solved(job("x", "abc"), 2, 2)).unwrap().unwrap();
    assert!(kept.id.starts_with("x~") && ledger.get(&kept.id).unwrap().is_some());
    assert!(ledger.get("x").unwrap().unwrap().is_pending());
}

#[tokio::test]
async fn a_refused_submission_leaves_nothing_behind() {
    let folder = TempDir::new().unwrap();
    let (archive, _) = Archive::open(folder.path()).unwrap();
    let accept = |names: &[&str]| {
        let entries = names.iter().map(|id| job(id, "ab").into()).collect();
        archive.call(|ledger| ledger.accept(entries, 2).map(drop))
    };
    let (first, too_many, last) = tokio::join!(accept(&["a"]), accept(&["b", "c"]), accept(&["d"]));
    assert!(first.is_ok() && last.is_ok());
    assert!(matches!(too_many, Err(ArchiveError::Full { pending: 1, more: 2, limit: 2 })));
    accept(&["a"]).await.expect("a repeat takes no room");
    let everything = Filter { limit: 10, ..Filter::default() };
    assert_eq!(archive.call(move |ledger| Ok(ids(ledger, &everything))).await.unwrap(), ["d", "a"]);
}

#[tokio::test]
async fn a_full_disk_refuses_the_job_and_the_archive_goes_on() {
    let folder = TempDir::new().unwrap();
    let (archive, _) = Archive::open(folder.path()).unwrap();
    let allow = |pages: u32| archive.call(move |ledger| Ok(ledger.0.pragma_update(None, "max_page_count", pages)?));
    let accept = || archive.call(|ledger| ledger.accept(vec![job("big", &"ab".repeat(50_000)).into()], 9).map(drop));
    allow(1).await.unwrap();
    assert!(matches!(accept().await, Err(ArchiveError::Storage(_))));
    assert_eq!(archive.call(|ledger| ledger.pending_count()).await.unwrap(), 0);
    allow(1000).await.unwrap();
    accept().await.unwrap();
}

#[test]
fn only_old_outcomes_expire() {
    let (_folder, connection) = fresh();
    let ledger = Ledger(&connection);
    ledger.accept(vec![job("pending", "ab").into(), job("late", "ab").into()], 10).unwrap();
    ledger.record(solved(job("old", "ab"), 1, 1)).unwrap();
    connection.execute_batch("UPDATE jobs SET received = received - 9000000, finished = finished - 9000000").unwrap();
    ledger.record(solved(job("late", "ab"), 1, 1)).unwrap();
    assert_eq!(ledger.expire(Timestamp::now() - std::time::Duration::from_secs(8), 100).unwrap(), 1);
    assert_eq!(ids(ledger, &Filter { limit: 10, ..Filter::default() }), ["late", "pending"]);
}

#[test]
fn a_page_costs_the_same_however_many_jobs_it_skips() {
    let (_folder, connection) = fresh();
    let ledger = Ledger(&connection);
    connection.execute_batch("BEGIN").unwrap();
    for number in 0..5000 {
        let mut job = job(&number.to_string(), "ab");
        job.batch = Some(if number < 10 { "rare" } else { "common" }.into());
        ledger.record(if number < 20 { Outcome::cancelled(job) } else { solved(job, 1, 1) }).unwrap();
    }
    for (batch, status, newest) in [
        (None, None, "4999"),
        (Some("rare"), None, "9"),
        (None, Some("cancelled"), "19"),
        (Some("common"), Some("cancelled"), "19"),
    ] {
        let filter = Filter { batch: batch.map(Into::into), status, limit: 5, ..Filter::default() };
        assert_eq!(ids(ledger, &filter)[0], newest);
        let steps = connection.prepare_cached(&filter.query()).unwrap().get_status(StatementStatus::VmStep);
        assert!((1..200).contains(&steps), "{filter:?} took {steps} steps");
    }
}

#[test]
fn an_older_schema_migrates_and_a_newer_one_is_left_untouched() {
    let (folder, connection) = fresh();
    Ledger(&connection).accept(vec![job("x", "ab").into()], 10).unwrap();
    drop(connection);
    let later = [MIGRATIONS, &["ALTER TABLE jobs ADD COLUMN note TEXT DEFAULT 'migrated'"]].concat();
    let (lock, connection) = open_with(folder.path(), &later).unwrap();
    assert_eq!(connection.query_row("SELECT note FROM jobs", [], |row| row.get::<_, String>(0)).unwrap(), "migrated");
    drop((connection, lock));

    let before = std::fs::read(folder.path().join(FILE_NAME)).unwrap();
    assert!(matches!(open(folder.path()), Err(ArchiveError::Newer { .. })));
    assert_eq!(std::fs::read(folder.path().join(FILE_NAME)).unwrap(), before);
}

#[test]
fn refuses_other_files_and_a_folder_in_use() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join(FILE_NAME);
    std::fs::write(&file, "these are somebody's notes, and no database at all").unwrap();
    assert!(matches!(open(folder.path()), Err(ArchiveError::Foreign(_))));
    std::fs::remove_file(&file).unwrap();
    Connection::open(&file).unwrap().execute_batch("CREATE TABLE recipes (name)").unwrap();
    assert!(matches!(open(folder.path()), Err(ArchiveError::Foreign(_))));
    std::fs::remove_file(&file).unwrap();
    let _first = open(folder.path()).unwrap();
    assert!(matches!(open(folder.path()), Err(ArchiveError::InUse(_))));
}
