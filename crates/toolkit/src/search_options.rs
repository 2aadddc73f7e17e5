//! How to search, and within which limits.

use std::time::Duration;

use floodq_common::{Algorithm, Job, parse_duration, parse_size};
use floodq_search::Solver;

use crate::OptionError;
use crate::options::{number, parse};

/// How to search. What is `None` is left to the job, and then to the solver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchOptions {
    /// The algorithm of `solve`. The other operations always look for proofs.
    pub algorithm: Option<Algorithm>,
    /// How long one board may take.
    pub time_limit: Option<Duration>,
    /// The bytes that a search may hold.
    pub memory_limit: Option<u64>,
    /// The states that `beam` keeps at each depth.
    pub beam_width: Option<u32>,
    /// The seed of `mcts`, and of a rating's simulated players.
    pub seed: Option<u64>,
    /// The threads to search on.
    pub threads: Option<usize>,
}

impl SearchOptions {
    /// Every name that [`set`](Self::set) takes.
    pub const NAMES: &[&str] = &["algorithm", "time_limit", "memory_limit", "beam_width", "seed", "threads"];
    /// The most threads that can be asked for.
    pub const MAX_THREADS: usize = 1024;

    /// Sets one option from its text, which is the same in every front end.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let result = match name {
            "algorithm" => parse(value).map(|algorithm| self.algorithm = Some(algorithm)),
            "time_limit" => {
                parse_duration(value).map(|time| self.time_limit = Some(time)).map_err(|why| why.to_string())
            }
            "memory_limit" => parse_size(value).map(|bytes| self.memory_limit = Some(bytes)).map_err(String::from),
            "beam_width" => number(value, 1..=u32::MAX).map(|width| self.beam_width = Some(width)),
            "seed" => number(value, 0..=u64::MAX).map(|seed| self.seed = Some(seed)),
            "threads" => number(value, 1..=Self::MAX_THREADS).map(|threads| self.threads = Some(threads)),
            _ => return Err(OptionError::unknown(name, Self::NAMES)),
        };
        result.map_err(|cause| OptionError::value(name, cause))
    }

    /// These options, and for those that were not given, the `others`.
    #[must_use]
    pub fn or(self, others: Self) -> Self {
        Self {
            algorithm: self.algorithm.or(others.algorithm),
            time_limit: self.time_limit.or(others.time_limit),
            memory_limit: self.memory_limit.or(others.memory_limit),
            beam_width: self.beam_width.or(others.beam_width),
            seed: self.seed.or(others.seed),
            threads: self.threads.or(others.threads),
        }
    }

    /// Puts what was given in place of the job's own settings.
    pub fn apply(&self, job: &mut Job) {
        job.algorithm = self.algorithm.or(job.algorithm);
        job.time_limit_ms = self.time_limit.map(milliseconds).or(job.time_limit_ms);
        job.memory_limit_bytes = self.memory_limit.or(job.memory_limit_bytes);
        job.beam_width = self.beam_width.or(job.beam_width);
        job.seed = self.seed.or(job.seed);
    }

    /// `solver`, with what was given in place of its own settings.
    pub fn configure(&self, mut solver: Solver) -> Solver {
        if let Some(algorithm) = self.algorithm {
            solver = solver.algorithm(algorithm);
        }
        if let Some(time) = self.time_limit {
            solver = solver.time_limit(time);
        }
        if let Some(bytes) = self.memory_limit {
            solver = solver.memory_limit(bytes);
        }
        if let Some(width) = self.beam_width {
            solver = solver.beam_width(width);
        }
        if let Some(seed) = self.seed {
            solver = solver.seed(seed);
        }
        if let Some(threads) = self.threads {
            solver = solver.threads(threads);
        }
        solver
    }
}

/// Rounds up, so that a very short limit does not become none.
pub(crate) fn milliseconds(time: Duration) -> u64 {
    time.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u64::MAX)
}
