//! A batch is exactly what was sent, and whatever is missing from it is said.

use floodq_queue::{Cancellation, Publisher};
use serde_json::json;

use super::*;

fn done_and_total(rig: &Rig) -> Value {
    let status = rig.floodq(&["status", "--json"]);
    status.wait();
    let batch = &serde_json::from_str::<Value>(&status.stdout()).unwrap()["batches"][0];
    json!([batch["done"], batch["total"]])
}

#[track_caller]
fn assert_fails(process: &Process, words: &str) {
    assert!(process.wait().code() == Some(1) && process.stderr().contains(words), "{}", process.stderr());
}

#[test]
fn a_board_that_is_edited_into_nonsense_loses_its_old_answer() {
    let (rig, mut jobs) = (Rig::new(), quick_ones("board", 2));
    let _worker = rig.worker(&[]);
    assert_solved(&jobs, &rig.submit(&jobs, &["--batch", "levels"]).outcomes());
    jobs[1].board.rows[0].push('a');
    let outcomes = rig.submit(&jobs, &["--batch", "levels"]).outcomes();
    assert_eq!(Vec::from_iter(outcomes.iter().map(|it| it.status)), [Status::Optimal, Status::Invalid]);
    assert_eq!(rig.results(&["--batch", "levels"]), outcomes);
}

#[test]
fn an_edited_file_in_a_folder_is_sent_at_once() {
    let (rig, mut jobs) = (Rig::new(), quick_ones("board", 3));
    fs::create_dir(rig.folder.path().join("levels")).unwrap();
    let submit = |jobs: &[Job]| {
        for (number, job) in jobs.iter().enumerate() {
            rig.write(&format!("levels/{number}.jsonl"), std::slice::from_ref(job));
        }
        rig.floodq(&["submit", "--wait", "--json", "levels"])
    };
    let first = submit(&jobs);
    wait_until("all to be sent", || rig.status()["batches"][0]["all_sent"] == true);
    first.kill();
    jobs[2].board = quick("edited").board;
    let second = submit(&jobs);
    rig.wait_for_depths(|depths| depths.interactive == 4);
    let _worker = rig.worker(&[]);
    assert_solved(&jobs, &second.outcomes());
    assert!(!second.stderr().contains("sending them again"), "{}", second.stderr());
}

#[test]
fn a_batch_whose_sender_was_killed_is_incomplete() {
    let rig = Rig::new();
    let _worker = rig.worker(&[]);
    let (input, mut writer) = std::io::pipe().unwrap();
    let mut sender = Program::Cli.on(&rig.vhost).args(["submit", "--batch", "cut", "-"]).stdin(input).spawn().unwrap();
    std::io::Write::write_all(&mut writer, json_lines(&quick_ones("board", 3)).as_bytes()).unwrap();
    rig.log(2);
    sender.kill().unwrap();
    sender.wait().unwrap();
    assert_fails(&rig.floodq(&["results", "--batch", "cut"]), "not all are known to have been sent");
}

#[test]
fn outcomes_that_are_gone_are_told_of_and_can_be_made_again() {
    let (rig, jobs) = (Rig::new(), quick_ones("board", 40));
    let _worker = rig.worker(&[]);
    assert_solved(&jobs, &rig.submit(&jobs, &["--batch", "old", "--pack"]).outcomes());
    for log in [topology::RESULTS_LOG, topology::PACK_RESULTS_LOG, topology::BATCHES, topology::BATCH_JOBS] {
        let queue = rig.vhost.api("GET", &format!("queues/{}/{log}", rig.vhost.name()), None).body;
        assert!(queue.contains("x-stream-max-segment") && !queue.contains("x-max-"), "{queue}");
    }
    assert_eq!(done_and_total(&rig), json!([40, 40]));

    rig.replace_queue(topology::PACK_RESULTS_LOG);
    for command in [&["results", "--batch", "old"][..], &["results", "--batch", "old", "--follow"], &["status"]] {
        assert_fails(&rig.floodq(command), "batch old: outcomes are gone");
    }
    assert_eq!(done_and_total(&rig), json!([0, 40]));
    rig.floodq(&["retry", "--batch", "old"]).success();
    assert_solved(&jobs, &rig.results(&["--batch", "old", "--follow"]));
    assert_eq!(rig.status()["batches"][0]["done"], 40);
}

#[test]
fn outcomes_that_retention_dropped_fail_every_reader() {
    let (rig, jobs) = (Rig::new(), quick_ones("board", 5));
    // A stream drops whole segments, so this log needs far smaller ones than floodq would give it.
    rig.with_channel(async |channel| {
        let mut arguments = lapin::types::FieldTable::default();
        arguments.insert("x-queue-type".into(), lapin::types::AMQPValue::LongString("stream".into()));
        arguments.insert("x-stream-max-segment-size-bytes".into(), 2000i64.into());
        arguments.insert("x-max-length-bytes".into(), 20_000i64.into());
        let durable = lapin::options::QueueDeclareOptions { durable: true, ..Default::default() };
        channel.queue_delete(topology::RESULTS_LOG.into(), Default::default()).await.unwrap();
        channel.queue_declare(topology::RESULTS_LOG.into(), durable, arguments).await.unwrap();
    });
    let worker = rig.worker(&[]);
    rig.write("jobs.jsonl", &jobs);
    rig.floodq(&["submit", "jobs.jsonl", "--batch", "old"]).success();
    assert_solved(&jobs, &rig.results(&["--batch", "old", "--follow"]));
    let mut rounds = 0..;
    wait_until("the log to drop them", || {
        rig.send(Lane::Interactive, &quick_ones(&format!("later{}-", rounds.next().unwrap()), 30));
        let first = async { rig.broker.connect().await?.first_offset(topology::RESULTS_LOG).await };
        rig.runtime.block_on(first).unwrap() >= Some(5)
    });
    assert_fails(&rig.floodq(&["results", "--batch", "old"]), "batch old: outcomes are gone");
    assert_fails(&rig.floodq(&["results"]), "outcomes are gone");
    rig.wait_for_depths(|depths| depths.is_idle());
    assert_fails(&rig.floodq(&["status"]), "batch old: outcomes are gone");

    // An entry above the limit can leave the log with nothing at all.
    let mut large = in_batch("large", vec![quick("large")]);
    large[0].board.name = Some("x".repeat(40_000));
    rig.send(Lane::Interactive, &large);
    worker.wait_for("its outcome", || events(&worker, "answered", "large").pop());
    // The broker's count of a stream is up to 5 s old.
    std::thread::sleep(std::time::Duration::from_secs(6));
    assert_fails(&rig.floodq(&["status"]), "outcomes are gone");
}

#[test]
fn following_purged_jobs_ends_in_a_failure() {
    let rig = Rig::new();
    rig.write("jobs.jsonl", &quick_ones("board", 20));
    rig.floodq(&["submit", "jobs.jsonl", "--batch", "purged"]).success();
    rig.purge(JobQueue::Single(Lane::Bulk));
    assert_fails(&rig.floodq(&["results", "--batch", "purged", "--follow"]), "20 of its jobs are in no queue");
    wait_until("the status to say so", || rig.floodq(&["status"]).success().contains("(20 lost: floodq retry"));
}

#[test]
fn a_query_reads_no_further_than_its_own_batch() {
    let (rig, jobs) = (Rig::new(), quick_ones("board", 20));
    let _worker = rig.worker(&["--log-level", "info"]);
    assert_solved(&jobs, &rig.submit(&jobs, &["--batch", "small"]).outcomes());
    // Only a reader that went on past the batch could see this better outcome, which has no note in the ledger.
    let mut forged = rig.log(20).remove(0);
    let id = forged.id.clone();
    forged.meta = Some(json!("forged"));
    rig.runtime.block_on(async {
        let mut answers = [queue::Answer::new(queue::Digest::of(b""), &forged)];
        Publisher::start(&rig.broker).send_outcomes(&mut answers, Log::Single, &queue::Headers::now()).await.unwrap();
    });
    assert!(rig.results(&[]).iter().any(|outcome| outcome.id == id && outcome.meta.is_some()));
    assert!(rig.results(&["--batch", "small"]).iter().all(|outcome| outcome.meta.is_none()));
}

#[test]
fn an_unfinished_batch_stays_in_the_status_after_thousands_of_others() {
    let rig = Rig::new();
    let mut jobs = in_batch("first", quick_ones("board", 3));
    jobs.iter_mut().for_each(|job| job.batch_size = Some(4));
    let worker = rig.worker(&["--log-level", "info"]);
    rig.send_pack(&jobs);
    rig.both_logs(3);
    let tiny = |number| Job { batch: Some(format!("other{number}")), ..Job::new(floodq_common::Board::new(["ab"])) };
    rig.send_pack(&Vec::from_iter((0..2100).map(tiny)));
    wait_until("all to be answered", || worker.metrics().sum("floodq_outcomes_total", &[]) == 2103.0);
    // The second starts from the catalog that the first has saved.
    for _ in 0..2 {
        let status = rig.floodq(&["status"]).success();
        let row = status.lines().find(|line| line.contains("  first")).expect(&status);
        assert_eq!(Vec::from_iter(row.split_whitespace())[1..3], ["3", "4"]);
    }
}

#[test]
fn a_cancellation_names_exactly_its_jobs() {
    let (rig, jobs) = (Rig::new(), quick_ones("day", 2));
    rig.write("jobs.jsonl", &jobs);
    for batch in ["monday", "tuesday"] {
        rig.floodq(&["submit", "jobs.jsonl", "--batch", batch]).success();
    }
    assert_fails(&rig.floodq(&["cancel", "day1"]), "a job of batch monday or a job of batch tuesday");
    assert_eq!(rig.floodq(&["cancel", "day1", "--batch", "monday"]).success(), "cancelled job day1 of batch monday\n");
    // Two senders use one id for different boards, and one of them cancels its own.
    let [mine, theirs] = ["mine", "theirs"].map(|seed| Job { id: Some("day0".into()), ..quick(seed) });
    rig.runtime.block_on(async {
        let publisher = Publisher::start(&rig.broker);
        for job in [&mine, &theirs] {
            publisher.send_job(job, Lane::Interactive).await.unwrap();
        }
        publisher.publish(Cancellation::job(&mine).message()).await.unwrap();
    });
    let worker = rig.worker(&[]);
    wait_until("all to be answered", || worker.metrics().sum("floodq_outcomes_total", &[]) == 6.0);
    let cancelled = rig.log(2).into_iter().filter(|outcome| outcome.status == Status::Cancelled);
    let cancelled = BTreeSet::from_iter(cancelled.map(|outcome| (outcome.batch, outcome.board.unwrap().rows)));
    assert_eq!(cancelled, [(None, mine.board.rows), (Some("monday".into()), jobs[1].board.rows.clone())].into());
}

#[test]
fn a_later_job_without_a_timestamp_is_not_cancelled() {
    let rig = Rig::new();
    rig.send(Lane::Bulk, &[quick("level")]);
    rig.floodq(&["cancel", "level"]).success();
    rig.send(Lane::Bulk, &[quick("level")]);
    for expected in [2, 3] {
        let worker = rig.worker(&[]);
        wait_until("its outcome", || rig.log(1).len() == expected);
        rig.assert_empty_after(&worker);
        rig.send(Lane::Bulk, &[quick("level")]);
    }
    let statuses = Vec::from_iter(rig.log(1).iter().map(|outcome| outcome.status));
    assert_eq!(statuses, [Status::Cancelled, Status::Optimal, Status::Optimal]);
}

#[test]
fn doubts_survive_packs_and_a_retry_starts_from_the_known_solution() {
    let rig = Rig::new();
    let _worker = rig.worker(&[]);
    let doubt = json!({"kind": "other", "message": "a doubt", "cures": [], "blocking": true});
    let mut doubted = serde_json::to_value(Job { time_limit_ms: Some(100), ..slow("doubted", 0) }).unwrap();
    doubted["doubts"] = json!([doubt]);
    doubted["assumed"] = json!(["start"]);
    doubted["accept_doubts"] = json!(true);
    let doubted: Job = serde_json::from_value(doubted).unwrap();
    rig.send_pack(&in_batch("doubts", vec![doubted.clone()]));
    let first = rig.both_logs(1).remove(0);
    rig.floodq(&["retry", "--batch", "doubts", "--pack", "--wait", "--algorithm", "greedy"]).success();
    let second = rig.both_logs(1).remove(1);
    for outcome in [&first, &second] {
        assert_eq!(
            (outcome.status, &outcome.doubts, &outcome.assumed),
            (Status::Bounded, &doubted.doubts, &doubted.assumed)
        );
    }
    assert!(second.length <= first.length, "{:?} after {:?}", second.length, first.length);
}
