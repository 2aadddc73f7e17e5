use std::time::Duration;

use floodq_common::Outcome;
use jiff::Timestamp;
use serde_json::json;

use super::{Fresh, job, solved};

fn scrape(archive: &Fresh, id: &str, source: &str, minutes_ago: u64) {
    let mut job = job(id, "ab");
    let captured_at = (Timestamp::now() - Duration::from_secs(60 * minutes_ago)).to_string();
    job.meta = Some(json!({"floodq_source": source, "captured_at": captured_at}));
    archive.record(solved(job, 9, 1));
}

#[test]
fn a_webhook_hears_each_new_answer_once_and_no_history() {
    let archive = Fresh::new();
    scrape(&archive, "before it was added", "daily", 1);
    archive.write().add_webhook("hook").unwrap();
    scrape(&archive, "last week's", "daily", 7 * 24 * 60);
    scrape(&archive, "first", "daily", 2);
    scrape(&archive, "second", "other", 0);
    archive.write().add_webhook("hook").unwrap();
    let mut told = Vec::new();
    while let Some((answer, capture)) = archive.read().next_notice("hook").unwrap() {
        archive.write().mark_told("hook", answer).unwrap();
        archive.record(solved(job("first", "ab"), 1, 1));
        told.push(capture.stored.entry.id().to_owned());
    }
    assert_eq!(told, ["first", "second"]);
}

#[test]
fn the_latest_board_of_a_source_is_the_last_captured_and_never_expires() {
    let archive = Fresh::new();
    for (id, source, age) in [("today", "Daily Flood!", 1), ("yesterday", "daily-flood", 1440), ("only", "x", 5)] {
        scrape(&archive, id, source, age);
    }
    let latest = || {
        let captures = archive.read().latest_captures().unwrap();
        Vec::from_iter(captures.iter().map(|capture| format!("{}: {}", capture.source, capture.stored.entry.id())))
    };
    assert_eq!(latest(), ["daily-flood: today", "x: only"]);
    assert_eq!(archive.write().expire(Timestamp::MAX, 100).unwrap(), 1);
    assert_eq!(latest(), ["daily-flood: today", "x: only"]);
}

#[test]
fn a_failed_board_is_told_once_and_tried_again_with_growing_pauses() {
    let archive = Fresh::new();
    archive.write().add_webhook("hook").unwrap();
    let mut board = job("today", "ab");
    board.meta = Some(json!({"floodq_source": "daily"}));
    let told = || {
        let (answer, capture) = archive.read().next_notice("hook").unwrap()?;
        archive.write().mark_told("hook", answer).unwrap();
        Some(capture.stored.entry.state().name())
    };
    let retry_after = |seconds| {
        let due = archive.write().take_failed_captures(Timestamp::now() + Duration::from_secs(seconds)).unwrap();
        due.into_iter().any(|job| archive.write().retry(job, 9, |job| job).unwrap().is_new)
    };
    archive.record(Outcome::failed(board.clone(), "a crash"));
    assert_eq!((told(), retry_after(0), retry_after(5)), (Some("failed"), false, true));
    archive.record(Outcome::failed(board.clone(), "a crash"));
    assert_eq!((told(), retry_after(5), retry_after(20)), (None, false, true));
    archive.record(solved(board, 1, 1));
    assert_eq!((told(), retry_after(1 << 30)), (Some("optimal"), false));
}

#[test]
fn a_folders_puzzle_stays_seen_after_its_job_has_expired() {
    let archive = Fresh::new();
    for name in ["first", "second"] {
        archive.write().add_capture(archive.accept(job(name, "ab")), "folder", Timestamp::now(), Some(name)).unwrap();
        archive.record(solved(job(name, "ab"), 1, 1));
    }
    assert_eq!(archive.write().expire(Timestamp::MAX, 9).unwrap(), 1);
    let seen = |ever| ["first", "second", "third"].map(|name| archive.read().has_seen("folder", name, ever).unwrap());
    assert_eq!([seen(true), seen(false)], [[true, true, false], [false, true, false]]);
}
