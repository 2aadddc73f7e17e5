//! A scraper's state folder.

use floodq_common::Job;
use floodq_tests::{Process, Program, Vhost};

use super::fixture;

/// The folder holds one board that the release captured while its broker was away.
#[test]
fn the_scraper_carries_on_from_a_released_state_folder() {
    let (vhost, folder) = (Vhost::new(), tempfile::tempdir().unwrap());
    Process::spawn(std::process::Command::new("cp").arg("-R").arg(fixture("scraper-state")).arg(folder.path()))
        .success();
    // What was seen is filed under a hash of the source's path, which differs from machine to machine.
    let (picture, seen) = (fixture("board.png").canonicalize().unwrap(), folder.path().join("scraper-state/seen"));
    std::fs::rename(seen.join("board"), seen.join(Job::id_of_body(picture.as_os_str().as_encoded_bytes()))).unwrap();
    let waiting = std::fs::read_dir(fixture("scraper-state/outbox")).unwrap().next().unwrap().unwrap().path();
    let waiting: serde_json::Value = serde_json::from_slice(&std::fs::read(waiting).unwrap()).unwrap();
    let mut scraper = Program::Scraper.on(&vhost);
    scraper.arg(picture).args(["--publish-timeout", "2m", "--state-dir"]).arg(folder.path().join("scraper-state"));
    // The board that waited is sent, and the same board, read again, is not.
    assert_eq!(Process::spawn(&mut scraper).success(), format!("{}\n", waiting["id"].as_str().unwrap()));
}
