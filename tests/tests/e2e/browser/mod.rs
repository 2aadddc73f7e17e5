//! Pages in real Chromium: reading them, playing them, and the scraper as a service.

mod capture;
mod files;
mod frames;
mod own_browser;
mod play;
mod service;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::RawQuery;
use axum::response::Html;
use axum::routing::get;
use floodq_common::{Board, Puzzle};
use floodq_tests::{FileServer, chromium, repository, wait_until};
use tempfile::TempDir;

/// Six by six, in four colors. A few neighbors are alike, since a board with none is dealt for two players.
const ROWS: &str = "abcdab/cadbcd/bdacba/acbdaa/dbcabd/cabbca";

fn board(rows: &str) -> Board {
    Board::new(rows.split('/'))
}

/// Each cell's color, numbered by first appearance, so that letters do not matter.
fn pattern(board: &Board) -> Vec<Vec<usize>> {
    let puzzle = Puzzle::new(board).unwrap();
    let number = |color| puzzle.colors().iter().position(|&known| known == color).unwrap();
    board.rows.iter().map(|row| row.chars().map(number).collect()).collect()
}

/// Serves tests/pages/game.html, and hears from it what was played.
struct GameServer {
    server: FileServer,
    played: Arc<Mutex<String>>,
    /// After each win, the streaks in the cookie and in storage.
    streaks: Arc<Mutex<Vec<String>>>,
}

impl GameServer {
    fn new() -> Self {
        let played = Arc::new(Mutex::new(String::new()));
        let heard = played.clone();
        let hear = move |RawQuery(moves): RawQuery| async move {
            let (mut longest, moves) = (heard.lock().unwrap(), moves.unwrap());
            if moves.len() > longest.len() {
                *longest = moves;
            }
        };
        let streaks = Arc::new(Mutex::new(Vec::new()));
        let counted = streaks.clone();
        let count = move |RawQuery(streak): RawQuery| async move { counted.lock().unwrap().extend(streak) };
        let file = |name: &str| fs::read_to_string(repository("tests/pages").join(name)).unwrap();
        let routes = Router::new().route("/", get(Html(file("game.html")))).route("/game.js", get(file("game.js")));
        Self {
            server: FileServer::with_router(routes.route("/played", get(hear)).route("/streak", get(count))),
            played,
            streaks,
        }
    }

    /// The first `rows` in `query` counts, so a test may give its own.
    fn url(&self, query: &str) -> String {
        self.server.url(&format!("?{query}&rows={ROWS}"))
    }

    /// The page's own letter for each move, and then `!` if it was won.
    fn played(&self) -> String {
        self.played.lock().unwrap().clone()
    }
}

/// A Chromium that can resolve no host and notes its process ids, with a folder for its profiles.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("tmp")).unwrap();
        let sandbox = Self(folder);
        sandbox.run_first("");
        sandbox
    }

    /// Has the browser's script run these `lines` before it starts Chromium.
    fn run_first(&self, lines: &str) {
        let (path, browser) = (self.path().display(), chromium());
        let rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";
        let script =
            format!("#!/bin/sh\n{lines}\necho $$ >>'{path}/ids'\nexec '{}' '{rules}' \"$@\"\n", browser.display());
        // Another thread's child could hold a file that we wrote open, and then it could not be run.
        fs::write(self.path().join("script"), script).unwrap();
        assert!(Command::new("cp").args(["script", "browser"]).current_dir(self.path()).status().unwrap().success());
        fs::set_permissions(self.path().join("browser"), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn around(&self, mut command: Command) -> Command {
        command.env("FLOODQ_BROWSER", self.path().join("browser")).env("TMPDIR", self.path().join("tmp"));
        command.env("FLOODQ_STATE_DIR", self.path().join("state")).env("FLOODQ_TIMEOUT", "2m");
        command
    }

    /// The process id of each browser started so far.
    fn browsers(&self) -> Vec<String> {
        fs::read_to_string(self.path().join("ids")).unwrap_or_default().lines().map(String::from).collect()
    }

    fn files(&self, folder: &str) -> usize {
        fs::read_dir(self.path().join(folder)).map_or(0, Iterator::count)
    }

    fn assert_nothing_is_left(&self) {
        assert!(!self.browsers().is_empty());
        let profiles = self.path().join("tmp").display().to_string();
        wait_until("the browser and its profile to go", || {
            let processes = Command::new("ps").args(["-A", "-ww", "-o", "args"]).output().unwrap().stdout;
            self.files("tmp") == 0 && !String::from_utf8_lossy(&processes).contains(&profiles)
        });
    }
}
