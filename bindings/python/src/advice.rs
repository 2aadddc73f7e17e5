//! `hint`, `hint_many` and `review`.

use std::ops::ControlFlow;
use std::sync::Arc;

use floodq_common::{Job, Outcome};
use floodq_search::Solver;
use floodq_search::advice::Notebook;
use floodq_toolkit::{self as toolkit, Operation, Position};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use serde_json::{Value, json};

use crate::game::Game;
use crate::interrupt;
use crate::json::{self, refusal};
use crate::options::Options;
use crate::source::One;
use crate::stream::Boards;

/// Every best move after `moves`, each with its reason, as `floodq hint --json` prints them.
#[pyfunction]
#[pyo3(signature = (board, moves = None, **options))]
pub fn hint<'py>(
    board: &Bound<'py, PyAny>,
    moves: Option<&Bound<'py, PyAny>>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (position, options) = One::position(Operation::Hint, board, moves, options)?;
    let (py, search, detail) = (board.py(), options.search, options.request.detail);
    let notebook = Game::notebook_of(board).unwrap_or_default();
    // A game's copies share its notebook, and none should wait for another's search.
    let hint = interrupt::run(py, search.threads(), |stop| {
        let solver = search.solver(stop);
        toolkit::hint(
            &solver,
            &position.0,
            detail,
            notebook.try_lock().as_deref_mut().unwrap_or(&mut Notebook::default()),
        )
    })?;
    json::to_record(py, &hint.map_err(refusal)?)
}

/// A hint for each of the boards or games, on every core. A bad board gets its "invalid" outcome's JSON in its place.
#[pyfunction]
#[pyo3(signature = (boards, **options))]
pub fn hint_many<'py>(boards: &Bound<'py, PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Bound<'py, PyAny>> {
    let (py, options) = (boards.py(), Options::of(Operation::Hint, options)?);
    let (search, detail) = (options.search.on_all_cores(), options.request.detail);
    let moves = options.request.moves.clone().unwrap_or_default();
    let jobs = Boards::new(boards, options)?.all(py)?;
    let games = boards.cast::<PyList>().ok().and_then(|list| list.iter().map(|one| Game::notebook_of(&one)).collect());
    let notebooks = Vec::into_iter(games.unwrap_or_default()).map(Some).chain(std::iter::repeat(None));
    type Item = (Result<Job, Box<Outcome>>, Option<Arc<Mutex<Notebook>>>);
    let hint = |solver: &Solver, (job, of_game): Item, of_thread: &mut Notebook| -> Result<Value, Box<Outcome>> {
        let (job, mut of_game) = (job?, of_game.as_deref().and_then(Mutex::try_lock));
        let notebook = of_game.as_deref_mut().unwrap_or(of_thread);
        let hint = Position::typed(job.clone(), &moves).and_then(|now| toolkit::hint(solver, &now, detail, notebook));
        hint.map(|hint| json!(hint)).map_err(|error| Outcome::invalid(job, error).into())
    };
    let mut hints = Vec::new();
    interrupt::run(py, search.threads(), |stop| {
        toolkit::for_each_board(&search.solver(stop), jobs.into_iter().zip(notebooks), hint, |answer| {
            hints.push(answer.unwrap_or_else(|outcome| json!(outcome)));
            ControlFlow::Continue(())
        });
    })?;
    json::to_record(py, &hints)
}

/// Judges a game move by move, as `floodq review --json` does.
#[pyfunction]
#[pyo3(signature = (board, moves, **options))]
pub fn review<'py>(
    board: &Bound<'py, PyAny>,
    moves: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (position, Options { search, .. }) = One::position(Operation::Review, board, Some(moves), options)?;
    let review =
        interrupt::run(board.py(), search.threads(), |stop| toolkit::review(&search.solver(stop), &position.0))?;
    json::to_record(board.py(), &review.map_err(refusal)?)
}
