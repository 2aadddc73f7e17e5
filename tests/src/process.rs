//! A child process whose output is kept.

use std::fs::File;
use std::io::{Seek, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;

use floodq_common::Outcome;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::cleanup::Cleanup;
use crate::{Metrics, http, wait_for};

/// A running program. Dropping it kills it and its children, and shows its last lines if the test is failing.
#[derive(Debug)]
pub struct Process {
    name: String,
    id: u32,
    /// The cleanup goes as soon as the child is reaped, since its id may then be used again.
    child: Mutex<(Child, Option<Cleanup>)>,
    stdout: File,
    stderr: File,
}

impl Process {
    /// Starts `command` with nothing on standard input.
    #[track_caller]
    pub fn spawn(command: &mut Command) -> Self {
        Self::spawn_with_input(command, "")
    }

    /// Starts `command` with `input` on standard input.
    #[track_caller]
    pub fn spawn_with_input(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        // Files, unlike pipes, never fill up and block the child.
        let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().expect("a temporary file opens"));
        stdin.write_all(input.as_ref()).and_then(|()| stdin.rewind()).expect("the input is written");
        let share = |file: &File| Stdio::from(file.try_clone().expect("a file is shared"));
        command.stdin(stdin).stdout(share(&stdout)).stderr(share(&stderr)).process_group(0);
        let name = command.get_program().display().to_string();
        let child = match command.spawn() {
            Ok(child) => child,
            Err(error) => panic!("cannot run {name}: {error}"),
        };
        let cleanup = Cleanup::for_group(child.id());
        Self { name, id: child.id(), child: Mutex::new((child, Some(cleanup))), stdout, stderr }
    }

    /// The process id.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Standard output so far.
    pub fn stdout(&self) -> String {
        contents(&self.stdout)
    }

    /// Standard error so far.
    pub fn stderr(&self) -> String {
        contents(&self.stderr)
    }

    /// How the process ended, if it has.
    pub fn status(&self) -> Option<ExitStatus> {
        let (child, cleanup) = &mut *self.child.lock().expect("no thread panics with the child");
        child.try_wait().expect("a child has a status").inspect(|_| *cleanup = None)
    }

    /// Sends a signal to the process alone, if it still runs.
    pub fn signal(&self, signal: Signal) {
        if self.status().is_none() {
            kill(Pid::from_raw(self.id as i32), signal).expect("a child takes signals");
        }
    }

    /// Sends SIGKILL, and waits for the end.
    pub fn kill(&self) {
        self.signal(Signal::SIGKILL);
        self.wait();
    }

    /// Sends SIGTERM, and waits for the end.
    #[track_caller]
    pub fn terminate(&self) -> ExitStatus {
        self.signal(Signal::SIGTERM);
        self.wait()
    }

    /// Waits for the end.
    #[track_caller]
    pub fn wait(&self) -> ExitStatus {
        wait_for(&format!("{} to end", self.name), || self.status())
    }

    /// Waits for exit status 0, and gives standard output.
    #[track_caller]
    pub fn success(&self) -> String {
        let status = self.wait();
        assert!(status.success(), "{} ended with {status}", self.name);
        self.stdout()
    }

    /// Waits for the end, whatever its status, and reads standard output as one outcome a line.
    #[track_caller]
    pub fn outcomes(&self) -> Vec<Outcome> {
        self.wait();
        let parse = |line| serde_json::from_str(line).unwrap_or_else(|error| panic!("{line:?} is no outcome: {error}"));
        self.stdout().lines().map(parse).collect()
    }

    /// Like [`wait_for`], but fails as soon as the process has ended without it.
    #[track_caller]
    pub fn wait_for<T>(&self, what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
        wait_for(what, || {
            let status = self.status();
            attempt().or_else(|| status.map(|status| panic!("{} ended with {status} before {what}", self.name)))
        })
    }

    /// Waits for a whole line of standard error that holds `text`, and gives the first.
    #[track_caller]
    pub fn wait_for_log(&self, text: &str) -> String {
        self.wait_for(&format!("a log line with {text:?}"), || {
            let log = self.stderr();
            log.split_inclusive('\n')
                .find_map(|line| line.strip_suffix('\n').filter(|line| line.contains(text)))
                .map(String::from)
        })
    }

    /// Waits for a service to log where it serves metrics, and gives `http://HOST:PORT`.
    #[track_caller]
    pub fn monitor_url(&self) -> String {
        let line = self.wait_for_log("serving metrics");
        let url = line.find("http://").and_then(|start| line[start..].split_once("/metrics"));
        url.expect("the line holds the address").0.into()
    }

    /// A service's metrics now.
    #[track_caller]
    pub fn metrics(&self) -> Metrics {
        Metrics::fetch(&format!("{}/metrics", self.monitor_url()))
    }

    /// Waits until a service's /readyz answers 200.
    #[track_caller]
    pub fn wait_until_ready(&self) {
        let url = format!("{}/readyz", self.monitor_url());
        self.wait_for("being ready", || http::get(&url).ok().filter(|response| response.status == 200));
    }

    /// The most memory that the process has held, in bytes. `None` once it has ended, and off Linux.
    pub fn peak_memory(&self) -> Option<u64> {
        peak_memory_of(self.id)
    }
}

/// [`Process::peak_memory`], for any process.
pub fn peak_memory_of(id: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

/// Reads by position, because the child writes through the same cursor.
fn contents(file: &File) -> String {
    let mut bytes = vec![0; file.metadata().expect("a file has a size").len() as usize];
    file.read_exact_at(&mut bytes, 0).expect("kept output is readable");
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok((child, cleanup)) = self.child.get_mut() {
            *cleanup = None;
            child.wait().ok();
        }
        if std::thread::panicking() {
            for (stream, text, count) in [("output", self.stdout(), 10), ("error", self.stderr(), 40)] {
                let lines: Vec<&str> = text.lines().collect();
                if !lines.is_empty() {
                    eprintln!("--- the end of standard {stream} of {} ({})", self.name, self.id);
                    lines[lines.len().saturating_sub(count)..].iter().for_each(|line| eprintln!("{line:.400}"));
                }
            }
        }
    }
}
