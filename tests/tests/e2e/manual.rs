//! Runs each `console` fence of the manual, and compares what it prints.
//!
//! A page's fences share one empty folder that holds `examples/`, in order. In their output, `...` stands for any text,
//! and on a line of its own for any lines. A page that calls a server or a broker gets a real one.

use std::path::{Path, PathBuf};
use std::process::Command;

use floodq_tests::{Process, Program, Vhost, repository};

/// A command, and what it prints to standard output and standard error together.
struct Example {
    command: String,
    output: String,
}

fn examples(page: &str) -> Vec<Example> {
    let fences = page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    let mut examples: Vec<Example> = Vec::new();
    for line in fences.flat_map(str::lines) {
        match (line.strip_prefix("$ "), examples.last_mut()) {
            (Some(command), _) => examples.push(Example { command: command.into(), output: String::new() }),
            (None, Some(last)) if last.command.ends_with(['\\', '|']) => last.command += &format!("\n{line}"),
            (None, Some(last)) => last.output += &format!("{line}\n"),
            (None, None) => panic!("a console fence starts with {line:?}, and no command"),
        }
    }
    examples
}

/// Whether `text` is `pattern`, with any text for each `...`. Runs of white space count as one space.
fn matches(text: &str, pattern: &str) -> bool {
    let squeezed = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let (text, pattern) = (squeezed(text), squeezed(pattern));
    let Some((first, others)) = pattern.split_once("...") else { return text == pattern };
    let (middle, last) = others.rsplit_once("...").unwrap_or(("", others));
    let inner = text.strip_prefix(first.trim_end()).and_then(|rest| rest.strip_suffix(last.trim_start()));
    inner
        .and_then(|inner| middle.split("...").try_fold(inner, |rest, part| Some(rest.split_once(part.trim())?.1)))
        .is_some()
}

#[test]
fn dots_stand_for_any_text_and_nothing_else_does() {
    assert!(matches("a  b\n1 ms\nc\n", "a b\n... ms\nc") && matches("x y z", "...y..."));
    assert!(!matches("a b c", "a b") && !matches("a c b", "...b...c...") && !matches("ab", "ab...b"));
}

fn pages() -> Vec<PathBuf> {
    let folders = ["docs/guide", "docs/operating"].map(|folder| std::fs::read_dir(repository(folder)).unwrap());
    folders.into_iter().flatten().map(|entry| entry.unwrap().path()).chain([repository("README.md")]).collect()
}

/// Runs the examples of one page, and says which printed something else.
fn faults_of(page: &Path, examples: &[Example]) -> Vec<String> {
    const DEFAULT_SERVER: &str = "localhost:8080";
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(repository("examples"), folder.path().join("examples")).unwrap();
    let calls = |words: &[&str]| examples.iter().any(|example| words.iter().any(|word| example.command.contains(word)));
    let programs = Program::Cli.path().parent().unwrap().display().to_string();
    let mut variables = vec![
        ("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap())),
        ("FLOODQ_DATA_DIR", folder.path().join("data").display().to_string()),
    ];

    let vhost = calls(&["floodq submit", "floodq status", "floodq results"]).then(Vhost::new);
    let _worker = vhost.as_ref().map(|vhost| {
        variables.push(("FLOODQ_AMQP_URL", vhost.url()));
        let worker = Process::spawn(Program::Solver.on(vhost).args(["--threads", "1"]));
        worker.wait_until_ready();
        worker
    });
    let server = calls(&["curl "]).then(|| {
        let mut floodq = Program::Cli.command();
        Process::spawn(floodq.args(["serve", "--listen", "127.0.0.1:0"]).envs(variables.clone()))
    });
    let address = server.as_ref().map_or(DEFAULT_SERVER.into(), |server| {
        server.wait_for("the address", || Some(server.stdout().split_once("http://")?.1.split_once('/')?.0.to_owned()))
    });

    // One shell runs them all, so that a variable that one sets holds for the next.
    const SEPARATOR: &str = "--- the next example ---";
    let script = examples.iter().map(|example| format!("{}\necho '{SEPARATOR}'\n", example.command));
    let script = String::from_iter(script).replace(DEFAULT_SERVER, &address).replace("127.0.0.1:8080", &address);
    let mut shell = Command::new("bash");
    shell.args(["-c", &format!("exec 2>&1\n{script}")]).current_dir(&folder).envs(variables).env("NO_COLOR", "1");
    let printed = Process::spawn(&mut shell).success();
    let fault = |(example, printed): (&Example, &str)| {
        let Example { command, output } = example;
        (!matches(printed, output)).then(|| format!("{}: $ {command}\n{printed}\nwas to be\n{output}", page.display()))
    };
    assert_eq!(printed.matches(SEPARATOR).count(), examples.len(), "{printed}");
    examples.iter().zip(printed.split(SEPARATOR)).filter_map(fault).collect()
}

#[test]
fn the_manuals_commands_print_what_it_shows() {
    let (mut faults, mut count) = (Vec::new(), 0);
    for page in pages() {
        let examples = examples(&std::fs::read_to_string(&page).unwrap());
        count += examples.len();
        faults.extend(faults_of(&page, &examples));
    }
    assert!(count >= 10 && faults.is_empty(), "of {count} examples:\n{}", faults.join("\n"));
}
