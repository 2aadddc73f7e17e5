//! Listing batches, and cancelling one.

use axum::extract::State;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::app::App;
use super::error::Problem;
use super::filter::PageQuery;
use super::json::Json;
use super::openapi::Api;
use super::query::Query;
use crate::archive::BatchSummary;

#[derive(Deserialize, JsonSchema)]
struct NameQuery {
    /// Only batches whose name holds each of these words, in any case.
    search: Option<String>,
}

/// Batches, newest first.
#[derive(Serialize, JsonSchema)]
struct Batches {
    batches: Vec<BatchSummary>,
    /// The `cursor` of the next page. The last page has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct CancelQuery {
    /// The batch to cancel.
    batch: String,
}

/// What cancelling a batch did.
#[derive(Serialize, JsonSchema)]
struct Cancelled {
    /// How many of its jobs were still pending.
    cancelled: usize,
}

pub(super) fn describe(api: &mut Api) {
    api.get("/api/batches", "listBatches", "List batches with their counts, newest first", list)
        .query::<NameQuery>()
        .query::<PageQuery>()
        .answers::<Batches>(200, "One page");
    api.delete("/api/jobs", "cancelBatch", "Cancel the pending jobs of a batch", cancel)
        .query::<CancelQuery>()
        .answers::<Cancelled>(200, "How many were cancelled");
}

async fn list(
    State(app): State<App>,
    Query(NameQuery { search }): Query<NameQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Batches>, Problem> {
    let (before, limit) = (page.cursor()?, page.limit()?);
    let mut batches = app.jobs.read(move |archive| archive.batches(search.as_deref(), before, limit + 1)).await?;
    let next = (batches.len() > limit).then(|| batches[limit - 1].key.to_string());
    batches.truncate(limit);
    let awaited = app.jobs.awaited.lock();
    for batch in &mut batches {
        batch.await_jobs(awaited.get(&batch.name).copied().unwrap_or(0));
    }
    Ok(Json(Batches { batches, next }))
}

async fn cancel(State(app): State<App>, Query(query): Query<CancelQuery>) -> Result<Json<Cancelled>, Problem> {
    Ok(Json(Cancelled { cancelled: app.jobs.cancel_batch(query.batch).await? }))
}
