//! `hint`, `review` and `verify`.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor};
use std::path::PathBuf;

use floodq_toolkit::Breadth;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::interrupt;
use crate::json::{self, value_error};
use crate::moves::Names;
use crate::options::Options;
use crate::source::One;

/// Every best move after `moves`, each with its reason, as `floodq hint --json` prints them.
#[pyfunction]
#[pyo3(signature = (board, moves = None, **options))]
pub fn hint<'py>(
    board: &Bound<'py, PyAny>,
    moves: Option<&Bound<PyAny>>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, options) = (board.py(), Options::new(options)?);
    let (one, search) = (One::read(board, &options)?, options.search);
    let played = Names { board: &one.job.board, nodes: &one.nodes }.steps(moves, &one.puzzle()?)?;
    let find = |stop| floodq_toolkit::hint(&search.solver(stop), &one.job.board, &played, Breadth::All);
    let hint = interrupt::run(py, search.threads(), find)?.map_err(value_error)?;
    json::to_record(py, &hint.to_json())
}

/// Judges a game move by move, as `floodq review --json` does.
#[pyfunction]
#[pyo3(signature = (board, moves, **options))]
pub fn review<'py>(
    board: &Bound<'py, PyAny>,
    moves: &Bound<PyAny>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, options) = (board.py(), Options::new(options)?);
    let (one, search) = (One::read(board, &options)?, options.search);
    let puzzle = one.puzzle()?;
    let played = Names { board: &one.job.board, nodes: &one.nodes }.steps(Some(moves), &puzzle)?;
    let judge = |stop| floodq_search::advice::review(&search.solver(stop), &puzzle, &played);
    json::to_record(py, &interrupt::run(py, search.threads(), judge)?.map_err(value_error)?)
}

/// Checks a proof, given as a path or as bytes, and that it is of `board`. One that does not hold raises ValueError.
#[pyfunction]
#[pyo3(signature = (proof, board = None, **options))]
pub fn verify<'py>(
    proof: &Bound<'py, PyAny>,
    board: Option<&Bound<PyAny>>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, options) = (proof.py(), Options::new(options)?);
    let puzzle = board.map(|board| One::read(board, &options)?.puzzle()).transpose()?;
    let file: Box<dyn BufRead + Send> = match proof.cast::<PyBytes>() {
        Ok(bytes) => Box::new(Cursor::new(bytes.as_bytes())),
        Err(_) => Box::new(BufReader::new(File::open(proof.extract::<PathBuf>()?)?)),
    };
    let verified =
        interrupt::run(py, 1, |stop| floodq_proof::verify_until(file, puzzle.as_ref(), &|| stop.is_stopped()))?;
    json::to_record(py, &verified.map_err(value_error)?)
}
