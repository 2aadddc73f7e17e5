//! The options that every solving command shares.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use floodq_common::{Algorithm, Job, parse_duration, parse_size};
use floodq_search::Solver;
use floodq_toolkit::SearchOptions;

use super::files::{self, ForceArg};
use super::template::Template;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Search", about = None, long_about = None)]
pub struct SearchArgs {
    /// How to search [default: optimal]
    #[arg(long, short, value_name = "NAME", ignore_case = true, value_parser = algorithm_parser())]
    pub algorithm: Option<Algorithm>,
    /// The states that beam keeps at each depth [default: 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub beam_width: Option<u32>,
    /// The seed of mcts [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub limits: Limits,
}

impl SearchArgs {
    fn options(&self) -> SearchOptions {
        SearchOptions {
            algorithm: self.algorithm,
            beam_width: self.beam_width,
            seed: self.seed,
            ..self.limits.options()
        }
    }

    /// Overrides what `job` says with the options that were given.
    pub fn apply(&self, job: &mut Job) {
        self.options().apply(job);
    }

    /// A solver with these settings, on one thread.
    pub fn solver(&self) -> Solver {
        self.options().configure(Solver::new())
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Search", about = None, long_about = None)]
pub struct Limits {
    /// How long one board may take, such as 500ms, 10s or 5m. Then the best answer so far stands [default: 60s]
    #[arg(long, short, value_name = "TIME", value_parser = parse_duration)]
    pub time_limit: Option<Duration>,
    /// The memory that the search may hold, such as 500MB [default: 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
}

impl Limits {
    pub fn options(&self) -> SearchOptions {
        SearchOptions { time_limit: self.time_limit, memory_limit: self.memory_limit, ..SearchOptions::default() }
    }

    /// A solver with these limits, on one thread.
    pub fn solver(&self) -> Solver {
        self.options().configure(Solver::new())
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Search", about = None, long_about = None)]
pub struct Threads {
    /// The threads to solve on [default: one a core]
    #[arg(long, short = 'j', value_name = "N", value_parser = parse_threads)]
    threads: Option<NonZeroU16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.threads.map(Into::into).or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Output", about = None, long_about = None)]
pub struct OutputArgs {
    /// Print one JSON outcome a line, and nothing else
    #[arg(long, group = "layout")]
    pub json: bool,
    /// Print one CSV row a board
    #[arg(long, group = "layout")]
    pub csv: bool,
    /// Print one line a board, even for a single board
    #[arg(long, group = "layout")]
    pub table: bool,
    /// Draw every board, even if there are many
    #[arg(long, group = "layout")]
    pub draw: bool,
    /// Print this text for each board, with the CSV's fields in braces, such as '{length}\n{moves}'
    #[arg(long, value_name = "TEMPLATE", group = "layout", allow_hyphen_values = true)]
    pub print: Option<Template>,
    /// Add the size of the board's graph and the work of the search to a drawing
    #[arg(long)]
    pub stats: bool,
    /// Draw the board before every move, with the region to touch marked
    #[arg(long, conflicts_with_all = ["json", "csv", "table", "print"])]
    pub steps: bool,
    /// Draw the solution step by step in an .svg or .png file. Further boards go to FILE-2.svg and so on
    #[arg(long, value_name = "FILE", value_parser = files::parse_picture)]
    pub picture: Option<PathBuf>,
    #[command(flatten)]
    pub force: ForceArg,
    /// Exit with status 1 unless every answer is proven shortest
    #[arg(long)]
    pub require_optimal: bool,
    /// Leave out the progress bar and the summary
    #[arg(long, short)]
    pub quiet: bool,
}

fn algorithm_parser() -> impl TypedValueParser<Value = Algorithm> {
    let help = |algorithm| match algorithm {
        Algorithm::Optimal => "the fastest proof",
        Algorithm::Ida => "a proof in fixed memory, for fixed rules",
        Algorithm::Astar => "a best-first proof, for fixed rules",
        Algorithm::Beam => "a close heuristic",
        Algorithm::Mcts => "a seeded heuristic, for fixed rules",
        _ => "the best-looking move each time",
    };
    let names = Algorithm::ALL.iter().map(|&algorithm| PossibleValue::new(algorithm.name()).help(help(algorithm)));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Algorithm>())
}

pub fn parse_threads(text: &str) -> Result<NonZeroU16, String> {
    let threads =
        text.parse().ok().filter(|threads: &NonZeroU16| usize::from(threads.get()) <= SearchOptions::MAX_THREADS);
    threads.ok_or_else(|| format!("write a number from 1 to {}", SearchOptions::MAX_THREADS))
}
