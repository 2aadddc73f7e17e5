//! Refusals, which are always JSON.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use floodq_common::Outcome;
use schemars::JsonSchema;
use serde::Serialize;

use crate::archive::ArchiveError;

/// Why a request was not carried out. If a job or its board is at fault, this is its whole `invalid` outcome.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Error")]
pub(super) struct Problem {
    #[serde(skip)]
    status: StatusCode,
    /// The cause, for people.
    error: String,
    #[serde(skip)]
    outcome: Option<Box<Outcome>>,
}

impl Problem {
    pub fn new(status: StatusCode, cause: impl ToString) -> Self {
        Self { status, error: cause.to_string(), outcome: None }
    }

    pub fn malformed(cause: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn unplayable(cause: impl ToString) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
    }

    pub fn invalid(status: StatusCode, outcome: Outcome) -> Self {
        Self { status, error: String::new(), outcome: Some(Box::new(outcome)) }
    }
}

impl From<ArchiveError> for Problem {
    fn from(error: ArchiveError) -> Self {
        let status = match error {
            ArchiveError::Conflict(_) => StatusCode::CONFLICT,
            ArchiveError::Full { .. } => StatusCode::TOO_MANY_REQUESTS,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, error)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = match &self.outcome {
            Some(outcome) => (self.status, Json(outcome)).into_response(),
            None => (self.status, Json(&self)).into_response(),
        };
        let advice = match self.status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, "1")),
            _ => None,
        };
        response.headers_mut().extend(advice.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}
