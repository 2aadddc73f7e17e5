//! Addresses that hold a file and not a page.

use axum::Router;
use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Redirect, Response};
use axum::routing::get;
use floodq_common::Status;
use floodq_tests::{FileServer, Process, Program};

use super::{GameServer, ROWS, Sandbox, board, pattern};

const EMOJI: &str = "🟥🟦🟩\n🟦🟩🟥\n🟥🟥🟦\n";
const SAME: &str = "abc/bca/aab";

#[test]
fn a_file_is_read_from_its_bytes_whatever_the_server_calls_it() {
    let (sandbox, game) = (Sandbox::new(), GameServer::new());
    let path = sandbox.path().join("board");
    std::fs::write(&path, EMOJI).unwrap();
    let packed = std::process::Command::new("gzip").arg("-c").arg(&path).output().unwrap().stdout;
    let page = format!("<!doctype html><meta http-equiv=refresh content='0;url={}'>", game.url(""));
    let server = FileServer::with_router(
        Router::new()
            .route("/no-charset", get(([(CONTENT_TYPE, "text/plain")], EMOJI)))
            .route("/board.csv", get(([(CONTENT_TYPE, "text/csv")], "1,2,3\n2,3,1\n1,1,2\n")))
            .route("/board.gz", get(([(CONTENT_TYPE, "application/gzip")], packed)))
            .route("/moved", get(async || Redirect::to("/board.gz")))
            .route("/untyped-page", get(async || Response::new(Body::from(page)))),
    );
    let mut urls = ["untyped-page", "no-charset", "board.csv", "moved"].map(|name| server.url(name)).to_vec();
    urls.push(format!("file://{}", path.display()));
    let outcomes =
        Process::spawn(sandbox.around(Program::Cli.command()).args(["solve", "--json"]).args(urls)).outcomes();
    assert!(outcomes.iter().all(|outcome| outcome.status == Status::Optimal), "{outcomes:?}");
    let read = Vec::from_iter(outcomes.iter().map(|outcome| pattern(outcome.board.as_ref().unwrap())));
    assert_eq!(read, [ROWS, SAME, SAME, SAME, SAME].map(|rows| pattern(&board(rows))));
    sandbox.assert_nothing_is_left();
}

#[test]
fn a_file_that_is_too_large_or_missing_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    let server = FileServer::with_router(Router::new().route("/large", get(async || vec![b'a'; 33 << 20])));
    let arguments = ["solve", "--json", &server.url("large"), "file:///no/such/page.html"];
    let outcomes = Process::spawn(sandbox.around(Program::Cli.command()).args(arguments)).outcomes();
    for (outcome, cause) in outcomes.iter().zip(["more than 32 MiB", "No such file"]) {
        assert!(outcome.error.as_ref().unwrap().contains(cause), "{outcome:?}");
    }
    assert_eq!(outcomes.len(), 2);
}
