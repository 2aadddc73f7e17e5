//! `floodq serve`, as its callers and its page's visitors meet it.

mod access;
mod api;
mod batches;
mod boards;
mod durability;
mod guards;
mod load;
mod page;
mod pictures;
mod sources;
mod tools;

use std::process::Command;

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Board, Game, Outcome, Puzzle};
use floodq_tests::http::{self, Response};
use floodq_tests::{Process, Program, Vhost};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A server on a free port, with an archive of its own.
struct Server {
    process: Process,
    url: String,
    /// What it printed for the user to open.
    link: String,
    folder: TempDir,
}

impl Server {
    fn start(arguments: &[&str]) -> Self {
        Self::start_in(TempDir::new().unwrap(), arguments)
    }

    /// It needs no token, unless `arguments` give one.
    fn start_in(folder: TempDir, arguments: &[&str]) -> Self {
        Self::spawn(folder, &[arguments, &["--no-token"]].concat())
    }

    /// A server as it starts by default: with a token that it made itself.
    fn with_own_token(arguments: &[&str]) -> Self {
        Self::spawn(TempDir::new().unwrap(), arguments)
    }

    fn spawn(folder: TempDir, arguments: &[&str]) -> Self {
        Self::run(serve(&folder).args(arguments), folder)
    }

    fn run(command: &mut Command, folder: TempDir) -> Self {
        let process = Process::spawn(command.args(["--listen", "127.0.0.1:0"]));
        let link = process.wait_for("the link", || Some(process.stdout().split_once('\n')?.0.to_owned()));
        Self { url: link.rsplit_once('/').unwrap().0.into(), link, process, folder }
    }

    /// Sends SIGKILL, and leaves the archive.
    fn kill(self) -> TempDir {
        self.process.kill();
        self.folder
    }

    fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Response {
        http::request(method, &format!("{}{path}", self.url), headers, body).unwrap()
    }

    fn get(&self, path: &str) -> Response {
        self.request("GET", path, &[], "")
    }

    fn post(&self, path: &str, body: impl AsRef<[u8]>) -> Response {
        self.request("POST", path, &[], body)
    }

    fn delete(&self, path: &str) -> Response {
        self.request("DELETE", path, &[], "")
    }

    /// The ids of the jobs that `query` lists, over all its pages.
    fn listed(&self, query: &str) -> Vec<String> {
        let (mut ids, mut cursor) = (Vec::new(), String::new());
        loop {
            let page = answer(&self.get(&format!("/api/jobs?{query}{cursor}")), 200);
            ids.extend(page["jobs"].as_array().unwrap().iter().map(|job| job["id"].as_str().unwrap().to_owned()));
            let Some(next) = page["next"].as_str() else { return ids };
            cursor = format!("&cursor={next}");
        }
    }
}

fn serve(folder: &TempDir) -> Command {
    let mut command = Program::Cli.command();
    command.arg("serve").arg("--data-dir").arg(folder.path());
    command
}

fn worker(vhost: &Vhost) -> Process {
    Process::spawn(Program::Solver.on(vhost).args(["--threads", "1"]))
}

fn job(id: &str, seed: u64) -> String {
    json!({"id": id, "board": RandomBoards::new(8, 8, 4, seed).unwrap().next()}).to_string()
}

/// A board that no search proves before its time is up.
fn hard_board() -> Board {
    RandomBoards::new(60, 60, 12, 1).unwrap().next().unwrap()
}

fn hard_job(id: &str) -> String {
    json!({"id": id, "board": hard_board(), "memory_limit_bytes": 64 << 20}).to_string()
}

#[track_caller]
fn answer(response: &Response, status: u16) -> Value {
    assert_eq!(response.status, status, "{}", response.body);
    response.json()
}

#[track_caller]
fn assert_refused(response: &Response, status: u16, cause: &str) {
    assert!(answer(response, status)["error"].as_str().unwrap().contains(cause), "{}", response.body);
}

/// The outcome, once the referee has seen its moves win.
#[track_caller]
fn winning(response: &Response) -> Outcome {
    let outcome: Outcome = serde_json::from_value(answer(response, 200)).unwrap();
    let puzzle = Puzzle::new(outcome.board.as_ref().unwrap()).unwrap();
    assert!(Game::after(&puzzle, outcome.moves.as_ref().unwrap()).unwrap().is_won());
    outcome
}
