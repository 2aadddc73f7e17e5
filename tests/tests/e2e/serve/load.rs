//! The server under load, and on a full disk.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use floodq_tests::wait_until;

use super::*;

const MIB: usize = 1 << 20;

fn connect(server: &Server) -> TcpStream {
    TcpStream::connect(server.url.trim_start_matches("http://")).unwrap()
}

/// Sends the start of a request whose body has `length` bytes.
fn begin(server: &Server, path: &str, length: usize, body: &[u8]) -> TcpStream {
    let mut stream = connect(server);
    write!(stream, "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n").unwrap();
    stream.write_all(body).unwrap();
    stream
}

#[track_caller]
fn assert_peak_below(server: &Server, mebibytes: usize) {
    let peak = server.process.peak_memory().unwrap_or(0) as usize / MIB;
    assert!(peak < mebibytes, "the server held {peak} MiB");
}

#[test]
fn unfinished_uploads_share_a_budget_and_small_requests_pass_them() {
    let (server, body) = (Server::start(&[]), vec![b'a'; 15 * MIB]);
    let uploads = Vec::from_iter((0..40).map(|_| begin(&server, "/api/jobs", 16 * MIB, &body)));
    assert_refused(&server.post("/api/jobs", &body), 429, "busy");
    winning(&server.post("/api/jobs?wait=2m", job("small", 1)));
    assert_peak_below(&server, 300);
    drop(uploads);
    wait_until("the budget to be free", || server.post("/api/jobs", &body).status != 429);
}

#[test]
fn a_small_gzip_cannot_unpack_past_the_budget() {
    let server = Server::start(&[]);
    let board = json!({"board": {"rows": ["ab"], "name": "x".repeat(MIB)}}).to_string() + "\n";
    let zipped = server.folder.path().join("boards");
    std::fs::write(&zipped, board).unwrap();
    Process::spawn(Command::new("gzip").arg(&zipped)).success();
    let file = std::fs::read(zipped.with_extension("gz")).unwrap().repeat(2000);
    assert_refused(&server.post("/api/jobs", file), 413, "send it in parts");
    assert_peak_below(&server, 200);
}

#[test]
fn replies_that_nobody_reads_share_the_budget() {
    let server = Server::start(&[]);
    for id in 0..8 {
        let job = json!({"board": {"rows": ["ab"], "name": "x".repeat(MIB)}}).to_string();
        winning(&server.post(&format!("/api/jobs?wait=2m&id={id}"), job));
    }
    let ask = |_| {
        let mut stream = connect(&server);
        stream.write_all(b"GET /api/jobs HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        stream.read_exact(&mut [0; 12]).unwrap();
        stream
    };
    let unread = Vec::from_iter((0..24).map(ask));
    winning(&server.post("/api/jobs?wait=2m", job("small", 1)));
    assert_peak_below(&server, 200);
    drop(unread);
}

#[test]
fn idle_connections_give_way() {
    let server = Server::start(&[]);
    let mut idle = Vec::from_iter((0..850).map(|_| connect(&server)));
    assert_eq!(server.get("/healthz").status, 200);
    // It has been closed already, long before its own time was up.
    idle[0].set_read_timeout(Some(Duration::from_secs(5))).unwrap();
    assert_eq!(idle[0].read(&mut [0]).unwrap(), 0);
}

/// There is one thread, and the batch would hold it for longer than the test waits.
#[test]
fn a_single_board_does_not_wait_for_a_batch() {
    let server = Server::start(&["--threads", "1", "--time-limit", "10m"]);
    for id in ["first", "second"] {
        answer(&server.post("/api/jobs?batch=long", hard_job(id)), 202);
    }
    let is_searched = |id| server.get(&format!("/api/jobs/{id}")).json().get("progress").is_some();
    wait_until("the batch to begin", || is_searched("first"));
    winning(&server.post("/api/jobs?wait=2m", job("single", 1)));
    assert!(is_searched("first") && !is_searched("second"));
}

/// A limit on the size of its files stands in for the disk.
#[test]
fn a_full_disk_fails_readiness_until_there_is_room() {
    let (folder, mut shell) = (TempDir::new().unwrap(), Command::new("sh"));
    let script = r#"trap '' XFSZ; ulimit -S -f 2000; exec "$0" serve --no-token --data-dir "$@""#;
    let server =
        Server::run(shell.env_clear().args(["-c", script]).arg(Program::Cli.path()).arg(folder.path()), folder);
    let post = || server.post("/api/jobs", "ab\nba\n\n".repeat(500));
    wait_until("the disk to be full", || post().status == 503);
    let writable = || server.process.metrics().sum("floodq_web_archive_writable", &[]);
    let ready = server.get("/readyz");
    assert!(ready.status == 503 && ready.body.contains("disk") && writable() == 0.0, "{ready:?}");
    assert_eq!([server.get("/healthz").status, server.get("/api/jobs").status], [200, 200]);

    Process::spawn(Command::new("prlimit").args(["--fsize=unlimited", "--pid", &server.process.id().to_string()]))
        .success();
    server.process.wait_until_ready();
    winning(&server.post("/api/jobs?wait=2m", job("after", 1)));
    assert_eq!(writable(), 1.0);
}
