//! Values to and from Python, by way of JSON, and the helpers that are written in Python.

use std::fmt::Display;

use floodq_toolkit::ErrorKind;
use pyo3::exceptions::{PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;

/// Bad input, with our own message.
pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// The exception for a request that `toolkit` has refused.
pub fn refusal(error: floodq_toolkit::Error) -> PyErr {
    match error.kind() {
        ErrorKind::Failed => PyRuntimeError::new_err(error.to_string()),
        ErrorKind::OutOfTime => PyTimeoutError::new_err(error.to_string()),
        _ => value_error(error),
    }
}

/// Something in `floodq._helpers`.
pub fn helper<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("floodq._helpers")?.getattr(name)
}

pub fn text(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(value_error)
}

/// `value` as plain dictionaries and lists.
pub fn to_dict<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (text(value)?,))
}

/// `value` as dictionaries whose keys are attributes too.
pub fn to_record<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    helper(py, "load_record")?.call1((text(value)?,))
}

/// The JSON of lists, dictionaries, arrays and NumPy's scalars.
pub fn from_python(value: &Bound<PyAny>) -> PyResult<String> {
    helper(value.py(), "dump")?.call1((value,))?.extract()
}

/// Gives each doubt to Python's `warnings`.
pub fn warn(py: Python, category: &str, messages: &[String]) -> PyResult<()> {
    for message in messages {
        py.import("warnings")?.call_method1("warn", (message, helper(py, category)?))?;
    }
    Ok(())
}
