use std::time::Duration;

use jiff::Timestamp;
use serde_json::json;

use super::{Fresh, job, solved};

fn scrape(archive: &Fresh, id: &str, source: &str, minutes_ago: u64) {
    let mut job = job(id, "ab");
    let captured_at = (Timestamp::now() - Duration::from_secs(60 * minutes_ago)).to_string();
    job.meta = Some(json!({"floodq_source": source, "captured_at": captured_at}));
    let kept = archive.write().record(solved(job, 9, 1)).unwrap().unwrap();
    archive.write().add_scraped(kept.key, &kept.outcome).unwrap();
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
        archive.write().record(solved(job("first", "ab"), 1, 1)).unwrap();
        told.push(capture.stored.entry.id().to_owned());
    }
    assert_eq!(told, ["first", "second"]);
}

#[test]
fn the_latest_board_of_a_source_is_the_last_captured_and_never_expires() {
    let archive = Fresh::new();
    [("today", "Daily Flood!", 1), ("yesterday", "daily-flood", 1440), ("only", "x", 5)]
        .into_iter()
        .for_each(|(id, source, age)| scrape(&archive, id, source, age));
    let latest = || {
        let captures = archive.read().latest_captures().unwrap();
        Vec::from_iter(captures.iter().map(|capture| format!("{}: {}", capture.source, capture.stored.entry.id())))
    };
    assert_eq!(latest(), ["daily-flood: today", "x: only"]);
    assert_eq!(archive.write().expire(Timestamp::MAX, 100).unwrap(), 1);
    assert_eq!(latest(), ["daily-flood: today", "x: only"]);
}
