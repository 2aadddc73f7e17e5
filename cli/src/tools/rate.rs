//! `floodq rate`: how many shortest solutions each board has, and how hard it is.

use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::Duration;

use floodq_common::{Job, Outcome, Printable};
use floodq_levels::Rating;
use floodq_search::Solver;
use floodq_toolkit::{Report, for_each_board};

use crate::input::InputArgs;
use crate::local::interrupt;
use crate::output::{Limits, Threads, Warnings, parse_duration, progress, report, words, write_json, write_out};

#[derive(clap::Args)]
pub struct Rate {
    /// Print one line of JSON a board
    #[arg(long)]
    json: bool,
    /// The seed of the simulated players
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Go on counting solutions for this long, such as 10s, where the count reads "at least"
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    count_time: Option<Duration>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    threads: Threads,
}

impl Rate {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        // Until there is a board, Ctrl-C should simply end the program.
        let mut jobs = self.input.jobs().peekable();
        jobs.peek();
        let solver = self.limits.solver().threads(self.threads.count()).stop_flag(interrupt::stop_flag());
        let (mut has_rows, mut warnings) = (false, Warnings::default());
        let (mut status, mut written) = (ExitCode::SUCCESS, Ok(()));
        let mut print = |rated: Rated| match rated {
            Ok((job, rating)) => {
                warnings.say(&job);
                let report = Report::new(&job, rating);
                if self.json {
                    return write_json(&report);
                }
                if !std::mem::replace(&mut has_rows, true) {
                    write_out(row(["length", "solutions", "difficulty", "stars"], "board"))?;
                }
                write_out(rating_row(&report))
            }
            Err(refusal) => {
                status = ExitCode::FAILURE;
                report::refuse(&refusal, self.json)
            }
        };
        progress::counting(Box::new(|| None), |meter| {
            let deliver = |rated| {
                meter.count_one();
                written = meter.progress().suspend(|| print(rated));
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            for_each_board(&solver, jobs, |solver, job, (): &mut ()| self.rate(solver, job?), deliver);
        });
        written?;
        anyhow::ensure!(!solver.is_stopped(), "interrupted");
        if has_rows {
            write_out(
                "\nDifficulty and stars come from simulated players. They are a model, not a measurement of people.\n",
            )?;
        }
        Ok(status)
    }

    fn rate(&self, solver: &Solver, job: Job) -> Rated {
        let job = Job { seed: Some(self.seed), ..job };
        match floodq_toolkit::rate(solver, &job, self.count_time.unwrap_or_default()) {
            Ok(report) => Ok((job, report.found)),
            Err(cause) => Err(Box::new(Outcome::invalid(job, cause))),
        }
    }
}

/// A job with its rating, or its refusal.
type Rated = Result<(Job, Rating), Box<Outcome>>;

fn rating_row(report: &Report<Rating>) -> String {
    let Rating { length, lower_bound, solutions, solutions_exact, difficulty, stars, .. } = report.found;
    let cells = [
        if length == lower_bound { length.to_string() } else { format!("{lower_bound}..{length}") },
        match (solutions, solutions_exact) {
            (1, true) => "1 (unique)".into(),
            (_, true) => words::grouped(solutions),
            (_, false) => format!("at least {}", words::grouped(solutions)),
        },
        difficulty.map_or("?".into(), |difficulty| format!("{difficulty:.3}")),
        stars.map_or("?".into(), |[three, two, one]| format!("{three}/{two}/{one}")),
    ];
    let title = report.name.as_deref().or(report.id.as_deref()).unwrap_or_default();
    row(cells.each_ref().map(String::as_str), &format!("{title}{}", words::if_read_right(&report.doubts)))
}

fn row([length, solutions, difficulty, stars]: [&str; 4], board: &str) -> String {
    format!("{length:>6}  {solutions:>16}  {difficulty:>10}  {stars:>8}  {}\n", Printable(board))
}
