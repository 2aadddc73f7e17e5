//! What one job gets, whoever sends it.

use floodq_common::limits::MAX_JOB_BYTES;
use floodq_common::{Lattice, Rules};
use lapin::options::{BasicGetOptions, QueueDeclareOptions};
use lapin::types::{AMQPValue, FieldTable};

use super::*;

#[test]
fn a_bad_job_is_invalid_at_once_and_is_not_retried() {
    let rig = Rig::new();
    let oversized = format!(r#"{{"id":"big","board":{{"rows":["{}"]}}}}"#, "a".repeat(MAX_JOB_BYTES));
    let cases: [(&[u8], &str); 6] = [
        (b"", "not a JSON object"),
        (b"\xff\xfe", "not a JSON object"),
        (br#"{"id":"cut","board":"#, "malformed"),
        (br#"{"id":"magic","algorithm":"magic","board":{"rows":["ab"]}}"#, "magic"),
        (oversized.as_bytes(), "the limit is"),
        (br#"{"id":"ragged","board":{"rows":["ab","a"]}}"#, "row"),
    ];
    let worker = rig.worker(&[]);
    rig.send_raw("bulk", cases.map(|(body, _)| (body.to_vec(), Default::default())));
    let outcomes = rig.log(cases.len());
    for (body, reason) in cases {
        let id = Job::from_json(body).map_or_else(|refusal| refusal.id, |job| job.id.unwrap());
        let outcome = outcomes.iter().find(|outcome| outcome.id == id).unwrap();
        assert!(outcome.status == Status::Invalid && outcome.error.as_ref().unwrap().contains(reason), "{outcome:?}");
    }
    rig.assert_empty_after(&worker);
    assert_eq!((rig.log(0).len(), rig.depths().waiting()), (cases.len(), 0));
}

#[test]
fn an_id_of_a_thousand_bytes_is_answered_and_can_be_cancelled() {
    let rig = Rig::new();
    let (first, second, batch) = ("é".repeat(500), "x".repeat(1000), "b".repeat(1000));
    let jobs = [quick(&first), slow(&second, FOREVER_MS)];
    let (worker, submit) = (rig.worker(&[]), rig.submit(&jobs, &["--batch", &batch]));
    wait_for_start(&worker, &second);
    rig.floodq(&["cancel", &second]).success();
    let outcomes = submit.outcomes();
    assert_solved(&jobs[..1], &outcomes[..1]);
    assert_eq!((outcomes.len(), &outcomes[1].id, outcomes[1].status), (2, &second, Status::Cancelled));
    assert_eq!(submit.wait().code(), Some(1));
}

#[test]
fn a_kami_level_comes_back_solved_and_then_from_the_cache() {
    let rig = Rig::new();
    let worker = rig.worker(&[]);
    // Three nested bands: two moves from the inside out, and one move cannot remove two colors.
    let level = "lattice: triangles\nquota: 2\naaaaaa\nabbbba\nabbbba\nabccba\nabbbba\nabbbba\naaaaa.\n";
    let renamed = level.split_at(level.find("aaaaaa").unwrap());
    let renamed = format!("{}{}", renamed.0, renamed.1.replace('a', "z").replace('c', "a"));
    for (text, is_cached) in [(level, false), (&renamed, true)] {
        fs::write(rig.folder.path().join("level.txt"), text).unwrap();
        let [outcome] = &rig.floodq(&["submit", "--wait", "--json", "level.txt"]).outcomes()[..] else { panic!() };
        let board = outcome.board.as_ref().unwrap();
        assert_eq!((outcome.status, outcome.length, outcome.meets_quota()), (Status::Optimal, Some(2), Some(true)));
        assert_eq!((board.rules, board.lattice), (Some(Rules::Free), Some(Lattice::Triangles)));
        assert!(Game::after(&Puzzle::new(board).unwrap(), outcome.moves.as_ref().unwrap()).unwrap().is_won());
        assert_eq!(outcome.stats.unwrap().cached, is_cached);
    }
    wait_until("both to be counted", || worker.metrics().sum("floodq_outcomes_total", &[("rules", "free")]) == 2.0);
    assert_eq!(worker.metrics().sum("floodq_cache_hits_total", &[]), 1.0);
}

#[test]
fn a_reply_reaches_its_queue_and_a_bad_reply_queue_fails_no_job() {
    let rig = Rig::new();
    let mut full = FieldTable::default();
    full.insert("x-max-length".into(), AMQPValue::LongInt(0));
    full.insert("x-overflow".into(), AMQPValue::LongString("reject-publish".into()));
    rig.with_channel(async |channel| {
        for (name, arguments) in [("mine", FieldTable::default()), ("full", full)] {
            let durable = QueueDeclareOptions { durable: true, ..Default::default() };
            channel.queue_declare(name.into(), durable, arguments).await.unwrap();
        }
    });
    let queues = ["gone", "full", BULK.name(), "mine"];
    let request = |queue: &str| {
        let properties = BasicProperties::default().with_reply_to(queue.into()).with_correlation_id("c-1".into());
        (serde_json::to_vec(&quick(queue)).unwrap(), properties)
    };
    // A mistyped routing key loses no job either.
    rig.send_raw("intractive", queues.map(request));
    let worker = rig.worker(&[]);
    assert_solved(&queues.map(quick), &rig.log(queues.len()));
    rig.assert_empty_after(&worker);
    assert_eq!((rig.log(0).len(), rig.depths().waiting()), (queues.len(), 0));
    let reply = rig.with_channel(async |channel| channel.basic_get("mine".into(), BasicGetOptions::default()).await);
    let reply = reply.unwrap().expect("the reply is confirmed before the job is acked").delivery;
    assert_eq!(reply.properties.correlation_id().as_ref().unwrap().as_str(), "c-1");
    assert_solved(&[quick("mine")], &[serde_json::from_slice(&reply.data).unwrap()]);
}

#[test]
fn the_worker_cuts_a_job_s_limits_and_says_so() {
    let rig = Rig::new();
    let _worker = rig.worker(&["--max-time-limit", "200ms", "--memory-limit", "64MiB", "--cache-size", "0"]);
    let mut greedy = slow("greedy", u64::MAX);
    greedy.memory_limit_bytes = Some(u64::MAX);
    rig.send(Lane::Bulk, &[greedy.clone()]);
    let outcomes = rig.log(1);
    assert_solved(&[greedy], &outcomes);
    let cuts = ["the worker cut the time limit to 200ms", "the worker cut the memory limit to 32.0 MiB"];
    assert_eq!(outcomes[0].warnings, cuts);
}

#[test]
fn interactive_jobs_go_before_bulk() {
    let rig = Rig::new();
    rig.write("many.jsonl", &quick_ones("bulk", 300));
    rig.write("few.jsonl", &quick_ones("few", 3));
    rig.write("told.jsonl", &quick_ones("told", 40));
    rig.floodq(&["submit", "many.jsonl"]).success();
    rig.floodq(&["submit", "few.jsonl"]).success();
    rig.floodq(&["submit", "told.jsonl", "--priority", "interactive"]).success();
    rig.wait_for_depths(|depths| (depths.interactive, depths.bulk) == (43, 300));
    let _worker = rig.worker(&[]);
    let outcomes = rig.log(343);
    assert_eq!((&ids(&outcomes)[..3], outcomes.len()), (&["few0", "few1", "few2"][..], 343));
    // A few bulk jobs may fill the moments in which the next interactive ones are on their way.
    assert!(outcomes.iter().rposition(|outcome| outcome.id.starts_with("told")).unwrap() < 200);
}
