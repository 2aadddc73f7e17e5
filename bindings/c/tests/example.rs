//! Builds the C example outside the checkout, against each library, and runs it.
#![cfg(target_os = "linux")]

use std::path::{Path, PathBuf};
use std::process::Command;

use floodq_tests::cases::{Reply, assert_answers_every_case};
use floodq_tests::{Process, repository};
use serde_json::{Value, json};

#[test]
fn the_header_is_current() {
    let path = repository("bindings/c/include/floodq.h");
    let config = cbindgen::Config {
        language: cbindgen::Language::C,
        header: Some("/* floodq: JSON in, JSON out. Generated from src/lib.rs by cbindgen. */".into()),
        include_guard: Some("FLOODQ_H".into()),
        cpp_compat: true,
        no_includes: true,
        ..Default::default()
    };
    let builder = cbindgen::Builder::new().with_config(config).with_src(repository("bindings/c/src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    assert!(std::fs::read(path).unwrap() == header, "run UPDATE_SCHEMAS=1 tests/run the_header_is_current");
}

/// Compiles `source` in `folder`, with a copy of the header and of `library`.
fn compile(folder: &Path, source: &str, library: &str) -> PathBuf {
    std::fs::copy(std::env::current_exe().unwrap().with_file_name(library), folder.join(library)).unwrap();
    std::fs::copy(repository("bindings/c/include/floodq.h"), folder.join("floodq.h")).unwrap();
    std::fs::write(folder.join("main.c"), source).unwrap();
    let mut cc = Command::new("cc");
    cc.args(["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "main.c", "-o", "main", "-Wl,-rpath,$ORIGIN"]);
    Process::spawn(cc.args(["-L.", "-lfloodq", "-lm", "-lpthread", "-ldl"]).current_dir(folder)).success();
    folder.join("main")
}

#[test]
fn the_example_answers_every_case_through_the_shared_library() {
    let folder = tempfile::tempdir().unwrap();
    let example = compile(folder.path(), include_str!("../examples/call.c"), "libfloodq.so");
    let call = |arguments: &[&str]| -> Value {
        serde_json::from_str(&Process::spawn(Command::new(&example).args(arguments)).success()).unwrap()
    };
    assert_answers_every_case(|case| {
        let answer = call(&[&case.operation, &json!(case.request).to_string()]);
        let field = |name: &str| answer[name].as_str().map(String::from);
        match (field("fault"), field("text")) {
            (Some(fault), _) => Reply::Refusal(Some(fault), field("error").unwrap()),
            (None, Some(text)) => Reply::File(field("media_type"), text),
            (None, None) => Reply::Json(answer),
        }
    });
    assert!(
        call(&["picture", r#"{"board": ["ab"], "image": "png"}"#])["base64"].as_str().unwrap().starts_with("iVBOR")
    );
    let level = call(&["generate", r#"{"size": 70, "colors": 9, "no_quota": true}"#]);
    let stopped =
        call(&["solve", &json!({"board": level["levels"][0]["board"], "time_limit": "1h"}).to_string(), "stop"]);
    assert_eq!(stopped["status"], "bounded");
}

#[test]
fn the_manuals_program_links_statically_and_null_pointers_are_refused() {
    let manual = std::fs::read_to_string(repository("docs/guide/in-a-game.md")).unwrap();
    let program = manual.split_once("```c\n").unwrap().1.split_once("```").unwrap().0;
    let program =
        program.replace("return 0;", "puts(floodq_call(0, 0)); floodq_free(0); floodq_stop_raise(0); return 0;");
    let folder = tempfile::tempdir().unwrap();
    let printed = Process::spawn(&mut Command::new(compile(folder.path(), &program, "libfloodq.a"))).success();
    let lines = Vec::from_iter(printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!([&lines[0]["moves"][0]["color"], &lines[1]["fault"]], ["c", "malformed"]);
}
