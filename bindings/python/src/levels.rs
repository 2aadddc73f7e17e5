//! `rate` and `generate`.

use std::ops::ControlFlow;

use floodq_common::Job;
use floodq_levels::{self as levels, Level, Recipe};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyRange, PyString};
use serde_json::{Map, Value, json};

use crate::board::Board;
use crate::interrupt;
use crate::json::{self, value_error};
use crate::options::{Options, Search};
use crate::source::One;
use crate::values::{as_flag, bad};

/// Counts a board's shortest solutions and models its difficulty, as `floodq rate --json` does.
#[pyfunction]
#[pyo3(signature = (board, **options))]
pub fn rate<'py>(board: &Bound<'py, PyAny>, options: Option<&Bound<PyDict>>) -> PyResult<Bound<'py, PyAny>> {
    let (py, options) = (board.py(), Options::new(options)?);
    let (puzzle, search) = (One::read(board, &options)?.puzzle()?, options.search);
    let rate = |stop| levels::rate(&search.solver(stop), &puzzle, search.seed.unwrap_or(0));
    json::to_record(py, &interrupt::run(py, search.threads(), rate)?.map_err(value_error)?)
}

/// Makes `count` boards, as `floodq generate` does. Without a `seed`, each call gives others.
#[pyfunction]
#[pyo3(signature = (**options))]
pub fn generate(py: Python, options: Option<&Bound<PyDict>>) -> PyResult<Vec<Board>> {
    let (mut search, mut fields) = (Search::default(), Map::new());
    for (name, value) in options.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        let name = name.cast::<PyString>()?.to_str()?;
        if !search.set(name, &value)? {
            fields.insert(name.into(), field(name, &value)?);
        }
    }
    fields.insert("seed".into(), search.seed.unwrap_or_else(|| fastrand::u64(..)).into());
    let recipe: Recipe = serde_json::from_value(fields.into()).map_err(value_error)?;
    let search = search.on_all_cores();
    let mut found = Vec::new();
    let keep = |level| {
        found.push(level);
        ControlFlow::Continue(())
    };
    interrupt::run(py, search.threads(), |stop| levels::generate(&search.solver(stop), &recipe, keep))?
        .map_err(value_error)?;
    Ok(found.into_iter().map(to_board).collect())
}

/// One keyword as a field of the recipe. It is tried alone, so that an error can name it.
fn field(name: &str, value: &Bound<PyAny>) -> PyResult<Value> {
    let field = match name {
        "start" | "target" => as_flag(value, ",")?.into(),
        _ if value.is_instance_of::<PyRange>() => {
            json!([value.getattr("start")?.extract::<i64>()?, value.getattr("stop")?.extract::<i64>()? - 1])
        }
        _ => serde_json::from_str(&json::from_python(value)?).map_err(|error| bad(name, error))?,
    };
    match serde_json::from_value::<Recipe>(json!({name: field})) {
        Ok(_) => Ok(field),
        Err(error) if error.to_string().starts_with("unknown field") => {
            Err(PyTypeError::new_err(error.to_string().replace("unknown field", "there is no option called")))
        }
        Err(error) => Err(bad(name, error)),
    }
}

fn to_board(level: Level) -> Board {
    let mut facts = json!(level);
    facts.as_object_mut().map(|facts| facts.remove("board"));
    let mut job = Job::new(level.board);
    job.id = level.id;
    Board { job, nodes: None, level: Some(facts) }
}
