//! `floodq compare`: the algorithms on the same boards.

use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::str::FromStr;

use anyhow::{bail, ensure};
use floodq_common::{Algorithm, Job, Outcome, Printable, Status};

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
    algorithms: Vec<Entrant>,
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
struct Entrant {
    algorithm: Algorithm,
    beam_width: Option<u32>,
}

impl FromStr for Entrant {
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

impl Entrant {
    fn name(self) -> String {
        self.beam_width.map_or_else(|| self.algorithm.to_string(), |width| format!("{}:{width}", self.algorithm))
    }
}

impl Compare {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut entrants = self.algorithms.clone();
        if entrants.is_empty() {
            entrants.extend(EVERY_ALGORITHM.map(|algorithm| Entrant { algorithm, beam_width: None }));
        }
        let mut scores = Scores::new(entrants.iter().map(|entrant| entrant.name()));
        // `optimal` always runs, shown or not, to tell what the optimum is.
        if !entrants.contains(&Entrant::default()) {
            entrants.push(Entrant::default());
        }
        let problems = self.race(&entrants, &mut scores);
        problems.iter().for_each(|problem| anstream::eprintln!("floodq: {}", Printable(problem)));
        ensure!(scores.boards > 0, "no board was compared");

        write_out(match (self.json, self.csv) {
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

    /// Scores every entrant on every board, and gives what went wrong.
    fn race(&self, entrants: &[Entrant], scores: &mut Scores) -> Vec<String> {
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
        let runs =
            jobs.flat_map(|job| entrants.iter().map(move |&entrant| job.clone().map(|job| self.job(job, entrant))));

        let (mut heat, mut problems) = (Vec::<Outcome>::new(), Vec::new());
        let mut deliver = |outcome, meter: &Meter| {
            // A search that was cut short says nothing of its algorithm.
            if stop.is_stopped() {
                return ControlFlow::Break(());
            }
            heat.push(outcome);
            if heat.len() == entrants.len() {
                scores.add(&heat);
                meter.count_one();
                let problem = self.problem(&heat).filter(|_| problems.len() < MOST_PROBLEMS);
                problems.extend(problem.map(report::refusal));
                heat.clear();
            }
            ControlFlow::Continue(())
        };
        let total = Box::new(move || read.estimated_total());
        progress::counting(total, |meter| solver.run_all(runs, |outcome| deliver(outcome, meter)));
        if problems.len() == MOST_PROBLEMS {
            problems.push("any further errors are left out".into());
        }
        problems.extend(stop.is_stopped().then(|| "interrupted".into()));
        problems
    }

    fn job(&self, mut job: Job, entrant: Entrant) -> Job {
        job.algorithm = Some(entrant.algorithm);
        job.beam_width = entrant.beam_width.or(self.beam_width);
        job.seed = self.seed;
        (job.time_limit_ms, job.memory_limit_bytes) = (None, None);
        job
    }

    /// An algorithm that does not fit a board's rules is an error only if the user asked for it.
    fn problem<'a>(&self, heat: &'a [Outcome]) -> Option<&'a Outcome> {
        let misfits_pass = self.algorithms.is_empty() && heat.iter().any(|outcome| outcome.status.is_solved());
        let passes = |outcome: &Outcome| misfits_pass && outcome.status == Status::Invalid;
        heat.iter().find(|outcome| !outcome.status.is_solved() && !passes(outcome))
    }
}
