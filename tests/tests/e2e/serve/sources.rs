//! Watched sources: their links, their feed, and the notices that a receiver on loopback gets.

use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{StatusCode, Uri};
use floodq_tests::{FileServer, chromium, repository, wait_for, wait_until};

use super::*;

/// Takes notices at any path, unless it is told to answer with an error.
struct Receiver {
    server: FileServer,
    status: Arc<AtomicU16>,
    taken: Arc<Mutex<Vec<(String, String)>>>,
}

impl Receiver {
    fn new() -> Self {
        let (status, taken) = (Arc::new(AtomicU16::new(200)), Arc::new(Mutex::new(Vec::new())));
        let shared = (status.clone(), taken.clone());
        let receive = move |uri: Uri, body: String| async move {
            let status = StatusCode::from_u16(shared.0.load(Ordering::SeqCst)).unwrap();
            if status.is_success() {
                shared.1.lock().unwrap().push((uri.path().to_owned(), body));
            }
            status
        };
        Self { server: FileServer::with_router(Router::new().fallback(axum::routing::post(receive))), status, taken }
    }

    /// The bodies that came to `path`, once there are at least `count`.
    fn bodies(&self, path: &str, count: usize) -> Vec<String> {
        wait_for("a notice", || {
            let taken = self.taken.lock().unwrap();
            let bodies = taken.iter().filter(|(to, _)| to == path).map(|(_, body)| body.clone());
            Some(Vec::from_iter(bodies)).filter(|bodies| bodies.len() >= count)
        })
    }
}

/// The link to the latest board of a source, once its stable address has been seen to lead to the page.
fn destination(server: &Server, source: &str) -> String {
    let agent = ureq::Agent::config_builder().proxy(None).max_redirects(0).build().new_agent();
    let response = agent.get(format!("{}/sources/{source}", server.url)).call().unwrap();
    assert_eq!(response.headers()["location"], format!("/#/source/{source}"));
    let sources = server.request("GET", "/api/sources", &[("Authorization", "Bearer secret")], "").json();
    format!("/#/play/{}", sources["sources"][0]["job"].as_str().unwrap_or_default())
}

fn replace(file: &std::path::Path, board: &str) {
    std::fs::write(file.with_extension("new"), board).unwrap();
    std::fs::rename(file.with_extension("new"), file).unwrap();
}

#[test]
fn each_new_board_is_told_once_across_an_outage_and_a_restart() {
    let (receiver, site) = (Receiver::new(), TempDir::new().unwrap());
    let file = site.path().join("today.txt");
    let (source, hook) = (format!("daily={}", file.display()), receiver.server.url("topic-secret"));
    let arguments =
        ["--source", &source, "--every", "100ms", "--notify", &hook, "--public-url", "https://flood.example/"];
    let server = Server::start(&arguments);
    wait_until("the failure to show", || server.get("/api/sources").body.contains("today.txt"));
    assert_eq!(destination(&server, "daily"), "/#/play/");

    replace(&file, "abc");
    let first = receiver.bodies("/topic-secret", 1).remove(0);
    let link = destination(&server, "daily");
    assert_eq!(
        first,
        format!("daily: 2 moves, proven shortest (fixed rules, from the cell 0,0).\nhttps://flood.example{link}")
    );
    assert_eq!(winning(&server.get(&link.replace("/#/play/", "/api/jobs/"))).length, Some(2));

    receiver.status.store(503, Ordering::SeqCst);
    replace(&file, "abcd");
    server.process.wait_for_log("a notice failed");
    assert!(!server.process.stderr().contains("topic-secret"));
    let folder = server.kill();
    receiver.status.store(200, Ordering::SeqCst);
    let server = Server::start_in(folder, &arguments);
    receiver.bodies("/topic-secret", 2);
    wait_until("the board to be seen again", || {
        server.process.metrics().sum("floodq_web_captures_total", &[("result", "unchanged")]) > 0.0
    });
    replace(&file, "abcde");
    let lengths = Vec::from_iter(receiver.bodies("/topic-secret", 3).iter().map(|body| body[..14].to_owned()));
    assert_eq!(lengths, ["daily: 2 moves", "daily: 3 moves", "daily: 4 moves"]);
    assert_ne!(destination(&server, "daily"), link);

    let feed = server.get("/sources/daily/feed.atom").body;
    assert!(feed.matches("<entry>").count() == 3 && feed.contains(&format!("https://flood.example{link}")), "{feed}");
    assert_refused(&server.get("/sources/weekly"), 404, "no source");
}

#[test]
fn a_page_is_watched_and_slack_and_discord_get_their_forms() {
    let (receiver, site) = (Receiver::new(), FileServer::new(repository("tests/pages")));
    let source = format!("game={}", site.url("game.html?rows=abcdab/cadbcd/bdacba/acbdaa/dbcabd/cabbca"));
    let [slack, discord] = ["slack", "discord"].map(|name| format!("{name}={}", receiver.server.url(name)));
    let browser = chromium().display().to_string();
    let mut arguments = vec!["--source", &source, "--browser", &browser, "--no-sandbox", "--token", "secret"];
    arguments.extend(["--notify", &slack, "--notify", &discord, "--notify-moves"]);
    let server = Server::start(&arguments);

    let link = format!("{}{}", server.url, {
        receiver.bodies("/slack", 1);
        destination(&server, "game")
    });
    for (path, field) in [("/slack", "text"), ("/discord", "content")] {
        let body: Value = serde_json::from_str(&receiver.bodies(path, 1)[0]).unwrap();
        let text = body[field].as_str().unwrap();
        assert!(text.contains("proven shortest") && text.contains("\nMoves: ") && text.ends_with(&link), "{text}");
    }
    let feed = |credentials| server.request("GET", "/feed.atom", &[("Authorization", credentials)], "");
    let (any_user, wrong) = (feed("Basic bWU6c2VjcmV0"), feed("Basic bWU6d3Jvbmc="));
    assert!(any_user.body.contains("proven shortest") && !any_user.body.contains("Moves:"), "{}", any_user.body);
    assert_eq!((wrong.status, wrong.headers["www-authenticate"].to_str().unwrap()), (401, "Basic realm=\"floodq\""));
}

#[test]
fn the_scrapers_sources_are_told_and_a_caller_cannot_pose_as_one() {
    let (receiver, vhost, pictures) = (Receiver::new(), Vhost::new(), TempDir::new().unwrap());
    let (_worker, hook) = (worker(&vhost), receiver.server.url("topic"));
    let server = Server::start(&["--amqp-url", &vhost.url(), "--notify", &hook]);
    winning(
        &server.post(
            "/api/jobs?wait=2m",
            json!({"board": {"rows": ["ab"]}, "meta": {"floodq_source": "fake"}}).to_string(),
        ),
    );

    let picture = pictures.path().join("daily.png");
    std::fs::write(&picture, pictures::color_flood().1).unwrap();
    let mut scraper = Program::Scraper.on(&vhost);
    let id = Process::spawn(scraper.arg(&picture).arg("--state-dir").arg(pictures.path().join("state"))).success();
    let notice = receiver.bodies("/topic", 1).remove(0);
    assert!(notice.starts_with("daily: ") && notice.ends_with(&destination(&server, "daily")), "{notice}");
    let sources = answer(&server.get("/api/sources"), 200)["sources"].clone();
    assert_eq!((sources.as_array().unwrap().len(), &sources[0]["job"]), (1, &json!(id.trim())));
}

#[test]
fn a_board_in_doubt_needs_a_look_and_a_webhook_that_is_gone_is_left_alone() {
    let (receiver, site) = (Receiver::new(), TempDir::new().unwrap());
    let file = site.path().join("today.json");
    let doubts = json!([{"kind": "covered", "message": "a \u{fffe}dialog covers it", "blocking": true}]);
    replace(&file, &json!({"board": {"rows": ["abc"]}, "doubts": doubts}).to_string());
    let (source, hook) = (file.display().to_string(), receiver.server.url("topic"));
    let server = Server::start(&["--source", &source, "--every", "100ms", "--notify", &hook]);
    let notice = receiver.bodies("/topic", 1).remove(0);
    assert!(notice.starts_with("today: The board needs a look") && notice.contains("dialog covers it"), "{notice}");

    let feed = |host| server.request("GET", "/feed.atom", &[("Host", host)], "").body;
    let ids = |feed: String| Vec::from_iter(feed.split("<id>").skip(1).map(|rest| rest[..45].to_owned()));
    assert!(feed("localhost").contains("dialog covers it") && !feed("localhost").contains('\u{fffe}'));
    assert_eq!((ids(feed("localhost")).len(), ids(feed("localhost"))), (2, ids(feed("127.0.0.1:1"))));

    replace(&file, "rules: two-player\nabcd\ncdab\nbadc");
    let notice = receiver.bodies("/topic", 2).remove(1);
    assert!(notice.starts_with("today: tap ") && notice.contains("(two-player rules)"), "{notice}");

    let count = |result| server.process.metrics().sum("floodq_web_notices_total", &[("result", result)]);
    for (status, board, dropped) in [(404, "ab\nba", 1.0), (200, "abc\nbca", 2.0)] {
        receiver.status.store(status, Ordering::SeqCst);
        replace(&file, board);
        wait_until("the notice to be given up", || count("dropped") == dropped);
    }
    assert_eq!((count("failed"), receiver.bodies("/topic", 0).len()), (0.0, 2));
}

#[test]
fn a_scraped_board_that_fails_is_told_of_and_tried_again() {
    let (receiver, vhost) = (Receiver::new(), Vhost::new());
    let server = Server::start(&["--amqp-url", &vhost.url(), "--notify", &receiver.server.url("topic")]);
    let faulty = Process::spawn(Program::Solver.on(&vhost).args(["--threads=1", "--tries=1", "--panic-on=today"]));
    let job = json!({"id": "today", "board": {"rows": ["abc"]}, "meta": {"floodq_source": "daily"}});
    server.process.wait_until_ready();
    Process::spawn_with_input(Program::Cli.on(&vhost).args(["submit", "-"]), job.to_string()).success();
    let first = receiver.bodies("/topic", 1).remove(0);
    assert!(first.starts_with("daily: The board could not be solved"), "{first}");
    faulty.terminate();
    let _worker = worker(&vhost);
    let second = receiver.bodies("/topic", 2).remove(1);
    assert!(second.starts_with("daily: 2 moves, proven shortest"), "{second}");
}
