//! Jobs in a process of their own, whose death costs nothing else.
//!
//! The parent writes a job as one line, and the child answers with the outcome as one line. The child has one job at a
//! time, so if it dies the culprit is known. It exits when its standard input closes, so it never outlives its parent.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};

use floodq_common::{Job, Outcome};
use floodq_queue::Message;
use floodq_search::Solver;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout, Command};

use crate::task::{Task, Verdict};

const FLAG: &str = "--solve-one";

/// Solves `job`, unless its id is the one that `--panic-on` names.
pub fn run(solver: &Solver, job: Job, panic_on: Option<&str>) -> Outcome {
    assert!(panic_on.is_none() || panic_on != job.id.as_deref(), "--panic-on names this job");
    solver.run(job)
}

pub fn is_this_process() -> bool {
    std::env::args_os().nth(1).is_some_and(|argument| argument == FLAG)
}

/// The child's side.
pub fn main() -> ExitCode {
    // When memory runs out, Linux should kill the suspect and not the worker.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        eprintln!("the solver panicked{place}: {}", panic.payload_as_str().unwrap_or("no reason given"));
    }));
    let (sender, lines) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        std::process::exit(1);
    });
    let (solver, panic_on) = (Solver::new(), std::env::args().nth(2));
    for job in lines.iter().map_while(|line: String| serde_json::from_str(&line).ok()) {
        if io::stdout().write_all(&json_line(Message::encode(&run(&solver, job, panic_on.as_deref())))).is_err() {
            break;
        }
    }
    ExitCode::FAILURE
}

fn json_line(mut json: Vec<u8>) -> Vec<u8> {
    json.push(b'\n');
    json
}

/// The parent's side. Dropping it kills the child.
pub struct Child {
    process: tokio::process::Child,
    jobs: ChildStdin,
    outcomes: BufReader<ChildStdout>,
}

impl Child {
    pub fn spawn(panic_on: Option<&str>) -> io::Result<Self> {
        let mut command = Command::new(own_program()?);
        command.arg(FLAG).args(panic_on).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Ctrl-C goes to a whole process group, and is meant for the parent.
        #[cfg(unix)]
        command.process_group(0).arg0("floodq-solver");
        let mut process = command.spawn()?;
        let (jobs, outcomes) = process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { process, jobs, outcomes: BufReader::new(outcomes) })
    }

    pub fn pid(&self) -> Option<u32> {
        self.process.id()
    }

    /// Solves one job, and returns the child too if it is still alive. An error is the machine's fault, not the job's.
    pub async fn solve(mut self, task: &Task) -> io::Result<(Verdict, Option<Self>)> {
        let mut line = Vec::new();
        let exchange = async {
            // A child that dies before it has read the job is judged by its exit status.
            let _ = self.jobs.write_all(&json_line(Message::encode(&task.job))).await;
            self.outcomes.read_until(b'\n', &mut line).await
        };
        match tokio::time::timeout(task.hung_after(), exchange).await {
            Ok(read) => read.map(drop)?,
            Err(_) => return Ok((Verdict::Crashed("the solver ignored its time limit".into()), None)),
        }
        if let Ok(outcome) = serde_json::from_slice(&line) {
            return Ok((task.judge(outcome), Some(self)));
        }
        // A whole line that is no outcome came from a child that lives on, and would be waited for in vain.
        if line.ends_with(b"\n") {
            self.process.start_kill()?;
        }
        let output = self.process.wait_with_output().await?;
        let error = match String::from_utf8_lossy(&output.stderr).lines().find(|line| !line.is_empty()) {
            Some(message) => format!("{message} ({})", output.status),
            None => format!("the solver's process ended with {}", output.status),
        };
        Ok((Verdict::Crashed(error), None))
    }
}

/// The running program, even if an upgrade has since replaced its file.
fn own_program() -> io::Result<PathBuf> {
    Some(PathBuf::from("/proc/self/exe")).filter(|path| path.exists()).map_or_else(std::env::current_exe, Ok)
}
