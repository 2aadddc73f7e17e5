//! Calls of the functions in probe.js.

use chromiumoxide::cdp::js_protocol::runtime::EvaluateReturns;
use chromiumoxide::error::CdpError;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Fault;

const SCRIPT: &str = concat!(include_str!("../probe/elements.js"), include_str!("../probe/probe.js"));

/// An expression that calls `function`, and leaves no name behind in the page.
pub(super) fn call(function: &str, argument: impl Serialize) -> String {
    format!("(() => {{ {SCRIPT}\nreturn {function}({}); }})()", serde_json::json!(argument))
}

pub(super) fn result<T: DeserializeOwned>(function: &str, answer: EvaluateReturns) -> Result<T, Fault> {
    if let Some(thrown) = answer.exception_details {
        let description = thrown.exception.and_then(|exception| exception.description).unwrap_or(thrown.text);
        return Err(Fault::Browser(format!("{function} failed in the page: {description:.300}")));
    }
    Ok(serde_json::from_value(answer.result.value.unwrap_or_default()).map_err(CdpError::from)?)
}
