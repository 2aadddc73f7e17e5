//! `floodq solve`: every board of the inputs, on this machine's threads.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, bail};
use clap::error::ErrorKind;
use floodq_common::{Algorithm, Outcome};
use floodq_search::StopFlag;

use super::{interrupt, proofs};
use crate::input::InputArgs;
use crate::output::{OutputArgs, Printer, SearchArgs, Threads, file_names};

/// How often to look whether only a silent input keeps an interrupted run alive.
const POLL: Duration = Duration::from_millis(200);
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Solve {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: OutputArgs,
    /// Also write a proof of the lower bound, for `floodq verify`. Fixed rules only. Further boards go to FILE-2 and so on
    #[arg(long, value_name = "FILE", value_parser = file_names::parse_new_file, help_heading = "Output")]
    proof: Option<PathBuf>,
}

impl Solve {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        if self.proof.is_some() && self.search.algorithm.is_some_and(|algorithm| algorithm != Algorithm::Optimal) {
            let cause = "--proof needs the algorithm optimal, since no other keeps a proof\n";
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, cause).into());
        }
        let (printer, stop) = (Printer::new(&self.output), interrupt::stop_flag());
        if io::stdin().is_terminal() && self.input.inputs.iter().any(|input| input == "-") {
            // It would draw over what the user types.
            printer.finish_progress();
        }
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
            printer.note("interrupted");
            return Ok(ExitCode::FAILURE);
        }
        Ok(status)
    }

    fn solve_all(&self, printer: &Printer, stop: &StopFlag, drawn: &AtomicU64) -> io::Result<()> {
        let jobs = self.input.jobs();
        let progress = jobs.progress();
        printer.estimate(move || progress.estimated_total());
        let jobs = jobs.map(|job| -> Result<_, Box<Outcome>> {
            let place = drawn.fetch_add(1, Ordering::Relaxed);
            if place == 1 {
                printer.expect_many();
            }
            let mut job = job?;
            self.search.apply(&mut job);
            printer.preview(place, &job);
            Ok(job)
        });
        let solver = self.search.solver().threads(self.threads.count()).stop_flag(stop.clone());
        if let Some(path) = &self.proof {
            return jobs.zip(1..).take_while(|_| !stop.is_stopped()).try_for_each(|(job, number)| {
                let (outcome, written) = match job {
                    Ok(job) => proofs::solve_and_write(&solver, job, &file_names::numbered(path, number)),
                    Err(refusal) => (*refusal, Ok(())),
                };
                written.unwrap_or_else(|error| printer.fail_at_end(error));
                printer.print(&outcome)
            });
        }
        let mut printed = Ok(());
        solver.run_all(jobs, |outcome| {
            printed = printer.print(&outcome);
            if printed.is_ok() {
                return ControlFlow::Continue(());
            }
            stop.stop();
            ControlFlow::Break(())
        });
        printed
    }
}
