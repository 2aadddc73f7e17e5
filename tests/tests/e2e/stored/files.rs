//! A proof of format 1, and a level pack.

use floodq_tests::{Process, Program, repository};

fn floodq(arguments: &[&str]) -> String {
    Process::spawn(Program::Cli.command().current_dir(repository("tests/stored/0adb07b")).args(arguments)).success()
}

#[test]
fn a_stored_proof_still_holds() {
    assert!(floodq(&["verify", "board.proof"]).contains("17 moves, proven shortest"));
}

#[test]
fn a_stored_pack_is_read_whole_and_is_true() {
    assert_eq!(floodq(&["check", "pack.jsonl", "--exact"]), "3 boards checked: every quota is the optimum.\n");
}
