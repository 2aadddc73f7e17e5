//! Exit statuses, JSON fields, CSV columns and seeded output of the commands that need no broker.

use std::process::Command;

use floodq_tests::{Process, Program, repository};

use super::facts::Facts;
use super::fixture;

/// Which part of a command's standard output is promised.
#[derive(Clone, Copy)]
pub enum Output {
    /// None: it is for people.
    Prose,
    /// JSON Lines.
    Json,
    /// JSON Lines whose values differ between runs.
    JsonTypes,
    /// The columns of CSV.
    Csv,
    /// Every line.
    Exact,
}

/// Runs `command` with the words of `arguments` in tests/release/, and adds its exit status and its output.
pub fn run(facts: &mut Facts, mut command: Command, arguments: &str, output: Output) {
    let name = std::path::Path::new(command.get_program()).file_name().unwrap().display().to_string();
    let heading = format!("{name} {arguments}");
    let process = Process::spawn(command.current_dir(fixture("")).args(arguments.split(' ')));
    facts.add(&heading, format!("exits with {}", process.wait().code().unwrap()));
    let stdout = process.stdout();
    let values = || serde_json::Deserializer::from_str(&stdout).into_iter().map(Result::unwrap);
    let numbered = |(index, text)| format!("{index:02} {text}").trim_end().to_owned();
    match output {
        Output::Prose => {}
        Output::Json => values().for_each(|value| facts.add_json(&heading, &value)),
        Output::JsonTypes => values().for_each(|value| facts.add_json_types(&heading, &value)),
        Output::Csv => {
            let columns = stdout.lines().next().unwrap_or_default().split(',');
            columns.enumerate().for_each(|column| facts.add(&heading, format!("column {}", numbered(column))));
        }
        Output::Exact => stdout.lines().enumerate().for_each(|line| facts.add(&heading, numbered(line))),
    }
}

#[test]
fn commands_keep_their_exit_statuses_and_output() {
    let mut facts = Facts::default();
    for (arguments, output) in [
        ("solve board.txt --json", Output::Json),
        ("solve board.txt --json --rules free -a optimal -t 1m -j 2 --memory-limit 500MB", Output::Json),
        ("solve board.txt --json --start center --algorithm ida --time-limit 10", Output::Json),
        ("solve jobs.jsonl --json", Output::Json),
        ("solve jobs.jsonl --csv", Output::Csv),
        ("solve board.png --json", Output::Json),
        ("solve board.png --json --algorithm greedy", Output::JsonTypes),
        ("solve board.png --algorithm greedy --require-optimal", Output::Prose),
        ("solve missing.txt --json", Output::Json),
        ("solve board.txt --time-limit soon", Output::Prose),
        ("solve board.txt --no-such-flag", Output::Prose),
        ("hint board.txt --json", Output::Json),
        ("hint board.txt --json --after b,c", Output::Json),
        ("hint board.txt --length-only", Output::Exact),
        ("review board.txt --json --moves c,b,c,a", Output::Json),
        ("review board.txt --json --moves b", Output::Json),
        ("compare board.txt --json --algorithms greedy,beam:4", Output::JsonTypes),
        ("compare board.txt --csv", Output::Csv),
        ("bench board.txt --json", Output::JsonTypes),
        ("read board.png --json", Output::Json),
        ("read board.txt", Output::Exact),
        ("generate --seed 7 --size 6x7 --colors 4 --count 2", Output::Exact),
        ("generate --seed 7 --size 6 --colors 4 --optimum 8 --spare 2 --json", Output::Json),
        ("generate --seed 7 --size 5 --colors 3 --lattice triangles --blanks 0.1", Output::Exact),
        ("generate --seed 7 --size 5 --to tatham", Output::Exact),
        ("generate --seed 7 --size 3 --optimum 8 --tries 5", Output::Prose),
        ("completions bash", Output::Prose),
    ] {
        run(&mut facts, Program::Cli.command(), arguments, output);
    }
    for program in [Program::Solver, Program::Scraper] {
        run(&mut facts, program.command(), "--no-such-flag", Output::Prose);
    }
    facts.assert_release_holds("commands");
}

#[test]
fn play_keeps_its_output() {
    let page = format!("file://{}?seed=7", repository("examples/page/index.html").display());
    let played = Process::spawn(Program::Cli.command().args(["play", &page, "--json"])).success();
    let mut facts = Facts::default();
    facts.add_json_types("floodq play --json", &serde_json::from_str(&played).unwrap());
    facts.assert_release_holds("play");
}
