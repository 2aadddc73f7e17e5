//! A file of seeded random boards, and runs of `floodq` over one.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, ensure};
use floodq_common::puzzle::RandomBoards;
use floodq_common::{Job, Outcome};
use floodq_tests::{Process, Program, Vhost};
use tempfile::NamedTempFile;

pub struct Archive {
    file: NamedTempFile,
    boards: RandomBoards,
    pub count: usize,
}

impl Archive {
    pub fn new(count: usize, side: usize, colors: usize, seed: u64) -> anyhow::Result<Self> {
        let archive = Self { file: NamedTempFile::new()?, boards: RandomBoards::new(side, side, colors, seed)?, count };
        write_jobs(archive.path(), archive.jobs())?;
        Ok(archive)
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn jobs(&self) -> impl Iterator<Item = Job> + use<> {
        self.boards.clone().take(self.count).map(Job::new)
    }
}

pub fn write_jobs(path: &Path, jobs: impl Iterator<Item = Job>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    for job in jobs {
        serde_json::to_writer(&mut out, &job)?;
        writeln!(out)?;
    }
    Ok(out.flush()?)
}

/// A worker with its default settings, once it is ready.
pub fn worker(vhost: &Vhost, arguments: &[&str]) -> Process {
    let worker = Process::spawn(Program::Solver.on(vhost).args(arguments));
    worker.wait_until_ready();
    worker
}

/// A run of `floodq --json` whose output is read as it comes, however long it is.
pub struct Run {
    child: Child,
    lines: std::io::Lines<BufReader<ChildStdout>>,
}

impl Run {
    pub fn start(command: &mut Command, file: &Path) -> anyhow::Result<Self> {
        let mut child = command.args(["--json", "--quiet"]).arg(file).stdout(Stdio::piped()).spawn()?;
        Ok(Self { lines: BufReader::new(child.stdout.take().context("no pipe")?).lines(), child })
    }

    pub fn submit(vhost: &Vhost, file: &Path) -> anyhow::Result<Self> {
        Self::submit_as(vhost, file, false)
    }

    pub fn submit_as(vhost: &Vhost, file: &Path, pack: bool) -> anyhow::Result<Self> {
        Self::start(Program::Cli.on(vhost).args(["submit", "--wait"]).args(pack.then_some("--pack")), file)
    }

    pub fn stdin(&mut self) -> Option<ChildStdin> {
        self.child.stdin.take()
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn next_outcome(&mut self) -> anyhow::Result<Outcome> {
        Ok(serde_json::from_str(&self.lines.next().context("floodq ended early")??)?)
    }

    /// Waits for a successful end, and counts the lines that were still unread.
    pub fn finish(mut self) -> anyhow::Result<usize> {
        let rest = self.lines.by_ref().count();
        let status = self.child.wait()?;
        ensure!(status.success(), "floodq ended with {status}");
        Ok(rest)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
