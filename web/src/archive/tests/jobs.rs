use std::time::Duration;

use floodq_common::{Cell, Job, Outcome, Rules, Start, Status};
use jiff::Timestamp;

use super::{Fresh, in_batch, job, solved};
use crate::archive::{ArchiveError, Entry, Filter};

#[test]
fn an_id_keeps_its_board_whether_or_not_defaults_are_spelled_out() {
    let archive = Fresh::new();
    let accept = |change: fn(&mut Job)| {
        let mut job = job("x", "ab");
        change(&mut job);
        archive.write().accept(vec![job.into()], 10).map(|accepted| accepted[0].is_new)
    };
    assert!(accept(|_| {}).unwrap());
    assert!(
        !accept(|job| (job.board.rules, job.board.start) = (Some(Rules::Fixed), Some(Cell::new(0, 0).into()))).unwrap()
    );
    let changes: [fn(&mut Job); 6] = [
        |job| job.board.start = Some(Cell::new(0, 1).into()),
        |job| job.board.rows = vec!["ba".into()],
        |job| job.board.target = Some('a'),
        |job| job.board.edges = vec![[0, 1]],
        |job| job.board.set_start(Start::Best),
        |job| (job.batch, job.board.quota) = (Some("other".into()), Some(3)),
    ];
    assert!(changes.into_iter().all(|change| matches!(accept(change), Err(ArchiveError::Conflict(_)))));
}

#[test]
fn the_stored_hash_of_a_board_never_changes() {
    let hash = Entry::from(job("x", "ab")).board_hash().unwrap();
    assert_eq!(hash, Job::id_of_body(b"fixed squares 0,0 \nab"));
}

#[test]
fn the_shortest_solution_and_the_highest_bound_stay() {
    let archive = Fresh::new();
    let key = archive.accept(job("x", "ab")).key;
    assert_eq!(archive.write().cancel(key).unwrap().unwrap().outcome.status, Status::Cancelled);
    let kept = [(6, 3), (7, 3), (8, 5), (5, 2), (9, 1)].map(|(length, bound)| {
        let kept = archive.write().record(solved(job("x", "ab"), length, bound)).unwrap()?.outcome;
        Some((kept.length?, kept.lower_bound?))
    });
    assert_eq!(kept, [Some((6, 3)), None, Some((6, 5)), Some((5, 5)), None]);
    assert_eq!(archive.write().cancel(key).unwrap(), None);
    let mut solved_twice = solved(job("x", "ab"), 5, 5);
    solved_twice.stats.as_mut().unwrap().seconds = 1.0;
    assert_eq!(archive.write().record(solved_twice).unwrap(), None);
    assert_eq!(archive.find("x", None).entry, solved(job("x", "ab"), 5, 5).into());
    assert_eq!(archive.read().pending_count().unwrap(), 0);
}

#[test]
fn an_outcome_of_another_board_neither_answers_a_job_nor_is_lost() {
    let archive = Fresh::new();
    let mut with_target = job("x", "ab");
    with_target.board.target = Some('a');
    archive.accept(with_target);
    let kept = archive.write().record(solved(job("x", "ab"), 1, 1)).unwrap().unwrap().outcome;
    assert!(kept.id.starts_with("x~") && archive.find(&kept.id, None).entry.outcome().is_some());
    assert!(archive.find("x", None).entry.is_pending());
}

#[test]
fn each_batch_has_its_own_outcome_of_an_id() {
    let archive = Fresh::new();
    let outcomes = [("first", 7, 3), ("second", 5, 5), ("third", 6, 3)]
        .map(|(batch, length, bound)| solved(in_batch(batch, job("x", "ab")), length, bound));
    outcomes.iter().for_each(|outcome| drop(archive.write().record(outcome.clone()).unwrap()));
    for outcome in &outcomes {
        let filter = Filter { batch: outcome.batch.clone(), ..Filter::default() };
        assert_eq!(archive.entries(&filter), [outcome.clone().into()]);
    }
    assert_eq!(archive.find("x", None).entry, outcomes[1].clone().into());
    let fourth = in_batch("fourth", job("x", "ab"));
    assert_eq!(archive.accept(fourth.clone()).entry, solved(fourth, 5, 5).into());
}

#[test]
fn a_retry_never_loses_the_solution_in_hand() {
    let (archive, job) = (Fresh::new(), in_batch("b", job("x", "ab")));
    let first = solved(job.clone(), 6, 3);
    let key = archive.write().record(first.clone()).unwrap().unwrap().key;
    let retry = || archive.write().retry(archive.find("x", None), 10, |job| job).unwrap().is_new;

    assert_eq!([retry(), retry()], [true, false]);
    assert_eq!(archive.write().record(first.clone()).unwrap(), None, "the old outcome came twice");
    assert_eq!(*archive.write().cancel(key).unwrap().unwrap().outcome, first);
    assert!(retry());
    assert_eq!(*archive.write().record(Outcome::failed(job.clone(), "crashed")).unwrap().unwrap().outcome, first);
    assert!(retry());
    archive.write().record(solved(job.clone(), 7, 6)).unwrap();
    assert_eq!(archive.find("x", None).entry, solved(job, 6, 6).into());
    assert!(!retry());
    assert_eq!(archive.read().pending_count().unwrap(), 0);
}

#[test]
fn a_batch_larger_than_the_room_is_retried_in_parts() {
    let archive = Fresh::new();
    let outcome = |id: usize, length| solved(in_batch("b", job(&id.to_string(), "ab")), length, 3);
    let record = |id, length| archive.write().record(outcome(id, length)).unwrap().unwrap().key;
    let keys = [record(0, 9), record(1, 3), record(2, 9), record(3, 9)];
    let retry = || archive.write().retry_batch("b", &[Status::Bounded], 2, |job| job);
    assert_eq!(retry().unwrap(), (vec![keys[0], keys[2]], 1));
    archive.writer.execute_batch("BEGIN").unwrap();
    assert!(matches!(retry(), Err(ArchiveError::Full { .. })));
    archive.writer.execute_batch("ROLLBACK").unwrap();
    assert_eq!([record(0, 8), record(2, 8)], [keys[0], keys[2]]);
    assert_eq!(retry().unwrap().0[0], keys[3]);
}

#[test]
fn only_old_outcomes_expire() {
    let archive = Fresh::new();
    ["pending", "late"].into_iter().for_each(|id| drop(archive.accept(job(id, "ab"))));
    archive.write().record(solved(in_batch("gone", job("old", "ab")), 1, 1)).unwrap();
    archive
        .writer
        .execute_batch("UPDATE jobs SET received = received - 9000000, finished = finished - 9000000")
        .unwrap();
    archive.write().record(solved(job("late", "ab"), 1, 1)).unwrap();
    assert_eq!(archive.write().expire(Timestamp::now() - Duration::from_secs(8), 100).unwrap(), 1);
    assert_eq!(archive.ids(&Filter::default()), ["late", "pending"]);
    assert!(!archive.read().has_batch("gone").unwrap());
}
