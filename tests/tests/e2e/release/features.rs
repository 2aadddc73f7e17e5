//! The crates and features that a user's Cargo.toml may name.

use std::process::Command;

use floodq_tests::{Process, repository};

/// The names of the crates that a package builds, with these arguments of cargo.
fn dependencies(package: &str, arguments: &str) -> Vec<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repository("")).args(["tree", "--locked", "--offline", "--edges=normal", "--prefix=none"]);
    let tree = Process::spawn(cargo.args(["--package", package]).args(arguments.split_whitespace())).success();
    tree.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn features_are_accepted_and_the_bare_solver_stays_light() {
    let has = |crates: &[String], name: &str| crates.iter().any(|other| other == name);
    assert!(has(&dependencies("floodq-common", "--features schema,queue,telemetry"), "schemars"));
    assert!(has(&dependencies("floodq-solver", "--no-default-features --features worker"), "lapin"));
    assert!(has(&dependencies("floodq-solver", ""), "lapin"));
    let bare = dependencies("floodq-solver", "--no-default-features");
    for heavy in ["tokio", "lapin", "chromiumoxide"] {
        assert!(!has(&bare, heavy), "the solver's library brings {heavy}");
    }
}

#[test]
fn packages_stay_in_their_folders() {
    for (folder, package) in
        [("cli", "floodq"), ("common", "floodq-common"), ("scraper", "floodq-scraper"), ("solver", "floodq-solver")]
    {
        let manifest = std::fs::read_to_string(repository(folder).join("Cargo.toml")).unwrap();
        assert!(manifest.contains(&format!("[package]\nname = \"{package}\"")), "{folder}");
    }
}
