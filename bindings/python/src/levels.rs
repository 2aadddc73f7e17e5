//! `rate`, `generate`, `check` and `compare`.

use floodq_common::Job;
use floodq_levels::Level;
use floodq_search::Solver;
use floodq_toolkit::{self as toolkit, Operation};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;

use crate::board::Board;
use crate::interrupt;
use crate::json::{self, refusal};
use crate::options::{Options, refuse};
use crate::source::One;
use crate::stream::Boards;

/// Counts a board's shortest solutions and models its difficulty, as `floodq rate --json` does.
#[pyfunction]
#[pyo3(signature = (board, **options))]
pub fn rate<'py>(board: &Bound<'py, PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Bound<'py, PyAny>> {
    let (py, options) = (board.py(), Options::of(Operation::Rate, options)?);
    let (mut job, search) = (One::read(board, &options)?.job, options.search);
    search.apply(&mut job);
    let rating = interrupt::run(py, search.threads(), |stop| {
        toolkit::rate(&search.solver(stop), &job, options.request.count_time)
    })?;
    json::to_record(py, &rating.map_err(refusal)?)
}

/// Makes `count` boards, as `floodq generate` does. Without a `seed`, each call gives others.
#[pyfunction]
#[pyo3(signature = (**options))]
pub fn generate(py: Python, options: Option<&Bound<PyDict>>) -> PyResult<Vec<Board>> {
    let has_seed = options.and_then(|options| options.get_item("seed").ok()?).is_some_and(|seed| !seed.is_none());
    let Options { mut request, search, .. } = Options::of(Operation::Generate, options)?;
    if !has_seed {
        request.set_json("seed", &fastrand::u64(..).into()).map_err(refuse)?;
    }
    request.search = search.on_all_cores().0;
    let threads = search.on_all_cores().threads();
    let levels = interrupt::run(py, threads, |stop| request.generate(&Solver::new().stop_flag(stop)))?;
    Ok(levels.map_err(refusal)?.into_iter().map(to_board).collect())
}

fn to_board(level: Level) -> Board {
    let mut facts = json!(level);
    facts.as_object_mut().map(|facts| facts.remove("board"));
    Board { job: Job { id: level.id, ..Job::new(level.board) }, nodes: None, level: Some(facts) }
}

/// Runs an operation on many boards, on every core.
fn on_many<'py>(
    operation: Operation,
    boards: &Bound<'py, PyAny>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, options) = (boards.py(), Options::of(operation, options)?);
    // Threads would disturb each other's times.
    let search = if operation == Operation::Compare { options.search } else { options.search.on_all_cores() };
    let mut request = options.request.clone();
    request.search = search.0;
    let jobs = Boards::new(boards, options)?.all(py)?;
    let answer = interrupt::run(py, search.threads(), |stop| request.many(jobs, &Solver::new().stop_flag(stop)))?;
    json::helper(py, "load_record")?.call1((String::from_utf8_lossy(&answer.map_err(refusal)?.bytes),))
}

/// Whether each board's quota is proven reachable, as `floodq check` says. `ok` is true only if all are.
#[pyfunction]
#[pyo3(signature = (boards, **options))]
pub fn check<'py>(boards: &Bound<'py, PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Bound<'py, PyAny>> {
    on_many(Operation::Check, boards, options)
}

/// Runs `algorithms` on the same boards. Returns a row for each, as `floodq compare --json` prints them.
#[pyfunction]
#[pyo3(signature = (boards, **options))]
pub fn compare<'py>(boards: &Bound<'py, PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Bound<'py, PyAny>> {
    on_many(Operation::Compare, boards, options)?.get_item("scores")
}
