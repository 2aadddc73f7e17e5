//! `floodq solve`: every board of the inputs, on this machine's threads.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, bail};
use floodq_search::StopFlag;

use super::interrupt;
use crate::input::InputArgs;
use crate::output::{OutputArgs, Printer, SearchArgs, Threads};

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
}

impl Solve {
    pub fn run(self) -> anyhow::Result<ExitCode> {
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
        let jobs = jobs.map(|job| {
            let place = drawn.fetch_add(1, Ordering::Relaxed);
            if place == 1 {
                printer.expect_many();
            }
            let mut job = job?;
            self.search.apply(&mut job);
            printer.preview(place, &job);
            Ok(job)
        });
        let mut printed = Ok(());
        self.search.solver().threads(self.threads.count()).stop_flag(stop.clone()).run_all(jobs, |outcome| {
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
