//! Managing batches over HTTP: counts, orders, export, and searching longer.

use floodq_common::Status;
use floodq_tests::wait_for;

use super::*;

const FILE: &str = "name: =1+1\nabab\n\nab\nabc\nabc\n\nname: Lunes\nabcabc\n\nab\nab\n";

#[test]
fn a_batch_is_counted_sorted_searched_and_exported() {
    let server = Server::start(&[]);
    answer(&server.post("/api/jobs?id=f&batch=week%201&wait=2m", FILE), 200);
    answer(&server.post("/api/jobs?batch=later&wait=2m", "ab"), 200);

    let first = answer(&server.get("/api/batches?limit=1"), 200);
    assert_eq!(first["batches"][0]["name"], "later");
    let second = answer(&server.get(&format!("/api/batches?cursor={}", first["next"].as_str().unwrap())), 200);
    assert_eq!(answer(&server.get("/api/batches?search=WEEK"), 200), second);
    let week = &second["batches"][0];
    assert_eq!(
        json!([week["total"], week["done"], week["counts"]["optimal"], week["counts"]["invalid"]]),
        json!([4, 4, 3, 1])
    );

    assert_eq!(server.listed("batch=week%201&sort=length&limit=1"), ["f:2", "f:0", "f:3", "f:1"]);
    assert_eq!(server.listed("batch=week%201&sort=index&status=invalid,optimal&limit=3"), ["f:0", "f:1", "f:2", "f:3"]);
    assert_eq!(server.listed("search=lun+week"), ["f:2"]);

    let csv = server.get("/api/export?batch=week%201");
    assert_eq!(csv.headers["content-disposition"], "attachment; filename=\"floodq-week_1.csv\"");
    let rows: Vec<&str> = csv.body.lines().collect();
    assert!(
        rows.len() == 5 && rows[0].starts_with("index,id,name,") && rows[1].starts_with("0,f:0,'=1+1,optimal,3,"),
        "{rows:?}"
    );
    let lines = server.get("/api/export?format=jsonl&search=lunes").body;
    assert_eq!(lines, server.get("/api/jobs/f:2").body + "\n");
    assert_refused(&server.get("/api/export?batch=week"), 404, "no batch");
}

#[test]
fn an_unknown_parameter_is_refused() {
    let server = Server::start(&[]);
    assert_refused(&server.post("/api/jobs?rule=free", "ab"), 400, "no parameter \"rule\"");
    assert_refused(&server.get("/api/batches?order=id"), 400, "it takes search");
    assert_refused(&server.get("/api/jobs?sort=id"), 400, "seconds");
}

#[test]
fn retries_on_local_threads() {
    exercise_retries(&Server::start(&["--threads", "1", "--time-limit", "10m"]));
}

#[test]
fn retries_on_workers() {
    let vhost = Vhost::new();
    let _worker = worker(&vhost);
    exercise_retries(&Server::start(&["--amqp-url", &vhost.url(), "--time-limit", "10m"]));
}

fn exercise_retries(server: &Server) {
    let boards = RandomBoards::new(12, 12, 6, 1).unwrap().take(3).map(|board| board.rows.join("\n") + "\n\n");
    answer(&server.post("/api/jobs?id=r&algorithm=greedy&wait=2m", String::from_iter(boards) + "ab\nba\n"), 200);
    assert_eq!(server.listed("status=bounded").len(), 3);
    assert_eq!(answer(&server.post("/api/retry?batch=r&algorithm=optimal", ""), 200), json!({"retried": 3, "left": 0}));
    for index in 0..4 {
        let outcome = winning(&server.get(&format!("/api/jobs/r:{index}?wait=2m")));
        assert_eq!(
            (outcome.status, outcome.batch.as_deref(), outcome.index),
            (Status::Optimal, Some("r"), Some(index))
        );
    }
    assert_eq!(server.listed("").len(), 4);

    let first = server.post("/api/jobs?wait=2m&time_limit=20ms&batch=h", hard_job("hard"));
    assert_eq!(answer(&server.post("/api/retry?id=hard&wait=100ms", ""), 202)["best"], answer(&first, 200));
    assert_eq!(winning(&server.delete("/api/jobs/hard")), winning(&first));
    assert_refused(&server.post("/api/retry?id=hard&batch=r", ""), 404, "in the batch \"r\"");
    assert_refused(&server.post("/api/retry?batch=r&status=optimal", ""), 400, "only bounded");
}

/// There is one solver, and a hard job would hold it for longer than the test waits.
#[test]
fn a_search_shows_its_bounds_and_ends_when_it_is_stopped_or_left() {
    let server = Server::start(&["--threads", "1", "--time-limit", "10m"]);
    answer(&server.post("/api/jobs", hard_job("stopped")), 202);
    let bounds = wait_for("the bounds", || answer(&server.get("/api/jobs/stopped"), 202).get("progress").cloned());
    let outcome = winning(&server.post("/api/stop?id=stopped", ""));
    assert!(outcome.length.unwrap() as u64 <= bounds["length"].as_u64().unwrap());
    assert!(outcome.lower_bound.unwrap() as u64 >= bounds["lower_bound"].as_u64().unwrap());

    answer(&server.post("/api/retry?id=stopped&abandon_after=100ms", ""), 202);
    winning(&server.post("/api/jobs?wait=2m", job("next", 1)));
    assert!(winning(&server.get("/api/jobs/stopped?wait=2m")).length <= outcome.length);
}

#[test]
fn the_same_file_is_archived_under_each_batch_packed_or_not() {
    let vhost = Vhost::new();
    let (_worker, server) = (worker(&vhost), Server::start(&["--amqp-url", &vhost.url()]));
    let file: String =
        RandomBoards::new(5, 5, 3, 1).unwrap().take(40).map(|board| board.rows.join("\n") + "\n\n").collect();
    for arguments in [&["--batch", "first"][..], &["--batch", "second"], &["--batch", "packed", "--pack"]] {
        Process::spawn_with_input(Program::Cli.on(&vhost).args(["submit", "-"]).args(arguments), &file).success();
    }
    wait_for("120 outcomes", || (server.listed("limit=1000").len() >= 120).then_some(()));
    let ids = |batch: &str| server.listed(&format!("batch={batch}&sort=index"));
    assert_eq!((ids("first").len(), ids("second"), ids("packed")), (40, ids("first"), ids("first")));
}

#[test]
fn a_batch_is_all_that_was_sent_and_each_ids_latest_board() {
    let (vhost, folder) = (Vhost::new(), TempDir::new().unwrap());
    let (first_worker, server) = (worker(&vhost), Server::start(&["--amqp-url", &vhost.url()]));
    let submit = |batch: &str, file: &str, boards: &str| {
        std::fs::write(folder.path().join(file), boards).unwrap();
        Process::spawn(Program::Cli.on(&vhost).current_dir(&folder).args(["submit", file, "--batch", batch])).success();
    };
    let wait_for_counts = |done: u64, total: u64| {
        wait_for(&format!("{done} of {total}"), || {
            let batch = server.get("/api/batches?search=levels").json()["batches"][0].clone();
            (batch["done"] == done && batch["total"] == total).then_some(())
        });
    };
    submit("monday", "a.txt", "abcabc\nabcabc\n");
    submit("levels", "a.txt", "ab\nab\n\nabc\nabc\n");
    wait_for_counts(2, 2);
    first_worker.terminate();

    submit("levels", "a.txt", "abcd\nabcd\n\nabc\nabc\n");
    submit("levels", "b.txt", "aba\naba\n");
    wait_for("the edit to show", || {
        let batch = server.get("/api/batches?search=levels").json()["batches"][0].clone();
        (batch["total"] == 3 && batch["done"].as_u64() < Some(2)).then_some(())
    });
    let _worker = worker(&vhost);
    wait_for_counts(3, 3);
    let expected = json!([["a.txt:1", 3], ["a.txt:4", 2], ["b.txt:1", 2]]);
    wait_for("the edited board's outcome", || {
        let export = server.get("/api/export?batch=levels&format=jsonl").body;
        let outcomes = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        (Value::from_iter(outcomes.map(|outcome| json!([outcome["id"], outcome["length"]]))) == expected).then_some(())
    });
    assert_eq!(winning(&server.get("/api/jobs/a.txt:1?batch=monday")).length, Some(5));
}
