//! Workers that die, restart, lose their connection or get stuck on one board.

use floodq_tests::{Proxy, Signal};
use nix::unistd::Pid;

use super::*;

#[test]
fn a_worker_killed_mid_solve_loses_nothing() {
    let (rig, jobs) = (Rig::new(), archive_around(1500));
    let (victim, submit) = (rig.worker(&[]), rig.submit(&jobs, &[]));
    wait_for_start(&victim, "middle");
    victim.kill();
    let heir = rig.worker(&[]);
    assert_solved(&jobs, &submit.outcomes());
    submit.success();
    rig.assert_empty_after(&heir);
}

fn survives(harm: fn(&Proxy)) {
    let (rig, jobs) = (Rig::new(), archive_around(1500));
    let proxy = Proxy::to(&rig.vhost.url());
    let url = format!("{}?heartbeat=2", proxy.url());
    let (worker, submit) = (rig.worker(&["--amqp-url", &url]), rig.submit(&jobs, &["--amqp-url", &url]));
    wait_for_start(&worker, "middle");
    harm(&proxy);
    assert_solved(&jobs, &submit.outcomes());
    worker.wait_until_ready();
    assert!(worker.metrics().sum("floodq_reconnects_total", &[]) >= 1.0);
    rig.assert_empty_after(&worker);
}

#[test]
fn a_cut_connection_loses_nothing() {
    survives(Proxy::cut);
}

#[test]
fn a_connection_gone_silent_loses_nothing() {
    survives(Proxy::silence);
}

#[test]
fn a_solve_longer_than_the_heartbeat_keeps_its_connection() {
    let (rig, jobs) = (Rig::new(), [slow("long", 8000)]);
    let worker = rig.worker(&["--amqp-url", &format!("{}?heartbeat=2", rig.vhost.url())]);
    assert_solved(&jobs, &rig.submit(&jobs, &[]).outcomes());
    assert_eq!(worker.metrics().sum("floodq_reconnects_total", &[]), 0.0);
    rig.assert_empty_after(&worker);
    assert_eq!((rig.log(1).len(), rig.depths().waiting()), (1, 0));
}

#[test]
fn deleted_queues_are_declared_again_and_heard() {
    let rig = Rig::new();
    let worker = rig.worker(&[]);
    for (round, queue) in [BULK.name(), topology::RESULTS_LOG].into_iter().enumerate() {
        assert_eq!(rig.vhost.api("DELETE", &format!("queues/{}/{queue}", rig.vhost.name()), None).status, 204);
        let jobs = quick_ones(&format!("round{round}-"), 20);
        assert_solved(&jobs, &rig.submit(&jobs, &[]).outcomes());
    }
    rig.assert_empty_after(&worker);
}

#[test]
fn a_queue_that_is_declared_again_at_once_is_heard() {
    let rig = Rig::new();
    let worker = rig.worker(&[]);
    let queues = [BULK, JobQueue::Suspects];
    for queue in queues {
        wait_until("a consumer", || rig.depth(queue).consumers > 0);
        rig.replace_queue(queue.name());
    }
    let queues = queues.map(JobQueue::name);
    rig.with_channel(async |channel| {
        channel.confirm_select(ConfirmSelectOptions::default()).await.unwrap();
        for queue in queues {
            let body = serde_json::to_vec(&quick(queue)).unwrap();
            let sent = channel.basic_publish("".into(), queue.into(), Default::default(), &body, Default::default());
            assert!(sent.await.unwrap().await.unwrap().is_ack());
        }
    });
    for queue in queues {
        worker.wait_for(&format!("an answer from {queue}"), || events(&worker, "answered", queue).pop());
    }
}

#[test]
fn a_job_that_kills_workers_is_dead_and_its_neighbors_are_solved() {
    let rig = Rig::new();
    let (before, after) = (quick_ones("before", 30), quick_ones("after", 30));
    let submit = rig.submit(&[&before[..], &[slow("poison", FOREVER_MS)], &after].concat(), &[]);
    rig.wait_for_depths(|depths| depths.bulk == 61);
    // The test plays the part of a kernel that is out of memory: whatever starts this job is killed.
    let survivor = loop {
        let worker = rig.start_worker(&[]);
        let has = |message| !events(&worker, message, "poison").is_empty();
        worker.wait_for("the poison to be started", || (has("started") || has("trying a suspect alone")).then_some(()));
        if has("trying a suspect alone") {
            break worker;
        }
        worker.kill();
    };
    for attempt in 0..3 {
        let event = survivor
            .wait_for("another try", || events(&survivor, "trying a suspect alone", "poison").get(attempt).cloned());
        nix::sys::signal::kill(Pid::from_raw(event["pid"].as_i64().unwrap() as i32), Signal::SIGKILL).unwrap();
    }
    let mut outcomes = submit.outcomes();
    let poison = outcomes.remove(30);
    assert_solved(&[before, after].concat(), &outcomes);
    assert_eq!((poison.id.as_str(), poison.status), ("poison", Status::Failed));
    assert!(poison.error.unwrap().contains("SIGKILL"));
    rig.wait_for_depths(|depths| (depths.workers, depths.waiting(), depths.dead) == (1, 0, 1));
}

#[test]
fn ten_rolling_restarts_make_no_job_dead() {
    let rig = Rig::new();
    let jobs = [vec![slow("long", FOREVER_MS)], quick_ones("quick", 100)].concat();
    let mut worker = rig.worker(&["--grace-period", "0s"]);
    rig.send(Lane::Bulk, &jobs[..1]);
    for more in jobs[1..].chunks(10) {
        // A suspect is not logged as started, so this also shows that handing back has not made it one.
        wait_for_start(&worker, "long");
        rig.send(Lane::Interactive, more);
        let next = rig.worker(&["--grace-period", "0s"]);
        assert!(worker.terminate().success());
        worker = next;
    }
    wait_for_start(&worker, "long");
    assert!(worker.terminate().success());
    let last = rig.worker(&["--max-time-limit", "100ms"]);
    let mut outcomes = rig.log(jobs.len());
    outcomes.sort_by_key(|outcome| jobs.iter().position(|job| job.id.as_ref() == Some(&outcome.id)));
    assert_solved(&jobs, &outcomes);
    rig.assert_empty_after(&last);
}

#[test]
fn a_job_that_is_handed_back_can_bear_one_more_return() {
    let rig = Rig::new();
    rig.send(Lane::Bulk, &[slow("long", FOREVER_MS)]);
    for _ in 0..3 {
        let worker = rig.worker(&["--grace-period", "0s"]);
        wait_for_start(&worker, "long");
        assert!(worker.terminate().success());
        // As a consumer would that leaves just when the job reaches it.
        let get = async |channel: &Channel| channel.basic_get(BULK.name().into(), Default::default()).await;
        wait_until("the job to be in its lane", || rig.with_channel(get).unwrap().is_some());
        rig.wait_for_depths(|depths| depths.waiting() == 1);
        assert_eq!(rig.depths().bulk, 1);
    }
}

#[test]
fn a_drain_finishes_what_runs_and_a_second_signal_does_not() {
    let rig = Rig::new();
    let jobs = [slow("short", 1500), slow("endless", FOREVER_MS)];
    rig.send(Lane::Bulk, &jobs);
    let first = rig.worker(&["--grace-period", "5m"]);
    wait_for_start(&first, "short");
    assert!(first.terminate().success());
    assert_solved(&jobs[..1], &rig.log(1));

    let second = rig.worker(&["--grace-period", "5m"]);
    wait_for_start(&second, "endless");
    second.signal(Signal::SIGTERM);
    wait_until("the drain to show", || probe(&second, "/readyz") == (503, "draining\n".into()));
    assert_eq!(probe(&second, "/healthz").0, 200);
    second.terminate();
    rig.wait_for_depths(|depths| (depths.workers, depths.bulk) == (0, 1));
}

#[test]
fn a_slow_board_does_not_hold_up_those_fetched_beside_it() {
    let rig = Rig::new();
    let jobs = archive_around(FOREVER_MS);
    rig.send(Lane::Bulk, &jobs);
    let busy = rig.worker(&[]);
    wait_for_start(&busy, "middle");
    let _idle = rig.worker(&[]);
    assert_eq!(rig.log(200).len(), 200);
    assert_eq!((busy.metrics().sum("floodq_jobs_running", &[]), rig.depths().workers), (1.0, 2));
}

#[test]
fn idle_threads_help_the_one_hard_board() {
    let (rig, jobs) = (Rig::new(), [slow("hard", 6000)]);
    let worker = rig.worker(&["--threads", "3"]);
    let outcomes = rig.submit(&jobs, &[]).outcomes();
    assert_solved(&jobs, &outcomes);
    assert_eq!(Vec::from_iter(events(&worker, "idle threads help", "hard").iter().map(|it| &it["helpers"])), [2]);
    assert!(outcomes[0].stats.unwrap().seconds > 5.9);
}
