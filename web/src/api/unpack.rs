//! Turns the body of a submission into rows for the archive, and names its jobs.

use std::time::{Duration, Instant};

use axum::body::Bytes;
use floodq_common::Job;
use floodq_common::limits::MAX_JOB_BYTES;
use floodq_toolkit::{Error, ErrorKind, Request};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::app::App;
use super::error::Problem;
use super::memory::Share;
use crate::archive::{Row, State};

const TIMEOUT: Duration = Duration::from_secs(20);
const MAX_ID_BYTES: usize = 1024;
/// A smaller job is decoded in less time than it takes to hand it to a thread.
const QUICK_BYTES: usize = 4 << 10;

/// Each of these overrides the body.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NameQuery {
    /// The job's id. The boards of a file get `ID:0`, `ID:1` and so on.
    id: Option<String>,
    /// The batch to file the jobs under.
    batch: Option<String>,
}

pub(super) struct Submission {
    pub body: Bytes,
    pub request: Request,
    pub names: NameQuery,
    /// The parameters that make the same body a different job.
    pub overrides: String,
}

pub(super) struct Unpacked {
    /// At least one of them is pending.
    pub rows: Vec<Row>,
    /// The batch's name, if the body holds several boards.
    pub batch: Option<String>,
    /// The rows' part of the budget.
    pub memory: Share,
}

impl Submission {
    pub async fn unpack(self, app: &App) -> Result<Unpacked, Problem> {
        if self.body.len() <= QUICK_BYTES && is_job::<HasRows>(&self.body) {
            return self.read(app);
        }
        let copy = app.clone();
        app.readers.take(move || self.read(&copy)).await
    }

    fn read(self, app: &App) -> Result<Unpacked, Problem> {
        let Self { body, request, names, overrides } = self;
        let is_job = is_job::<IgnoredAny>(&body);
        if is_job && body.len() > MAX_JOB_BYTES {
            return Err(Problem::too_large(format!(
                "the job has {} bytes, and the limit is {MAX_JOB_BYTES}",
                body.len()
            )));
        }
        let refusal = |error| Problem::of_body(error, &body);
        let mut boards = request.jobs(&body).map_err(refusal)?.peekable();
        let first =
            boards.next().ok_or_else(|| refusal(Error::plain(ErrorKind::NotABoard, "the body holds no board")))?;
        let name = names.id.clone().unwrap_or_else(|| match is_job {
            true => Job::id_of_body(&[&body, overrides.as_bytes()].concat()),
            false => uuid::Uuid::new_v4().simple().to_string(),
        });
        let batch = boards.peek().is_some().then(|| names.batch.clone().unwrap_or_else(|| name.clone()));

        let (began, mut memory) = (Instant::now(), app.memory.share());
        let (mut rows, mut bytes, mut first_error) = (Vec::new(), 0, None);
        for (board, index) in [first].into_iter().chain(boards).zip(0..) {
            let place = batch.is_some().then_some(index);
            let mut row = match board {
                Ok(job) => Row::new(app.limits.apply(Job { index: job.index.or(place), ..job }), None),
                Err(error) => {
                    first_error.get_or_insert_with(|| error.clone());
                    let mut outcome = error.into_outcome();
                    outcome.index = outcome.index.or(place);
                    Row::new(outcome, None)
                }
            };
            match place {
                Some(index) if row.id.is_empty() => row.id = format!("{name}:{index}"),
                None if row.id.is_empty() || names.id.is_some() => row.id.clone_from(&name),
                _ => {}
            }
            row.batch = names.batch.clone().or(row.batch).or_else(|| batch.clone());
            check_names(&row)?;
            bytes += row.bytes();
            if rows.len() == app.limits.pending {
                let cause = format!("the file holds more than {} boards, which is the limit", rows.len());
                return Err(Problem::too_large(cause + ": send it in parts"));
            }
            // One board has limits of its own, and a picture may take long on a busy machine.
            if !rows.is_empty() && (bytes > app.memory.max_share || began.elapsed() > TIMEOUT) {
                return Err(Problem::too_large(
                    "the file unpacks to more than this server takes at once: send it in parts",
                ));
            }
            memory.grow_to(bytes)?;
            rows.push(row);
        }
        match first_error {
            Some(error) if !rows.iter().any(|row| row.state == State::PENDING) => Err(refusal(error)),
            _ => Ok(Unpacked { rows, batch, memory }),
        }
    }
}

/// A board that spells out its cells. One given as text may be a short seed that stands for a huge board.
#[derive(Deserialize)]
struct HasRows {
    #[serde(rename = "rows")]
    _rows: IgnoredAny,
}

/// Whether the body is one JSON object that holds such a `board`, as a job message does.
fn is_job<Board: DeserializeOwned>(body: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct HasBoard<Board> {
        #[serde(rename = "board")]
        _board: Board,
    }
    body.trim_ascii_start().starts_with(b"{") && serde_json::from_slice::<HasBoard<Board>>(body).is_ok()
}

/// The id and the batch must fit in an address.
fn check_names(row: &Row) -> Result<(), Problem> {
    if ["", ".", ".."].contains(&row.id.as_str()) {
        return Err(Problem::malformed(format!("the id {:?} cannot be written in an address", row.id)));
    }
    if row.id.len() > MAX_ID_BYTES || row.batch.as_ref().is_some_and(|batch| batch.len() > Job::MAX_BATCH_BYTES) {
        let cause = format!("an id has at most {MAX_ID_BYTES} bytes, and a batch's name {}", Job::MAX_BATCH_BYTES);
        return Err(Problem::malformed(cause));
    }
    Ok(())
}
