//! Many jobs a message.

use std::process::Command;

use floodq_client::{Client, Event, SubmitOptions};
use floodq_tests::tool;
use lapin::options::{BasicGetOptions, QueueDeclareOptions};

use super::*;

#[test]
fn a_packed_batch_is_counted_in_boards_and_answered_like_any_other() {
    let (rig, jobs) = (Rig::new(), quick_ones("board", 1200));
    let submit = rig.submit(&jobs, &["--pack", "--batch", "packed"]);
    submit.wait_for_log("no worker is listening");
    wait_until("all to be counted", || rig.status()["bulk"] == 1200);
    assert!(rig.depths().packs < 100 && rig.depths().bulk == 0);

    let worker = rig.worker(&["--threads", "2", "--log-level", "info"]);
    let outcomes = submit.outcomes();
    assert_solved(&jobs, &outcomes);
    assert_eq!(rig.results(&["--batch", "packed"]), outcomes);
    let status = rig.status();
    assert_eq!([&status["bulk"], &status["batches"][0]["done"], &status["batches"][0]["total"]], [0, 1200, 1200]);
    wait_until("all to be counted", || worker.metrics().sum("floodq_outcomes_total", &[]) == 1200.0);
    assert_eq!(worker.metrics().sum("floodq_packed_jobs_held", &[]), 0.0);
    assert!(worker.stderr().lines().count() < 200, "a pack is not logged board by board");
    assert_eq!(rig.log(0), [], "the log of single outcomes gets nothing of a pack");
    rig.assert_empty_after(&worker);
}

#[test]
fn another_tool_s_pack_gets_a_reply_for_every_line() {
    let (rig, mut jobs) = (Rig::new(), quick_ones("board", 20));
    jobs[3].meta = Some(serde_json::json!({"index": [1, null]}));
    let durable = QueueDeclareOptions { durable: true, ..Default::default() };
    rig.with_channel(async |channel| channel.queue_declare("mine".into(), durable, Default::default()).await.unwrap());
    let path = rig.folder.path().join("pack");
    fs::write(&path, format!("\r\n{}not a job\n\n{{\"id\":\"bare\"}}", json_lines(&jobs).replace('\n', "\r\n")))
        .unwrap();
    Process::spawn(Command::new(tool("gzip")).arg(&path)).success();
    let properties = BasicProperties::default().with_reply_to("mine".into()).with_content_encoding("gzip".into());
    let zipped = fs::read(path.with_extension("gz")).unwrap();
    rig.send_raw("pack", [zipped[..30].to_vec(), zipped].map(|body| (body, properties.clone())));

    let (worker, mut replies) = (rig.worker(&[]), Vec::<Outcome>::new());
    wait_until("the replies", || {
        let get = async |channel: &Channel| channel.basic_get("mine".into(), BasicGetOptions { no_ack: true }).await;
        let text = rig.with_channel(get).unwrap().map_or(Vec::new(), |reply| reply.delivery.data);
        replies.extend(String::from_utf8(text).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()));
        replies.len() >= 23
    });
    let (mut solved, invalid): (Vec<_>, Vec<_>) = replies.into_iter().partition(|it| it.status.is_solved());
    solved.sort_by_key(|outcome| jobs.iter().position(|job| job.id.as_ref() == Some(&outcome.id)));
    assert_solved(&jobs, &solved);
    assert_eq!(solved[3].meta, jobs[3].meta);
    for reason in ["the pack is not valid gzip", "not a JSON object", "missing field `board`"] {
        assert_eq!(invalid.iter().filter(|it| it.error.as_ref().unwrap().contains(reason)).count(), 1, "{reason}");
    }
    rig.assert_empty_after(&worker);
}

#[test]
fn a_pack_of_too_many_lines_gets_one_outcome() {
    let rig = Rig::new();
    let worker = rig.worker(&[]);
    rig.send_raw("pack", [(b"x\n".repeat(queue::MAX_PACK_JOBS + 1), Default::default())]);
    let error = rig.log(1).remove(0).error.unwrap();
    assert_eq!(error, "the pack has too many lines: the limit is 100000");
    rig.assert_empty_after(&worker);
    assert_eq!(rig.both_logs(1).len(), 1);
}

#[test]
fn no_board_waits_behind_a_slow_one_which_can_be_cancelled_alone() {
    let (rig, jobs) = (Rig::new(), archive_around(FOREVER_MS));
    let (busy, submit) = (rig.worker(&[]), rig.submit(&jobs, &["--pack"]));
    wait_for_start(&busy, "middle");
    let _idle = rig.worker(&[]);
    assert_eq!(statuses(&rig.both_logs(200), Status::Optimal), 200);
    assert_eq!(busy.metrics().sum("floodq_jobs_running", &[]), 1.0);

    rig.floodq(&["cancel", "middle"]).success();
    let mut outcomes = submit.outcomes();
    assert_eq!(outcomes.remove(100).status, Status::Cancelled);
    assert_solved(&[&jobs[..100], &jobs[101..]].concat(), &outcomes);
}

#[test]
fn one_pack_spreads_over_the_workers_and_lets_an_interactive_job_by() {
    let (rig, jobs) = (Rig::new(), Vec::from_iter((0..8).map(|number| slow(&format!("slow{number}"), FOREVER_MS))));
    let workers = [rig.worker(&[]), rig.worker(&[])];
    rig.send_pack(&in_batch("long", jobs));
    for worker in &workers {
        wait_until("each to be solving", || worker.metrics().sum("floodq_jobs_running", &[]) == 1.0);
    }
    rig.send(Lane::Interactive, &[quick("urgent")]);
    wait_until("both busy workers to hand it back", || {
        let depth = rig.depth(JobQueue::Single(Lane::Interactive));
        (depth.ready, depth.consumers) == (1, 0)
    });
    // The one thread that comes free must take it, since the next slow board would never end.
    rig.floodq(&["cancel", "slow0", "--batch", "long"]).success();
    assert_solved(&[quick("urgent")], &rig.log(1));
    rig.floodq(&["cancel", "--batch", "long"]).success();
    assert_eq!(statuses(&rig.both_logs(9), Status::Cancelled), 8);
}

#[test]
fn a_killed_worker_and_a_killed_sender_lose_nothing_of_a_pack() {
    let (rig, jobs) = (Rig::new(), archive_around(FOREVER_MS));
    let (victim, submit) = (rig.worker(&[]), rig.submit(&jobs, &["--pack"]));
    wait_for_start(&victim, "middle");
    let batch = rig.both_logs(100)[0].batch.clone();
    submit.kill();
    victim.kill();
    let again = rig.floodq(&["submit", "--wait", "--json", "jobs.jsonl", "--pack"]);
    again.wait_for("the answered boards", || again.stdout().contains("before0").then_some(()));
    let heir = rig.worker(&["--max-time-limit", "100ms"]);
    assert_solved(&jobs, &again.outcomes());
    assert_eq!(again.outcomes()[200].batch, batch);
    assert_eq!(rig.status()["batches"][0]["done"], 201);
    rig.assert_empty_after(&heir);
}

#[test]
fn a_board_that_crashes_workers_is_narrowed_down_and_dies_alone() {
    let rig = Rig::new();
    let jobs = in_batch("mixed", [quick_ones("before", 30), vec![quick("poison")], quick_ones("after", 30)].concat());
    rig.send_pack(&jobs);
    // To the broker, three consumers that leave with the pack are three workers that it has killed.
    for _ in 0..3 {
        let get = async |channel: &Channel| channel.basic_get(JobQueue::Packs.name().into(), Default::default()).await;
        wait_until("the pack to be in its queue", || rig.with_channel(get).unwrap().is_some());
    }
    rig.wait_for_depths(|depths| depths.suspect == 1);
    let worker = rig.worker(&["--panic-on", "poison"]);
    rig.wait_for_depths(|depths| depths.dead == 1);
    assert_eq!(statuses(&rig.both_logs(61), Status::Optimal), 60);
    assert_eq!(ids(&rig.results(&["--batch", "mixed", "--status", "failed"])), ["poison"]);

    // A panic on one of the worker's own threads costs its neighbors nothing either.
    let outcomes = rig.submit(&jobs[29..32], &["--pack"]).outcomes();
    assert_eq!(Vec::from_iter(outcomes.iter().map(|it| it.status)), [Status::Optimal, Status::Failed, Status::Optimal]);
    rig.wait_for_depths(|depths| depths.dead == 2);
    assert!(worker.terminate().success());
    assert_eq!(rig.floodq(&["dead", "replay", "--batch", "mixed"]).success(), "replayed 1 dead job\n");
    let _mended = rig.worker(&[]);
    rig.log(1);
    assert_solved(&jobs, &rig.results(&["--batch", "mixed"]));
}

#[test]
fn a_client_draws_an_endless_input_only_as_its_outcomes_are_taken() {
    let rig = Rig::new();
    let _worker = rig.worker(&["--log-level", "info"]);
    let options = SubmitOptions { pack: true, read_ahead: Some(40), ..SubmitOptions::default() };
    let (outcomes, read) = rig.runtime.block_on(async {
        let endless = (0..).map(|number| Ok(quick(&format!("board{number}"))));
        let mut submission = Client::new(&rig.vhost.url()).unwrap().submit(endless, options).await.unwrap();
        let mut outcomes = Vec::new();
        while outcomes.len() < 100 {
            if let Event::Outcome(outcome) = submission.next().await.unwrap().unwrap() {
                outcomes.push(*outcome);
            }
        }
        (outcomes, submission.boards_read())
    });
    assert_solved(&quick_ones("board", 100), &outcomes);
    assert!(read <= 140, "{read} boards were sent");
}
