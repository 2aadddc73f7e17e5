//! Refuses a parameter that a route does not have. Ignoring a misspelled `rules` would answer another question.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{MatchedPath, Request, State};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;

use super::error::Problem;
use super::query::{Parameters, Query};

/// The parameters of each route, by method and path. `None` if the route checks them itself.
pub(super) type Routes = HashMap<(Method, String), Option<Vec<String>>>;

pub(super) async fn check(
    State(routes): State<Arc<Routes>>,
    path: MatchedPath,
    Query(given): Parameters,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    if let Some(Some(known)) = routes.get(&(request.method().clone(), path.as_str().into()))
        && let Some((name, _)) = given.iter().find(|(name, _)| !known.contains(name))
    {
        let takes = if known.is_empty() { "none".into() } else { known.join(", ") };
        return Err(Problem::malformed(format!("this route has no parameter \"{name:.40}\": it takes {takes}")));
    }
    Ok(next.run(request).await)
}
