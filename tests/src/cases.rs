//! The cases of tests/operations.json, which every interface must answer alike.

use serde::Deserialize;
use serde_json::{Map, Value};

/// One request, and what must come of it.
#[derive(Debug, Deserialize)]
pub struct Case {
    name: String,
    /// The operation's name.
    pub operation: String,
    /// The board and the options.
    pub request: Map<String, Value>,
    expect: Option<Value>,
    refused: Option<Refused>,
}

#[derive(Debug, Deserialize)]
struct Refused {
    fault: String,
    /// A part of the message.
    error: String,
}

/// What an interface made of a case.
#[derive(Debug)]
pub enum Reply {
    /// An answer in JSON.
    Json(Value),
    /// A file, and its media type if the interface gives one.
    File(Option<String>, String),
    /// A refusal's message, and its `fault` if the interface gives one.
    Refusal(Option<String>, String),
}

/// Fails unless `carry` gives the expected reply to every case.
pub fn assert_answers_every_case(mut carry: impl FnMut(&Case) -> Reply) {
    let text = std::fs::read_to_string(crate::repository("tests/operations.json")).expect("the cases are there");
    let cases: Vec<Case> = serde_json::from_str(&text).expect("the cases are well formed");
    let replies = cases.iter().map(|case| (case, carry(case)));
    let wrong = replies.filter(|(case, reply)| !case.accepts(reply));
    let wrong = Vec::from_iter(wrong.map(|(case, reply)| format!("{}: {reply:?}", case.name)));
    assert!(wrong.is_empty() && !cases.is_empty(), "{}", wrong.join("\n"));
}

impl Case {
    fn accepts(&self, reply: &Reply) -> bool {
        match (reply, &self.expect, &self.refused) {
            (Reply::Json(answer), Some(expected), _) => holds(answer, expected),
            (Reply::File(media_type, text), Some(expected), _) => {
                media_type.as_deref().is_none_or(|media_type| expected["media_type"] == media_type)
                    && expected["starts_with"].as_str().is_some_and(|start| text.starts_with(start))
            }
            (Reply::Refusal(fault, message), _, Some(expected)) => {
                fault.as_ref().is_none_or(|fault| *fault == expected.fault) && message.contains(&expected.error)
            }
            _ => false,
        }
    }
}

/// Whether `value` is `part`, but for further fields in its objects.
pub fn holds(value: &Value, part: &Value) -> bool {
    match (value, part) {
        (Value::Object(fields), Value::Object(wanted)) => {
            wanted.iter().all(|(name, wanted)| holds(fields.get(name).unwrap_or(&Value::Null), wanted))
        }
        (Value::Array(members), Value::Array(wanted)) => {
            members.len() == wanted.len() && members.iter().zip(wanted).all(|(member, wanted)| holds(member, wanted))
        }
        _ => value == part,
    }
}
