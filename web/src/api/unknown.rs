//! Parameters that a route does not have.
//!
//! The routes of the first release ignored them, and their callers must keep working, so those routes answer as usual
//! and name what they ignored. Every other route refuses the request.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use floodq_common::Printable;
use serde_json::{Map, Value};

use super::error::Problem;
use super::query::Query;

/// The most unknown names that an answer repeats, and the most characters of each.
const MOST_NAMED: usize = 10;
const LONGEST_NAME: usize = 40;

/// The parameters of each route, by method and path.
pub(super) type Routes = HashMap<(Method, String), Parameters>;

#[derive(Default)]
pub(super) struct Parameters {
    pub names: Vec<String>,
    pub allows_unknown: bool,
}

pub(super) async fn check(
    State(routes): State<Arc<Routes>>,
    path: MatchedPath,
    Query(given): Query<Vec<(String, String)>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let Some(known) = routes.get(&(request.method().clone(), path.as_str().into())) else {
        return Ok(next.run(request).await);
    };
    let unknown = given.iter().map(|(name, _)| name).filter(|name| !known.names.contains(name));
    let unknown: BTreeSet<String> =
        unknown.take(MOST_NAMED).map(|name| name.chars().take(LONGEST_NAME).collect()).collect();
    if unknown.is_empty() {
        return Ok(next.run(request).await);
    }
    // A header holds only ASCII.
    let quoted: Vec<String> = unknown.iter().map(|name| format!("\"{}\"", name.escape_default())).collect();
    let takes = if known.names.is_empty() { "none".into() } else { known.names.join(", ") };
    let cause = format!("this route has no parameter {}: it takes {takes}", quoted.join(" or "));
    if !known.allows_unknown {
        return Err(Problem::malformed(cause));
    }
    tracing::debug!(route = path.as_str(), "{}", Printable(&cause));
    let (mut head, body) = next.run(request).await.into_parts();
    let broken = |cause: String| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, cause);
    let body = to_bytes(body, usize::MAX).await.map_err(|error| broken(error.to_string()))?;
    let mut answer: Map<String, Value> = serde_json::from_slice(&body).map_err(|error| broken(error.to_string()))?;
    answer.insert("ignored_parameters".into(), unknown.into_iter().collect());
    head.headers.remove(header::CONTENT_LENGTH);
    if let Ok(cause) = HeaderValue::try_from(cause) {
        head.headers.insert("floodq-warning", cause);
    }
    Ok(Response::from_parts(head, Body::from(Value::Object(answer).to_string())))
}
