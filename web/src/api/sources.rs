//! Watched sources: their list, their stable links, and their feeds.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use floodq_service::sources::link_name;
use schemars::JsonSchema;
use serde::Serialize;

use super::access;
use super::app::App;
use super::error::Problem;
use super::json::Json;
use super::openapi::Api;
use crate::archive::Capture;
use crate::links;
use crate::settings::Access;
use crate::sources::feed;

const FEED_ENTRIES: usize = 50;

/// The sources that this server watches, and those that a scraper has sent boards from.
#[derive(Serialize, JsonSchema)]
struct Sources {
    sources: Vec<Source>,
}

/// Where boards come from on a schedule.
#[derive(Default, Serialize, JsonSchema)]
struct Source {
    name: String,
    /// The path that opens its latest board, ready to play.
    link: String,
    /// The id of the job of its latest board.
    #[serde(skip_serializing_if = "Option::is_none")]
    job: Option<String>,
    /// That job's status.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    /// When that board was first seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("format" = "date-time"))]
    captured_at: Option<String>,
    /// When this server last looked at the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("format" = "date-time"))]
    checked_at: Option<String>,
    /// Why that gave no board.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub(super) fn describe(api: &mut Api) {
    api.get("/api/sources", "listSources", "List the watched sources", list).answers::<Sources>(200, "Every source");
}

/// The routes that are opened by a browser or a feed reader, which cannot send a bearer token.
pub(super) fn links_and_feeds(access: Arc<Access>) -> Router<App> {
    let feeds = Router::new()
        .route("/feed.atom", get(async |State(app), headers| atom(app, headers, None).await))
        .route(
            "/sources/{name}/feed.atom",
            get(async |State(app), headers, name| atom(app, headers, Some(named(name))).await),
        )
        .route_layer(axum::middleware::from_fn_with_state(access, access::require_token_or_password));
    feeds.route("/sources/{name}", get(latest))
}

type Name = Result<Path<String>, PathRejection>;

fn named(name: Name) -> String {
    name.map(|Path(name)| link_name(&name)).unwrap_or_default()
}

async fn list(State(app): State<App>) -> Result<Json<Sources>, Problem> {
    let mut sources = BTreeMap::<String, Source>::new();
    for (name, check) in app.checks.all() {
        let source = sources.entry(name).or_default();
        source.checked_at = check.at.map(|time| time.to_string());
        source.error = check.error;
    }
    for Capture { source, captured, stored } in app.jobs.read(|archive| archive.latest_captures()).await? {
        let source = sources.entry(source).or_default();
        source.job = Some(stored.entry.id().into());
        source.status = Some(stored.entry.state().name());
        source.captured_at = Some(captured.to_string());
    }
    let sources = sources.into_iter().map(|(name, source)| Source { link: links::source(&name), name, ..source });
    Ok(Json(Sources { sources: sources.collect() }))
}

/// The newest boards of one source or of all. A source that is watched may have none yet.
async fn captures(app: &App, name: Option<String>, limit: usize) -> Result<Vec<Capture>, Problem> {
    let unknown = name.clone().filter(|name| !app.checks.all().contains_key(name));
    let captures = app.jobs.read(move |archive| archive.captures(name.as_deref(), limit)).await?;
    match unknown.filter(|_| captures.is_empty()) {
        Some(name) => {
            Err(Problem::new(StatusCode::NOT_FOUND, format!("there is no source called {name:?}: see /api/sources")))
        }
        None => Ok(captures),
    }
}

/// The page looks up the latest board, so the address in the browser can be bookmarked too. It also asks for the token.
async fn latest(State(app): State<App>, name: Name) -> Result<Redirect, Problem> {
    let name = named(name);
    captures(&app, Some(name.clone()), 1).await?;
    Ok(Redirect::temporary(&links::source_in_page(&name)))
}

async fn atom(app: App, headers: HeaderMap, name: Option<String>) -> Result<Response, Problem> {
    let captures = captures(&app, name.clone(), FEED_ENTRIES).await?;
    let identity = app.jobs.read(|archive| archive.identity()).await?;
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
    let base = app.public_url.clone().unwrap_or_else(|| format!("http://{host}"));
    let media_type = HeaderValue::from_static("application/atom+xml; charset=utf-8");
    Ok(([(header::CONTENT_TYPE, media_type)], feed::atom(&identity, &base, name.as_deref(), &captures)).into_response())
}
