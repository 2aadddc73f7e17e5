//! Submitting a job, a board file or a picture.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use floodq_common::{Job, Outcome, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::app::App;
use super::error::Problem;
use super::json::Json;
use super::openapi::Api;
use super::query::Query;
use super::search_options::SearchQuery;
use super::upload::Upload;
use super::wait::{AbandonQuery, WaitQuery, status_of};
use crate::archive::{Entry, PendingJson};
use crate::links;

const LONGEST_NAME: usize = 1024;

/// Each of these overrides the body.
#[derive(Deserialize, JsonSchema)]
struct NameQuery {
    /// The job's id. The boards of a file get `ID:0`, `ID:1` and so on.
    id: Option<String>,
    /// The batch to file the jobs under.
    batch: Option<String>,
}

/// The jobs made from a file of several boards, in its order.
#[derive(Serialize, JsonSchema)]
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
        .query::<SearchQuery>()
        .upload::<Job>()
        .answers_either::<Submitted<Outcome>, Batch>(200, "The outcome, or a batch in which every job has one")
        .answers_either::<Submitted<PendingJson>, Batch>(202, "Archived, and not yet finished")
        .refuses(409, "The id belongs to a job with a different board");
}

async fn submit(
    State(app): State<App>,
    Query(wait): Query<WaitQuery>,
    Query(abandon): Query<AbandonQuery>,
    Query(names): Query<NameQuery>,
    Query(search): Query<SearchQuery>,
    upload: Upload,
) -> Result<Response, Problem> {
    let most = app.limits.pending;
    let boards = upload.boards(&app, most.saturating_add(1)).await?;
    if boards.len() > most {
        let cause = format!("the file holds more than {most} boards, which is the limit: send it in parts");
        return Err(Problem::too_large(cause));
    }
    let rules_guessed =
        boards.iter().flatten().any(|input| input.job.assumed.contains(&floodq_common::Assumption::Rules));
    let boards =
        boards.into_iter().map(|board| board.map(|input| input.job).map_err(|why| Box::new(why.into_outcome())));
    let mut boards: Vec<_> = boards.collect();

    let name = names.id.clone().unwrap_or_else(|| uuid::Uuid::new_v4().simple().to_string());
    let batch = (boards.len() > 1).then(|| names.batch.clone().unwrap_or_else(|| name.clone()));
    match (&batch, &mut boards[..]) {
        (Some(batch), boards) => {
            boards.iter_mut().zip(0..).for_each(|(board, index)| add_to_batch(board, &name, batch, index))
        }
        (None, [Ok(job)]) => job.id = names.id.clone().or(job.id.take()).or(Some(name)),
        (None, _) => {}
    }
    let entry = |board: Result<Job, Box<Outcome>>| match board {
        Ok(mut job) => {
            job.batch = names.batch.clone().or(job.batch);
            check_names(search.apply(job, app.limits.time).into())
        }
        Err(outcome) => check_names(Entry::from(*outcome)),
    };
    let entries = boards.into_iter().map(entry).collect::<Result<_, _>>()?;

    let mut jobs = wait.entries(&app, app.jobs.submit(entries, abandon.after()).await?).await;
    let status = status_of(&jobs);
    Ok(match (batch, jobs.pop()) {
        (None, Some(Entry::Finished(outcome))) if outcome.status == Status::Invalid => {
            Problem::invalid(StatusCode::UNPROCESSABLE_ENTITY, Outcome::clone(&outcome)).into_response()
        }
        (None, Some(job)) => {
            (status, [(header::LOCATION, links::job(job.id()))], Json(Submitted { job, rules_guessed })).into_response()
        }
        (batch, last) => {
            jobs.extend(last);
            (status, Json(Batch { batch: batch.unwrap_or_default(), jobs })).into_response()
        }
    })
}

/// Gives one board of a file whichever of an id, a batch and an index it lacks.
fn add_to_batch(board: &mut Result<Job, Box<Outcome>>, name: &str, batch: &str, index: u64) {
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

/// The id and the batch must fit in an address.
fn check_names(entry: Entry) -> Result<Entry, Problem> {
    if ["", ".", ".."].contains(&entry.id()) {
        return Err(Problem::malformed(format!("the id {:?} cannot be written in an address", entry.id())));
    }
    if entry.id().len().max(entry.batch().map_or(0, str::len)) > LONGEST_NAME {
        return Err(Problem::malformed(format!("an id or a batch has at most {LONGEST_NAME} bytes")));
    }
    Ok(entry)
}
