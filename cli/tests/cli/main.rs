//! Tests of the `floodq` command, run as a user would run it.

mod bench;
mod files;
mod levels;
mod proofs;
mod read;
mod solve;
mod tools;

use std::process::Command;

use serde_json::Value;

#[derive(Debug)]
struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }
}

/// The program, whatever the colors of the terminal that runs the tests.
fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_floodq"));
    command.args(arguments).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env_remove("COLORTERM");
    command
}

fn run(command: Command, stdin: impl AsRef<[u8]>) -> Run {
    let output = assert_cmd::Command::from_std(command).write_stdin(stdin.as_ref()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().expect("no signal"), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn floodq(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    run(command(arguments), stdin)
}
