//! Calls of the functions in probe.js.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::devtools::value_of;
use crate::error::Fault;

const SCRIPT: &str = concat!(include_str!("../probe/elements.js"), include_str!("../probe/probe.js"));

/// The parameters of a `Runtime.evaluate` that calls `function`, and leaves no name behind in the page.
pub(super) fn call(function: &str, argument: impl Serialize) -> Value {
    let expression = format!("(() => {{ {SCRIPT}\nreturn {function}({}); }})()", json!(argument));
    json!({"expression": expression, "returnByValue": true})
}

pub(super) fn result<T: DeserializeOwned>(evaluated: Value) -> Result<T, Fault> {
    serde_json::from_value(value_of(evaluated)?).map_err(|error| Fault::Browser(error.to_string()))
}
