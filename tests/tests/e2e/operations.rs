//! One suite of cases, through the toolkit, the command and HTTP. The bindings' own tests run it too.

use floodq_solver::Solver;
use floodq_tests::cases::{Case, Reply, assert_answers_every_case};
use floodq_tests::{Process, Program};
use floodq_toolkit::Answer;
use serde_json::{Value, json};

#[test]
fn the_toolkit_answers_every_case() {
    assert_answers_every_case(|case| {
        match floodq_toolkit::call(&case.operation, json!(case.request).to_string().as_bytes(), &Solver::new()) {
            Ok(answer) if answer.media_type == Answer::JSON => {
                Reply::Json(serde_json::from_slice(&answer.bytes).unwrap())
            }
            Ok(file) => Reply::File(Some(file.media_type.into()), String::from_utf8(file.bytes).unwrap()),
            Err(error) => Reply::Refusal(json!(error)["fault"].as_str().map(Into::into), error.to_string()),
        }
    });
}

/// The case's standard input, and its options as flags.
fn as_flags(case: &Case) -> (String, Vec<String>) {
    let mut options = case.request.clone();
    options.remove("image");
    let input = match options.remove("board").or_else(|| options.remove("proof")) {
        Some(Value::String(text)) => text,
        Some(_) => return (json!(case.request).to_string(), Vec::new()),
        None => String::new(),
    };
    let flag = |(name, value): (String, Value)| match (format!("--{}", name.replace('_', "-")), value) {
        (flag, Value::Bool(true)) => flag,
        (flag, Value::String(text)) => format!("{flag}={text}"),
        (flag, value) => format!("{flag}={value}"),
    };
    (input, options.into_iter().map(flag).collect())
}

#[test]
fn the_command_answers_every_case() {
    assert_answers_every_case(|case| {
        let ((input, flags), folder) = (as_flags(case), tempfile::tempdir().unwrap());
        let mut floodq = Program::Cli.command();
        match case.operation.as_str() {
            "proof" => floodq.args(["solve", "-", "--proof", "out.svg"]),
            "picture" => floodq.args(["solve", "-", "--picture", "out.svg"]),
            "generate" => floodq.args(["generate", "--json"]),
            command => floodq.args([command, "-", "--json"]),
        };
        let run = Process::spawn_with_input(floodq.args(flags).current_dir(&folder), input);
        let has_succeeded = run.wait().success();
        let mut lines = Vec::from_iter(run.stdout().lines().flat_map(serde_json::from_str::<Value>));
        match case.operation.as_str() {
            "check" => Reply::Json(json!({"ok": has_succeeded, "boards": lines})),
            _ if !has_succeeded => Reply::Refusal(None, run.stderr() + &run.stdout()),
            "generate" => {
                Reply::Json(json!({"levels": Vec::from_iter(lines.iter().map(|board| json!({"board": board})))}))
            }
            "proof" | "picture" => Reply::File(None, std::fs::read_to_string(folder.path().join("out.svg")).unwrap()),
            _ => Reply::Json(lines.remove(0)),
        }
    });
}
