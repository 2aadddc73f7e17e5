//! Searching again for one job, or for the unproven jobs of a batch.

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use floodq_common::{Outcome, Status};
use floodq_toolkit::{Operation, SearchOptions};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::app::App;
use super::error::Problem;
use super::json::Json;
use super::openapi::Api;
use super::options;
use super::query::{Parameters, Query};
use super::wait::{AbandonQuery, WaitQuery};
use crate::archive::PendingJson;

const CAN_BE_RETRIED: [Status; 3] = [Status::Bounded, Status::Failed, Status::Cancelled];

#[derive(Deserialize, JsonSchema)]
struct RetryQuery {
    /// The one job to retry.
    id: Option<String>,
    /// The batch whose jobs to retry, or with `id`, the batch that the job is in.
    batch: Option<String>,
    /// Which jobs of the batch: any of `bounded`, `failed` and `cancelled`, separated by commas. By default the first two.
    #[schemars(example = &"bounded,failed")]
    status: Option<String>,
}

/// What retrying a batch did.
#[derive(Serialize, JsonSchema)]
struct Retried {
    /// How many of its jobs are pending again.
    retried: usize,
    /// How many more there was no room for among the pending jobs. Another call takes these first.
    left: usize,
}

pub(super) fn describe(api: &mut Api) {
    api.post("/api/retry", "retry", "Search again for a job or a batch, keeping the best outcomes", retry)
        .query::<RetryQuery>()
        .options(SearchOptions::NAMES)
        .query::<WaitQuery>()
        .query::<AbandonQuery>()
        .answers_either::<Outcome, Retried>(200, "The job's best outcome, or how many jobs of the batch were retried")
        .answers::<PendingJson>(202, "The job is being tried again")
        .refuses(404, "There is no such job or batch")
        .refuses(409, "Several batches have the id");
}

async fn retry(
    State(app): State<App>,
    Query(query): Query<RetryQuery>,
    Query(parameters): Parameters,
    Query(wait): Query<WaitQuery>,
    Query(abandon): Query<AbandonQuery>,
) -> Result<Response, Problem> {
    let search = parameters.iter().filter(|(name, _)| SearchOptions::NAMES.contains(&name.as_str()));
    let (search, limits) = (options::request(Operation::Solve, search)?.search, app.limits);
    let adjust = move |mut job| {
        search.apply(&mut job);
        limits.apply(job)
    };
    match query {
        RetryQuery { id: Some(id), batch, status: None } => {
            let batch = batch.filter(|batch| !batch.is_empty());
            let missing = Problem::no_such_job(&id, batch.as_deref());
            wait.answer(&app, app.jobs.retry(id, batch, abandon.after(), adjust).await?.ok_or(missing)?).await
        }
        RetryQuery { id: None, batch: Some(batch), status } if !wait.is_given() && abandon.after().is_none() => {
            let statuses = statuses(status.as_deref().unwrap_or("bounded,failed"))?;
            app.require_batch(&batch).await?;
            let (retried, left) = app.jobs.retry_batch(batch, statuses, adjust).await?;
            Ok(Json(Retried { retried, left }).into_response())
        }
        _ => Err(Problem::malformed(
            "give `id` to retry one job, or `batch` for many: `wait` and `abandon_after` go with the first, \
             and `status` with the second",
        )),
    }
}

fn statuses(text: &str) -> Result<Vec<Status>, Problem> {
    let status = |name: &str| name.parse().ok().filter(|status| CAN_BE_RETRIED.contains(status));
    let statuses: Option<_> = text.split(',').map(status).collect();
    statuses.ok_or_else(|| Problem::wrong_parameter("status: only bounded, failed and cancelled jobs can be retried"))
}
