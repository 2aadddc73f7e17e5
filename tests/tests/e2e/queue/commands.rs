//! `floodq submit`, `results`, `status`, `cancel` and `dead`.

use floodq_tests::free_port;
use serde_json::json;

use super::*;

#[test]
fn submit_prints_what_solve_does_and_results_prints_it_again() {
    let rig = Rig::new();
    let path = rig.write("mixed.jsonl", &quick_ones("board", 50));
    fs::write(&path, fs::read_to_string(&path).unwrap().replacen("\n", "\n{\"board\":{\"rows\":[\"ab\",\"a\"]}}\n", 1))
        .unwrap();
    let _worker = rig.worker(&["--threads", "2"]);
    let submit = rig.floodq(&["submit", "--wait", "--json", "--batch", "mixed", "mixed.jsonl"]);
    let (queued, local) = (submit.outcomes(), rig.floodq(&["solve", "--json", "mixed.jsonl"]).outcomes());
    let essence = |outcome: &Outcome| {
        Outcome::clone(outcome).id + &format!("{:?}", (outcome.status, outcome.length, &outcome.board, &outcome.error))
    };
    assert_eq!(Vec::from_iter(queued.iter().map(essence)), Vec::from_iter(local.iter().map(essence)));
    assert_eq!((queued.len(), queued[1].status, submit.wait().code()), (51, Status::Invalid, Some(1)));

    assert_eq!(rig.floodq(&["results", "--batch", "mixed", "--json"]).outcomes(), queued);
    assert_eq!(rig.floodq(&["results", "--batch", "mixed", "--json", "--follow"]).outcomes(), queued);
    let csv = rig.floodq(&["results", "--batch", "mixed", "--csv"]);
    csv.wait();
    assert_eq!(csv.stdout().lines().count(), 52);
    let unknown = rig.floodq(&["results", "--batch", "mixde"]);
    assert!(unknown.wait().code() == Some(1) && unknown.stderr().contains("no batch is named mixde"));
}

#[test]
fn a_batch_waits_for_a_worker_and_results_follows_it_to_its_end() {
    let (rig, jobs) = (Rig::new(), quick_ones("board", 40));
    rig.write("boards.jsonl", &jobs);
    let submit = rig.floodq(&["submit", "boards.jsonl"]);
    let name = submit.success().trim().to_owned();
    assert!(name.starts_with("boards-") && submit.stderr().contains("no worker is listening"));
    rig.wait_for_depths(|depths| depths.bulk == 40);
    let status: Value = serde_json::from_str(&rig.floodq(&["status", "--json"]).success()).unwrap();
    let seen = [&status["workers"], &status["bulk"], &status["batches"][0]["name"], &status["batches"][0]["sent"]];
    assert_eq!(json!(seen), json!([0, 40, name, 40]));

    let follow = rig.floodq(&["results", "--batch", &name, "--follow", "--json"]);
    follow.wait_for_log("no worker is listening");
    let _worker = rig.worker(&[]);
    assert_solved(&jobs, &follow.outcomes());
    assert!(rig.floodq(&["status"]).success().contains("workers      1\n"));
}

#[test]
fn results_shows_another_tool_s_batch_with_each_job_once() {
    let (rig, mut jobs) = (Rig::new(), quick_ones("theirs", 5));
    jobs.iter_mut()
        .zip(0..)
        .for_each(|(job, index)| (job.batch, job.index) = (Some("theirs".into()), Some(index << 40)));
    rig.send(Lane::Bulk, &[&jobs[2..], &jobs, &[quick("other")]].concat());
    let _worker = rig.worker(&[]);
    assert_eq!(rig.log(6).len(), 9);
    assert_solved(&jobs, &rig.floodq(&["results", "--batch", "theirs", "--json"]).outcomes());
    assert_eq!(rig.floodq(&["results", "--json"]).outcomes().len(), 6);
}

/// Kills `submit --wait` once it has sent the archive and part is answered. No worker is left.
fn interrupted_batch(rig: &Rig, jobs: &[Job]) {
    let submit = rig.submit(jobs, &[]);
    wait_until("all to be sent", || rig.floodq(&["status", "--json"]).success().contains(r#""all_sent":true"#));
    let worker = rig.worker(&["--grace-period", "0s"]);
    wait_for_start(&worker, "middle");
    assert!(worker.terminate().success());
    submit.kill();
    let unanswered = (jobs.len() - rig.log(1).len()) as u64;
    rig.wait_for_depths(|depths| depths.waiting() == unanswered);
}

#[test]
fn a_killed_submit_carries_on_without_redoing_a_board() {
    let (rig, jobs) = (Rig::new(), archive_around(FOREVER_MS));
    interrupted_batch(&rig, &jobs);
    let again = rig.floodq(&["submit", "--wait", "--json", "jobs.jsonl"]);
    again.wait_for("the answered boards", || again.stdout().contains("before0").then_some(()));
    let _worker = rig.worker(&["--max-time-limit", "100ms"]);
    assert_solved(&jobs, &again.outcomes());
    assert_eq!(rig.log(jobs.len()).len(), jobs.len());

    // The batch is over, so the same command now starts another.
    let anew = rig.floodq(&["submit", "--wait", "--json", "jobs.jsonl"]).outcomes();
    assert_ne!(anew[0].batch, again.outcomes()[0].batch);
}

#[test]
fn a_resumed_submit_sends_again_what_was_purged() {
    let (rig, jobs) = (Rig::new(), archive_around(FOREVER_MS));
    interrupted_batch(&rig, &jobs);
    rig.purge(JobQueue::Single(Lane::Bulk));
    let _worker = rig.worker(&["--max-time-limit", "100ms"]);
    assert_solved(&jobs, &rig.floodq(&["submit", "--wait", "--json", "jobs.jsonl"]).outcomes());
    assert_eq!(rig.log(jobs.len()).len(), jobs.len());
}

#[test]
fn a_cancelled_batch_stops_and_can_be_sent_again() {
    let (rig, mut jobs) = (Rig::new(), archive_around(FOREVER_MS));
    let (worker, submit) = (rig.worker(&[]), rig.submit(&jobs, &["--batch", "night"]));
    wait_for_start(&worker, "middle");
    rig.send(Lane::Bulk, &[quick("bystander")]);
    assert_eq!(rig.floodq(&["cancel", "night"]).success(), "cancelled batch night\n");
    let outcomes = submit.outcomes();
    let (solved, cancelled) = (statuses(&outcomes, Status::Optimal), statuses(&outcomes, Status::Cancelled));
    assert_eq!((outcomes.len(), solved + cancelled, outcomes[100].status), (201, 201, Status::Cancelled));
    assert!(cancelled > 1, "the waiting jobs are cancelled too");
    assert_eq!(statuses(&rig.log(202), Status::Optimal), solved + 1);

    // An answered board that has changed must not get its old answer.
    (jobs[0].board, jobs[100].time_limit_ms) = (quick("changed").board, Some(50));
    assert_solved(&jobs, &rig.submit(&jobs, &["--batch", "night"]).outcomes());
    assert_eq!(rig.log(0).len(), 202 + cancelled + 1);
    assert_solved(&jobs, &rig.floodq(&["results", "--batch", "night", "--json"]).outcomes());
}

#[test]
fn a_worker_that_starts_later_knows_what_was_cancelled() {
    let rig = Rig::new();
    rig.send(Lane::Bulk, &[slow("unwanted", FOREVER_MS), quick("kept")]);
    rig.floodq(&["cancel", "unwanted"]).success();
    let worker = rig.worker(&[]);
    assert_eq!(Vec::from_iter(rig.log(2).iter().map(|outcome| outcome.status)), [Status::Cancelled, Status::Optimal]);
    assert!(events(&worker, "started", "unwanted").is_empty());
}

#[test]
fn a_job_that_panics_is_dead_until_it_is_replayed_or_purged() {
    let rig = Rig::new();
    let jobs = [quick("first"), quick("poison"), quick("last")];
    let worker = rig.worker(&["--panic-on", "poison"]);
    for batch in ["kept", "purged"] {
        let outcomes = rig.submit(&jobs, &["--batch", batch]).outcomes();
        assert_eq!(
            Vec::from_iter(outcomes.iter().map(|it| it.status)),
            [Status::Optimal, Status::Failed, Status::Optimal]
        );
    }
    wait_until("both to be dead", || worker.metrics().sum("floodq_dead_jobs_total", &[]) == 2.0);
    assert_eq!(worker.metrics().sum("floodq_retries_total", &[]), 4.0);
    assert!(worker.terminate().success());

    // RabbitMQ 4 would by default drop a message on its twenty-first return.
    for _ in 0..22 {
        rig.wait_for_depths(|depths| depths.dead == 2);
        assert_eq!(ids(&rig.floodq(&["dead", "list", "--json"]).outcomes()), ["poison", "poison"]);
    }
    rig.wait_for_depths(|depths| depths.dead == 2);
    assert!(rig.floodq(&["dead"]).success().contains("poison (batch kept)  the solver panicked"));
    assert_eq!(rig.floodq(&["dead", "purge", "first"]).wait().code(), Some(1));
    rig.wait_for_depths(|depths| depths.dead == 2);
    assert_eq!(rig.floodq(&["dead", "purge", "--batch", "purged"]).success(), "purged 1 dead job\n");
    rig.wait_for_depths(|depths| depths.dead == 1);
    assert_eq!(rig.floodq(&["dead", "replay", "poison"]).success(), "replayed 1 dead job\n");
    let mended = rig.worker(&[]);
    mended.wait_for("the replay", || events(&mended, "answered", "poison").pop());
    assert_solved(&jobs, &rig.floodq(&["results", "--batch", "kept", "--json"]).outcomes());
    rig.assert_empty_after(&mended);
}

#[test]
fn a_full_queue_is_waited_for_and_then_fails_loudly() {
    let (rig, jobs) = (Rig::new(), quick_ones("board", 60));
    let policy = json!({"pattern": "^floodq\\.jobs\\.bulk$", "definition": {"max-length": 10}, "apply-to": "queues"});
    assert!(rig.vhost.api("PUT", &format!("policies/{}/short", rig.vhost.name()), Some(&policy)).status < 300);
    // A quorum queue notices its limit late, so it is filled first.
    rig.write("filler.jsonl", &quick_ones("filler", 3000));
    let refused = rig.floodq(&["submit", "filler.jsonl", "--broker-timeout", "1s", "--batch", "filler"]);
    assert_eq!(refused.wait().code(), Some(1));
    assert!(refused.stderr().contains("batch filler is incomplete: the broker accepted"), "{}", refused.stderr());

    let patient = rig.submit(&jobs, &[]);
    patient.wait_for_log("a queue is full");
    let _worker = rig.worker(&[]);
    assert_solved(&jobs, &patient.outcomes());
}

#[test]
fn a_large_batch_of_single_jobs_is_told_of_packs_once() {
    let rig = Rig::new();
    fs::write(rig.folder.path().join("many.txt"), "ab\nba\n\n".repeat(5100)).unwrap();
    for (more, times) in [(&[][..], 1), (&["--pack"], 0)] {
        let submit = rig.floodq(&[&["submit", "many.txt"], more].concat());
        submit.success();
        assert_eq!(submit.stderr().matches("--pack would").count(), times, "{}", submit.stderr());
    }
    let status = rig.status();
    assert_eq!([&status["bulk"], &status["packed"]], [10_200, 5100]);
}

#[test]
fn the_broker_timeout_covers_the_start() {
    let rig = Rig::new();
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    for (port, reason) in [(silent.local_addr().unwrap().port(), "did not answer"), (free_port(), "refused")] {
        let submit =
            rig.submit(&[quick("one")], &["--amqp-url", &format!("amqp://127.0.0.1:{port}"), "--broker-timeout", "2s"]);
        let (code, error) = (submit.wait().code(), submit.stderr());
        assert!(code == Some(1) && error.contains("gave up after 2s") && error.contains(reason), "{error}");
    }
}

#[test]
fn no_password_shows_in_help_errors_or_logs() {
    let vhost = Vhost::new();
    let mut wrong = url::Url::parse(&vhost.url()).unwrap();
    wrong.set_password(Some("s3cret")).unwrap();
    let closed = format!("amqp://user:s3cret@127.0.0.1:{}", free_port());
    for (url, reason, code) in
        [(wrong.as_str(), "ACCESS_REFUSED", 1), (&closed, "refused", 1), ("amqp://u:s3cret/@h", "%2F", 2)]
    {
        let run = |program: Program, arguments: &[&str]| {
            Process::spawn(
                program.command().env("FLOODQ_AMQP_URL", url).env("FLOODQ_LOG_LEVEL", "trace").args(arguments),
            )
        };
        let (status, worker) = (run(Program::Cli, &["status"]), run(Program::Solver, &[]));
        assert_eq!(status.wait().code(), Some(code));
        assert!(status.stderr().contains(reason), "{}", status.stderr());
        worker.wait_for_log(reason);
        let help = run(Program::Solver, &["--help"]).success() + &run(Program::Cli, &["submit", "--help"]).success();
        let shown = [help, status.stderr(), worker.stderr()].concat();
        assert!(!shown.contains("s3cret"), "{shown}");
    }
}
