//! Submitting a job, a board file or a picture.

use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use floodq_common::{Assumption, Job, Outcome, Status};
use floodq_toolkit::Operation;
use schemars::JsonSchema;
use serde::Serialize;

use super::app::App;
use super::error::Problem;
use super::json::push_json;
use super::openapi::Api;
use super::options;
use super::query::{Parameters, Query};
use super::replies::{self, status_of};
use super::unpack::{NameQuery, Submission, Unpacked};
use super::upload::Upload;
use super::wait::{AbandonQuery, WaitQuery};
use crate::archive::{Entry, PendingJson};
use crate::jobs::Ticket;
use crate::links;

/// The jobs made from a file of several boards, in its order.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Batch {
    /// The name to list or cancel them by, unless the file gave a job another.
    batch: String,
    jobs: Vec<Entry>,
}

/// The job made from one board.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Submitted{T}")]
struct Submitted<T> {
    #[serde(flatten)]
    job: T,
    /// Whether the board is from a picture that does not show which game it is, so that its rules are a guess.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    rules_guessed: bool,
}

pub(super) fn describe(api: &mut Api) {
    api.post("/api/jobs", "submitJob", "Submit a job, a board file or a picture", submit)
        .query::<WaitQuery>()
        .query::<AbandonQuery>()
        .query::<NameQuery>()
        .options(&Operation::Solve.options())
        .upload::<Job>()
        .answers_either::<Submitted<Outcome>, Batch>(200, "The outcome, or a batch in which every job has one")
        .answers_either::<Submitted<PendingJson>, Batch>(202, "Archived, and not yet finished")
        .refuses(409, "The id belongs to a job of the batch with a different board");
}

async fn submit(
    State(app): State<App>,
    Query(wait): Query<WaitQuery>,
    Query(abandon): Query<AbandonQuery>,
    Query(names): Query<NameQuery>,
    Query(parameters): Parameters,
    uri: Uri,
    Upload(body): Upload,
) -> Result<Response, Problem> {
    let known = Operation::Solve.options();
    let request = options::request(Operation::Solve, parameters.iter().filter(|(name, _)| known.contains(&&**name)))?;
    let is_about_waiting = |parameter: &&str| parameter.starts_with("wait=") || parameter.starts_with("abandon_after=");
    let overrides = uri.query().unwrap_or_default().split('&').filter(|given| !is_about_waiting(given)).collect();
    let Unpacked { rows, batch, memory } = Submission { body, request, names, overrides }.unpack(&app).await?;
    let location = links::job(&rows[0].id, rows[0].batch.as_deref());
    let mut tickets = app.jobs.submit(rows, abandon.after()).await?;
    drop(memory);
    wait.for_all(&app, &mut tickets).await;
    if batch.is_none() {
        let reply = replies::job_with(&app, tickets[0].key, write_submitted).await?;
        return Ok(([(header::LOCATION, location)], reply).into_response());
    }
    let status = status_of(tickets.iter().any(Ticket::is_pending));
    let keys = tickets.iter().map(|ticket| ticket.key).collect();
    Ok((status, replies::list(app, keys, |_, entry| Some(entry), ("batch", batch))).into_response())
}

fn write_submitted(out: &mut Vec<u8>, job: Entry) -> StatusCode {
    let (assumed, status) = match &job {
        Entry::Pending(pending) => (&pending.job.assumed, StatusCode::ACCEPTED),
        Entry::Finished(outcome) if outcome.status == Status::Invalid => {
            (&outcome.assumed, StatusCode::UNPROCESSABLE_ENTITY)
        }
        Entry::Finished(outcome) => (&outcome.assumed, StatusCode::OK),
    };
    push_json(out, &Submitted { rules_guessed: assumed.contains(&Assumption::Rules), job });
    status
}
