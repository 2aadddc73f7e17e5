//! `floodq compare`: the algorithms on the same boards.

use std::io;
use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::str::FromStr;

use anyhow::{bail, ensure};
use floodq_common::{Algorithm, Job, Outcome, Printable, Status};

use super::per_board::BoardRow;
use super::scores::Scores;
use crate::input::InputArgs;
use crate::local::interrupt;
use crate::output::progress::{self, Meter};
use crate::output::{Limits, parse_threads, picture, report, words, write_out};

const EVERY_ALGORITHM: [Algorithm; 6] =
    [Algorithm::Greedy, Algorithm::Beam, Algorithm::Mcts, Algorithm::Astar, Algorithm::Ida, Algorithm::Optimal];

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
    /// Print a row for each board, with every algorithm's length and time, in place of the totals
    #[arg(long)]
    per_board: bool,
    /// Chart time against accuracy in an .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = picture::parse_path, num_args = 0..=1, default_missing_value = "compare.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    limits: Limits,
    /// The threads to solve on. More end sooner, but disturb each other's times
    #[arg(long, short = 'j', value_name = "N", value_parser = parse_threads, default_value = "1")]
    threads: NonZeroU16,
}

/// An algorithm with its setting.
#[derive(Clone, Copy, Default, PartialEq)]
struct Method {
    algorithm: Algorithm,
    beam_width: Option<u32>,
}

impl FromStr for Method {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (name, width) = text.split_once(':').map_or((text, None), |(name, width)| (name, Some(width)));
        match (name.parse()?, width.map(str::parse)) {
            (algorithm, None) => Ok(Self { algorithm, beam_width: None }),
            (Algorithm::Beam, Some(Ok(width @ 1..))) => {
                Ok(Self { algorithm: Algorithm::Beam, beam_width: Some(width) })
            }
            _ => bail!("only beam takes a width, from 1 up, such as beam:256"),
        }
    }
}

impl Method {
    fn name(self) -> String {
        self.beam_width.map_or_else(|| self.algorithm.to_string(), |width| format!("{}:{width}", self.algorithm))
    }
}

impl Compare {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut methods = self.algorithms.clone();
        if methods.is_empty() {
            methods.extend(EVERY_ALGORITHM.map(|algorithm| Method { algorithm, beam_width: None }));
        }
        let names: Vec<String> = methods.iter().map(|method| method.name()).collect();
        let mut scores = Scores::new(names.iter().cloned());
        // `optimal` always runs, shown or not, to tell what the optimum is.
        if !methods.contains(&Method::default()) {
            methods.push(Method::default());
        }
        let problems = self.score_all(&methods, &names, &mut scores)?;
        problems.iter().for_each(|problem| anstream::eprintln!("floodq: {}", Printable(problem)));
        ensure!(scores.boards > 0, "no board was compared");

        write_out(match (self.json, self.csv) {
            _ if self.per_board => Vec::new(),
            (true, _) => scores.json(),
            (_, true) => scores.csv()?,
            _ => scores.table().into(),
        })?;
        if let Some(path) = &self.plot {
            let dots = scores.dots();
            ensure!(!dots.is_empty(), "no optimum was proven, so there is no accuracy to plot: raise --time-limit");
            picture::chart::chart(&self.subtitle(scores.boards), &dots).save(path)?;
        }
        Ok(if problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn subtitle(&self, boards: u64) -> String {
        let files =
            self.input.inputs.iter().filter(|&input| input != "-").filter_map(|input| Path::new(input).file_name());
        let files: Vec<String> = files.map(|name| Printable(&name.to_string_lossy()).to_string()).collect();
        let boards = words::count(boards, "board");
        if files.is_empty() { boards } else { format!("{boards} from {}", files.join(", ")) }
    }

    /// Scores every method on every board, and gives what went wrong.
    fn score_all(&self, methods: &[Method], names: &[String], scores: &mut Scores) -> io::Result<Vec<String>> {
        const MOST_PROBLEMS: usize = 20;
        let jobs = self.input.jobs();
        let read = jobs.progress();
        let mut last_warnings = Vec::new();
        let jobs = jobs.inspect(move |job| {
            let Some(job) = job.as_ref().ok().filter(|job| job.warnings != last_warnings) else { return };
            last_warnings.clone_from(&job.warnings);
            job.warnings.iter().for_each(|warning| anstream::eprintln!("floodq: warning: {}", Printable(warning)));
        });
        // Until there is a board, Ctrl-C should simply end the program.
        let mut jobs = jobs.peekable();
        jobs.peek();
        let stop = interrupt::stop_flag();
        let solver = self.limits.solver().threads(self.threads.get().into()).stop_flag(stop.clone());
        let runs = jobs.flat_map(|job| methods.iter().map(move |&method| job.clone().map(|job| self.job(job, method))));

        let (mut outcomes, mut problems, mut written) = (Vec::<Outcome>::new(), Vec::new(), Ok(()));
        let mut deliver = |outcome, meter: &Meter| {
            // A search that was cut short says nothing of its algorithm.
            if stop.is_stopped() {
                return ControlFlow::Break(());
            }
            outcomes.push(outcome);
            if outcomes.len() == methods.len() {
                if let Some(row) = self.per_board.then(|| BoardRow::new(names, &outcomes)).flatten() {
                    written = meter.progress().suspend(|| self.print_row(&row, scores.boards == 0));
                }
                scores.add(&outcomes);
                meter.count_one();
                let problem = self.problem(&outcomes).filter(|_| problems.len() < MOST_PROBLEMS);
                problems.extend(problem.map(report::refusal));
                outcomes.clear();
            }
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let total = Box::new(move || read.estimated_total());
        progress::counting(total, |meter| solver.run_all(runs, |outcome| deliver(outcome, meter)));
        if problems.len() == MOST_PROBLEMS {
            problems.push("any further errors are left out".into());
        }
        problems.extend(stop.is_stopped().then(|| "interrupted".into()));
        written.map(|()| problems)
    }

    fn print_row(&self, row: &BoardRow, is_first: bool) -> io::Result<()> {
        match (self.json, self.csv) {
            (true, _) => write_out(row.json()),
            (_, true) => write_out(row.csv(is_first)),
            _ => write_out(row.table(is_first)),
        }
    }

    fn job(&self, mut job: Job, method: Method) -> Job {
        job.algorithm = Some(method.algorithm);
        job.beam_width = method.beam_width.or(self.beam_width);
        job.seed = self.seed;
        (job.time_limit_ms, job.memory_limit_bytes) = (None, None);
        job
    }

    /// An algorithm that does not fit a board's rules is an error only if the user asked for it.
    fn problem<'a>(&self, outcomes: &'a [Outcome]) -> Option<&'a Outcome> {
        let may_skip = self.algorithms.is_empty() && outcomes.iter().any(|outcome| outcome.status.is_solved());
        let is_skipped = |outcome: &Outcome| may_skip && outcome.status == Status::Invalid;
        outcomes.iter().find(|outcome| !outcome.status.is_solved() && !is_skipped(outcome))
    }
}
