//! A request's body, within the limits on its size and time. Nothing that it names is ever opened or fetched.

use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::{HeaderMap, StatusCode, header};
use futures_util::StreamExt;

use super::app::App;
use super::error::Problem;

const TIMEOUT: Duration = Duration::from_secs(120);
/// How much of a refused body is still taken in and dropped: a sender that is cut off never sees the refusal.
const DISCARDED_BYTES: usize = 256 << 20;

pub(super) struct Upload(pub Bytes);

impl FromRequest<App> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self, Problem> {
        let (head, body) = request.into_parts();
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
            let (mut chunks, mut length) = (body.into_data_stream(), 0);
            let mut kept = Ok((Vec::new(), app.memory.share()));
            while let Some(chunk) = chunks.next().await.filter(|_| length <= limit.saturating_add(DISCARDED_BYTES)) {
                let chunk = chunk.map_err(|error| Problem::malformed(format!("the body broke off: {error}")))?;
                length += chunk.len();
                if length > limit {
                    kept = Err(too_large());
                }
                kept = kept.and_then(|(mut bytes, mut share)| {
                    share.grow_to(length)?;
                    bytes.extend_from_slice(&chunk);
                    Ok((bytes, share))
                });
            }
            kept.map(|(bytes, share)| share.attach(bytes))
        };
        let late = |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the body took too long to arrive");
        let body = tokio::time::timeout(TIMEOUT, receive).await.map_err(late)??;
        if head.headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
            let cause = "send the file itself as the body, not a form: with curl, --data-binary @FILE";
            return Err(Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, cause));
        }
        Ok(Self(body.slice_ref(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body))))
    }
}

fn declared_length(headers: &HeaderMap) -> Option<usize> {
    headers.get(header::CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}
