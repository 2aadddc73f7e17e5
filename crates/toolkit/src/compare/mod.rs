//! The algorithms on the same boards.

mod scores;
mod statistics;

use std::fmt::{self, Display};
use std::ops::ControlFlow;
use std::str::FromStr;

use floodq_common::{Algorithm, Job, Outcome, Status};
use floodq_search::Solver;
pub use scores::{Score, Scores};

use crate::SearchOptions;

const EVERY_ALGORITHM: [Algorithm; 6] =
    [Algorithm::Greedy, Algorithm::Beam, Algorithm::Mcts, Algorithm::Astar, Algorithm::Ida, Algorithm::Optimal];

/// The time for a board of an algorithm that nobody asked for by name. One of them would else take most of the run.
const UNASKED_TIME_LIMIT_MS: u64 = 1000;

/// An algorithm with its setting, written as `greedy` or `beam:256`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Method {
    algorithm: Algorithm,
    beam_width: Option<u32>,
}

impl FromStr for Method {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, width) = text.split_once(':').map_or((text, None), |(name, width)| (name, Some(width)));
        match (crate::options::parse(name)?, width.map(str::parse)) {
            (algorithm, None) => Ok(Self { algorithm, beam_width: None }),
            (Algorithm::Beam, Some(Ok(width @ 1..))) => {
                Ok(Self { algorithm: Algorithm::Beam, beam_width: Some(width) })
            }
            _ => Err("only beam takes a width, from 1 up, such as beam:256".into()),
        }
    }
}

impl Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.beam_width {
            Some(width) => write!(f, "{}:{width}", self.algorithm),
            None => self.algorithm.fmt(f),
        }
    }
}

/// Which methods to compare, and how.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The methods that are scored, and then `optimal` if it is not among them, to tell what the optimum is.
    methods: Vec<Method>,
    names: Vec<String>,
    were_chosen: bool,
    search: SearchOptions,
}

impl Comparison {
    /// Compares the `chosen` methods or, if there are none, every algorithm that fits a board's rules.
    pub fn new(chosen: &[Method], search: SearchOptions) -> Self {
        let every = EVERY_ALGORITHM.map(|algorithm| Method { algorithm, beam_width: None });
        let mut methods = if chosen.is_empty() { every.to_vec() } else { chosen.to_vec() };
        let names = methods.iter().map(Method::to_string).collect();
        if !methods.contains(&Method::default()) {
            methods.push(Method::default());
        }
        Self { methods, names, were_chosen: !chosen.is_empty(), search }
    }

    /// The names of the methods that are scored.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Scores every method on every job, grouped by the jobs' `batch`.
    ///
    /// `on_board` gets each board's outcomes in the order of the names, and the one that went wrong, if any did.
    pub fn run(
        &self,
        solver: &Solver,
        jobs: impl Iterator<Item = Result<Job, Box<Outcome>>> + Send,
        mut on_board: impl FnMut(&[Outcome], Option<&Outcome>) -> ControlFlow<()> + Send,
    ) -> Scores {
        let runs = jobs.flat_map(|job| self.methods.iter().map(move |&method| Ok(self.job(job.clone()?, method))));
        let (mut scores, mut outcomes) = (Scores::new(self.names.clone()), Vec::new());
        solver.run_all(runs, |outcome| {
            // A search that was cut short says nothing of its algorithm.
            if solver.is_stopped() {
                return ControlFlow::Break(());
            }
            outcomes.push(outcome);
            if outcomes.len() < self.methods.len() {
                return ControlFlow::Continue(());
            }
            let mut outcomes = std::mem::take(&mut outcomes);
            if outcomes.iter().any(|outcome| outcome.score.is_some()) {
                let refusal = "a game for two has a score and no length, so there is nothing to compare";
                outcomes = vec![Outcome::invalid(Job { id: Some(outcomes.remove(0).id), ..Job::default() }, refusal)];
            }
            scores.add(outcomes[0].batch.as_deref().unwrap_or_default(), &outcomes);
            on_board(&outcomes, self.problem(&outcomes))
        });
        scores
    }

    fn job(&self, job: Job, method: Method) -> Job {
        let is_hurried = !self.were_chosen && self.search.time_limit.is_none() && method != Method::default();
        Job {
            algorithm: Some(method.algorithm),
            beam_width: method.beam_width.or(self.search.beam_width),
            seed: self.search.seed,
            time_limit_ms: is_hurried.then_some(UNASKED_TIME_LIMIT_MS),
            memory_limit_bytes: None,
            known_moves: Vec::new(),
            ..job
        }
    }

    /// An algorithm that does not fit a board's rules is an error only if the user asked for it.
    fn problem<'a>(&self, outcomes: &'a [Outcome]) -> Option<&'a Outcome> {
        let may_skip = !self.were_chosen && outcomes.iter().any(|outcome| outcome.status.is_solved());
        let is_skipped = |outcome: &Outcome| may_skip && outcome.status == Status::Invalid;
        outcomes.iter().find(|outcome| !outcome.status.is_solved() && !is_skipped(outcome))
    }
}
