//! What the routes do. Whatever involves a job is checked on local threads and on workers alike.

use floodq_common::Status;
use floodq_tests::{tool, wait_until};

use super::*;

#[test]
fn jobs_on_local_threads() {
    exercise_jobs(&Server::start(&["--threads", "1", "--time-limit", "10m"]));
}

#[test]
fn jobs_on_workers() {
    let vhost = Vhost::new();
    let _worker = worker(&vhost);
    exercise_jobs(&Server::start(&["--amqp-url", &vhost.url(), "--time-limit", "10m"]));
}

fn exercise_jobs(server: &Server) {
    an_id_is_one_job(server);
    a_file_is_a_batch(server);
    a_picture_is_a_job(server);
    a_cancel_frees_the_solver(server);
    a_cancel_names_one_job(server);
    let limited = server.post("/api/jobs?wait=2m&time_limit=50ms", hard_job("limited"));
    assert_eq!(winning(&limited).status, Status::Bounded);
    assert_refused(&server.post("/api/jobs?wait=2m&rules=free&algorithm=ida", "ab\nba"), 422, "fixed rules only");
    assert_eq!(server.process.metrics().sum("floodq_web_outcomes_total", &[("status", "bounded")]), 1.0);
}

fn an_id_is_one_job(server: &Server) {
    let id = "días/1 ?#%";
    let first = server.post("/api/jobs?wait=2m", job(id, 1));
    assert_eq!((winning(&first).id.as_str(), winning(&first).status), (id, Status::Optimal));
    let address = first.headers["location"].to_str().unwrap();
    assert_eq!(server.get(address).body, first.body);
    assert_eq!(server.post("/api/jobs", job(id, 1)).body, first.body);
    assert_refused(&server.post("/api/jobs", job(id, 2)), 409, "different board");
    let renamed = winning(&server.request("PATCH", &format!("{address}?name=Lunes"), &[], ""));
    assert_eq!(
        (renamed.board.unwrap().name.as_deref(), server.listed("search=lunes")),
        (Some("Lunes"), vec![id.into()])
    );
    assert_refused(&server.delete(address), 409, "already finished");
    assert_refused(&server.get("/api/jobs/nobody?wait=2m"), 404, "nobody");
}

fn a_file_is_a_batch(server: &Server) {
    let file = "aab\ncab\nccb\n\nab\nabc\nabc\n\nlattice: triangles\nab\nba\n";
    let batch = answer(&server.post("/api/jobs?id=three&wait=2m", file), 200);
    let statuses = Vec::from_iter(batch["jobs"].as_array().unwrap().iter().map(|job| job["status"].as_str().unwrap()));
    assert_eq!(statuses, ["optimal", "invalid", "optimal"]);
    let error = batch["jobs"][1]["error"].as_str().unwrap();
    assert!(error.starts_with("line 5: ") && error.ends_with("has 2 cells, the others have 3"), "{error}");
    assert_eq!(answer(&server.post("/api/jobs?id=three", file), 200), batch);
    assert_eq!(server.listed("batch=three&limit=2"), ["three:2", "three:1", "three:0"]);
    assert_eq!(server.listed("batch=three&status=optimal&limit=1"), ["three:2", "three:0"]);

    let middle = answer(&server.get("/api/jobs?status=invalid"), 200)["jobs"][0]["received_at"].clone();
    let middle = middle.as_str().unwrap();
    assert_eq!(server.listed(&format!("batch=three&since={middle}")), ["three:2", "three:1"]);
    assert_eq!(server.listed(&format!("batch=three&since=2020-01-01&until={middle}")), ["three:0"]);
}

fn a_picture_is_a_job(server: &Server) {
    let (board, picture) = pictures::color_flood();
    let solved = winning(&server.post("/api/jobs?wait=2m&start=center", picture)).board.unwrap();
    assert_eq!(pictures::pattern(&solved.rows), pictures::pattern(&board.rows));
    assert_eq!(solved.start_cell(), Some([5, 5].into()));
}

/// There is one solver, and each hard job would hold it for longer than the test waits.
fn a_cancel_frees_the_solver(server: &Server) {
    assert_eq!(answer(&server.post("/api/jobs?wait=300ms", hard_job("hard")), 202)["status"], "pending");
    for id in ["later:0", "later:1"] {
        answer(&server.post("/api/jobs?batch=later", hard_job(id)), 202);
    }
    assert_eq!(server.listed("status=pending"), ["later:1", "later:0", "hard"]);
    assert_eq!(answer(&server.delete("/api/jobs?batch=later"), 200), json!({"cancelled": 2}));
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| server.get("/api/jobs/hard?wait=2m"));
        assert_eq!(answer(&server.delete("/api/jobs/hard"), 200)["status"], "cancelled");
        assert_eq!(answer(&waiting.join().unwrap(), 200)["status"], "cancelled");
    });
    winning(&server.post("/api/jobs?wait=2m&batch=last", job("easy", 5)));
    assert_eq!(server.listed("status=cancelled"), ["later:1", "later:0", "hard"]);
}

/// The solver is kept busy, so that every job of the id is still waiting when one of them is cancelled.
fn a_cancel_names_one_job(server: &Server) {
    answer(&server.post("/api/jobs?batch=busy", hard_job("busy")), 202);
    let others = [1, 2].map(|seed| server.post(&format!("/api/jobs?batch=theirs-{seed}"), job("level-7", seed)));
    assert_refused(&server.delete("/api/jobs/level-7"), 409, "give the parameter batch");
    answer(&server.post("/api/jobs", hard_job("level-7")), 202);
    assert_eq!(answer(&server.delete("/api/jobs/level-7"), 200).get("batch"), None);
    answer(&server.delete("/api/jobs/busy"), 200);
    for other in others {
        winning(&server.get(&format!("{}&wait=2m", other.headers["location"].to_str().unwrap())));
    }
}

#[test]
fn reading_and_hints_archive_nothing() {
    let server = Server::start(&[]);
    let reading = answer(&server.post("/api/read", pictures::color_flood().1), 200);
    for (side, pixels) in [("x", 20), ("y", 90), ("width", 360), ("height", 360)] {
        assert!(reading["area"][side].as_u64().unwrap().abs_diff(pixels) <= 2, "{reading}");
    }
    assert_eq!(answer(&server.post("/api/read", "red,blue\nblue,red"), 200)["board"]["rows"], json!(["rb", "br"]));
    assert_refused(&server.post("/api/read", pictures::no_board()), 422, "no board");

    let game = |color: &str| json!({"board": {"rows": ["abcd"]}, "moves": [{"row": 0, "col": 0, "color": color}]});
    for path in ["/api/hint", "/api/hint?one=true"] {
        let hint = answer(&server.post(path, game("b").to_string()), 200);
        assert_eq!(
            [&hint["length"], &hint["lower_bound"], &hint["moves"][0]["color"]],
            [&json!(2), &json!(2), &json!("c")]
        );
        assert_refused(&server.post(path, game("z").to_string()), 422, "move 1");
    }
    assert!(answer(&server.post("/api/hint", "ab"), 200)["moves"][0]["reason"].is_object());
    assert_eq!(server.listed(""), [""; 0]);
}

#[test]
fn a_job_with_no_id_is_the_same_job_until_a_parameter_changes_it() {
    let server = Server::start(&[]);
    let body = r#"{"board": {"rows": ["aba"]}}"#;
    let solve = |query: &str| winning(&server.post(&format!("/api/jobs?{query}"), body));
    assert_eq!(solve("wait=2m").id, floodq_common::Job::id_of_body(body.as_bytes()));
    assert_eq!(solve("wait=1m"), solve("wait=2m"));
    assert_eq!([solve("wait=2m").length, solve("wait=2m&rules=free").length], [Some(2), Some(1)]);
}

#[test]
fn outcomes_expire() {
    let server = Server::start(&["--retention", "1s"]);
    winning(&server.post("/api/jobs?wait=2m", job("old", 1)));
    wait_until("the outcome to expire", || server.get("/api/jobs/old").status == 404);
}

#[test]
fn schemathesis_finds_no_fault() {
    const REQUESTS: &str = "floodq_web_requests_total";
    let server = Server::start(&["--token", "secret", "--time-limit", "100ms"]);
    let checks =
        "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth";
    let mut command = Command::new(tool("schemathesis"));
    command.current_dir(server.folder.path()).env("NO_PROXY", "127.0.0.1");
    command.args(["run", &format!("{}/api/openapi.json", server.url), "--header", "Authorization: Bearer secret"]);
    command.args(["--checks", checks, "--phases", "examples,coverage,fuzzing", "--max-examples", "25", "--seed", "1"]);
    let run = Process::spawn(command.args(["--suppress-health-check", "all", "--no-color"]));
    // Only a run that has stopped asking is a hang.
    let asked = || {
        let metrics = server.process.metrics();
        metrics.sum(REQUESTS, &[]) - metrics.sum(REQUESTS, &[("route", "/metrics")])
    };
    while run.status().is_none() {
        let before = asked();
        wait_until("schemathesis to go on", || run.status().is_some() || asked() > before);
    }
    assert!(run.wait().success(), "{}", run.stdout());
    let metrics = server.process.metrics();
    for route in ["/api/jobs", "/api/read", "/api/hint"] {
        assert!(metrics.sum(REQUESTS, &[("route", route), ("code", "200")]) > 0.0, "{route}");
    }
}
