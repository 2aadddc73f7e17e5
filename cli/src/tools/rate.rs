//! `floodq rate`: how many shortest solutions each board has, and how hard it is.

use std::process::ExitCode;

use floodq_common::{Job, Printable, Puzzle};
use floodq_levels::{self as levels, Rating};
use floodq_search::Solver;
use serde::Serialize;

use crate::input::InputArgs;
use crate::local::interrupt;
use crate::output::{Limits, Threads, json_line, progress, report, words, write_out};

#[derive(clap::Args)]
pub struct Rate {
    /// Print one line of JSON a board
    #[arg(long)]
    json: bool,
    /// The seed of the simulated players
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Serialize)]
struct Rated {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(flatten)]
    rating: Rating,
}

impl Rate {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        // Until there is a board, Ctrl-C should simply end the program.
        let mut jobs = self.input.jobs().peekable();
        jobs.peek();
        let stop = interrupt::stop_flag();
        let solver = self.limits.solver().threads(self.threads.count()).stop_flag(stop.clone());
        let (mut has_rows, mut status) = (false, ExitCode::SUCCESS);
        for job in jobs {
            match job.map_err(|outcome| report::refusal(&outcome)).and_then(|job| self.rate(&solver, job)) {
                Ok(rated) if self.json => {
                    let mut line = Vec::new();
                    json_line(&mut line, &rated);
                    write_out(line)?;
                }
                Ok(rated) => {
                    if !std::mem::replace(&mut has_rows, true) {
                        write_out(row(["length", "solutions", "difficulty", "stars"], "board"))?;
                    }
                    write_out(rated.row())?;
                }
                Err(cause) => {
                    anstream::eprintln!("floodq: {}", Printable(&cause));
                    status = ExitCode::FAILURE;
                }
            }
            anyhow::ensure!(!stop.is_stopped(), "interrupted");
        }
        if has_rows {
            write_out(
                "\nDifficulty and stars come from simulated players. They are a model, not a measurement of people.\n",
            )?;
        }
        Ok(status)
    }

    fn rate(&self, solver: &Solver, job: Job) -> Result<Rated, String> {
        job.warnings.iter().for_each(|warning| anstream::eprintln!("floodq: warning: {}", Printable(warning)));
        let id = job.id.unwrap_or_default();
        let puzzle = Puzzle::new(&job.board).map_err(|error| format!("{id}: {error}"))?;
        let rating = progress::wait_for(|| levels::rate(solver, &puzzle, self.seed));
        Ok(Rated { rating: rating.map_err(|error| format!("{id}: {error}"))?, id, name: job.board.name })
    }
}

impl Rated {
    fn row(&self) -> String {
        let Rating { length, lower_bound, solutions, solutions_exact, difficulty, stars, .. } = self.rating;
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
        row(cells.each_ref().map(String::as_str), self.name.as_ref().unwrap_or(&self.id))
    }
}

fn row([length, solutions, difficulty, stars]: [&str; 4], board: &str) -> String {
    format!("{length:>6}  {solutions:>16}  {difficulty:>10}  {stars:>8}  {}\n", Printable(board))
}
