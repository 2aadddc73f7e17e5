//! Looking after a batch: its progress, its results, sending parts of it again, and jobs that the broker lost.

use floodq_queue::{Headers, Message, Publisher};
use serde_json::json;

use super::*;

/// A board that is `bounded` with no time, and proven in a moment with some.
fn unproven(id: &str) -> Job {
    let mut job = job(id, 14, 6);
    job.time_limit_ms = Some(0);
    job
}

fn with_two_unproven() -> Vec<Job> {
    let mut jobs = quick_ones("board", 12);
    (jobs[5], jobs[9]) = (unproven("board5"), unproven("board9"));
    jobs
}

fn without_limits(mut jobs: Vec<Job>) -> Vec<Job> {
    jobs.iter_mut().for_each(|job| job.time_limit_ms = None);
    jobs
}

#[test]
fn another_tool_s_batch_shows_its_progress_and_ends() {
    let mut jobs = in_batch("node1", archive_around(FOREVER_MS));
    jobs.iter_mut().for_each(|job| job.batch_size = Some(201));
    let rig = Rig::new();
    let _worker = rig.worker(&["--log-level", "info"]);
    // A job that is answered twice is done once.
    rig.send(Lane::Bulk, &[&jobs[..50], &jobs[40..50]].concat());
    let follow = rig.floodq(&["results", "--batch", "node1", "--follow", "--json"]);
    wait_until("them to be counted", || rig.status()["batches"][0]["done"] == 50);
    rig.send_pack(&[&jobs[50..100], &jobs[101..]].concat());
    let batch = wait_for("a rate", || {
        Some(rig.status()["batches"][0].take()).filter(|batch| batch["done"] == 200 && batch["eta_seconds"].is_f64())
    });
    let left = batch["eta_seconds"].as_f64().unwrap() * batch["per_second"].as_f64().unwrap();
    assert_eq!(json!([batch["name"], batch["total"], left.round()]), json!(["node1", 201, 1.0]));
    assert!(rig.floodq(&["status"]).success().contains("  200         201  "));

    assert_eq!(follow.status(), None);
    jobs[100].time_limit_ms = Some(10);
    rig.send(Lane::Bulk, &jobs[100..101]);
    let mut outcomes = follow.outcomes();
    outcomes.sort_by_key(|outcome| outcome.index);
    assert_solved(&jobs, &outcomes);
    assert_eq!([&batch["slot"], &rig.status()["batches"][0]["slot"]], [&json!(1), &Value::Null]);
}

#[test]
fn lines_that_are_fed_back_keep_their_places() {
    let (rig, jobs) = (Rig::new(), with_two_unproven());
    let _worker = rig.worker(&[]);
    rig.send(Lane::Bulk, &in_batch("theirs", jobs.clone()));
    rig.log(12);
    assert_solved(&jobs, &rig.submit(&jobs, &["--batch", "ours", "--pack"]).outcomes());
    for batch in ["theirs", "ours"] {
        let bounded = rig.floodq(&["results", "--batch", batch, "--status", "bounded", "--json"]).success();
        fs::write(rig.folder.path().join("bounded.jsonl"), bounded).unwrap();
        let again =
            rig.floodq(&["submit", "--wait", "--json", "--batch", batch, "-t", "1m", "bounded.jsonl"]).outcomes();
        assert_eq!(Vec::from_iter(again.iter().map(|outcome| outcome.index)), [Some(5), Some(9)]);
        assert_solved(&without_limits(jobs.clone()), &rig.results(&["--batch", batch, "--follow"]));
    }
    let status = rig.status();
    assert!((0..2).all(|at| status["batches"][at]["done"] == 12 && status["batches"][at]["total"] == 12), "{status}");
}

#[test]
fn a_proof_holds_whatever_the_limits_but_not_whatever_the_target() {
    let (rig, mut jobs) = (Rig::new(), with_two_unproven());
    let _worker = rig.worker(&[]);
    assert_solved(&jobs, &rig.submit(&jobs, &["--batch", "mix"]).outcomes());
    assert_solved(&without_limits(jobs.clone()), &rig.submit(&jobs, &["--batch", "mix", "-t", "1m"]).outcomes());
    let log = rig.log(12);
    assert_eq!((log.len(), BTreeSet::from_iter(ids(&log[12..]))), (14, ["board5", "board9"].into()));

    jobs = without_limits(jobs);
    jobs[2].board.target = Some('z');
    assert_solved(&jobs, &rig.submit(&jobs, &["--batch", "mix"]).outcomes());
    assert_eq!(ids(&rig.log(12)[14..]), ["board2"]);
    assert_solved(&jobs, &rig.results(&["--batch", "mix"]));
}

#[test]
fn results_are_filtered_and_the_unproven_retried() {
    let (rig, mut jobs) = (Rig::new(), in_batch("theirs", with_two_unproven()));
    jobs[9].meta = Some(json!({"level": 9}));
    let _worker = rig.worker(&[]);
    rig.send_pack(&jobs);
    let mut all = rig.both_logs(12);
    all.sort_by_key(|outcome| (std::cmp::Reverse(outcome.length), outcome.index));
    assert_eq!(rig.results(&["--sort", "length", "--limit", "3", "--since", "1h"]), all[..3]);
    all.sort_by(|one, other| other.stats.unwrap().seconds.total_cmp(&one.stats.unwrap().seconds));
    assert_eq!(rig.results(&["--batch", "theirs", "--sort", "seconds", "--limit", "1"]), all[..1]);
    assert_eq!(rig.results(&["--since", "2999-01-01"]), []);
    let summary: Value = serde_json::from_str(&rig.floodq(&["results", "--summary", "--json"]).success()).unwrap();
    assert_eq!([&summary["boards"], &summary["statuses"]["optimal"], &summary["statuses"]["bounded"]], [12, 10, 2]);
    assert_eq!(summary["seconds"]["max"], all[0].stats.unwrap().seconds);

    let retried = rig.floodq(&["retry", "--batch", "theirs", "--time-limit", "1m", "--wait", "--json"]).outcomes();
    jobs = without_limits(jobs);
    assert_solved(&[jobs[5].clone(), jobs[9].clone()], &retried);
    assert_eq!((retried[1].index, &retried[1].meta), (Some(9), &jobs[9].meta));
    assert_solved(&jobs, &rig.results(&["--batch", "theirs"]));
    let again = rig.floodq(&["retry", "--batch", "theirs"]);
    assert!(again.success().is_empty() && again.stderr().contains("nothing to retry"));
    let unknown = rig.floodq(&["retry", "--batch", "thiers"]);
    assert!(unknown.wait().code() == Some(1) && unknown.stderr().contains("no batch is named thiers"));
}

#[test]
fn following_from_now_prints_only_what_is_new_even_if_it_is_strange() {
    let rig = Rig::new();
    let publish = |body: &str| {
        let message = Message::control(topology::RESULTS_LOG, body.into(), &Headers::default());
        rig.runtime.block_on(async { Publisher::start(&rig.broker).publish(message).await }).unwrap();
    };
    let (stream, control) = (topology::RESULTS_LOG, topology::CONTROL);
    rig.with_channel(async |channel| {
        channel.queue_bind(stream.into(), control.into(), stream.into(), Default::default(), Default::default()).await
    })
    .unwrap();
    publish(r#"{"version":1,"id":"old","status":"cancelled"}"#);
    let follow = rig.floodq(&["results", "--follow", "--since", "now", "--limit", "2", "--json"]);
    follow.wait_for_log("no worker is listening");
    publish("[]");
    publish(r#"{"version":1,"id":"quantum","status":"optimal","length":0,"algorithm":"quantum"}"#);
    publish(r#"{"version":1,"id":"paused","status":"paused"}"#);
    let outcomes = follow.outcomes();
    assert_eq!(ids(&outcomes), ["quantum", "paused"]);
    assert!(outcomes[0].status == Status::Optimal && outcomes[0].warnings[0].contains("quantum"));
    assert!(outcomes[1].status == Status::Failed && follow.stderr().contains("not an outcome"));
}

#[test]
fn jobs_that_were_purged_or_deleted_are_sent_again() {
    let (rig, jobs) = (Rig::new(), quick_ones("board", 30));
    rig.write("jobs.jsonl", &jobs);
    let submit = |more: &[&str]| rig.floodq(&[&["submit", "--wait", "--json", "jobs.jsonl"], more].concat());
    let submits = [submit(&["--batch", "single"]), submit(&["--batch", "packed", "--pack"])];
    wait_until("all to be sent", || rig.status()["bulk"] == 60);
    rig.purge(JobQueue::Single(Lane::Bulk));
    rig.with_channel(async |channel| channel.queue_delete(JobQueue::Packs.name().into(), Default::default()).await)
        .unwrap();
    let _worker = rig.worker(&[]);
    for submit in submits {
        assert_solved(&jobs, &submit.outcomes());
        assert!(submit.stderr().contains("sending them again"), "{}", submit.stderr());
    }
}

#[test]
fn a_results_log_that_was_replaced_is_read_from_its_start() {
    let rig = Rig::new();
    let _worker = rig.worker(&[]);
    let read = |cursor| {
        rig.runtime.block_on(async {
            let (mut log, mut outcomes) = (OutcomeLog::start(&rig.broker, cursor), Vec::new());
            while let Some(message) = log.next_kept().await.unwrap() {
                outcomes.extend(message.outcomes());
            }
            (outcomes.len(), log.cursor())
        })
    };
    rig.send(Lane::Bulk, &quick_ones("first", 3));
    rig.log(3);
    let (_, cursor) = read(Default::default());
    rig.send(Lane::Bulk, &quick_ones("second", 2));
    rig.log(5);
    assert_eq!(read(cursor).0, 2);
    rig.replace_queue(topology::RESULTS_LOG);
    rig.send(Lane::Bulk, &quick_ones("third", 7));
    let kept = rig.log(7).len();
    assert_eq!(read(cursor).0, kept);
}
