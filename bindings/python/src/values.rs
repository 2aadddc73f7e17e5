//! The values of keywords, in the forms that `toolkit` takes.

use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyList, PyRange, PyString, PyTuple};
use serde_json::{Value, json};

use crate::json::{self, value_error};

pub fn bad(name: &str, cause: impl std::fmt::Display) -> PyErr {
    value_error(format_args!("{name}: {cause}"))
}

/// `value` as a flag would have it. The members of a tuple or list are joined by `separator`.
pub fn as_flag(value: &Bound<PyAny>, separator: &str) -> PyResult<String> {
    if value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>() {
        let members = value.try_iter()?.map(|member| as_flag(&member?, ","));
        return Ok(members.collect::<PyResult<Vec<_>>>()?.join(separator));
    }
    Ok(value.str()?.to_str()?.to_owned())
}

/// The value of the keyword `name`. The usual kinds are taken directly, since a call must cost only microseconds.
pub fn as_json(name: &str, value: &Bound<PyAny>) -> PyResult<Value> {
    Ok(match name {
        _ if value.is_none() => Value::Null,
        _ if value.is_instance_of::<PyString>() => as_flag(value, "")?.into(),
        // No search lasts a century, and more would not fit the text of a time.
        "time_limit" | "count_time" => duration(name, value)?.as_secs_f64().min(3e9).into(),
        "start" | "target" => as_flag(value, ",")?.into(),
        _ if value.is_instance_of::<PyBool>() => value.is_truthy()?.into(),
        _ if value.is_instance_of::<PyInt>() && value.extract::<u64>().is_ok() => value.extract::<u64>()?.into(),
        _ if value.is_instance_of::<PyRange>() => {
            json!([value.getattr("start")?.extract::<i64>()?, value.getattr("stop")?.extract::<i64>()? - 1])
        }
        _ => serde_json::from_str(&json::from_python(value)?).map_err(|error| bad(name, error))?,
    })
}

/// Seconds, a `timedelta`, or a time such as `"500ms"`.
pub fn duration(name: &str, value: &Bound<PyAny>) -> PyResult<Duration> {
    if let Ok(text) = value.cast::<PyString>() {
        return floodq_common::parse_duration(text.to_str()?).map_err(|error| bad(name, error));
    }
    let seconds = value.extract::<f64>().or_else(|_| value.call_method0("total_seconds")?.extract());
    match seconds {
        Ok(f64::INFINITY) => Ok(Duration::MAX),
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|_| bad(name, "give 0 or more seconds")),
        Err(_) => Err(PyTypeError::new_err(format!("{name}: give seconds, a timedelta, or a time such as \"500ms\""))),
    }
}
