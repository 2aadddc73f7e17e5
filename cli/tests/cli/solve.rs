//! `floodq solve`, and the printer behind it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::{command, floodq, run};

pub const SMALL: &str = "name: small\nquota: 3\naab\ncab\nccb\n";
pub const PINWHEEL: &str = "name: pinwheel\nrules: free\nquota: 2\naab\nbcb\nbaa\n";
const JOB: &str = "{\"board\":{\"rows\":[\"ab\",\"ca\"]}}\n";

/// A board that no search proves in a test's lifetime.
pub fn hard() -> String {
    floodq(&["generate", "--size", "70", "--colors", "9", "--seed", "1", "--no-quota"], "").stdout
}

fn spawn(arguments: &[&str]) -> Child {
    command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn next_line(reader: &mut impl BufRead) -> String {
    reader.lines().next().unwrap().unwrap()
}

#[test]
fn one_board_is_drawn_and_explained() {
    let run = floodq(&["solve", "-"], SMALL);
    assert_eq!((run.code, &*run.stderr), (0, ""));
    for line in [
        "0 [a] a  b",
        "2  c  c  b",
        "Rules        fixed, from the start 0,0",
        "Board        3x3 squares, 3 colors",
        "Optimum      2 moves, proven shortest",
        "Quota        3 can be met, with 1 move to spare",
    ] {
        assert!(run.stdout.lines().any(|found| found == line), "{line} in {}", run.stdout);
    }
}

#[test]
fn the_graph_and_the_states_are_told_on_request() {
    let stdout = floodq(&["solve", "-", "--stats"], SMALL).stdout;
    assert!(stdout.contains("3 colors, 3 regions, 3 edges\n") && stdout.contains("0 states expanded"), "{stdout}");
}

#[test]
fn a_template_prints_what_a_judge_wants() {
    let run = floodq(&["solve", "-", "--print", r"{length}\n{{{moves}}}"], "abc\nabc\n\nab\nab\n");
    assert_eq!(run.stdout, "2\n{b c}\n1\n{b}\n");
    let wrong = floodq(&["solve", "-", "--print", "{lenght}"], "");
    assert!(wrong.code == 2 && wrong.stderr.contains("not a known field"), "{wrong:?}");
}

#[test]
fn a_board_with_no_command_is_told_how_to_be_solved() {
    let run = floodq(&["shot.png"], "");
    assert!(run.code == 2 && run.stderr.contains("floodq solve shot.png"), "{run:?}");
}

#[test]
fn every_board_in_doubt_is_refused_or_marked() {
    let job = |id: &str| {
        let doubts = r#"[{"kind":"covered","message":"it is covered","blocking":true}]"#;
        format!(r#"{{"id":"{id}","board":{{"rows":["ab"]}},"assumed":["rules"],"doubts":{doubts}}}"#) + "\n"
    };
    let jobs = job("cut1.png") + &job("cut2.png");
    let blocked = floodq(&["solve", "-"], &jobs);
    assert!(blocked.code == 1 && blocked.stdout.matches("--accept-doubts").count() == 2, "{blocked:?}");
    let accepted = floodq(&["solve", "-", "--accept-doubts"], &jobs);
    assert_eq!((accepted.code, accepted.stdout.matches("(if read right)  (assuming fixed rules)").count()), (0, 2));
    assert!(accepted.stderr.contains("cut1.png: it is covered") && accepted.stderr.contains("cut2.png: it is covered"));
    for tool in [&["solve"][..], &["hint"], &["review", "--moves=b"]] {
        let run = |flags: &[&str]| floodq(&[tool, &["-"], flags].concat(), job("x"));
        assert!(run(&[]).code == 1 && run(&["--json"]).json_lines()[0]["status"] == "invalid", "{tool:?}");
        assert!(run(&["--accept-doubts"]).stdout.contains("proven shortest, if read right"), "{tool:?}");
    }
}

#[test]
fn color_follows_the_environment() {
    let stdout = |variables: &[(&str, &str)]| {
        let mut command = command(&["solve", "-"]);
        command.envs(variables.iter().copied());
        run(command, r##"{"rows":["ab"],"palette":{"a":{"name":"teal","rgb":"#5bbfba"}}}"##).stdout
    };
    assert!(!stdout(&[]).contains('\x1b'));
    assert!(!stdout(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\x1b'));
    assert!(stdout(&[("CLICOLOR_FORCE", "1")]).contains("\x1b[48;5;73m[a]"));
    assert!(stdout(&[("CLICOLOR_FORCE", "1"), ("COLORTERM", "truecolor")]).contains("\x1b[48;2;91;191;186m[a]"));
}

#[test]
fn triangles_show_which_way_they_point() {
    let stdout = floodq(&["solve", "-", "--steps"], "lattice: triangles\nrules: fixed\nabb.\nabbb\n").stdout;
    assert!(stdout.contains("\n0 [a]  <b||b>   .\n1  <a||b>  <b||b>\n"), "{stdout}");
    assert!(stdout.contains("Move 1 of 1: b\n") && stdout.contains("\n1  [a]|b>"), "{stdout}");
}

#[test]
fn hexagons_are_drawn_staggered_and_a_graph_as_a_list() {
    let report = |options: &[&str], board: &str| floodq(&[&["solve", "-"], options].concat(), board).stdout;
    assert!(report(&["--lattice", "hexagons"], "ab\nba\n").contains("\n0 [a]  b\n1    b   a\n"));
    assert!(report(&["--lattice", "hexagon-columns"], "ab\nba\n").contains("\n0 [a]\n      b\n1  b\n      a\n"));
    let graph = r#"{"board":{"rows":["aba"],"edges":[[0,1],[1,2]],"nodes":["Nice","Lyon","Metz"],"rules":"free"}}"#;
    let stdout = report(&[], graph);
    assert!(stdout.contains("\nLyon [b] touches Nice Metz\n") && stdout.contains("1. at Lyon: b to a\n"), "{stdout}");
    assert!(report(&["--table"], graph).ends_with("  Lyon:a\n"));
}

#[test]
fn the_report_names_the_target_and_a_table_the_best_start() {
    let stdout = floodq(&["solve", "-", "--target", "a"], SMALL).stdout;
    assert!(stdout.contains("the board must end in a\n") && stdout.contains("3 moves, proven shortest"), "{stdout}");
    assert!(floodq(&["solve", "-", "--table", "--start", "best"], "aba\n").stdout.ends_with("  0,1:a\n"));
}

#[test]
fn an_archive_is_a_table_in_order_and_a_bad_board_keeps_its_place() {
    let run = floodq(&["solve", "-", "--threads", "3"], format!("{SMALL}\nname: bad\nabc\nab\nabc\n\n{PINWHEEL}"));
    let statuses: Vec<_> = run.stdout.lines().take(4).map(|line| line.split_whitespace().nth(1).unwrap()).collect();
    assert_eq!((run.code, statuses), (1, vec!["status", "optimal", "invalid", "optimal"]), "{run:?}");
    assert!(run.stdout.contains("2 optimal, 1 invalid. 4 moves in all, 2.00 a board. Quotas: 2 met."), "{run:?}");
}

#[test]
fn a_long_path_keeps_its_end_in_the_table() {
    let job = format!(r#"{{"id":"/{}/levels/é.txt:7","board":{{"rows":["ab"]}}}}"#, "é".repeat(40));
    assert!(floodq(&["solve", "-", "--table"], job).stdout.contains("\n.../levels/é.txt:7 "));
}

#[test]
fn a_single_bad_board_is_an_error_on_standard_error() {
    let run = floodq(&["solve", "-", "--algorithm", "mcts"], PINWHEEL);
    assert!(run.code == 1 && run.stdout.is_empty() && run.stderr.contains("fixed rules only"), "{run:?}");
}

#[test]
fn moves_use_the_labels_of_the_user() {
    assert!(
        floodq(&["solve", "-", "--table"], "teal,amber,blue\nteal,amber,blue\n").stdout.ends_with("  amber blue\n")
    );
}

#[test]
fn each_quota_gets_its_verdict() {
    let verdict = |board: &str| floodq(&["solve", "-", "--time-limit", "0"], board).stdout;
    assert!(verdict("quota: 1\nabc\nabc\n").contains("1 cannot be met: 3 colors need at least 2 moves"));
    assert!(verdict("quota: 2\nababab\nababab\n").contains("2 cannot be met: the board needs at least"));
    let hard = hard();
    let outcome = &floodq(&["solve", "-", "--json", "--time-limit", "0"], &hard).json_lines()[0];
    let between = (outcome["length"].as_u64().unwrap() + outcome["lower_bound"].as_u64().unwrap()) / 2;
    assert!(verdict(&format!("quota: {between}\n{hard}")).contains("not yet known"));
}

#[test]
fn options_override_a_job_and_a_bound_fails_only_on_request() {
    let mut job: Value = serde_json::json!({"time_limit_ms": 3_600_000, "algorithm": "ida"});
    job["board"] = floodq(&["read", "-", "--json"], hard()).json_lines().remove(0);
    let arguments = ["solve", "-", "--json", "--time-limit", "20ms", "--algorithm", "optimal", "--require-optimal"];
    let (lenient, strict) = (floodq(&arguments[..7], job.to_string()), floodq(&arguments, job.to_string()));
    assert_eq!((lenient.code, strict.code), (0, 1));
    let outcome = &strict.json_lines()[0];
    assert!(outcome["status"] == "bounded" && outcome["algorithm"] == "optimal");
}

#[test]
fn wrong_options_are_wrong_usage() {
    for wrong in ["--threads=0", "--time-limit=-1", "--time-limit=inf", "--memory-limit=2", "--picture=x.gif", "--csv"]
    {
        assert_eq!(floodq(&["solve", "-", "--json", wrong], "").code, 2, "{wrong}");
    }
}

#[test]
fn names_and_labels_stay_text() {
    let job = r#"{"id":"=1+1","board":{"name":"a\u001b[2J\u009b\u202e\"<b>;","rows":["ab"],"palette":{"b":{"name":"@x\u0007"}}}}"#;
    for layout in ["--json", "--csv", "--table", "--steps"] {
        let run = floodq(&["solve", "-", layout], job);
        assert!(run.code == 0 && !run.stdout.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{run:?}");
    }
    assert_eq!(floodq(&["solve", "-", "--json"], job).json_lines()[0]["board"]["name"], "a\x1b[2J\u{9b}\u{202e}\"<b>;");
    let csv = floodq(&["solve", "-", "--csv"], job).stdout;
    let row = csv::Reader::from_reader(csv.as_bytes()).records().next().unwrap().unwrap();
    assert_eq!([&row[1], &row[2], &row[13]], ["'=1+1", r#"a\u{1b}[2J\u{9b}\u{202e}"<b>;"#, r"'@x\u{7}"]);
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    let mut child = spawn(&["solve", "-", "--json"]);
    let mut stdin = child.stdin.take().unwrap();
    let feeder = std::thread::spawn(move || while stdin.write_all(JOB.as_bytes()).is_ok() {});
    assert!(next_line(&mut BufReader::new(child.stdout.take().unwrap())).contains("optimal"));
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    feeder.join().unwrap();
}

#[cfg(unix)]
pub fn interrupt(child: &Child) {
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
}

#[cfg(unix)]
#[test]
fn answers_come_while_the_input_is_open_and_ctrl_c_ends_the_wait() {
    let mut child = spawn(&["solve", "-", "--json"]);
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    for index in 0..3 {
        stdin.write_all(JOB.as_bytes()).unwrap();
        assert!(next_line(&mut stdout).contains(&format!("\"index\":{index}")));
    }
    interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[cfg(unix)]
#[test]
fn too_many_colors_are_told_at_once_and_ctrl_c_prints_the_best_so_far() {
    let mut child = spawn(&["solve", "-", "--time-limit", "1h"]);
    write!(child.stdin.take().unwrap(), "quota: 3\n{}", hard()).unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    assert!(next_line(&mut stderr).contains("the quota of 3 cannot be met: 9 colors need at least 8 moves"));
    interrupt(&child);
    let mut stdout = String::new();
    child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
    assert!(stdout.contains("not proven shortest") && stdout.contains("\nMoves "), "{stdout}");
    assert_eq!((child.wait().unwrap().code(), &*next_line(&mut stderr)), (Some(1), "floodq: interrupted"));
}

#[cfg(unix)]
#[test]
fn a_doubt_about_the_reading_is_told_once_and_before_a_slow_search() {
    let mut child = spawn(&["solve", "-", "--time-limit", "1h"]);
    let board = floodq(&["read", "-", "--json"], hard()).stdout;
    writeln!(child.stdin.take().unwrap(), r#"{{"id":"x","warnings":["blurred"],"board":{}}}"#, board.trim()).unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    assert_eq!(next_line(&mut stderr), "floodq: warning: seed 1, board 1: blurred");
    interrupt(&child);
    child.wait_with_output().unwrap();
    assert_eq!(next_line(&mut stderr), "floodq: interrupted");
}

#[test]
fn a_pipe_that_closes_before_the_last_write_gets_no_summary() {
    let mut child = spawn(&["solve", "-", "--json"]);
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(JOB.repeat(2).as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn pictures_have_a_panel_for_each_move_in_the_colors_of_the_board() {
    let folder = tempfile::tempdir().unwrap();
    let job = r##"{"board":{"name":"<&>","rows":["abc"],"palette":{"a":{"rgb":"#5bbfba"},"b":{"name":"x<y"}}}}"##;
    for name in ["out.svg", "out.PNG"] {
        let path = folder.path().join(name);
        assert_eq!(floodq(&["solve", "-", "--picture", path.to_str().unwrap()], format!("{job}\n{JOB}")).code, 0);
    }
    let svg = std::fs::read_to_string(folder.path().join("out.svg")).unwrap();
    for part in [">&lt;&amp;&gt;</text>", ">x&lt;y</text>", "fill=\"#5bbfba\"", ">1</text>", ">2</text>"] {
        assert!(svg.contains(part), "{part} in {svg}");
    }
    let png = image::open(folder.path().join("out.PNG")).unwrap().into_rgb8();
    assert!(png.pixels().filter(|pixel| pixel.0 == [91, 191, 186]).count() > 1000);
    assert!(folder.path().join("out-2.svg").exists());
}

#[test]
fn each_board_under_fixed_rules_gets_its_proof_and_free_rules_say_that_there_is_none() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let run = floodq(&["solve", "-", "--json", "--proof", &path("out")], format!("{SMALL}\n{PINWHEEL}\n{SMALL}"));
    assert!(run.code == 1 && run.stderr.contains("no proof file under free rules"), "{run:?}");
    assert!(run.json_lines().iter().map(|outcome| &outcome["status"]).eq(["optimal"; 3]), "{run:?}");
    assert_eq!(["out", "out-2", "out-3"].map(|name| floodq(&["verify", &path(name)], "").code), [0, 1, 0]);
    assert_eq!(floodq(&["solve", "-", "--proof", &path("out"), "--algorithm", "beam"], SMALL).code, 2);
}

#[test]
fn a_picture_that_cannot_be_saved_does_not_cost_the_answer() {
    let folder = tempfile::Builder::new().suffix(".svg").tempdir().unwrap();
    let run = floodq(&["solve", "-", "--picture", folder.path().to_str().unwrap()], SMALL);
    assert!(run.code == 1 && run.stdout.contains("proven shortest") && run.stderr.contains("cannot write"), "{run:?}");
}
