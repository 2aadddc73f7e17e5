//! `floodq compare`: the algorithms on the same boards.

use std::io;
use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use floodq_common::{Job, Printable, public_name};
use floodq_toolkit::{Comparison, Method, Scores, SearchOptions};

use super::per_board::BoardRow;
use super::scores;
use crate::input::InputArgs;
use crate::local::interrupt;
use crate::output::files::{self, Content};
use crate::output::progress;
use crate::output::{ForceArg, Limits, Warnings, parse_threads, report, words, write_out};

#[derive(clap::Args)]
pub struct Compare {
    /// Which to run, such as greedy,beam:8,beam:512,optimal, where beam:N sets the width [default: all that fit the rules]
    #[arg(long, short, visible_alias = "algorithm", value_name = "NAMES", value_delimiter = ',')]
    algorithms: Vec<Method>,
    /// The states that beam keeps at each depth, where no width is given [default: 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    beam_width: Option<u32>,
    /// The seed of mcts [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print one line of JSON an algorithm
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print one CSV row an algorithm
    #[arg(long)]
    csv: bool,
    /// Print the tables in Markdown
    #[arg(long, conflicts_with_all = ["json", "csv", "per_board"])]
    markdown: bool,
    /// Print a row for each board, with every algorithm's length and time, in place of the totals
    #[arg(long)]
    per_board: bool,
    /// Chart time against accuracy in an .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = files::parse_picture, num_args = 0..=1, default_missing_value = "compare.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    limits: Limits,
    /// The threads to solve on. More end sooner, but disturb each other's times
    #[arg(long, short = 'j', value_name = "N", value_parser = parse_threads, default_value = "1")]
    threads: NonZeroU16,
}

impl Compare {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let files = self.force.files(&self.input.inputs);
        if let Some(path) = &self.plot {
            files.check(path, Content::Picture)?;
        }
        let (scores, problems) = self.score_all()?;
        problems.iter().for_each(|problem| anstream::eprintln!("floodq: {}", Printable(problem)));
        ensure!(scores.boards() > 0, "no board was compared");

        write_out(match (self.json, self.csv) {
            _ if self.per_board => Vec::new(),
            (true, _) => scores::json(&scores),
            (_, true) => scores::csv(&scores)?,
            _ => scores::tables(&scores, self.markdown).into(),
        })?;
        if let Some(path) = &self.plot {
            let dots = scores::dots(&scores);
            ensure!(!dots.is_empty(), "no optimum was proven, so there is no accuracy to plot: raise --time-limit");
            files.save(&floodq_render::chart::chart(&self.subtitle(scores.boards()), &dots), path)?;
        }
        Ok(if problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn subtitle(&self, boards: u64) -> String {
        let files =
            self.input.inputs.iter().filter(|&input| input != "-").filter_map(|input| {
                Path::new(&public_name(&input.to_string_lossy())).file_name().map(ToOwned::to_owned)
            });
        let files: Vec<String> = files.map(|name| Printable(&name.to_string_lossy()).to_string()).collect();
        let boards = words::count(boards, "board");
        if files.is_empty() { boards } else { format!("{boards} from {}", files.join(", ")) }
    }

    /// Scores every method on every board, and gives what went wrong.
    fn score_all(&self) -> io::Result<(Scores, Vec<String>)> {
        const MAX_PROBLEMS: usize = 20;
        let mut jobs = self.input.jobs();
        let (read, mut warnings) = (jobs.progress(), Warnings::default());
        // An outcome repeats its job's batch, and so says which input it is from.
        let jobs = std::iter::from_fn(move || {
            let job = jobs.next()?.inspect(|job| warnings.say(job));
            Some(job.map(|job| Job { batch: Some(jobs.input().into()), ..job }))
        });
        // Until there is a board, Ctrl-C should simply end the program.
        let mut jobs = jobs.peekable();
        jobs.peek();
        let stop = interrupt::stop_flag();
        let solver = self.limits.solver().threads(self.threads.get().into()).stop_flag(stop.clone());
        let search = SearchOptions { beam_width: self.beam_width, seed: self.seed, ..self.limits.options() };
        let comparison = Comparison::new(&self.algorithms, search);

        let (mut has_rows, mut problems, mut written) = (false, Vec::new(), Ok(()));
        let scores = progress::counting(Box::new(move || read.estimated_total()), |meter| {
            comparison.run(&solver, jobs, |outcomes, problem| {
                if let Some(row) = self.per_board.then(|| BoardRow::new(comparison.names(), outcomes)).flatten() {
                    written = meter.progress().suspend(|| self.print_row(&row, !has_rows));
                    has_rows = true;
                }
                meter.count_one();
                problems.extend(problem.filter(|_| problems.len() < MAX_PROBLEMS).map(report::refusal));
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        if problems.len() == MAX_PROBLEMS {
            problems.push("any further errors are left out".into());
        }
        problems.extend(stop.is_stopped().then(|| "interrupted".into()));
        written.map(|()| (scores, problems))
    }

    fn print_row(&self, row: &BoardRow, is_first: bool) -> io::Result<()> {
        match (self.json, self.csv) {
            (true, _) => write_out(row.json()),
            (_, true) => write_out(row.csv(is_first)),
            _ => write_out(row.table(is_first)),
        }
    }
}
