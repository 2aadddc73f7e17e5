//! The keywords that every function takes, named as the flags are.

use std::time::Duration;

use floodq_common::Cure;
use floodq_common::{Algorithm, Job, Start};
use floodq_search::{Solver, StopFlag};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::json::value_error;
use crate::values::{self, as_flag, bad};

const SEARCH_NAMES: [&str; 6] = ["algorithm", "time_limit", "memory_limit", "beam_width", "seed", "threads"];
const MAX_THREADS: u64 = 1024;

#[derive(Debug)]
pub struct Options {
    /// How to read a board, and what to put in place of its own settings.
    pub reading: floodq_toolkit::Options,
    /// The start as it was given, since on a graph it may be a node.
    pub start: Option<Py<PyAny>>,
    pub search: Search,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Search {
    algorithm: Option<Algorithm>,
    time_limit: Option<Duration>,
    memory_limit: Option<u64>,
    beam_width: Option<u32>,
    pub seed: Option<u64>,
    pub threads: Option<usize>,
}

fn spell(cure: &Cure) -> String {
    cure.value.as_ref().map_or_else(|| format!("{}=...", cure.option), |value| format!("{}={value:?}", cure.option))
}

impl Options {
    /// A keyword that is `None` is left out.
    pub fn new(keywords: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let mut options = Self { reading: floodq_toolkit::Options::default(), start: None, search: Search::default() };
        options.reading.spell = spell;
        for (name, value) in keywords.into_iter().flatten() {
            let name = name.cast::<PyString>()?.to_str()?;
            if !SEARCH_NAMES.contains(&name) && !floodq_toolkit::Options::NAMES.contains(&name) {
                let names = [floodq_toolkit::Options::NAMES, &SEARCH_NAMES].concat().join(", ");
                return Err(PyTypeError::new_err(format!("there is no option called {name:?}: use {names}")));
            }
            if !value.is_none() && !options.search.set(name, &value)? {
                options.set_reading(name, &value)?;
            }
        }
        Ok(options)
    }

    fn set_reading(&mut self, name: &str, value: &Bound<PyAny>) -> PyResult<()> {
        let is_text = value.is_instance_of::<PyString>();
        let members = || value.try_iter().into_iter().flatten();
        let text = match name {
            "start" => {
                self.start = Some(value.clone().unbind());
                self.reading.start = as_flag(value, ",")?.parse::<Start>().ok();
                return Ok(());
            }
            "blank" if !is_text && value.try_iter().is_ok() => {
                return members()
                    .try_for_each(|color| self.reading.set(name, &as_flag(&color?, ",")?).map_err(value_error));
            }
            "edges" if !is_text => {
                let pair = |edge: PyResult<Bound<PyAny>>| {
                    Ok(edge?.try_iter()?.map(|end| as_flag(&end?, "")).collect::<PyResult<Vec<_>>>()?.join("-"))
                };
                value.try_iter()?.map(pair).collect::<PyResult<Vec<_>>>()?.join(" ")
            }
            "size" => as_flag(value, "x")?,
            _ => as_flag(value, ",")?,
        };
        self.reading.set(name, &text).map_err(value_error)
    }
}

impl Search {
    /// Takes the keyword, if it is one of a search.
    pub fn set(&mut self, name: &str, value: &Bound<PyAny>) -> PyResult<bool> {
        match name {
            "algorithm" => self.algorithm = Some(as_flag(value, "")?.parse().map_err(|error| bad(name, error))?),
            "time_limit" => self.time_limit = Some(values::duration(name, value)?),
            "memory_limit" => self.memory_limit = Some(values::size(name, value)?),
            "beam_width" => self.beam_width = Some(values::number(name, value, 1..=u32::MAX.into())? as u32),
            "seed" => self.seed = Some(values::number(name, value, 0..=u64::MAX)?),
            "threads" => self.threads = Some(values::number(name, value, 1..=MAX_THREADS)? as usize),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or(1)
    }

    /// The same, on every core unless the threads were given.
    pub fn on_all_cores(self) -> Self {
        Self { threads: self.threads.or(std::thread::available_parallelism().ok().map(usize::from)), ..self }
    }

    /// A solver within these limits. The other settings go with each job.
    pub fn solver(&self, stop: StopFlag) -> Solver {
        let solver = Solver::new().stop_flag(stop).threads(self.threads());
        let solver = solver.time_limit(self.time_limit.unwrap_or(Solver::DEFAULT_TIME_LIMIT));
        solver.memory_limit(self.memory_limit.unwrap_or(Solver::DEFAULT_MEMORY_LIMIT))
    }

    /// Puts what was given in place of the job's own settings.
    pub fn apply(&self, job: &mut Job) {
        let milliseconds = |limit: Duration| limit.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u64::MAX);
        job.algorithm = self.algorithm.or(job.algorithm);
        job.time_limit_ms = self.time_limit.map(milliseconds).or(job.time_limit_ms);
        job.memory_limit_bytes = self.memory_limit.or(job.memory_limit_bytes);
        job.beam_width = self.beam_width.or(job.beam_width);
        job.seed = self.seed.or(job.seed);
    }
}
