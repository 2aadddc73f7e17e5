//! Listing jobs.

use axum::extract::State;
use axum::response::Response;
use schemars::JsonSchema;
use serde::Serialize;

use super::app::App;
use super::error::Problem;
use super::filter::{FilterQuery, PageQuery};
use super::openapi::Api;
use super::query::Query;
use super::replies;
use crate::archive::{Cursor, Entry, Sort, to_time};

/// A job in a list.
#[derive(Serialize, JsonSchema)]
struct Listed {
    /// When the server first saw the job or its outcome.
    #[schemars(extend("format" = "date-time"))]
    received_at: String,
    #[serde(flatten)]
    entry: Entry,
}

/// Jobs, newest first unless `sort` says otherwise.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Page {
    jobs: Vec<Listed>,
    /// The `cursor` of the next page. The last page has none.
    next: Option<String>,
}

pub(super) fn describe(api: &mut Api) {
    api.get("/api/jobs", "listJobs", "List jobs", list)
        .query::<FilterQuery>()
        .query::<PageQuery>()
        .answers::<Page>(200, "One page");
}

async fn list(
    State(app): State<App>,
    Query(filter): Query<FilterQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Response, Problem> {
    let (filter, after, limit) = (filter.into_filter(Sort::Received)?, page.cursor::<Cursor>()?, page.limit()?);
    let states = filter.states.clone();
    let places = app.jobs.read(move |archive| archive.list(&filter, after, limit + 1)).await?;
    let next = (places.len() > limit).then(|| places[limit - 1].to_string());
    let keys = places.iter().take(limit).map(|place| place.key).collect();
    // A job may change its status between being chosen and being read.
    let item = move |key, entry: Entry| {
        let is_wanted = states.is_empty() || states.contains(&entry.state());
        is_wanted.then(|| Listed { received_at: to_time(key).to_string(), entry })
    };
    Ok(replies::list(app, keys, item, ("next", next)))
}
