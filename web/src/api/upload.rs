//! A request's body: a job, a board file or a picture, told apart by content. Nothing in it is ever opened or fetched.

use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::{HeaderMap, StatusCode, header};
use floodq_common::format::{Format, ReadError, ReadOptions, Reader};
use floodq_common::limits::MAX_JOB_BYTES;
use floodq_common::{Job, Outcome, Puzzle, Rules, Start};
use floodq_vision::{self as vision, Crop, Hints, Reading, Size, VisionError};
use futures_util::StreamExt;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::query::{Parsed, Query};
use super::{App, Problem};
use crate::Limits;

const LONGEST_UPLOAD: Duration = Duration::from_secs(120);
const LONGEST_UNPACKING: Duration = Duration::from_secs(20);
/// How much of a body that is too large is still taken in: a sender that is cut off never sees the refusal.
const DISCARDED_BYTES: usize = 256 << 20;
/// What errors call a board file. The ids that its reader makes up begin with it.
const FILE_NAME: &str = "request body";

/// How to read the body.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub(super) struct ReadQuery {
    /// Overrides the rules of every board.
    rules: Option<Rules>,
    /// Overrides the start of every board: `ROW,COL` or `center`.
    #[schemars(example = &"center")]
    start: Option<Parsed<Start>>,
    /// The format of a board file. By default it is found from the content.
    format: Option<Format>,
    /// The size of the board in a picture: `ROWSxCOLS`.
    #[schemars(example = &"14x14")]
    size: Option<Parsed<Size>>,
    /// How many colors the board in a picture has.
    #[schemars(range(min = 1, max = 64))]
    colors: Option<usize>,
    /// The part of a picture to look in: `X,Y,WIDTH,HEIGHT` in pixels.
    #[schemars(example = &"0,0,1000,1000")]
    crop: Option<Parsed<Crop>>,
}

/// A body within the limit, and how to read it.
pub(super) struct Upload {
    pub body: Bytes,
    query: ReadQuery,
    /// The parameters that make the same body a different job.
    overrides: String,
}

/// What a body holds.
pub(super) enum Content {
    /// One job message, which has an id.
    Job(Job),
    /// The boards of a file, at least one of them playable. They have ids only if the file gives them.
    File(Vec<Result<Job, Box<Outcome>>>),
    Picture(Job, Box<Reading>),
}

impl FromRequest<App> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self, Problem> {
        let (mut head, body) = request.into_parts();
        let limit = app.limits.body;
        let too_large = || too_large(format!("the body is larger than {limit} bytes, which is the limit"));
        // A sender that asks before it sends can be spared the sending.
        if head.headers.contains_key(header::EXPECT) && declared_length(&head.headers) > Some(limit) {
            return Err(too_large());
        }
        let receive = async {
            let (mut chunks, mut bytes, mut length) = (body.into_data_stream(), Vec::new(), 0);
            while let Some(chunk) = chunks.next().await.filter(|_| length <= limit.saturating_add(DISCARDED_BYTES)) {
                let chunk = chunk.map_err(|error| Problem::malformed(format!("the body broke off: {error}")))?;
                length += chunk.len();
                if length <= limit {
                    bytes.extend_from_slice(&chunk);
                }
            }
            if length > limit { Err(too_large()) } else { Ok(Bytes::from(bytes)) }
        };
        let late = |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the body took too long to arrive");
        let body = tokio::time::timeout(LONGEST_UPLOAD, receive).await.map_err(late)??;
        if head.headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
            let cause = "send the file itself as the body, not a form: with curl, --data-binary @FILE";
            return Err(Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, cause));
        }
        let body = body.slice_ref(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body));
        let parameters = head.uri.query().unwrap_or_default().split('&');
        let overrides = parameters.filter(|parameter| !parameter.starts_with("wait=")).collect();
        Ok(Self { body, overrides, query: Query::from_request_parts(&mut head, app).await?.0 })
    }
}

impl Upload {
    /// Reads the body. With `most` boards found in a file, it stops looking.
    pub async fn read(self, app: &App, most: usize) -> Result<Content, Problem> {
        /// A smaller job is decoded in less time than it takes to hand it to a thread.
        const QUICK_BYTES: usize = 16 << 10;
        let limits = app.limits;
        if self.body.len() <= QUICK_BYTES && self.is_job() {
            return self.job();
        }
        let read = move || {
            if vision::is_picture(&self.body) {
                self.picture()
            } else if self.is_job() {
                self.job()
            } else {
                self.file(limits, most)
            }
        };
        app.readers.take(read).await
    }

    pub fn is_job(&self) -> bool {
        #[derive(Deserialize)]
        struct HasBoard {
            #[serde(rename = "board")]
            _board: IgnoredAny,
        }
        self.starts_as_object() && serde_json::from_slice::<HasBoard>(&self.body).is_ok()
    }

    fn starts_as_object(&self) -> bool {
        self.body.trim_ascii_start().starts_with(b"{")
    }

    fn job(&self) -> Result<Content, Problem> {
        let status =
            if self.body.len() > MAX_JOB_BYTES { StatusCode::PAYLOAD_TOO_LARGE } else { StatusCode::BAD_REQUEST };
        let mut job = Job::from_json(&self.body).map_err(|outcome| Problem::invalid(status, *outcome))?;
        if !self.overrides.is_empty() && job.id == Some(Job::id_of_body(&self.body)) {
            job.id = Some(Job::id_of_body(&[&self.body, self.overrides.as_bytes()].concat()));
        }
        self.apply_overrides(&mut job);
        Ok(Content::Job(playable(job)?.0))
    }

    fn picture(&self) -> Result<Content, Problem> {
        let ReadQuery { size, colors, crop, .. } = self.query;
        let mut hints = Hints::default();
        (hints.size, hints.colors, hints.crop) = (size.map(|size| size.0), colors, crop.map(|crop| crop.0));
        let reading = vision::read(&self.body, &hints).map_err(|error| match error {
            VisionError::TooManyBytes | VisionError::TooManyPixels { .. } => too_large(error),
            VisionError::Unsupported(_) => Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, error),
            VisionError::BadHint(_) | VisionError::Damaged(_) => Problem::malformed(error),
            // The reader's own words name flags of the command line.
            VisionError::NoBoard => Problem::unplayable("no board was found in the picture: giving its size may help"),
            _ => Problem::unplayable(error),
        })?;
        let mut job = reading.to_job();
        self.apply_overrides(&mut job);
        Ok(Content::Picture(job, Box::new(reading)))
    }

    fn file(&self, limits: Limits, most: usize) -> Result<Content, Problem> {
        let mut options = ReadOptions::default().named(FILE_NAME);
        (options.format, options.rules) = (self.query.format, self.query.rules);
        options.start = self.query.start.map(|start| start.0);
        let (began, mut bytes, mut boards) = (Instant::now(), 0, Vec::new());
        for board in Reader::new(&self.body[..], options).take(most) {
            let mut board = board.map_err(|error| Box::new(refusal(error)));
            bytes += match &mut board {
                Ok(job) => {
                    job.id.take_if(|id| id.starts_with(FILE_NAME));
                    serde_json::to_vec(job).map_or(0, |json| json.len())
                }
                Err(outcome) => serde_json::to_vec(outcome).map_or(0, |json| json.len()),
            };
            if bytes > limits.body.saturating_mul(4) || began.elapsed() > LONGEST_UNPACKING {
                return Err(too_large("the file unpacks to more than this server takes at once: send it in parts"));
            }
            boards.push(board);
        }
        if boards.iter().any(Result::is_ok) {
            return Ok(Content::File(boards));
        }
        let is_malformed = self.body.is_empty() || self.starts_as_object();
        let status = if is_malformed { StatusCode::BAD_REQUEST } else { StatusCode::UNPROCESSABLE_ENTITY };
        Err(match boards.into_iter().find_map(Result::err) {
            Some(outcome) => Problem::invalid(status, *outcome),
            None => Problem::new(status, "the body holds no board"),
        })
    }

    fn apply_overrides(&self, job: &mut Job) {
        job.board.rules = self.query.rules.or(job.board.rules);
        if let Some(Parsed(start)) = self.query.start {
            job.board.set_start(start);
        }
    }
}

/// The job and its checked board, or its `invalid` outcome.
pub(super) fn playable(job: Job) -> Result<(Job, Puzzle), Problem> {
    match Puzzle::new(&job.board) {
        Ok(puzzle) => Ok((job, puzzle)),
        Err(error) => Err(Problem::invalid(StatusCode::UNPROCESSABLE_ENTITY, Outcome::invalid(job, error))),
    }
}

/// The outcome of a board that cannot be read, with no trace of the made-up file name.
fn refusal(error: ReadError) -> Outcome {
    let place = if error.line().is_some() { "line " } else { "" };
    let mut outcome = error.into_outcome();
    if outcome.id.starts_with(FILE_NAME) {
        outcome.id.clear();
    }
    let cause = outcome.error.as_deref().and_then(|error| error.strip_prefix(FILE_NAME)?.strip_prefix(':'));
    outcome.error = cause.map(|cause| format!("{place}{}", cause.trim_start())).or(outcome.error);
    outcome
}

fn declared_length(headers: &HeaderMap) -> Option<usize> {
    headers.get(header::CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}

pub(super) fn too_large(cause: impl ToString) -> Problem {
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
}

impl Content {
    /// The first playable board, and a warning in it if there are others.
    pub fn into_first(self) -> (Job, Option<Box<Reading>>) {
        match self {
            Self::Job(job) => (job, None),
            Self::Picture(job, reading) => (job, Some(reading)),
            Self::File(boards) => {
                let is_alone = boards.len() == 1;
                let mut job = boards.into_iter().find_map(Result::ok).unwrap_or_default();
                if !is_alone {
                    job.warnings.push("the text holds several boards, and this is the first that can be played".into());
                }
                (job, None)
            }
        }
    }
}
