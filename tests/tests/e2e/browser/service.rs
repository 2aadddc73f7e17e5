//! `floodq-scraper`, on a real broker.

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use floodq_browser::Options;
use floodq_browser::devtools::Browser;
use floodq_common::{Outcome, Status};
use floodq_queue::{Broker, OutcomeLog};
use floodq_tests::{FileServer, Process, Program, Proxy, TIMEOUT, Vhost, repository};
use floodq_vision::Picture;

use super::{GameServer, ROWS, Sandbox};

const OTHER_ROWS: &str = "dcbadc/cadbcd/bdacba/acbdaa/dbcabd/cabbca";

fn scraper(sandbox: &Sandbox, vhost: &Vhost) -> Command {
    let mut command = sandbox.around(Program::Scraper.on(vhost));
    command.env("FLOODQ_PUBLISH_TIMEOUT", "2m");
    command
}

fn captures(scraper: &Process, source: &str, result: &str) -> f64 {
    scraper.metrics().sum("floodq_scraper_captures_total", &[("source", source), ("result", result)])
}

fn await_captures(scraper: &Process, source: &str, result: &str, count: f64) {
    scraper.wait_for(&format!("{count} {result} from {source}"), || {
        (captures(scraper, source, result) >= count).then_some(())
    });
}

fn await_ids(scraper: &Process, count: usize) {
    scraper.wait_for(&format!("{count} jobs"), || (scraper.stdout().lines().count() >= count).then_some(()));
}

#[tokio::main(flavor = "current_thread")]
async fn queued_jobs(vhost: &Vhost) -> u32 {
    Broker::at(&vhost.url(), "test").unwrap().depths().await.unwrap().interactive
}

/// A screenshot of `rows` on a white page. With no rows, the page is empty.
fn save_picture(path: &Path, rows: &str) {
    let rows: Vec<&[u8]> = rows.split('/').map(str::as_bytes).collect();
    let shades = [[217, 66, 58], [58, 112, 217], [63, 166, 83], [240, 208, 64]];
    let pixels = (0..320 * 320usize).flat_map(|index| {
        let cell =
            rows.get((index / 320 / 40).wrapping_sub(1)).and_then(|row| row.get((index % 320 / 40).wrapping_sub(1)));
        cell.map_or([255; 3], |letter| shades[usize::from(letter - b'a')])
    });
    fs::write(path, Picture::from_rgb(320, 320, pixels.collect()).unwrap().to_png()).unwrap();
}

/// Presses the outcome's colors by name in the example page, with none of floodq's help, and gives its status line.
async fn replay(sandbox: &Sandbox, url: &str, outcome: &Outcome) -> String {
    let options = Options { browser: Some(sandbox.path().join("browser")), ..Options::default() };
    let browser = Browser::launch(&options, &[]).await.unwrap();
    let page = browser.new_page().await.unwrap();
    page.goto(url).await.unwrap();
    let board = outcome.board.as_ref().unwrap();
    let names: Vec<String> = outcome.moves.as_ref().unwrap().iter().map(|step| board.label(step.color)).collect();
    let script = format!(
        "{names:?}.forEach((name) => document.getElementById(name).click()); document.getElementById('status').innerText"
    );
    page.evaluate(&script).await.unwrap().as_str().unwrap().into()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_page_goes_through_the_scraper_and_two_workers_and_the_moves_win_in_it() {
    let (vhost, sandbox, server) = (Vhost::new(), Sandbox::new(), FileServer::new(repository("examples/page")));
    let workers = [(); 2].map(|()| Process::spawn(Program::Solver.on(&vhost).args(["--threads", "1"])));
    workers.iter().for_each(Process::wait_until_ready);
    let urls = ["?seed=7", "?seed=8"].map(|query| server.url(query));
    let ids = Process::spawn(scraper(&sandbox, &vhost).args(&urls).args(["--profile", "ponder"])).success();
    sandbox.assert_nothing_is_left();

    let mut results = OutcomeLog::start(&Broker::at(&vhost.url(), "test").unwrap(), Default::default());
    let (mut unanswered, mut names) = (urls.to_vec(), Vec::new());
    while !unanswered.is_empty() {
        let outcome = tokio::time::timeout(TIMEOUT, results.next()).await.unwrap().outcomes().remove(0);
        assert!(outcome.status == Status::Optimal && ids.lines().any(|id| id == outcome.id), "{outcome:?}");
        let url = outcome.board.as_ref().unwrap().name.as_ref().unwrap();
        assert_eq!(replay(&sandbox, url, &outcome).await, format!("You won in {} moves!", outcome.length.unwrap()));
        unanswered.retain(|other| other != url);
        names.push(outcome.meta.unwrap()["floodq_source"].as_str().unwrap().to_owned());
    }
    names.sort();
    assert_eq!(names, ["ponder", "ponder-seed-8"]);
}

#[test]
fn a_schedule_outlasts_a_browser_crash_and_a_dead_source_and_publishes_a_board_once() {
    let (vhost, sandbox, server) = (Vhost::new(), Sandbox::new(), GameServer::new());
    let (slow, missing) = (server.url("draw=canvas&shuffle=1500"), sandbox.path().join("missing.png"));
    let run = Process::spawn(scraper(&sandbox, &vhost).arg(slow).arg(missing).args(["--every", "1s"]));
    let first = run.wait_for("a browser", || sandbox.browsers().pop());
    assert!(Command::new("kill").args(["-KILL", &first]).status().unwrap().success());

    await_captures(&run, "page-1", "unchanged", 1.0);
    assert_eq!([captures(&run, "page-1", "failed"), captures(&run, "page-1", "new")], [1.0, 1.0]);
    assert!(captures(&run, "picture-2", "failed") >= 2.0);
    let (metrics, page) = (run.metrics(), [("source", "page-1")]);
    assert!(metrics.sum("floodq_scraper_confidence_ratio", &page) >= 0.8);
    assert!(metrics.sum("floodq_scraper_last_success_timestamp_seconds", &page) > 1e9);
    assert!(metrics.sum("floodq_scraper_capture_duration_seconds_sum", &page) > 1.5);
    await_ids(&run, 1);
    assert!(run.terminate().success());
    assert_eq!(queued_jobs(&vhost), 1);
    sandbox.assert_nothing_is_left();
}

#[test]
fn a_watched_folder_loses_no_board_to_an_outage_and_keeps_few_failures() {
    let (vhost, sandbox, folder) = (Vhost::new(), Sandbox::new(), tempfile::tempdir().unwrap());
    let proxy = Proxy::to(&vhost.url());
    let options = ["--amqp-url", &proxy.url(), "--keep-failures", "2", "--watch"];
    let run = Process::spawn(scraper(&sandbox, &vhost).args(options).arg(folder.path()));
    run.wait_until_ready();
    let limit = format!("vhost-limits/{}/max-connections", vhost.name());
    assert_eq!(vhost.api("PUT", &limit, Some(&serde_json::json!({"value": 0}))).status, 204);
    proxy.cut();
    for (name, rows) in [("a", ROWS), ("b", ""), ("c", ""), ("d", ""), ("e", OTHER_ROWS), ("copy", ROWS)] {
        save_picture(&folder.path().join(format!("{name}.png")), rows);
    }
    for (result, count) in [("new", 2.0), ("unchanged", 1.0), ("failed", 3.0)] {
        await_captures(&run, "folder-1", result, count);
    }
    assert_eq!((sandbox.files("state/outbox"), sandbox.files("state/failures"), run.stdout().len()), (2, 2, 0));
    assert_eq!(run.metrics().sum("floodq_scraper_outbox_jobs", &[]), 2.0);

    assert_eq!(vhost.api("DELETE", &limit, None).status, 204);
    await_ids(&run, 2);
    assert!(run.terminate().success());
    assert_eq!((sandbox.files("state/outbox"), queued_jobs(&vhost)), (0, 2));
}

#[test]
fn a_single_run_leaves_its_board_to_the_next_when_the_broker_is_away() {
    let (vhost, sandbox) = (Vhost::new(), Sandbox::new());
    let (picture, mute) = (sandbox.path().join("board.png"), TcpListener::bind("127.0.0.1:0").unwrap());
    save_picture(&picture, ROWS);
    let options = ["--amqp-url", &format!("amqp://{}", mute.local_addr().unwrap()), "--publish-timeout", "100ms"];
    let away = Process::spawn(scraper(&sandbox, &vhost).arg(&picture).args(options));
    assert_eq!((away.wait().code(), away.stdout().as_str()), (Some(1), ""));
    away.wait_for_log("the next run will send");

    save_picture(&picture, OTHER_ROWS);
    let published = |options: &[&str]| {
        Process::spawn(scraper(&sandbox, &vhost).arg(&picture).args(options)).success().lines().count()
    };
    assert_eq!([published(&[]), published(&[]), published(&["--force"])], [2, 0, 1]);
    assert_eq!(queued_jobs(&vhost), 3);
}

#[test]
fn a_failing_page_is_retried_and_fails_the_run_but_not_the_other_source() {
    let (vhost, sandbox, server) = (Vhost::new(), Sandbox::new(), GameServer::new());
    let picture = sandbox.path().join("board.png");
    save_picture(&picture, ROWS);
    let run =
        Process::spawn(scraper(&sandbox, &vhost).arg(server.server.url("gone")).arg(picture).args(["--retries", "1"]));
    assert_eq!((run.wait().code(), run.stdout().lines().count()), (Some(1), 1));
    assert_eq!((sandbox.browsers().len(), sandbox.files("state/failures")), (2, 2));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_board_in_doubt_is_published_to_be_refused_until_its_doubts_are_accepted() {
    let (vhost, sandbox, server) = (Vhost::new(), Sandbox::new(), GameServer::new());
    let _worker = Process::spawn(Program::Solver.on(&vhost).args(["--threads", "1"]));
    let mut results = OutcomeLog::start(&Broker::at(&vhost.url(), "test").unwrap(), Default::default());
    for (options, code, status) in [(&[][..], 1, Status::Invalid), (&["--accept-doubts"], 0, Status::Optimal)] {
        let run = Process::spawn(scraper(&sandbox, &vhost).arg(server.url("draw=canvas&boxed")).args(options));
        assert_eq!(run.wait().code(), Some(code), "{}", run.stderr());
        let outcome = tokio::time::timeout(TIMEOUT, results.next()).await.unwrap().outcomes().remove(0);
        assert!(outcome.status == status && outcome.doubts.iter().any(|doubt| doubt.kind == "clipped"), "{outcome:?}");
        assert!(!outcome.assumed.is_empty());
    }
    assert_eq!((sandbox.browsers().len(), sandbox.files("state/failures")), (2, 1));
}

#[test]
fn a_server_solves_every_picture_of_a_folder_once() {
    let (sandbox, folder) = (Sandbox::new(), tempfile::tempdir().unwrap());
    for (name, rows) in [("a", ROWS), ("b", OTHER_ROWS), ("copy", ROWS)] {
        save_picture(&folder.path().join(format!("{name}.png")), rows);
    }
    for (new, unchanged) in [(2.0, 1.0), (0.0, 3.0)] {
        let mut command = Program::Cli.command();
        command.args(["serve", "--listen", "0", "--source"]).arg(folder.path()).arg("--data-dir").arg(sandbox.path());
        let run = Process::spawn(&mut command);
        let count = |result| run.metrics().sum("floodq_web_captures_total", &[("result", result)]);
        run.wait_for("three looks", || (count("new") + count("unchanged") >= 3.0).then_some(()));
        assert_eq!((count("new"), count("unchanged")), (new, unchanged));
        assert!(run.terminate().success());
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let wrong: [&[&str]; 5] =
        [&[], &["a.png", "--every", "0s"], &["a.png", "--daily", "25:00"], &["ftp://host/a"], &["missing.toml"]];
    for arguments in wrong {
        let run = Process::spawn(Sandbox::new().around(Program::Scraper.command()).args(arguments));
        assert_eq!(run.wait().code(), Some(2), "{arguments:?}");
    }
}
