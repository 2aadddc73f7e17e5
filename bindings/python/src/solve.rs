//! `read` and `solve`, for one board and for many.

use std::ops::ControlFlow;

use floodq_toolkit::Operation;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::board::Board;
use crate::interrupt;
use crate::json::{refusal, value_error};
use crate::options::Options;
use crate::outcome::Outcome;
use crate::source::One;
use crate::stream::{Boards, Outcomes, Report, Work};

/// The boards drawn ahead for each thread, so that one slow board leaves the other threads something to do.
const READ_AHEAD: usize = 64;

/// A board in doubt is read, so that it can be looked at and mended. Also says whether the caller accepts the doubts.
fn reading_options(keywords: Option<&Bound<PyDict>>) -> PyResult<(Options, bool)> {
    let mut options = Options::new(keywords)?;
    let is_accepted = std::mem::replace(&mut options.request.board.accept_doubts, true);
    Ok((options, is_accepted))
}

/// Reads one board from text, a path, a picture, lists, an array or a graph.
#[pyfunction]
#[pyo3(signature = (board, **options))]
pub fn read(board: &Bound<PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Board> {
    let (options, is_accepted) = reading_options(options)?;
    let One { mut job, nodes } = One::read(board, &options)?;
    job.accept_doubts &= is_accepted;
    Ok(Board::new(job, nodes))
}

/// Reads every board of a text, a file or a collection. A bad one raises ValueError.
#[pyfunction]
#[pyo3(signature = (boards, **options))]
pub fn read_many(boards: &Bound<PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Vec<Board>> {
    let (py, mut found) = (boards.py(), Vec::new());
    let (options, is_accepted) = reading_options(options)?;
    let mut boards = Boards::new(boards, options)?;
    while let Some((item, nodes)) = boards.next(py)? {
        let mut job = item.map_err(|outcome| value_error(outcome.error.unwrap_or_default()))?;
        job.index = None;
        job.accept_doubts &= is_accepted;
        found.push(Board::new(job, nodes));
        py.check_signals()?;
    }
    Ok(found)
}

/// Finds a shortest solution, or at the time limit the best so far. Bad input raises ValueError.
#[pyfunction]
#[pyo3(signature = (board, **options))]
pub fn solve(board: &Bound<PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Outcome> {
    let (job, nodes, search) = match options.is_some_and(|options| options.contains("after").unwrap_or(false)) {
        true => {
            let ((position, nodes), options) = One::position(Operation::Solve, board, None, options)?;
            (position.into_rest(), nodes, options.search)
        }
        false => {
            let options = Options::of(Operation::Solve, options)?;
            let One { mut job, nodes } = One::read(board, &options)?;
            options.search.apply(&mut job);
            (job, nodes, options.search)
        }
    };
    let outcome = interrupt::run(board.py(), search.threads(), |stop| search.solver(stop).run(job))?;
    Ok(Outcome { inner: floodq_toolkit::Error::unless_solved(outcome).map_err(refusal)?, nodes })
}

/// Solves boards on every core, lazily and in order. A bad board gets an "invalid" outcome in its place.
#[pyfunction]
#[pyo3(signature = (boards, **options))]
pub fn solve_many(boards: &Bound<PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Outcomes> {
    let options = Options::new(options)?;
    let search = options.search.on_all_cores();
    Outcomes::start(
        Some(Boards::new(boards, options)?),
        READ_AHEAD * search.threads(),
        move |Work { jobs, reports, stop }| {
            search.solver(stop).run_all(jobs.into_iter(), |outcome| {
                match reports.send(Report::Outcome(outcome.into())) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                }
            });
        },
    )
}
