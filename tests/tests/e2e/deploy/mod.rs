//! The files in deploy/, tried on the real programs without a Docker engine.

mod compose;
mod monitoring;
mod prometheus;

use std::process::Command;

use floodq_tests::{Process, repository, tool};
use serde_json::Value;

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

fn parse_yaml(text: &str) -> Value {
    let script = "import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)";
    let python = Process::spawn_with_input(Command::new(tool("python3")).args(["-c", script]), text);
    serde_json::from_str(&python.success()).unwrap()
}

/// The items of an array, and none of anything else.
fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
