//! One job: getting, renaming, cancelling and stopping it.

use std::time::Duration;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use floodq_common::{Outcome, Status};
use schemars::JsonSchema;
use serde::Deserialize;

use super::app::App;
use super::error::Problem;
use super::openapi::Api;
use super::query::Query;
use super::replies;
use super::wait::WaitQuery;
use crate::archive::{PendingJson, Purpose};
use crate::jobs::Ticket;

/// A search notices its stop flag within milliseconds, unless the machine is overloaded.
const STOP_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_NAME_LENGTH: usize = 200;

#[derive(Deserialize, JsonSchema)]
struct BatchQuery {
    /// The job's batch. It is needed if several have the id, and no job outside a batch does.
    batch: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct IdQuery {
    /// The job's id.
    id: String,
}

#[derive(Deserialize, JsonSchema)]
struct RenameQuery {
    /// The board's new name. An empty one removes it.
    #[schemars(length(max = MAX_NAME_LENGTH))]
    name: String,
}

pub(super) fn describe(api: &mut Api) {
    api.get("/api/jobs/{*id}", "getJob", "Get a job's outcome", get)
        .query::<WaitQuery>()
        .query::<BatchQuery>()
        .answers::<Outcome>(200, "The outcome")
        .answers::<PendingJson>(202, "The job has no outcome yet, or is being tried again")
        .refuses(404, "There is no such job")
        .refuses(409, "Several batches have the id, for different boards");
    api.patch("/api/jobs/{*id}", "renameJob", "Give the board of a finished job another name", rename)
        .query::<RenameQuery>()
        .query::<BatchQuery>()
        .answers::<Outcome>(200, "The outcome")
        .refuses(404, "There is no such job")
        .refuses(409, "The job is pending or has no board, or several batches have the id");
    api.delete("/api/jobs/{*id}", "cancelJob", "Cancel a job", cancel)
        .query::<BatchQuery>()
        .answers::<Outcome>(200, "The `cancelled` outcome, or the solution that the job had before a retry")
        .refuses(404, "There is no such job")
        .refuses(409, "The job has already finished, or several batches have the id");
    api.post("/api/stop", "stopJob", "End a job's search now, and keep what it has found", stop)
        .query::<IdQuery>()
        .query::<BatchQuery>()
        .answers::<Outcome>(200, "The best solution so far, or the `cancelled` outcome if there is none")
        .answers::<PendingJson>(202, "The search is still ending")
        .refuses(404, "There is no such job")
        .refuses(409, "Several batches have the id");
}

type Id = Result<Path<String>, PathRejection>;

fn decoded(id: Id) -> Result<String, Problem> {
    id.map(|Path(id)| id).map_err(|_| Problem::malformed("the id is not UTF-8"))
}

async fn find(app: &App, id: String, query: BatchQuery, purpose: Purpose) -> Result<Ticket, Problem> {
    let batch = query.batch.filter(|batch| !batch.is_empty());
    let missing = Problem::no_such_job(&id, batch.as_deref());
    app.jobs.find(id, batch, purpose).await?.ok_or(missing)
}

async fn get(
    State(app): State<App>,
    id: Id,
    Query(wait): Query<WaitQuery>,
    Query(batch): Query<BatchQuery>,
) -> Result<Response, Problem> {
    wait.answer(&app, find(&app, decoded(id)?, batch, Purpose::Read).await?).await
}

async fn rename(
    State(app): State<App>,
    id: Id,
    Query(RenameQuery { name }): Query<RenameQuery>,
    Query(batch): Query<BatchQuery>,
) -> Result<Response, Problem> {
    if name.chars().count() > MAX_NAME_LENGTH {
        return Err(Problem::wrong_parameter(format!("name: it has at most {MAX_NAME_LENGTH} characters")));
    }
    let key = find(&app, decoded(id)?, batch, Purpose::Change).await?.key;
    if !app.jobs.rename(key, Some(name).filter(|name| !name.is_empty())).await? {
        return Err(Problem::new(StatusCode::CONFLICT, "only the board of a finished job can be renamed"));
    }
    replies::job(&app, key).await
}

async fn cancel(State(app): State<App>, id: Id, Query(batch): Query<BatchQuery>) -> Result<Response, Problem> {
    let key = find(&app, decoded(id)?, batch, Purpose::Change).await?.key;
    if !app.jobs.cancel(key).await? {
        let state = app.jobs.read(move |archive| Ok(archive.get(key)?.map(|stored| stored.entry.state()))).await?;
        if let Some(state) = state.filter(|&state| state != Status::Cancelled.into()) {
            let cause = format!("the job has already finished, with the status {}", state.name());
            return Err(Problem::new(StatusCode::CONFLICT, cause));
        }
    }
    replies::job(&app, key).await
}

async fn stop(
    State(app): State<App>,
    Query(IdQuery { id }): Query<IdQuery>,
    Query(batch): Query<BatchQuery>,
) -> Result<Response, Problem> {
    let ticket = find(&app, id, batch, Purpose::Change).await?;
    if ticket.is_pending() {
        app.jobs.stop(ticket.key).await?;
    }
    WaitQuery::at_most(STOP_TIMEOUT).answer(&app, ticket).await
}
