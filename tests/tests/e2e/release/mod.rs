//! Whatever was written against release 0.1.0 still works, and whatever it stored still opens.
//!
//! The files in tests/release/ came from the released programs. A failure here means that a change breaks users.

mod archive;
mod broker;
mod commands;
mod facts;
mod features;
mod options;
mod routes;
mod services;

use std::path::{Path, PathBuf};
use std::process::Command;

use floodq_tests::{Process, repository};

fn fixture(name: &str) -> PathBuf {
    repository("tests/release").join(name)
}

/// Starts `floodq serve` on a free port, and gives its address.
fn serve(mut floodq: Command, folder: &Path, arguments: &[&str]) -> (Process, String) {
    floodq.args(["serve", "--listen", "127.0.0.1:0", "--data-dir"]).arg(folder).args(arguments);
    let server = Process::spawn(&mut floodq);
    let url = server.wait_for("the address", || server.stdout().strip_suffix("/\n").map(String::from));
    (server, url)
}
