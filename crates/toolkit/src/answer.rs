//! What an operation gives back.

use base64::prelude::{BASE64_STANDARD, Engine};
use floodq_common::{Assumption, Doubt, Job};
use floodq_render::lines::json_line;
use serde::Serialize;
use serde_json::json;

/// The answer of [`Request::answer`](crate::Request::answer).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Such as `application/json` or `image/png`.
    pub media_type: &'static str,
    /// One line of JSON, or a file.
    pub bytes: Vec<u8>,
}

impl Answer {
    /// The media type of every answer that is not a file.
    pub const JSON: &str = "application/json";

    pub(crate) fn json(value: &impl Serialize) -> Self {
        let mut bytes = Vec::new();
        json_line(&mut bytes, value);
        Self { media_type: Self::JSON, bytes }
    }

    /// The answer for a caller that takes only JSON. A file becomes its `media_type`, and its `text` or `base64`.
    pub fn into_json(self) -> Vec<u8> {
        let Self { media_type, bytes } = self;
        if media_type == Self::JSON {
            return bytes;
        }
        let file = match String::from_utf8(bytes) {
            Ok(text) => json!({"media_type": media_type, "text": text}),
            Err(binary) => json!({"media_type": media_type, "base64": BASE64_STANDARD.encode(binary.as_bytes())}),
        };
        Self::json(&file).bytes
    }
}

/// Advice, which has another shape in a game for two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Advice<Solitaire, Duel> {
    /// Under fixed or free rules.
    Solitaire(Solitaire),
    /// In a game for two.
    Duel(Duel),
}

/// What a tool found, between the board's id and the doubts that it was found under.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "{T}"))]
pub struct Report<T> {
    /// The job's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The board's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What was found. In JSON its fields stand beside the others.
    #[serde(flatten)]
    pub found: T,
    /// The job's doubts. If one is blocking, the answer holds only if the board was read right.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    /// The settings that nothing in the picture or page gave.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<Assumption>,
    /// The doubts in words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl<T> Report<T> {
    /// What was `found` of the board of `job`.
    pub fn new(job: &Job, found: T) -> Self {
        Self {
            id: job.id.clone(),
            name: job.board.name.clone(),
            found,
            doubts: job.doubts.clone(),
            assumed: job.assumed.clone(),
            warnings: job.warnings.clone(),
        }
    }
}
