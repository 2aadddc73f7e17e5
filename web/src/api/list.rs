//! Listing jobs.

use axum::extract::State;
use schemars::JsonSchema;
use serde::Serialize;

use super::app::App;
use super::error::Problem;
use super::filter::{FilterQuery, PageQuery};
use super::json::Json;
use super::openapi::Api;
use super::query::Query;
use crate::archive::{Cursor, Listed, Sort};

/// Jobs, newest first unless `sort` says otherwise.
#[derive(Serialize, JsonSchema)]
struct Page {
    jobs: Vec<Listed>,
    /// The `cursor` of the next page. The last page has none.
    #[serde(skip_serializing_if = "Option::is_none")]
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
) -> Result<Json<Page>, Problem> {
    let (filter, after, limit) = (filter.into_filter(Sort::Received)?, page.cursor::<Cursor>()?, page.limit()?);
    let (mut jobs, next) = app.jobs.read(move |archive| archive.list(&filter, after, limit)).await?;
    jobs.iter_mut().for_each(|job| app.jobs.add_progress(job.key, &mut job.entry));
    Ok(Json(Page { jobs, next: next.map(|cursor| cursor.to_string()) }))
}
