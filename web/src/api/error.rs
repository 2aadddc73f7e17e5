//! Refusals, which are always JSON.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use floodq_common::{Cure, Job};
use floodq_toolkit::{Error, ErrorKind};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::json::Json;
use crate::archive::ArchiveError;

/// Why a request was not carried out. If a job or its board is at fault, this is its whole `invalid` outcome.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Error")]
pub(super) struct Problem {
    #[serde(skip)]
    status: StatusCode,
    /// The cause, for people.
    error: String,
    #[serde(flatten)]
    #[schemars(with = "Cause")]
    details: Map<String, Value>,
}

/// Describes what a refusal of a board adds for programs.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Cause {
    fault: Option<ErrorKind>,
    /// A name for the cause, in snake case.
    kind: Option<String>,
    /// The cause again, in words that name no parameter.
    message: Option<String>,
    /// The parameters that may cure it.
    cures: Option<Vec<Cure>>,
}

impl Problem {
    pub fn new(status: StatusCode, cause: impl ToString) -> Self {
        Self { status, error: cause.to_string(), details: Map::new() }
    }

    pub fn malformed(cause: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn wrong_parameter(cause: impl Display) -> Self {
        Self::malformed(format!("a parameter is wrong: {cause}"))
    }

    pub fn no_such_job(id: &str, batch: Option<&str>) -> Self {
        let place = batch.map(|batch| format!(" in the batch {batch:?}")).unwrap_or_default();
        Self::new(StatusCode::NOT_FOUND, format!("there is no job with the id {id:?}{place}"))
    }

    pub fn too_large(cause: impl ToString) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    }

    pub fn busy() -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, "the server is busy: try again shortly")
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }

    /// The toolkit does not tell a body that is empty or is broken JSON from a board that cannot be played. HTTP does.
    pub fn of_body(error: Error, body: &[u8]) -> Self {
        let is_unread = matches!(error.kind(), ErrorKind::Unplayable | ErrorKind::NotABoard);
        let is_broken = || match serde_json::from_slice::<Value>(body) {
            Ok(json) => json["board"].is_object() && Job::from_json(body).is_err(),
            Err(_) => body.is_empty() || body.trim_ascii_start().starts_with(b"{"),
        };
        let problem = Self::from(error);
        if is_unread && is_broken() { Self { status: StatusCode::BAD_REQUEST, ..problem } } else { problem }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let (kind, mut parts) = (error.kind(), vec![json!(error)]);
        let mut problem = Self::new(StatusCode::UNPROCESSABLE_ENTITY, &error);
        match kind {
            ErrorKind::Malformed => problem.status = StatusCode::BAD_REQUEST,
            ErrorKind::TooLarge => problem.status = StatusCode::PAYLOAD_TOO_LARGE,
            ErrorKind::Unsupported => problem.status = StatusCode::UNSUPPORTED_MEDIA_TYPE,
            ErrorKind::Failed => problem.status = StatusCode::INTERNAL_SERVER_ERROR,
            _ => {}
        }
        match kind {
            ErrorKind::Unproven => parts.push(json!({"holds": false})),
            ErrorKind::BadMove | ErrorKind::OutOfTime | ErrorKind::Failed => {}
            _ => parts.push(json!(error.into_outcome())),
        }
        for part in parts {
            if let Value::Object(fields) = part {
                problem.details.extend(fields);
            }
        }
        problem.details.remove("error");
        problem
    }
}

impl From<ArchiveError> for Problem {
    fn from(error: ArchiveError) -> Self {
        let status = match error {
            ArchiveError::Conflict(_) | ArchiveError::Ambiguous { .. } => StatusCode::CONFLICT,
            ArchiveError::Full { .. } => StatusCode::TOO_MANY_REQUESTS,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, error)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(&self)).into_response();
        let advice = match self.status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, "1")),
            _ => None,
        };
        response.headers_mut().extend(advice.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}
