//! A request's body: a job, a board file or a picture, told apart by content. Nothing in it is ever opened or fetched.

use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::{HeaderMap, StatusCode, header};
use floodq_common::Job;
use floodq_common::limits::MAX_JOB_BYTES;
use floodq_toolkit::{self as toolkit, Input, Options, Reading};
use futures_util::StreamExt;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::app::App;
use super::error::Problem;
use super::query::Query;
use super::read_options;

const LONGEST_UPLOAD: Duration = Duration::from_secs(120);
const LONGEST_UNPACKING: Duration = Duration::from_secs(20);
/// How much of a body that is too large is still taken in: a sender that is cut off never sees the refusal.
const DISCARDED_BYTES: usize = 256 << 20;
/// A smaller job is decoded in less time than it takes to hand it to a thread.
const QUICK_BYTES: usize = 16 << 10;

/// A body within the limit, and how to read it.
pub(super) struct Upload {
    pub body: Bytes,
    options: Options,
    /// The parameters that make the same body a different job.
    overrides: String,
}

/// A board of a body, or why it cannot be played. It has an id if it is a job message, or if its file gives one.
pub(super) type Board = Result<Input, toolkit::Error>;

impl FromRequest<App> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self, Problem> {
        let (mut head, body) = request.into_parts();
        let limit = app.limits.body;
        let too_large = || {
            let megabytes = (limit as f64 / 1e4).round() / 100.0;
            Problem::too_large(format!("the body is larger than {megabytes} MB ({limit} bytes), which is the limit"))
        };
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
        let is_about_waiting =
            |parameter: &&str| parameter.starts_with("wait=") || parameter.starts_with("abandon_after=");
        let overrides = parameters.filter(|parameter| !is_about_waiting(parameter)).collect();
        let Query::<Vec<_>>(parameters) = Query::from_request_parts(&mut head, app).await?;
        Ok(Self { body, overrides, options: read_options::parse(&parameters)? })
    }
}

impl Upload {
    /// Every board, up to `most`. At least one of them can be played.
    pub async fn boards(self, app: &App, most: usize) -> Result<Vec<Board>, Problem> {
        let most_bytes = app.limits.body.saturating_mul(4);
        self.read(app, |input| vec![Ok(input)], move |upload| upload.all(most, most_bytes)).await
    }

    /// The first board that can be played.
    pub async fn first(self, app: &App) -> Result<Input, Problem> {
        let first =
            |upload: &Self| toolkit::read_first(&upload.body, &upload.options).map_err(|why| upload.refusal(why));
        self.read(app, |input| input, first).await
    }

    /// The first board, for showing and editing.
    pub async fn reading(self, app: &App) -> Result<Reading, Problem> {
        let reading =
            |upload: &Self| toolkit::reading(&upload.body, &upload.options).map_err(|why| upload.refusal(why));
        self.read(app, |input| input.to_reading(), reading).await
    }

    /// Whether the body is one job message.
    pub fn is_job(&self) -> bool {
        #[derive(Deserialize)]
        struct HasBoard {
            #[serde(rename = "board")]
            _board: IgnoredAny,
        }
        self.starts_as_object() && serde_json::from_slice::<HasBoard>(&self.body).is_ok()
    }

    async fn read<T: Send + 'static>(
        self,
        app: &App,
        of_job: fn(Input) -> T,
        of_file: impl FnOnce(&Self) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        if self.body.len() <= QUICK_BYTES && self.is_job() {
            return self.job().map(of_job);
        }
        app.readers.take(move || if self.is_job() { self.job().map(of_job) } else { of_file(&self) }).await
    }

    fn starts_as_object(&self) -> bool {
        self.body.trim_ascii_start().starts_with(b"{")
    }

    fn job(&self) -> Result<Input, Problem> {
        let status =
            if self.body.len() > MAX_JOB_BYTES { StatusCode::PAYLOAD_TOO_LARGE } else { StatusCode::BAD_REQUEST };
        let mut job = Job::from_json(&self.body).map_err(|outcome| Problem::invalid(status, *outcome))?;
        if !self.overrides.is_empty() && job.id == Some(Job::id_of_body(&self.body)) {
            job.id = Some(Job::id_of_body(&[&self.body, self.overrides.as_bytes()].concat()));
        }
        Ok(Input::from_job(job, &self.options)?)
    }

    fn all(&self, most: usize, most_bytes: usize) -> Result<Vec<Board>, Problem> {
        let (began, mut bytes, mut boards) = (Instant::now(), 0, Vec::new());
        for board in toolkit::read(&self.body[..], &self.options).take(most) {
            let json = match &board {
                Ok(input) => serde_json::to_vec(&input.job),
                Err(error) => serde_json::to_vec(&error.clone().into_outcome()),
            };
            bytes += json.map_or(0, |json| json.len());
            // One board has limits of its own, and a picture may take long on a busy machine.
            if !boards.is_empty() && (bytes > most_bytes || began.elapsed() > LONGEST_UNPACKING) {
                let cause = "the file unpacks to more than this server takes at once: send it in parts";
                return Err(Problem::too_large(cause));
            }
            boards.push(board);
        }
        if boards.iter().any(Result::is_ok) {
            return Ok(boards);
        }
        let first_error = boards.into_iter().find_map(Result::err);
        Err(first_error.map_or_else(|| Problem::unplayable("the body holds no board"), |error| self.refusal(error)))
    }

    fn refusal(&self, error: toolkit::Error) -> Problem {
        let problem = Problem::from(error);
        if self.body.is_empty() || self.starts_as_object() {
            problem.with_status(StatusCode::BAD_REQUEST)
        } else {
            problem
        }
    }
}

fn declared_length(headers: &HeaderMap) -> Option<usize> {
    headers.get(header::CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}
