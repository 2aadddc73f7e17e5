//! One job: getting, cancelling and stopping it.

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
use super::json::Json;
use super::openapi::Api;
use super::query::Query;
use super::wait::WaitQuery;
use crate::archive::{Entry, PendingJson};
use crate::jobs::Ticket;

/// A search notices its stop flag within milliseconds, unless the machine is overloaded.
const LONGEST_STOP: Duration = Duration::from_secs(30);

#[derive(Deserialize, JsonSchema)]
struct BatchQuery {
    /// Which batch's job, if the id is in several. By default it is one that is pending, or else the best answered.
    batch: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct IdQuery {
    /// The job's id.
    id: String,
}

pub(super) fn describe(api: &mut Api) {
    api.get("/api/jobs/{*id}", "getJob", "Get a job's outcome", get)
        .query::<WaitQuery>()
        .query::<BatchQuery>()
        .answers::<Outcome>(200, "The outcome")
        .answers::<PendingJson>(202, "The job has no outcome yet, or is being tried again")
        .refuses(404, "There is no such job");
    api.delete("/api/jobs/{*id}", "cancelJob", "Cancel a job", cancel)
        .query::<BatchQuery>()
        .answers::<Outcome>(200, "The `cancelled` outcome, or the solution that the job had before a retry")
        .refuses(404, "There is no such job")
        .refuses(409, "The job has already finished");
    api.post("/api/stop", "stopJob", "End a job's search now, and keep what it has found", stop)
        .query::<IdQuery>()
        .query::<BatchQuery>()
        .answers::<Outcome>(200, "The best solution so far, or the `cancelled` outcome if there is none")
        .answers::<PendingJson>(202, "The search is still ending")
        .refuses(404, "There is no such job");
}

type Id = Result<Path<String>, PathRejection>;

fn decoded(id: Id) -> Result<String, Problem> {
    id.map(|Path(id)| id).map_err(|_| Problem::malformed("the id is not UTF-8"))
}

async fn find(app: &App, id: String, query: BatchQuery) -> Result<Ticket, Problem> {
    let missing = Problem::no_such_job(&id, query.batch.as_deref());
    app.jobs.get(id, query.batch).await?.ok_or(missing)
}

async fn get(
    State(app): State<App>,
    id: Id,
    Query(wait): Query<WaitQuery>,
    Query(batch): Query<BatchQuery>,
) -> Result<Response, Problem> {
    Ok(wait.answer(&app, find(&app, decoded(id)?, batch).await?).await)
}

async fn cancel(State(app): State<App>, id: Id, Query(batch): Query<BatchQuery>) -> Result<Json<Entry>, Problem> {
    let mut ticket = find(&app, decoded(id)?, batch).await?;
    if let Some(outcome) = app.jobs.cancel(ticket.stored.key).await? {
        return Ok(Json(Entry::Finished(outcome)));
    }
    // It was not pending, so if the ticket says otherwise, the outcome has just been announced.
    ticket.finished().await;
    match ticket.stored.entry {
        Entry::Finished(outcome) if outcome.status != Status::Cancelled => {
            let cause = format!("the job has already finished, with the status {}", outcome.status);
            Err(Problem::new(StatusCode::CONFLICT, cause))
        }
        entry => Ok(Json(entry)),
    }
}

async fn stop(
    State(app): State<App>,
    Query(IdQuery { id }): Query<IdQuery>,
    Query(batch): Query<BatchQuery>,
) -> Result<Response, Problem> {
    let ticket = find(&app, id, batch).await?;
    if ticket.stored.entry.is_pending() {
        app.jobs.stop(ticket.stored.key).await?;
    }
    Ok(WaitQuery::at_most(LONGEST_STOP).answer(&app, ticket).await)
}
