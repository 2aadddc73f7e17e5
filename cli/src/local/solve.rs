//! `floodq solve`: every board of the inputs, on this machine's threads.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use clap::error::ErrorKind;
use floodq_common::{Algorithm, Job, Outcome, Rules, Status};
use floodq_search::{Solver, StopFlag};
use floodq_toolkit::Position;

use super::interrupt;
use crate::input::InputArgs;
use crate::output::files::{self, Content, Files};
use crate::output::outcome_file::{self, OutcomeFile};
use crate::output::{OutputArgs, Printer, SearchArgs, Threads};

/// How often to look whether only a silent input keeps an interrupted run alive.
const POLL: Duration = Duration::from_millis(200);
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Solve {
    /// Solve from the position after these moves: colors such as "b c a", or under free rules "ROW,COL:COLOR ..."
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    after: Option<String>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: OutputArgs,
    /// Also write a proof of the lower bound, for `floodq verify`. Fixed rules only. Further boards go to FILE-2 and so on
    #[arg(long, value_name = "FILE", value_parser = files::parse_new_file, help_heading = "Output")]
    proof: Option<PathBuf>,
    /// Write the outcomes to a .jsonl or .csv file. Run again, it carries on where it stopped
    #[arg(long = "output", short = 'o', value_name = "FILE", value_parser = outcome_file::parse_path, help_heading = "Output")]
    #[arg(conflicts_with_all = ["layout", "steps"])]
    output_file: Option<PathBuf>,
}

impl Solve {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        if self.proof.is_some() && self.search.algorithm.is_some_and(|algorithm| algorithm != Algorithm::Optimal) {
            let cause = "--proof needs the algorithm optimal, since no other keeps a proof\n";
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, cause).into());
        }
        let (printer, stop) = (Printer::new(&self.output), interrupt::stop_flag());
        printer.protect(&self.input.inputs)?;
        if io::stdin().is_terminal() && self.input.inputs.iter().any(|input| input == "-") {
            // It would draw over what the user types.
            printer.finish_progress();
        }
        let farewell = if self.output_file.is_some() {
            "interrupted: the same command carries on from here"
        } else {
            "interrupted"
        };
        let drawn = Arc::new(AtomicU64::new(0));
        // Reading an input cannot be interrupted, so the work runs on a thread that can be left behind.
        let (done, ended) = mpsc::channel();
        let shared = (printer.clone(), stop.clone(), Arc::clone(&drawn));
        let work = move || drop(done.send(self.solve_all(&shared.0, &shared.1, &shared.2)));
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).context("cannot start a thread")?;
        loop {
            match ended.recv_timeout(POLL) {
                Ok(printed) => break printed?,
                Err(RecvTimeoutError::Disconnected) => bail!("floodq itself failed: please report this input"),
                Err(_) if stop.is_stopped() && printer.printed() == drawn.load(Ordering::Relaxed) => break,
                Err(_) => {}
            }
        }
        let status = printer.finish()?;
        if stop.is_stopped() {
            printer.note(farewell);
            return Ok(ExitCode::FAILURE);
        }
        Ok(status)
    }

    fn solve_all(&self, printer: &Printer, stop: &StopFlag, drawn: &AtomicU64) -> anyhow::Result<()> {
        let files = self.output.force.files(&self.input.inputs);
        if let Some(path) = &self.proof {
            files.check(path, Content::Proof)?;
        }
        let jobs = self.input.jobs();
        let progress = jobs.progress();
        printer.estimate(move || progress.estimated_total());
        let mut jobs = jobs.map(|job| self.prepare(job?)).peekable();
        if let Some(path) = &self.output_file {
            let earlier = OutcomeFile::open(path, &files, self.output.force.force)?;
            printer.write_to(earlier.format, earlier.carry_on(&mut jobs, |outcome| printer.count(outcome))?);
            drawn.store(printer.printed(), Ordering::Relaxed);
        }
        let jobs = jobs.inspect(|job| {
            let place = drawn.fetch_add(1, Ordering::Relaxed);
            if place == 1 {
                printer.expect_many();
            }
            if let Ok(job) = job {
                printer.preview(place, job);
            }
        });

        let mut printed = Ok(());
        let mut deliver = |mut outcome: Outcome| {
            if stop.is_stopped() && outcome.status == Status::Bounded {
                // The next run searches this board again, with its whole time.
                if self.output_file.is_some() {
                    return ControlFlow::Break(());
                }
                outcome.error = Some("interrupted".into());
            }
            printed = printer.print(&outcome);
            if printed.is_ok() {
                return ControlFlow::Continue(());
            }
            stop.stop();
            ControlFlow::Break(())
        };
        let solver = self.search.solver().threads(self.threads.count()).stop_flag(stop.clone());
        match &self.proof {
            None => solver.run_all(jobs, deliver),
            Some(path) => {
                let _ = jobs.take_while(|_| !stop.is_stopped()).try_for_each(|job| {
                    let path = files::numbered(path, printer.printed() + 1);
                    deliver(job.map_or_else(|refusal| *refusal, |job| prove(&solver, job, &path, &files, printer)))
                });
            }
        }
        Ok(printed?)
    }

    fn prepare(&self, mut job: Job) -> Result<Job, Box<Outcome>> {
        self.search.apply(&mut job);
        let Some(moves) = &self.after else { return Ok(job) };
        match Position::typed(job.clone(), moves) {
            Ok(position) => Ok(position.into_rest()),
            Err(error) => Err(Outcome::invalid(job, format!("--after: {error}")).into()),
        }
    }
}

/// Solves `job` and writes its proof. The answer is wanted even if there can be no proof, so that fails only at the end.
fn prove(solver: &Solver, job: Job, path: &Path, files: &Files, printer: &Printer) -> Outcome {
    let rules = job.board.rules_or_default();
    if rules != Rules::Fixed {
        printer
            .fail_at_end(anyhow!("there is no proof file under {rules} rules, so {} was not written", path.display()));
        return solver.run(job);
    }
    match floodq_toolkit::prove(solver, job) {
        Ok(proof) => {
            files
                .write(path, Content::Proof, |file| proof.write(file))
                .unwrap_or_else(|error| printer.fail_at_end(error));
            proof.outcome
        }
        Err(error) => error.into_outcome(),
    }
}
