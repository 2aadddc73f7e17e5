//! What the server refuses, and how it says so.

use floodq_common::Status;
use floodq_tests::FileServer;

use super::*;

#[test]
fn mistakes_get_their_status_and_cause() {
    let server = Server::start(&[]);
    for (path, body, status, cause) in [
        ("/api/jobs", "", 400, "no board"),
        ("/api/jobs", r#"{"board": {"rows": ["ab"]"#, 400, "never closed"),
        ("/api/jobs", r#"{"board": {"rows": ["ab"]}, "algorithm": "magic"}"#, 400, "magic"),
        ("/api/jobs", r#"{"board": {"rows": ["ab", "a"]}}"#, 422, "has 1 cell"),
        ("/api/jobs", "a.b", 422, "rules=free"),
        ("/api/jobs?start=9,9", "ab", 422, "outside the board"),
        ("/api/jobs?wait=soon", "ab", 400, "wait: write a time"),
        ("/api/jobs?id=..", "ab", 400, "address"),
        ("/api/read", "II*\0\x08\0\0\0", 415, "TIFF"),
        ("/api/nothing", "ab", 404, "/api/nothing"),
        ("/metrics", "ab", 405, "POST"),
    ] {
        assert_refused(&server.post(path, body), status, cause);
    }
    for (query, cause) in [("limit=0", "1 to 1000"), ("status=done", "pending"), ("since=today", "write a date")] {
        assert_refused(&server.get(&format!("/api/jobs?{query}")), 400, cause);
    }
    let form = [("Content-Type", "multipart/form-data; boundary=x")];
    assert_refused(&server.request("POST", "/api/jobs", &form, "--x--"), 415, "--data-binary");
    assert_eq!(server.listed(""), [""; 0]);
}

#[test]
fn a_path_or_an_address_is_only_text() {
    let server = Server::start(&[]);
    let file = server.folder.path().join("board.txt");
    std::fs::write(&file, "xyz\nzyx\n").unwrap();
    let files = FileServer::new(server.folder.path());
    for body in [file.display().to_string(), files.url("board.txt")] {
        let response = server.post("/api/read", body);
        assert!(!response.body.contains("xyz"), "{}", response.body);
    }
}

#[test]
fn size_time_and_pending_jobs_are_capped() {
    let server = Server::start(&["--max-body", "10kB", "--max-pending", "2", "--time-limit", "10m", "--threads", "1"]);
    assert_refused(&server.post("/api/jobs", "ab\n".repeat(1 << 20)), 413, "10000 bytes");
    assert_refused(&server.post("/api/jobs", "ab\nba\n\n".repeat(3)), 413, "more than 2 boards");
    for id in ["first", "second", "first"] {
        answer(&server.post("/api/jobs", hard_job(id)), 202);
    }
    let refusal = server.post("/api/jobs", job("third", 1));
    assert_refused(&refusal, 429, "limit of 2");
    assert!(refusal.headers.contains_key("retry-after"));
    answer(&server.delete("/api/jobs/second"), 200);
    answer(&server.post("/api/jobs", job("third", 1)), 202);

    let server = Server::start(&["--time-limit", "50ms"]);
    let outcome = winning(&server.post("/api/jobs?wait=2m&time_limit=1h", hard_job("greedy")));
    assert!(outcome.status == Status::Bounded && outcome.warnings[0].contains("cut to 50ms"));
}

#[test]
fn text_that_a_terminal_would_act_on_is_escaped() {
    let server = Server::start(&[]);
    let id = "a\u{202e}b\u{9b}";
    let answers =
        [server.post("/api/jobs?wait=2m", job(id, 1)), server.get("/api/jobs"), server.get("/api/jobs/%C2%9B")];
    assert_eq!(answers[0].json()["id"], id);
    assert!(answers.iter().all(|answer| answer.body.is_ascii()), "{answers:?}");
}

#[test]
fn a_start_that_would_be_unsafe_is_refused() {
    let server = Server::start(&[]);
    for (arguments, code, cause) in [
        (&["--allow-origin", "*"][..], 2, "one site"),
        (&["--notify", "ntfy.sh/topic"], 2, "http or https"),
        (&["--source", "a=one.txt", "--source", "A=two.txt"], 2, "two sources"),
        (&["--retention", "30"], 2, "30d"),
        (&["--listen", "127.0.0.1:0"], 1, "another floodq serve"),
        (&["--listen", server.url.trim_start_matches("http://")], 1, "cannot listen"),
    ] {
        let process = Process::spawn(serve(&server.folder).args(arguments));
        assert_eq!(process.wait().code(), Some(code));
        assert!(process.stderr().contains(cause), "{}", process.stderr());
    }
}
