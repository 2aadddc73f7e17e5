//! The page in real browsers, both served by `floodq serve` and as a static folder.

mod accessibility;
mod chromium;
mod drawing;
mod firefox;
mod games;
mod installed;
mod intake;
mod keeping;
mod main_path;
mod phones;
mod results;
mod searches;
mod state;
mod tab;
mod truth;

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Board, Puzzle};
use floodq_solver::Solver;
use floodq_tests::{FileServer, repository, wait_until};
use serde_json::json;

use self::chromium::Chromium;
use self::tab::Tab;
use super::{Server, pictures};

const PHONE: [u32; 2] = [390, 844];
const DESKTOP: [u32; 2] = [1280, 900];

/// The static page: the folder that `FLOODQ_TEST_PAGE` names, or else a fresh build.
static STATIC_PAGE: LazyLock<PathBuf> = LazyLock::new(|| {
    std::env::var_os("FLOODQ_TEST_PAGE").map(PathBuf::from).unwrap_or_else(|| {
        // The variables of the cargo that runs the tests must not reach the one that builds the page.
        let inherited = std::env::vars_os().filter(|(name, _)| {
            let name = name.to_string_lossy();
            name == "CARGO_HOME" || !(name.starts_with("CARGO") || name == "LD_LIBRARY_PATH")
        });
        let built = Command::new(repository("page/build-static")).env_clear().envs(inherited).output().unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        repository("target/page")
    })
});

/// Runs `scenario` on the served page and then on the static one. It gets the server, if there is one.
fn on_both_pages(size: [u32; 2], scenario: impl Fn(&Tab<Chromium>, Option<&Server>)) {
    let (server, files) = (Server::start(&["--threads", "1", "--time-limit", "10m"]), FileServer::new(&*STATIC_PAGE));
    let browser = Chromium::start(size);
    for (url, server) in [(format!("{}/", server.url), Some(&server)), (files.url(""), None)] {
        eprintln!("On the {} page", if server.is_some() { "served" } else { "static" });
        let tab = Tab::open(browser.clone(), &url);
        scenario(&tab, server);
        tab.assert_sound();
    }
}

fn optimum(board: &Board) -> usize {
    Solver::new().solve(&Puzzle::new(board).unwrap()).unwrap().moves.len()
}

fn random_board(size: usize, colors: usize, seed: u64) -> Board {
    RandomBoards::new(size, size, colors, seed).unwrap().next().unwrap()
}

/// A board that no search proves before its time is up.
fn hard_board() -> Board {
    random_board(37, 10, 1)
}
