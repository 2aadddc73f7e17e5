use std::time::Duration;

use floodq_common::{Cell, Job, Outcome, Rules, Start, Status};
use jiff::Timestamp;

use super::{Fresh, in_batch, job, of_batch, solved};
use crate::archive::{ArchiveError, Filter, Purpose, Row};

#[test]
fn an_id_keeps_its_board_whether_or_not_defaults_are_spelled_out() {
    let archive = Fresh::new();
    let accept = |change: fn(&mut Job)| {
        let mut job = job("x", "ab");
        change(&mut job);
        archive.write().accept(&[Row::new(job, None)], 10).map(|accepted| accepted[0].is_new)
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
        |job| job.board.quota = Some(3),
    ];
    assert!(changes.into_iter().all(|change| matches!(accept(change), Err(ArchiveError::Conflict(_)))));
}

#[test]
fn the_shortest_solution_and_the_highest_bound_stay() {
    let archive = Fresh::new();
    let key = archive.accept(job("x", "ab")).key;
    assert_eq!(archive.write().cancel(key).unwrap().unwrap().0.job.state, Status::Cancelled.into());
    let kept = [(6, 3), (7, 3), (8, 5), (5, 2), (9, 1)].map(|(length, bound)| {
        let kept = archive.record(solved(job("x", "ab"), length, bound))?;
        Some((kept.length?, kept.lower_bound?))
    });
    assert_eq!(kept, [Some((6, 3)), None, Some((6, 5)), Some((5, 5)), None]);
    assert_eq!(archive.write().cancel(key).unwrap(), None);
    let mut solved_twice = solved(job("x", "ab"), 5, 5);
    solved_twice.stats.as_mut().unwrap().seconds = 1.0;
    assert_eq!(archive.record(solved_twice), None);
    assert_eq!(archive.find("x", None), solved(job("x", "ab"), 5, 5).into());
    assert_eq!(archive.read().pending_count().unwrap(), 0);
}

#[test]
fn an_outcome_of_another_board_neither_answers_a_job_nor_is_lost() {
    let archive = Fresh::new();
    let mut with_target = job("x", "ab");
    with_target.board.target = Some('a');
    archive.accept(with_target);
    let kept = archive.record(solved(job("x", "ab"), 1, 1)).unwrap();
    assert!(kept.id.starts_with("x~") && archive.find(&kept.id, None).outcome().is_some());
    assert!(archive.find("x", None).is_pending());
}

#[test]
fn an_id_belongs_to_its_batch() {
    let archive = Fresh::new();
    let outcomes = [("monday", "ab", 7, 3), ("again", "ab", 5, 5), ("tuesday", "ba", 6, 3)]
        .map(|(batch, row, length, bound)| solved(in_batch(batch, job("x", row)), length, bound));
    let is_ambiguous = |purpose| matches!(archive.read().find("x", None, purpose), Err(ArchiveError::Ambiguous { .. }));
    archive.record(outcomes[0].clone());
    assert!(!is_ambiguous(Purpose::Change));
    archive.record(outcomes[1].clone());
    assert!(is_ambiguous(Purpose::Change));
    assert_eq!(archive.find("x", None), outcomes[1].clone().into());
    archive.record(outcomes[2].clone());
    assert!(is_ambiguous(Purpose::Read));
    for outcome in &outcomes {
        assert_eq!(archive.entries(&of_batch(outcome.batch.as_ref().unwrap())), [outcome.clone().into()]);
    }
    let alone = archive.accept(job("x", "abc"));
    assert_eq!(archive.read().find("x", None, Purpose::Change).unwrap(), Some(alone));
}

#[test]
fn a_retry_never_loses_the_solution_in_hand() {
    let (archive, job) = (Fresh::new(), in_batch("b", job("x", "ab")));
    let first = solved(job.clone(), 6, 3);
    archive.record(first.clone());
    let retry = || archive.write().retry(archive.found("x", None), 10, |job| job).unwrap().is_new;

    assert_eq!([retry(), retry()], [true, false]);
    assert_eq!(archive.record(first.clone()), None, "the old outcome came twice");
    let late = Row::new(Outcome::cancelled(job.clone()), Some(1));
    assert_eq!(archive.write().record(&[late]).unwrap(), [], "an earlier try was cancelled");
    archive.write().cancel(archive.found("x", None).key).unwrap();
    assert_eq!(archive.find("x", None), first.clone().into());
    assert!(retry());
    assert_eq!(archive.record(Outcome::failed(job.clone(), "crashed")), Some(first));
    assert!(retry());
    archive.record(solved(job.clone(), 7, 6));
    assert_eq!(archive.find("x", None), solved(job, 6, 6).into());
    assert!(!retry());
    assert_eq!(archive.read().pending_count().unwrap(), 0);
}

#[test]
fn a_batch_larger_than_the_room_is_retried_in_parts() {
    let archive = Fresh::new();
    let record = |id: usize, length| {
        archive.record(solved(in_batch("b", job(&id.to_string(), "ab")), length, 3));
        archive.found(&id.to_string(), None).key
    };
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
fn only_old_outcomes_expire_and_a_batch_knows_what_it_lost() {
    let archive = Fresh::new();
    let half = |id| Job { batch_size: Some(2), ..in_batch("half", job(id, "ab")) };
    archive.accept(job("pending", "ab"));
    archive.accept(half("late"));
    archive.record(solved(half("early"), 1, 1));
    archive.record(solved(in_batch("gone", job("old", "ab")), 1, 1));
    let make_older = "UPDATE jobs SET received = received - 9000000, finished = finished - 9000000";
    archive.writer.execute_batch(make_older).unwrap();
    archive.record(solved(half("late"), 1, 1));
    assert_eq!(archive.write().expire(Timestamp::now() - Duration::from_secs(8), 100).unwrap(), 2);
    assert_eq!(archive.ids(&Filter::default()), ["late", "pending"]);
    assert_eq!(archive.read().batch("gone").unwrap(), None);
    let half = archive.read().batch("half").unwrap().unwrap();
    assert_eq!((half.total, half.done, half.gone), (2, 1, 1));
}
