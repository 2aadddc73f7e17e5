//! The player's own browser: a kept profile, one to attach to, a window, and a snap.

use std::fs;
use std::process::Command;

use floodq_tests::{Process, Program, Signal, free_port, http, tool, wait_until};

use super::{GameServer, ROWS, Sandbox, board, pattern};

const QUICK: &str = "rows=abca/abca/abca/abca&side=70&streak";

fn play(sandbox: &Sandbox, url: &str, options: &[&str]) -> Process {
    let mut command = sandbox.around(Program::Cli.command());
    Process::spawn(command.env("XDG_DATA_HOME", sandbox.path()).args(["play", "--json", url]).args(options))
}

#[test]
fn a_streak_lasts_in_a_kept_profile_and_a_schedule_plays_each_board_once() {
    let (game, sandbox) = (GameServer::new(), Sandbox::new());
    play(&sandbox, &game.url(QUICK), &["--browser-profile", "me"]).success();
    let run = play(&sandbox, &game.url(QUICK), &["--browser-profile", "me", "--every", "1s"]);
    run.wait_for("a second look", || run.stderr().contains("still shows the board that was won").then_some(()));
    run.signal(Signal::SIGINT);
    run.wait();
    assert_eq!(*game.streaks.lock().unwrap(), ["1,1", "2,2"]);
    sandbox.assert_nothing_is_left();
    assert!(sandbox.files("floodq/browser-profiles/me") > 0);
    assert_eq!(play(&sandbox, &game.url(QUICK), &["--browser-profile", "../me"]).wait().code(), Some(2));
}

#[test]
fn an_attached_browser_loses_no_tab_and_keeps_running() {
    let (game, sandbox, port) = (GameServer::new(), Sandbox::new(), free_port().to_string());
    let absent = play(&sandbox, &game.url(QUICK), &["--attach", &port]).outcomes().remove(0);
    assert!(absent.error.unwrap().contains("--remote-debugging-port"));

    let mut own = Command::new(sandbox.path().join("browser"));
    own.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--window-size=1000,900",
    ]);
    own.arg(format!("--user-data-dir={}", sandbox.path().join("own").display()));
    let own = Process::spawn(own.arg(format!("--remote-debugging-port={port}")).arg(game.url("mine")));
    own.wait_for("the browser", || own.stderr().contains("DevTools listening").then_some(()));
    play(&sandbox, &game.url(QUICK), &["--attach", &port]).success();
    assert_eq!((sandbox.browsers().len(), game.streaks.lock().unwrap().len()), (1, 1));
    wait_until("only the user's tab to be left", || {
        let tabs = http::get(&format!("http://127.0.0.1:{port}/json/list")).unwrap().body;
        tabs.contains("?mine") && !tabs.contains("streak")
    });
}

#[test]
fn a_window_shows_a_board_drawn_by_webgl() {
    let (game, sandbox) = (GameServer::new(), Sandbox::new());
    let mut command = sandbox.around(Command::new(tool("xvfb-run")));
    command
        .args(["--auto-servernum", "--server-args=-screen 0 1400x1200x24"])
        .arg(Program::Cli.command().get_program());
    let outcomes = Process::spawn(command.args(["solve", "--json", "--headed", &game.url("draw=webgl")])).outcomes();
    assert_eq!(outcomes[0].board.as_ref().map(pattern), Some(pattern(&board(ROWS))), "{outcomes:?}");
}

/// The script notes how it was started. A login needs a display, so there the script only pretends.
#[test]
fn a_browser_has_no_port_and_none_of_floodqs_variables() {
    let (game, sandbox) = (GameServer::new(), Sandbox::new());
    let notes = sandbox.path().join("notes");
    sandbox.run_first(&format!(
        "{{ echo \"$@\"; env; }} >'{}'; case $* in *--headless*) ;; *) exit;; esac",
        notes.display()
    ));
    for (arguments, debugging) in [(&["read"][..], &["--remote-debugging-pipe"][..]), (&["play", "--log-in"], &[])] {
        let mut command = sandbox.around(Program::Cli.command());
        command.env("XDG_DATA_HOME", sandbox.path()).env("FLOODQ_TOKEN", "s3cret");
        Process::spawn(command.args(arguments).args([&game.url(QUICK), "--browser-profile", "me"])).success();
        let notes = fs::read_to_string(&notes).unwrap();
        assert_eq!(Vec::from_iter(notes.split(' ').filter(|word| word.starts_with("--remote-debugging"))), debugging);
        assert!(notes.contains("\nXDG_DATA_HOME=") && !notes.contains("\nFLOODQ_"), "{arguments:?}");
    }
}

#[test]
fn a_browser_that_fails_is_quoted() {
    let (game, sandbox) = (GameServer::new(), Sandbox::new());
    sandbox.run_first("echo 'a library is missing' >&2; exit 1");
    for options in [&[][..], &["--log-in", "--browser-profile", "me"]] {
        let run = play(&sandbox, &game.url(QUICK), options);
        assert_eq!(run.wait().code(), Some(1));
        assert!((run.stdout() + &run.stderr()).contains("ended at once: a library is missing"));
    }
}

/// No snap can run here, so the script only says what Ubuntu's says, and notes its arguments.
#[test]
fn a_snaps_profile_lies_in_its_own_folder_and_is_removed() {
    let (game, sandbox) = (GameServer::new(), Sandbox::new());
    let home = sandbox.path().display();
    sandbox.run_first(&format!("# exec /snap/bin/chromium\necho \"$@\" >'{home}/arguments'"));

    let mut command = sandbox.around(Program::Cli.command());
    Process::spawn(command.env("HOME", sandbox.path()).args(["read", &game.url("")])).success();
    let arguments = fs::read_to_string(sandbox.path().join("arguments")).unwrap();
    assert!(arguments.contains(&format!("--user-data-dir={home}/snap/chromium/common/floodq-")), "{arguments}");
    wait_until("the profile to go", || sandbox.files("snap/chromium/common") == 0);
}
