//! A job that was answered with 2xx outlives the server.

use std::net::TcpListener;
use std::sync::Mutex;

use floodq_common::Status;
use floodq_tests::wait_until;

use super::*;

/// Sends SIGKILL while four callers are submitting, and gives the ids that were accepted.
fn kill_under_load(server: Server, prefix: &str) -> (TempDir, Vec<String>) {
    let accepted = Mutex::new(Vec::new());
    std::thread::scope(|scope| {
        for caller in 0..4 {
            let (url, accepted) = (format!("{}/api/jobs", server.url), &accepted);
            scope.spawn(move || {
                for seed in 0.. {
                    let id = format!("{prefix}-{caller}-{seed}");
                    let Ok(response) = http::request("POST", &url, &[], job(&id, seed)) else { break };
                    answer(&response, 202);
                    accepted.lock().unwrap().push(id);
                }
            });
        }
        wait_until("40 jobs to be accepted", || accepted.lock().unwrap().len() >= 40);
        server.process.kill();
    });
    (server.folder, accepted.into_inner().unwrap())
}

fn assert_all_solved(server: &Server, ids: &[String]) {
    for id in ids {
        assert_eq!(winning(&server.get(&format!("/api/jobs/{id}?wait=2m"))).status, Status::Optimal);
    }
}

#[test]
fn local_jobs_survive_sigkill() {
    let server = Server::start(&["--threads", "1", "--time-limit", "10m"]);
    let before = server.post("/api/jobs?wait=2m", job("before", 1));
    answer(&server.post("/api/jobs", hard_job("in-the-way")), 202);
    let (folder, accepted) = kill_under_load(server, "local");

    let server = Server::start_in(folder, &["--threads", "1"]);
    assert_eq!(winning(&server.get("/api/jobs/before")), winning(&before));
    answer(&server.get(&format!("/api/jobs/{}", accepted[0])), 202);
    answer(&server.delete("/api/jobs/in-the-way"), 200);
    assert_all_solved(&server, &accepted);
}

#[test]
fn jobs_for_workers_survive_sigkill_and_an_outage() {
    let vhost = Vhost::new();
    let arguments = ["--amqp-url", &vhost.url()];
    let server = Server::start(&arguments);
    server.process.wait_until_ready();
    let (folder, mut accepted) = kill_under_load(server, "sent");

    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let unreachable = format!("amqp://{}", silent.local_addr().unwrap());
    let server = Server::start_in(folder, &["--amqp-url", &unreachable]);
    assert_eq!([server.get("/healthz").status, server.get("/readyz").status], [200, 503]);
    let (folder, unsent) = kill_under_load(server, "unsent");
    accepted.extend(unsent);

    let _worker = worker(&vhost);
    assert_all_solved(&Server::start_in(folder, &arguments), &accepted);
}

#[test]
fn the_results_stream_is_archived_from_where_it_stopped() {
    let vhost = Vhost::new();
    let (_worker, arguments) = (worker(&vhost), ["--amqp-url", &vhost.url()]);
    let solve_elsewhere = |id: &str| {
        Process::spawn_with_input(Program::Cli.on(&vhost).args(["submit", "--wait", "--json", "-"]), job(id, 1))
            .outcomes()
    };
    solve_elsewhere("monday");
    let server = Server::start(&arguments);
    wait_until("the first outcome to be archived", || server.listed("").len() == 1);
    let folder = server.kill();

    solve_elsewhere("tuesday");
    let server = Server::start_in(folder, &arguments);
    wait_until("the second outcome to be archived", || server.listed("").len() == 2);
    assert_eq!(server.process.metrics().sum("floodq_web_outcomes_total", &[]), 1.0);
}

#[test]
fn sigterm_answers_those_who_wait_and_leaves_their_jobs_pending() {
    let server = Server::start(&["--time-limit", "10m"]);
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| server.post("/api/jobs?wait=10m", hard_job("hard")));
        wait_until("the job to be accepted", || server.get("/api/jobs/hard").status == 202);
        assert!(server.process.terminate().success());
        answer(&waiting.join().unwrap(), 202);
    });
    assert_eq!(Server::start_in(server.folder, &[]).listed("status=pending"), ["hard"]);
}

#[test]
fn a_results_stream_that_was_replaced_is_read_from_its_start() {
    let vhost = Vhost::new();
    let arguments = ["--amqp-url", &vhost.url()];
    let solve_elsewhere = |ids: std::ops::Range<u64>| {
        let (_worker, jobs) = (worker(&vhost), String::from_iter(ids.map(|id| job(&id.to_string(), id) + "\n")));
        Process::spawn_with_input(Program::Cli.on(&vhost).args(["submit", "--wait", "--json", "-"]), jobs).outcomes()
    };
    solve_elsewhere(0..2);
    let server = Server::start(&arguments);
    wait_until("the first outcomes to be archived", || server.listed("").len() == 2);
    let folder = server.kill();

    assert_eq!(vhost.api("DELETE", &format!("queues/{}/floodq.results.log", vhost.name()), None).status, 204);
    solve_elsewhere(2..7);
    let server = Server::start_in(folder, &arguments);
    wait_until("every outcome of the new stream to be archived", || server.listed("").len() == 7);
}

#[test]
fn jobs_are_sent_again_after_their_queue_is_deleted() {
    let vhost = Vhost::new();
    let server = Server::start(&["--amqp-url", &vhost.url()]);
    answer(&server.post("/api/jobs", job("lost", 1)), 202);
    let queue = format!("queues/{}/floodq.jobs.interactive", vhost.name());
    let peek = json!({"count": 1, "ackmode": "ack_requeue_true", "encoding": "auto"});
    wait_until("the job to be queued", || {
        vhost.api("POST", &format!("{queue}/get"), Some(&peek)).body.contains("lost")
    });
    assert_eq!(vhost.api("DELETE", &queue, None).status, 204);

    server.process.wait_for_log("sending them again");
    let _worker = worker(&vhost);
    assert_all_solved(&server, &["lost".into()]);
    assert_eq!(server.process.metrics().sum("floodq_web_resent_jobs_total", &[]), 1.0);
}

#[test]
fn a_batch_whose_log_was_deleted_unread_is_not_shown_as_finished() {
    let (vhost, folder) = (Vhost::new(), TempDir::new().unwrap());
    let arguments = ["--amqp-url", &vhost.url()];
    let solve_elsewhere = |id: &str| {
        let (_worker, mut submit) = (worker(&vhost), Program::Cli.on(&vhost));
        std::fs::write(folder.path().join(id), job(id, 1)).unwrap();
        Process::spawn(submit.args(["submit", "--wait", "--batch", "week"]).arg(folder.path().join(id))).success();
    };
    solve_elsewhere("monday");
    let server = Server::start(&arguments);
    wait_until("the first outcome to be archived", || server.listed("").len() == 1);
    let archive = server.kill();
    solve_elsewhere("tuesday");
    for log in ["floodq.results.log", "floodq.results.packs.log"] {
        assert_eq!(vhost.api("DELETE", &format!("queues/{}/{log}", vhost.name()), None).status, 204);
    }

    let server = Server::start_in(archive, &arguments);
    let batch = || server.get("/api/batches").json()["batches"][0].clone();
    wait_until("the missing job to show", || batch()["total"] == 2);
    assert!(batch()["done"].as_u64().unwrap() < 2, "{}", batch());
}

#[test]
fn a_log_that_overtakes_the_archive_is_counted() {
    let vhost = Vhost::new();
    // A stream drops whole segments, so this log needs far smaller ones than floodq would give it.
    let limits =
        json!({"x-queue-type": "stream", "x-stream-max-segment-size-bytes": 2000, "x-max-length-bytes": 20_000});
    let log = format!("queues/{}/floodq.results.log", vhost.name());
    assert_eq!(vhost.api("PUT", &log, Some(&json!({"durable": true, "arguments": limits}))).status, 201);
    let (worker, arguments) = (worker(&vhost), ["--amqp-url", &vhost.url()]);
    let submit = |ids: std::ops::Range<u64>| {
        let jobs = String::from_iter(ids.map(|id| job(&id.to_string(), id) + "\n"));
        Process::spawn_with_input(Program::Cli.on(&vhost).args(["submit", "--batch", "b", "-"]), jobs).success()
    };
    submit(0..1);
    let server = Server::start(&arguments);
    wait_until("the first outcome to be archived", || server.listed("").len() == 1);
    let folder = server.kill();
    // Each part is smaller than the limit, so the log always keeps some outcomes.
    for ids in [1..20, 20..40, 40..60, 60..80] {
        submit(ids.clone());
        wait_until("all to be solved", || worker.metrics().sum("floodq_outcomes_total", &[]) == ids.end as f64);
    }

    let server = Server::start_in(folder, &arguments);
    let batch = floodq_tests::wait_for("the loss to show", || {
        Some(server.get("/api/batches").json()["batches"][0].clone()).filter(|batch| batch["gone"].is_u64())
    });
    let (kept, gone) = (server.listed("batch=b").len() as u64, batch["gone"].as_u64().unwrap());
    assert_eq!(json!([batch["done"], batch["total"], kept + gone]), json!([kept, 80, 80]));
    // The broker's own entries take offsets too.
    assert!(server.process.metrics().sum("floodq_web_archive_missed_total", &[]) >= gone as f64);
    server.process.wait_for_log("outcomes are gone");
    assert_refused(&server.get("/api/export?batch=b"), 410, &format!("{gone} of the batch's 80 outcomes"));
    assert_eq!(server.get("/api/export?batch=b&partial=true").body.lines().count() as u64, 1 + kept);
}
