//! `floodq bench`: the time and the states that sets of boards take, apart from reading and printing them.

use std::ffi::OsString;
use std::fs::File;
use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, anyhow, bail};
use floodq_common::puzzle::RandomBoards;
use floodq_common::{Job, Outcome, Printable, Rules, Start, Status};
use floodq_format::{ReadOptions, Reader};
use floodq_search::Solver;
use serde::Serialize;

use crate::input::one_of;
use crate::output::words::{grouped, time};
use crate::output::{SearchArgs, parse_threads, write_out};

const DEFAULT_SETS: [&str; 11] = [
    "10x10c5",
    "14x14c6",
    "24x24c4",
    "12x12c12",
    "18x18c6",
    "14x14c6:triangles",
    "14x14c6:hexagons",
    "14x14c6:hexagon-columns",
    "14x14c6:diagonals",
    "14x14c6:torus",
    "14x14c6:graph",
];
const RANDOM_BOARDS: usize = 1000;

#[derive(clap::Args)]
pub struct Bench {
    /// A file of boards, or random ones as ROWSxCOLScCOLORS or ROWSxCOLScCOLORS:LATTICE, under fixed rules
    #[arg(value_name = "SET", default_values = DEFAULT_SETS)]
    sets: Vec<OsString>,
    /// The boards to take from each set [default: 1000 random ones, or all of a file]
    #[arg(long, short = 'n', value_name = "N")]
    count: Option<usize>,
    /// Which regions a move may recolor [default: the board's]
    #[arg(long, value_parser = one_of(Rules::ALL, Rules::name), ignore_case = true)]
    rules: Option<Rules>,
    /// Where fixed rules flood from: a cell, center, a corner such as top-right, or best [default: the board's, or 0,0]
    #[arg(long, value_name = "ROW,COL|NAME")]
    start: Option<Start>,
    /// The threads to solve on
    #[arg(long, short = 'j', value_name = "N", default_value = "1", value_parser = parse_threads)]
    threads: NonZeroU16,
    /// Give all the threads to one board at a time
    #[arg(long)]
    one_by_one: bool,
    /// Print one JSON object a set
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Default, Serialize)]
struct Totals {
    set: String,
    vector_path: &'static str,
    boards: u64,
    optimal: u64,
    moves: u64,
    lower_bound: u64,
    expanded: u64,
    seconds: f64,
}

impl Bench {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let solver = self.search.solver().threads(self.threads.get().into());
        if !self.json {
            anstream::eprintln!("vector path {}, threads {}", floodq_search::vector_path(), self.threads);
            write_out(row(["boards", "optimal", "moves", "states", "time", "a board"].map(String::from), "set"))?;
        }
        for set in &self.sets {
            let name = set.to_string_lossy();
            let totals = self.jobs(Path::new(set)).and_then(|jobs| self.measure(&solver, jobs));
            let totals = Totals { set: name.to_string(), ..totals.with_context(|| name.to_string())? };
            write_out(if self.json { serde_json::to_string(&totals)? + "\n" } else { totals.row() })?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn jobs(&self, set: &Path) -> anyhow::Result<Vec<Job>> {
        let mut jobs: Vec<Job> = match set.to_str().and_then(shape).filter(|_| !set.exists()) {
            Some(([rows, cols, colors], lattice)) => {
                let boards = RandomBoards::new(rows, cols, colors, self.search.seed.unwrap_or(0))?;
                let boards = match lattice {
                    // Triangles would have free rules, which are far too hard at these sizes.
                    Some(name) => boards.lattice(name.parse()?).rules(Rules::Fixed),
                    None => boards,
                };
                boards.take(self.count.unwrap_or(RANDOM_BOARDS)).map(Job::new).collect()
            }
            None => {
                let file = File::open(set).context("this is neither a file nor a shape such as 14x14c6")?;
                let mut options = ReadOptions::default();
                options.rules = self.rules;
                options.start = self.start;
                Reader::new(file, options).take(self.count.unwrap_or(usize::MAX)).collect::<Result<_, _>>()?
            }
        };
        for job in &mut jobs {
            job.board.rules = self.rules.or(job.board.rules);
            if let Some(start) = self.start {
                job.board.set_start(start);
            }
            self.search.apply(job);
        }
        if jobs.is_empty() {
            bail!("there is no board to measure");
        }
        Ok(jobs)
    }

    fn measure(&self, solver: &Solver, jobs: Vec<Job>) -> anyhow::Result<Totals> {
        let mut totals = Totals { vector_path: floodq_search::vector_path(), ..Totals::default() };
        let mut error = None;
        let mut count = |outcome: Outcome| {
            totals.boards += 1;
            totals.optimal += u64::from(outcome.status == Status::Optimal);
            totals.moves += outcome.length.unwrap_or(0) as u64;
            totals.lower_bound += outcome.lower_bound.unwrap_or(0) as u64;
            totals.expanded += outcome.stats.map_or(0, |stats| stats.expanded);
            error = outcome.error;
            if error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let began = Instant::now();
        if self.one_by_one {
            let _ = jobs.into_iter().try_for_each(|job| count(solver.run(job)));
        } else {
            solver.run_all(jobs.into_iter().map(Ok), count);
        }
        totals.seconds = began.elapsed().as_secs_f64();
        error.map_or(Ok(totals), |error| Err(anyhow!(error)))
    }
}

impl Totals {
    fn row(&self) -> String {
        let [boards, optimal, moves, states] = [self.boards, self.optimal, self.moves, self.expanded].map(grouped);
        row([boards, optimal, moves, states, time(self.seconds), time(self.seconds / self.boards as f64)], &self.set)
    }
}

fn row([boards, optimal, moves, states, all, each]: [String; 6], set: &str) -> String {
    format!("{boards:>7} {optimal:>8} {moves:>9} {states:>13} {all:>9} {each:>9}  {}\n", Printable(set))
}

/// The rows, columns and colors in `14x14c6`, and the lattice in `14x14c6:torus`.
fn shape(text: &str) -> Option<([usize; 3], Option<&str>)> {
    let (text, lattice) = text.split_once(':').map_or((text, None), |(text, lattice)| (text, Some(lattice)));
    let (size, colors) = text.split_once('c')?;
    let (rows, cols) = size.split_once('x')?;
    Some(([rows.parse().ok()?, cols.parse().ok()?, colors.parse().ok()?], lattice))
}
