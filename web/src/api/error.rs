//! Refusals, which are always JSON.

use std::fmt::Display;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use floodq_common::Doubt;
use floodq_common::Outcome;
use floodq_toolkit::ErrorKind;
use schemars::JsonSchema;
use serde::Serialize;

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
    /// The cause again in words that name no parameter, and the parameters that may cure it.
    #[serde(flatten)]
    doubt: Option<Box<Doubt>>,
    #[serde(flatten)]
    #[schemars(skip)]
    outcome: Option<Box<Outcome>>,
}

impl Problem {
    pub fn new(status: StatusCode, cause: impl ToString) -> Self {
        Self { status, error: cause.to_string(), doubt: None, outcome: None }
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

    pub fn unplayable(cause: impl ToString) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
    }

    pub fn invalid(status: StatusCode, mut outcome: Outcome) -> Self {
        let error = outcome.error.take().unwrap_or_default();
        Self { status, error, doubt: None, outcome: Some(Box::new(outcome)) }
    }

    pub fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }
}

impl From<floodq_toolkit::Error> for Problem {
    fn from(error: floodq_toolkit::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Malformed => StatusCode::BAD_REQUEST,
            ErrorKind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorKind::Unsupported => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self { doubt: Some(Box::new(error.doubt().clone())), ..Self::invalid(status, error.into_outcome()) }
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
