use floodq_common::{Outcome, Status};
use rusqlite::StatementStatus;
use serde_json::json;

use super::{Fresh, in_batch, job, solved};
use crate::archive::{Filter, Sort, State};

#[test]
fn a_page_costs_the_same_however_many_jobs_it_skips() {
    let archive = Fresh::new();
    archive.writer.execute_batch("BEGIN").unwrap();
    for number in 0..2000 {
        let job = in_batch(if number < 10 { "rare" } else { "common" }, job(&number.to_string(), "ab"));
        archive.record(if number < 20 { Outcome::cancelled(job) } else { solved(job, 1, 1) });
    }
    archive.writer.execute_batch("COMMIT").unwrap();
    for (batch, statuses, newest) in [
        (None, "", "1999"),
        (Some("common"), "", "1999"),
        (None, "cancelled", "19"),
        (None, "cancelled failed", "19"),
        (Some("rare"), "cancelled", "9"),
    ] {
        let states = statuses.split(' ').filter_map(State::named).collect();
        let filter = Filter { batch: batch.map(Into::into), states, ..Filter::default() };
        assert_eq!(archive.read().list(&filter, None, 5).unwrap()[0].key, archive.found(newest, None).key);
        let steps = archive.reader.prepare_cached(&filter.query()).unwrap().get_status(StatementStatus::VmStep);
        assert!((1..500).contains(&steps), "{filter:?} took {steps} steps");
    }
}

#[test]
fn every_order_pages_through_ties_and_missing_values() {
    let archive = Fresh::new();
    for (id, index, length, seconds) in [("a", 3, 4, 0.1), ("b", 0, 9, 0.1), ("c", 2, 4, 7.5), ("d", u64::MAX, 4, 0.1)]
    {
        let mut outcome = solved(job(id, "ab"), length, 1);
        outcome.index = Some(index);
        outcome.stats.as_mut().unwrap().seconds = seconds;
        archive.record(outcome);
    }
    archive.accept(job("p", "ab"));
    let order = |sort| archive.ids(&Filter { sort, ..Filter::default() }).concat();
    assert_eq!(
        [Sort::Received, Sort::Seconds, Sort::Length, Sort::Index].map(order),
        ["pdcba", "cdbap", "bdcap", "bcadp"]
    );
}

#[test]
fn a_search_finds_parts_of_words_in_any_case() {
    let archive = Fresh::new();
    let mut named = job("1", "ab");
    named.board.name = Some("Día 100%".into());
    for job in [named, in_batch("Week-7", job("2", "ab")), job("week_3", "ab")] {
        archive.accept(job);
    }
    let found = |words: &str| archive.ids(&Filter { search: Some(words.into()), ..Filter::default() }).join(" ");
    assert_eq!(
        ["WEEK", "DÍA", " 7 week ", "%", "_", "", "month"].map(found),
        ["week_3 2", "1", "2", "1", "week_3", "week_3 2 1", ""]
    );
    assert_eq!(archive.read().batches(Some("eek"), None, 9).unwrap()[0].name, "Week-7");
}

#[test]
fn a_batchs_counts_follow_its_jobs() {
    let archive = Fresh::new();
    let member = |id: &str| {
        let mut job = in_batch("b", job(id, "ab"));
        job.batch_size = Some(5);
        job
    };
    let summary = || json!(archive.read().batches(None, None, 9).unwrap()[0]);
    let counts = |pending, optimal, bounded, cancelled| json!({"pending": pending, "optimal": optimal, "bounded": bounded, "invalid": 0, "failed": 0, "cancelled": cancelled});
    let keys = ["1", "2", "3"].map(|id| archive.accept(member(id)).key);
    assert!(summary()["per_second"].is_null());
    archive.write().cancel(keys[2]).unwrap();
    for (id, length) in [("1", 9), ("4", 3)] {
        archive.record(solved(member(id), length, 3));
    }
    let midway = summary();
    assert_eq!(json!([midway["total"], midway["done"], midway["counts"]]), json!([5, 3, counts(1, 1, 1, 1)]));
    let left = midway["eta_seconds"].as_f64().unwrap() * midway["per_second"].as_f64().unwrap();
    assert!((left - 2.0).abs() < 1e-6, "{midway}");

    archive.write().retry_batch("b", &[Status::Bounded], 9, |job| job).unwrap();
    assert_eq!(summary()["counts"], counts(2, 1, 0, 1));
    for id in ["1", "2", "5"] {
        archive.record(solved(member(id), 3, 3));
    }
    let end = summary();
    assert_eq!(json!([end["done"], end["counts"], end["eta_seconds"]]), json!([5, counts(0, 4, 0, 1), null]));
}
