//! Submitting, getting and cancelling a job.

use std::time::Duration;

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use floodq_common::{Algorithm, Job, Outcome, Status};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::app::App;
use super::error::Problem;
use super::openapi::Api;
use super::query::{Parsed, Query, Time};
use super::upload::Upload;
use crate::archive::{Entry, Waiting};
use crate::jobs::Ticket;

const LONGEST_WAIT: Duration = Duration::from_secs(3600);
const LONGEST_NAME: usize = 1024;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Deserialize, JsonSchema)]
struct WaitQuery {
    /// How long to wait for the outcome, such as `10s`. By default the answer comes at once.
    #[schemars(example = &"1s")]
    wait: Option<Parsed<Time>>,
}

/// Each of these overrides the body.
#[derive(Deserialize, JsonSchema)]
struct SubmitQuery {
    /// The job's id. The boards of a file get `ID:0`, `ID:1` and so on.
    id: Option<String>,
    /// The batch to file the jobs under.
    batch: Option<String>,
    /// How to search.
    algorithm: Option<Algorithm>,
    /// How long each board may take: at most the server's limit, which is also the default.
    #[schemars(example = &"1s")]
    time_limit: Option<Parsed<Time>>,
}

/// The jobs made from a file of several boards, in its order.
#[derive(Serialize, JsonSchema)]
struct Batch {
    /// The name to list or cancel them by, unless the file gave a job another.
    batch: String,
    jobs: Vec<Entry>,
}

pub(super) fn describe(api: &mut Api) {
    api.post("/api/jobs", "submitJob", "Submit a job, a board file or a picture", submit)
        .query::<WaitQuery>()
        .query::<SubmitQuery>()
        .upload::<Job>()
        .allows_unknown_parameters()
        .answers_either::<Outcome, Batch>(200, "The outcome, or a batch in which every job has one")
        .answers_either::<Waiting, Batch>(202, "Archived, and not yet finished")
        .refuses(409, "The id belongs to a job with a different board");
    api.get("/api/jobs/{*id}", "getJob", "Get a job's outcome", get)
        .allows_unknown_parameters()
        .query::<WaitQuery>()
        .answers::<Outcome>(200, "The outcome")
        .answers::<Waiting>(202, "The job has no outcome yet")
        .refuses(404, "There is no such job");
    api.delete("/api/jobs/{*id}", "cancelJob", "Cancel a job", cancel)
        .allows_unknown_parameters()
        .answers::<Outcome>(200, "The `cancelled` outcome")
        .refuses(404, "There is no such job")
        .refuses(409, "The job has already finished");
}

async fn submit(
    State(app): State<App>,
    Query(wait): Query<WaitQuery>,
    Query(query): Query<SubmitQuery>,
    upload: Upload,
) -> Result<Response, Problem> {
    let most = app.limits.pending;
    let boards = upload.boards(&app, most.saturating_add(1)).await?.into_iter();
    let mut boards: Vec<_> =
        boards.map(|board| board.map(|input| input.job).map_err(|error| Box::new(error.into_outcome()))).collect();
    if boards.len() > most {
        return Err(Problem::too_large(format!(
            "the file holds more than {most} boards, which is the limit: send it in parts"
        )));
    }
    let name = query.id.clone().unwrap_or_else(|| uuid::Uuid::new_v4().simple().to_string());
    let batch = (boards.len() > 1).then(|| query.batch.clone().unwrap_or_else(|| name.clone()));
    match (&batch, &mut boards[..]) {
        (Some(batch), boards) => {
            boards.iter_mut().zip(0..).for_each(|(board, index)| enroll(board, &name, batch, index))
        }
        (None, [Ok(job)]) => job.id = query.id.clone().or(job.id.take()).or(Some(name)),
        (None, _) => {}
    }
    let entry = |board: Result<Job, Box<Outcome>>| {
        addressable(
            board.map_or_else(|outcome| Entry::from(*outcome), |job| query.applied_to(job, app.limits.time).into()),
        )
    };
    let tickets = app.jobs.submit(boards.into_iter().map(entry).collect::<Result<_, _>>()?).await?;
    let mut jobs = wait.settle(&app, tickets).await;
    let status = status_of(&jobs);
    Ok(match (batch, jobs.pop()) {
        (None, Some(Entry::Finished(outcome))) if outcome.status == Status::Invalid => {
            Problem::invalid(StatusCode::UNPROCESSABLE_ENTITY, Outcome::clone(&outcome)).into_response()
        }
        (None, Some(entry)) => {
            let location = format!("/api/jobs/{}", utf8_percent_encode(entry.id(), ESCAPED));
            (status, [(header::LOCATION, location)], Json(entry)).into_response()
        }
        (batch, last) => {
            jobs.extend(last);
            (status, Json(Batch { batch: batch.unwrap_or_default(), jobs })).into_response()
        }
    })
}

/// Gives one board of a file whichever of an id, a batch and an index it lacks.
fn enroll(board: &mut Result<Job, Box<Outcome>>, name: &str, batch: &str, index: u64) {
    let (id, own_batch, own_index) = match board {
        Ok(job) => (job.id.get_or_insert_default(), &mut job.batch, &mut job.index),
        Err(outcome) => (&mut outcome.id, &mut outcome.batch, &mut outcome.index),
    };
    if id.is_empty() {
        *id = format!("{name}:{index}");
    }
    own_batch.get_or_insert_with(|| batch.into());
    own_index.get_or_insert(index);
}

fn addressable(entry: Entry) -> Result<Entry, Problem> {
    if ["", ".", ".."].contains(&entry.id()) {
        return Err(Problem::malformed(format!("the id {:?} cannot be written in an address", entry.id())));
    }
    if entry.id().len().max(entry.batch().map_or(0, str::len)) > LONGEST_NAME {
        return Err(Problem::malformed(format!("an id or a batch has at most {LONGEST_NAME} bytes")));
    }
    Ok(entry)
}

impl SubmitQuery {
    fn applied_to(&self, mut job: Job, most_time: Duration) -> Job {
        job.batch = self.batch.clone().or(job.batch);
        job.algorithm = self.algorithm.or(job.algorithm);
        let asked = self.time_limit.map(|Parsed(Time(time))| time).or(job.time_limit_ms.map(Duration::from_millis));
        if asked > Some(most_time) {
            let limit = humantime::format_duration(most_time);
            job.warnings.push(format!("the time limit was cut to {limit}, the most that this server allows"));
        }
        job.time_limit_ms = asked.unwrap_or(most_time).min(most_time).as_millis().try_into().ok();
        job
    }
}

impl WaitQuery {
    /// The jobs, once all have outcomes, the wait is over, or the server is shutting down.
    async fn settle(&self, app: &App, mut tickets: Vec<Ticket>) -> Vec<Entry> {
        if let Some(Parsed(Time(wait))) = self.wait {
            let all = futures_util::future::join_all(tickets.iter_mut().map(Ticket::finished));
            app.draining.run_until_cancelled(tokio::time::timeout(wait.min(LONGEST_WAIT), all)).await;
        }
        tickets.into_iter().map(|ticket| ticket.entry).collect()
    }
}

fn status_of(entries: &[Entry]) -> StatusCode {
    if entries.iter().any(Entry::is_pending) { StatusCode::ACCEPTED } else { StatusCode::OK }
}

type Id = Result<Path<String>, PathRejection>;

fn decoded(id: Id) -> Result<String, Problem> {
    id.map(|Path(id)| id).map_err(|_| Problem::malformed("the id is not UTF-8"))
}

fn no_such_job(id: &str) -> Problem {
    Problem::new(StatusCode::NOT_FOUND, format!("there is no job with the id {id:?}"))
}

async fn get(State(app): State<App>, id: Id, Query(wait): Query<WaitQuery>) -> Result<Response, Problem> {
    let id = decoded(id)?;
    let ticket = app.jobs.get(id.clone()).await?.ok_or_else(|| no_such_job(&id))?;
    let entries = wait.settle(&app, vec![ticket]).await;
    Ok((status_of(&entries), Json(entries.first())).into_response())
}

async fn cancel(State(app): State<App>, id: Id) -> Result<Json<Entry>, Problem> {
    let id = decoded(id)?;
    match app.jobs.cancel(id.clone()).await?.ok_or_else(|| no_such_job(&id))? {
        Entry::Finished(outcome) if outcome.status != Status::Cancelled => {
            let cause = format!("the job has already finished, with the status {}", outcome.status);
            Err(Problem::new(StatusCode::CONFLICT, cause))
        }
        entry => Ok(Json(entry)),
    }
}
