//! `proof`, `verify` and `picture`: the operations that make or check a file.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor};
use std::path::PathBuf;

use floodq_search::Solver;
use floodq_toolkit::{self as toolkit, Operation, VERIFY_TIME_LIMIT};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::interrupt;
use crate::json::{self, refusal};
use crate::options::Options;
use crate::source::One;

fn file_of<'py>(
    operation: Operation,
    board: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyBytes>> {
    let ((position, _), Options { request, search, .. }) = One::position(operation, board, None, options)?;
    let answer = |stop| request.file(position.into_rest(), &Solver::new().stop_flag(stop));
    Ok(PyBytes::new(board.py(), &interrupt::run(board.py(), search.threads(), answer)?.map_err(refusal)?.bytes))
}

/// The bytes of a proof file, as `floodq solve --proof` writes it.
#[pyfunction]
#[pyo3(signature = (board, **options))]
pub fn proof<'py>(board: &Bound<'py, PyAny>, options: Option<&Bound<'py, PyDict>>) -> PyResult<Bound<'py, PyBytes>> {
    file_of(Operation::Proof, board, options)
}

/// The bytes of a picture of the solution, or with `board_only` of the board. `image` is "svg" or "png".
#[pyfunction]
#[pyo3(signature = (board, **options))]
pub fn picture<'py>(board: &Bound<'py, PyAny>, options: Option<&Bound<'py, PyDict>>) -> PyResult<Bound<'py, PyBytes>> {
    file_of(Operation::Picture, board, options)
}

/// Checks a proof, given as a path or as bytes, and that it is of `board`. One that does not hold raises ValueError.
#[pyfunction]
#[pyo3(signature = (proof, board = None, **options))]
pub fn verify<'py>(
    proof: &Bound<'py, PyAny>,
    board: Option<&Bound<PyAny>>,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, options) = (proof.py(), Options::of(Operation::Verify, options)?);
    let job = board.map(|board| One::read(board, &options)).transpose()?.map(|one| one.job);
    let file: Box<dyn BufRead + Send> = match proof.cast::<PyBytes>() {
        Ok(bytes) => Box::new(Cursor::new(bytes.as_bytes())),
        Err(_) => Box::new(BufReader::new(File::open(proof.extract::<PathBuf>()?)?)),
    };
    let time_limit = options.search.0.time_limit.unwrap_or(VERIFY_TIME_LIMIT);
    let verify = |stop| toolkit::verify(&Solver::new().stop_flag(stop), file, job.as_ref(), time_limit);
    json::to_record(py, &interrupt::run(py, 1, verify)?.map_err(refusal)?)
}
