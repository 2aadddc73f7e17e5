//! One job in a process of its own, whose death costs nothing else.
//!
//! The parent writes the job as one line and keeps standard input open. The child writes the outcome, or exits when
//! its standard input closes, so it never outlives its parent.

use std::io;
use std::path::PathBuf;
use std::process::{ExitCode, Output, Stdio};

use floodq_common::{Job, Outcome};
use floodq_queue::Message;
use floodq_search::Solver;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use crate::task::{Task, Verdict};

const FLAG: &str = "--solve-one";
const PANIC_FLAG: &str = "--panic";

/// Solves `job`, unless told to rehearse a crash.
pub fn run(solver: &Solver, job: Job, must_panic: bool) -> Outcome {
    assert!(!must_panic, "--panic-on names this job");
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
    let line = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    let Ok(job) = serde_json::from_str(&line) else { return ExitCode::FAILURE };
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(1);
    });
    let outcome = run(&Solver::new(), job, std::env::args_os().any(|argument| argument == PANIC_FLAG));
    let mut stdout = io::stdout();
    let written = io::Write::write_all(&mut stdout, &Message::encode(&outcome));
    written.and_then(|()| io::Write::flush(&mut stdout)).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The parent's side. Dropping the future kills the child. An error is the machine's fault, not the job's.
pub async fn solve(task: &Task, must_panic: bool) -> io::Result<Verdict> {
    let mut command = Command::new(own_program()?);
    command.arg(FLAG).args(must_panic.then_some(PANIC_FLAG)).kill_on_drop(true);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // Ctrl-C goes to a whole process group, and is meant for the parent.
    #[cfg(unix)]
    command.process_group(0).arg0("floodq-solver");
    let mut child = command.spawn()?;
    tracing::info!(job_id = task.id(), pid = child.id(), "trying a suspect alone");
    let mut stdin = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let exchange = async {
        // A child that dies before it has read the job is judged by its exit status.
        let _ = stdin.write_all(&[Message::encode(&task.job), b"\n".into()].concat()).await;
        child.wait_with_output().await
    };
    match tokio::time::timeout(task.patience(), exchange).await {
        Ok(output) => Ok(judge(&output?)),
        Err(_) => Ok(Verdict::Crashed("the solver ignored its time limit".into())),
    }
}

/// The running program, even if an upgrade has since replaced its file.
fn own_program() -> io::Result<PathBuf> {
    Some(PathBuf::from("/proc/self/exe")).filter(|path| path.exists()).map_or_else(std::env::current_exe, Ok)
}

fn judge(output: &Output) -> Verdict {
    if let Ok(outcome) = serde_json::from_slice::<Outcome>(&output.stdout) {
        return outcome.into();
    }
    Verdict::Crashed(match String::from_utf8_lossy(&output.stderr).lines().find(|line| !line.is_empty()) {
        Some(last_words) => format!("{last_words} ({})", output.status),
        None => format!("the solver's process ended with {}", output.status),
    })
}
