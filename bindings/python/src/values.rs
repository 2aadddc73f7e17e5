//! The values of keywords: times, sizes, and whatever a flag takes as text.

use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::json::value_error;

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

/// Bytes, or a size such as `"2GiB"`.
pub fn size(name: &str, value: &Bound<PyAny>) -> PyResult<u64> {
    const LEAST: u64 = 1_000_000;
    let bytes = as_flag(value, "")?.parse().ok().map(|bytesize::ByteSize(bytes)| bytes);
    bytes.filter(|&bytes| bytes >= LEAST).ok_or_else(|| bad(name, "give at least 1MB, in bytes or as in \"500MB\""))
}

pub fn number(name: &str, value: &Bound<PyAny>, range: std::ops::RangeInclusive<u64>) -> PyResult<u64> {
    let refusal = || bad(name, format_args!("give a whole number from {} to {}", range.start(), range.end()));
    value.extract().ok().filter(|number| range.contains(number)).ok_or_else(refusal)
}
