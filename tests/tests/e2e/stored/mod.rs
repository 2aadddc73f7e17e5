//! Whatever an earlier version stored still opens.
//!
//! Each folder of tests/stored/ is named for the commit whose programs wrote its files. Mend the change that breaks one
//! of these tests, and never the files.

mod archive;
mod broker;
mod files;
mod scraper;

use std::path::{Path, PathBuf};
use std::process::Command;

use floodq_tests::{Process, repository};

fn fixture(name: &str) -> PathBuf {
    repository("tests/stored/fcb668f").join(name)
}

/// Starts `floodq serve` on a free port, and gives its address.
fn serve(mut floodq: Command, folder: &Path, arguments: &[&str]) -> (Process, String) {
    floodq.args(["serve", "--listen", "127.0.0.1:0", "--data-dir"]).arg(folder).args(arguments);
    let server = Process::spawn(&mut floodq);
    let url = server.wait_for("the address", || server.stdout().strip_suffix("/\n").map(String::from));
    (server, url)
}
