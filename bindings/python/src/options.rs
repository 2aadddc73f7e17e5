//! The keywords that every function takes. They are named as the flags are, and `toolkit` parses their values.

use floodq_common::{Cure, Job, Start};
use floodq_search::{Solver, StopFlag};
use floodq_toolkit::{Operation, OptionError, Request, SearchOptions};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::json::value_error;
use crate::values::{self, as_flag};

#[derive(Debug)]
pub struct Options {
    /// Every option, as `toolkit` takes them.
    pub request: Request,
    /// The start as it was given, since on a graph it may be a node.
    pub start: Option<Py<PyAny>>,
    pub search: Search,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Search(pub SearchOptions);

fn spell(cure: &Cure) -> String {
    match &cure.value {
        _ if cure.option == Cure::ACCEPT_DOUBTS => format!("{}=True", cure.option),
        Some(value) => format!("{}={value:?}", cure.option),
        None => format!("{}=...", cure.option),
    }
}

/// An unknown keyword is a `TypeError`, as it is for any Python function.
pub fn refuse(error: OptionError) -> PyErr {
    match error {
        OptionError::Unknown { .. } => PyTypeError::new_err(error.to_string()),
        OptionError::Value { .. } => value_error(error),
    }
}

impl Options {
    /// The keywords of a function that reads and solves boards, and has no options of its own.
    pub fn new(keywords: Option<&Bound<PyDict>>) -> PyResult<Self> {
        Self::of(Operation::Verify, keywords)
    }

    /// The keywords of `operation`. One that is `None` is left out.
    pub fn of(operation: Operation, keywords: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let (mut request, mut start) = (Request::new(operation, spell), None);
        for (name, value) in keywords.into_iter().flatten() {
            match name.cast::<PyString>()?.to_str()? {
                "start" if operation.reads_boards() && !value.is_none() => {
                    request.board.start = as_flag(&value, ",")?.parse::<Start>().ok();
                    start = Some(value.unbind());
                }
                name => request.set_json(name, &values::as_json(name, &value)?).map_err(refuse)?,
            }
        }
        Ok(Self { search: Search(request.search), request, start })
    }
}

impl Search {
    /// Takes the keyword, if it is one of a search.
    pub fn set(&mut self, name: &str, value: &Bound<PyAny>) -> PyResult<bool> {
        if !SearchOptions::NAMES.contains(&name) {
            return Ok(false);
        }
        let mut request = Request::new(Operation::Solve, spell);
        request.set_json(name, &values::as_json(name, value)?).map_err(refuse)?;
        self.0 = request.search.or(self.0);
        Ok(true)
    }

    pub fn threads(&self) -> usize {
        self.0.threads.unwrap_or(1)
    }

    /// The same, on every core unless the threads were given.
    pub fn on_all_cores(self) -> Self {
        let cores = std::thread::available_parallelism().ok().map(usize::from);
        Self(SearchOptions { threads: self.0.threads.or(cores), ..self.0 })
    }

    pub fn solver(&self, stop: StopFlag) -> Solver {
        self.0.configure(Solver::new().stop_flag(stop))
    }

    /// Puts what was given in place of the job's own settings.
    pub fn apply(&self, job: &mut Job) {
        self.0.apply(job);
    }
}
