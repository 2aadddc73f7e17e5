//! The HTTP side: routes, and what every request passes through on its way to them.

mod access;
mod app;
mod batches;
mod error;
mod export;
mod filter;
mod jobs;
mod json;
mod list;
mod memory;
mod openapi;
mod options;
mod page;
mod query;
mod replies;
mod retry;
mod sources;
mod submit;
mod tools;
mod unknown;
mod unpack;
mod upload;
mod wait;

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use floodq_service::Monitor;

use crate::metrics::Metrics;
use crate::settings::Access;
pub(crate) use app::App;
use error::Problem;

const CONTENT_POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(crate) fn router(app: App, access: Access, monitor: &Monitor, metrics: Metrics) -> Router {
    let access = Arc::new(access);
    let mut api = openapi::Api::default();
    submit::describe(&mut api);
    jobs::describe(&mut api);
    retry::describe(&mut api);
    list::describe(&mut api);
    batches::describe(&mut api);
    export::describe(&mut api);
    sources::describe(&mut api);
    tools::describe(&mut api);
    let (routes, document) = api.finish(access.token.is_some());
    routes
        .route_layer(from_fn_with_state(app.clone(), memory::limit))
        .route_layer(from_fn_with_state(Arc::clone(&access), access::require_token))
        .merge(sources::links_and_feeds(Arc::clone(&access)))
        .with_state(app)
        .merge(document)
        .merge(page::router())
        .merge(monitor.router())
        .fallback(async |uri: Uri| {
            Problem::new(StatusCode::NOT_FOUND, format!("there is nothing at {}: see /api/openapi.json", uri.path()))
        })
        .method_not_allowed_fallback(async |method: Method, uri: Uri| {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, format!("{} does not take {method}", uri.path()))
        })
        .layer(from_fn_with_state(access, access::check_site))
        .layer(from_fn_with_state(metrics, count_and_add_headers))
}

/// Counts a request, and adds the headers that every answer has.
async fn count_and_add_headers(State(metrics): State<Metrics>, request: Request, next: Next) -> Response {
    let (began, route) = (Instant::now(), request.extensions().get::<MatchedPath>().cloned());
    let mut response = next.run(request).await;
    let route = route.as_ref().map_or("other", MatchedPath::as_str);
    metrics.requests.with_label_values(&[route, response.status().as_str()]).inc();
    metrics.request_seconds.with_label_values(&[route]).observe(began.elapsed().as_secs_f64());
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}
