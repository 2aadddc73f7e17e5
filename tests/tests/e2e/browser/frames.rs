//! Games and banners in frames of other origins.

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use floodq_tests::{FileServer, Process, Program};

use super::{GameServer, ROWS, Sandbox, board, pattern};

/// The game is on another site, so it has a process of its own. The banner is on another port, and shares the page's.
#[test]
fn a_framed_game_is_started_and_played_once_a_framed_banner_is_answered() {
    let (game, sandbox) = (GameServer::new(), Sandbox::new());
    let buttons = "<button onclick=\"parent.postMessage('no', '*')\">Reject all</button><button>Accept all</button>";
    let banner = FileServer::with_router(Router::new().route("/", get(Html(buttons))));
    let page = format!(
        "<h1>A portal</h1><iframe src='{}' width=700 height=700 style='margin: 40px 150px; padding: 30px'></iframe>\
         <iframe id=banner src='{}' style='position: fixed; inset: 0; width: 100%; height: 100%; background: white'></iframe>\
         <script>onmessage = () => {{ banner.style.cssText += 'inset: auto 0 0 auto; width: 30px; height: 10px' }}</script>",
        game.url("gate=Avaa&dialog=OK&limit=30&counter").replace("127.0.0.1", "localhost"),
        banner.url(""),
    );
    let portal = FileServer::with_router(Router::new().route("/", get(Html(page))));
    let arguments = ["play", "--json", &portal.url(""), "--click", "#gate"];
    let outcome = Process::spawn(sandbox.around(Program::Cli.command()).args(arguments)).outcomes().remove(0);
    assert!(outcome.won == Some(true) && game.played().ends_with('!'), "{outcome:?}");
    let read = outcome.board.unwrap();
    assert_eq!((pattern(&read), read.quota), (pattern(&board(ROWS)), Some(30)));
}
