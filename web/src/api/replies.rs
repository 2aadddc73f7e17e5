//! Replies that are made of archived jobs. They are read a piece at a time, as the caller takes them.

use std::sync::Arc;

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, stream};

use super::app::App;
use super::error::Problem;
use super::json::push_json;
use super::memory::Counted;
use crate::archive::{ArchiveError, Entry, Key, Transaction};
use crate::jobs::Jobs;

/// A piece ends with the job that takes it past this size.
const PIECE_BYTES: usize = 256 << 10;

/// The bytes that `write` gives, once the budget has room for them. They are not kept while it has none.
async fn read_counted<T: Send + 'static>(
    app: &App,
    write: impl FnOnce(&Jobs, Transaction<'_>, &mut Vec<u8>) -> Result<T, ArchiveError> + Clone + Send + 'static,
) -> Result<(T, Bytes), ArchiveError> {
    loop {
        let (jobs, memory, write) = (Arc::clone(&app.jobs), app.memory.clone(), write.clone());
        let read = app.jobs.read(move |archive| {
            let mut out = Vec::new();
            let value = write(&jobs, archive, &mut out)?;
            out.shrink_to_fit();
            let length = out.len();
            Ok(memory.hold(out).map(|bytes| (value, bytes)).map_err(|_| length))
        });
        match read.await? {
            Ok(counted) => return Ok(counted),
            Err(length) => app.memory.wait_for(length).await,
        }
    }
}

/// One job: its outcome with 200, or itself with 202 while it has none.
pub(super) async fn job(app: &App, key: Key) -> Result<Response, Problem> {
    job_with(app, key, |out, entry| {
        push_json(out, &entry);
        status_of(entry.is_pending())
    })
    .await
}

/// One job, as `write` gives its JSON and the reply's status.
pub(super) async fn job_with(
    app: &App,
    key: Key,
    write: impl FnOnce(&mut Vec<u8>, Entry) -> StatusCode + Clone + Send + 'static,
) -> Result<Response, Problem> {
    let (status, body) =
        read_counted(app, move |jobs, archive, out| Ok(jobs.show(archive, key)?.map(|entry| write(out, entry))))
            .await?;
    let status = status.ok_or_else(|| Problem::new(StatusCode::NOT_FOUND, "the job has just expired"))?;
    Ok((status, [(header::CONTENT_TYPE, "application/json")], Extension(Counted), body).into_response())
}

pub(super) fn status_of(is_pending: bool) -> StatusCode {
    if is_pending { StatusCode::ACCEPTED } else { StatusCode::OK }
}

/// What `write` makes of each job, in pieces. Jobs that expire meanwhile are left out.
pub(super) fn pieces<W: Fn(&mut Vec<u8>, Key, Entry) + Clone + Send + Sync + 'static>(
    app: App,
    keys: Vec<Key>,
    write: W,
) -> impl Stream<Item = Result<Bytes, ArchiveError>> + use<W> {
    let keys = Arc::new(keys);
    stream::try_unfold(0, move |start| {
        let (app, keys, write) = (app.clone(), Arc::clone(&keys), write.clone());
        async move {
            if start == keys.len() {
                return Ok(None);
            }
            let piece = read_counted(&app, move |jobs, archive, out| {
                let mut next = start;
                while next < keys.len() && out.len() < PIECE_BYTES {
                    if let Some(entry) = jobs.show(archive, keys[next])? {
                        write(out, keys[next], entry);
                    }
                    next += 1;
                }
                Ok(next)
            });
            piece.await.map(|(next, bytes)| Some((bytes, next)))
        }
    })
}

/// A JSON object with the list `jobs`, and one more field if it has a value. `item` leaves a job out by giving none.
pub(super) fn list<T: serde::Serialize>(
    app: App,
    keys: Vec<Key>,
    item: impl Fn(Key, Entry) -> Option<T> + Clone + Send + Sync + 'static,
    (name, value): (&str, Option<String>),
) -> Response {
    let mut start = b"{".to_vec();
    if let Some(value) = value {
        start.extend(format!("\"{name}\":").bytes());
        push_json(&mut start, &value);
        start.push(b',');
    }
    start.extend(b"\"jobs\":[");
    let items = pieces(app, keys, move |out, key, entry| {
        if let Some(item) = item(key, entry) {
            out.push(b',');
            push_json(out, &item);
        }
    });
    // Only the last piece can be empty. The first item needs no comma.
    let items =
        items.enumerate().map(|(at, piece)| piece.map(|piece| piece.slice(usize::from(at == 0).min(piece.len())..)));
    let body = stream::iter([Ok(start.into())]).chain(items).chain(stream::iter([Ok("]}".into())]));
    ([(header::CONTENT_TYPE, "application/json")], Body::from_stream(body)).into_response()
}
