//! The three programs under test.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::{Vhost, repository};

/// One of floodq's programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    /// `floodq`
    Cli,
    /// `floodq-solver`
    Solver,
    /// `floodq-scraper`
    Scraper,
}

impl Program {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Cli, Self::Solver, Self::Scraper];

    /// The name of the executable.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cli => "floodq",
            Self::Solver => "floodq-solver",
            Self::Scraper => "floodq-scraper",
        }
    }

    /// The executable: from `FLOODQ_TEST_PROGRAMS`, or else brought up to date in the caller's own profile.
    pub fn path(self) -> PathBuf {
        static BUILT: [OnceLock<PathBuf>; 3] = [const { OnceLock::new() }; 3];
        match std::env::var_os("FLOODQ_TEST_PROGRAMS") {
            Some(folder) => PathBuf::from(folder).join(self.name()),
            None => BUILT[self as usize].get_or_init(|| self.build()).clone(),
        }
    }

    /// A command that ignores the user's floodq settings, serves metrics on a free port, and knows of no broker.
    pub fn command(self) -> Command {
        without_settings(&self.path())
    }

    /// [`Self::command`], with `FLOODQ_AMQP_URL` set to `vhost`.
    pub fn on(self, vhost: &Vhost) -> Command {
        let mut command = self.command();
        command.env("FLOODQ_AMQP_URL", vhost.url());
        command
    }

    fn build(self) -> PathBuf {
        let mut cargo = build_command(Path::new(env!("CARGO")));
        cargo.current_dir(repository("")).args(["build", "--message-format=json-render-diagnostics"]);
        // These select the same features as `cargo test --workspace` and `cargo build --release`, whose work is reused.
        cargo.args(if cfg!(debug_assertions) { &["--workspace", "--test", "e2e"][..] } else { &["--release"] });
        let output = cargo.args(["--bin", self.name()]).output().expect("cargo runs");
        assert!(
            output.status.success(),
            "{} does not build:\n{}",
            self.name(),
            String::from_utf8_lossy(&output.stderr)
        );
        serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<serde_json::Value>()
            .filter_map(|message| message.ok()?["executable"].as_str().map(PathBuf::from))
            .find(|path| path.ends_with(self.name()))
            .expect("cargo names the executable")
    }
}

/// A command without the variables that cargo sets for a test. Build scripts that watch them would run again.
fn build_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if [&b"CARGO_PKG_"[..], b"CARGO_MANIFEST_"].iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

fn without_settings(program: &Path) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"FLOODQ_") && name != "FLOODQ_BROWSER" {
            command.env_remove(name);
        }
    }
    command.env("FLOODQ_METRICS_ADDR", "127.0.0.1:0");
    command
}
