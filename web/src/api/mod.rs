//! The HTTP side: routes, and what every request passes through on its way to them.

mod access;
mod error;
mod hint;
mod jobs;
mod list;
mod openapi;
mod page;
mod query;
mod read;
mod upload;

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use floodq_service::Monitor;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::jobs::Jobs;
use crate::metrics::Metrics;
use crate::{Access, Limits};
use error::Problem;

const CONTENT_POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Requests that may wait for a turn at heavy work. Each holds its body.
const LONGEST_LINE: usize = 128;

/// What the routes share.
#[derive(Clone)]
pub(crate) struct App {
    jobs: Arc<Jobs>,
    limits: Limits,
    readers: Turns,
    advisers: Turns,
    draining: CancellationToken,
}

impl App {
    pub fn new(jobs: Arc<Jobs>, limits: Limits, draining: CancellationToken) -> Self {
        Self { jobs, limits, readers: Turns::new(limits.threads), advisers: Turns::new(limits.threads), draining }
    }
}

/// Bounds heavy work that is done during a request.
#[derive(Clone)]
struct Turns {
    admitted: Arc<Semaphore>,
    working: Arc<Semaphore>,
}

impl Turns {
    fn new(at_once: usize) -> Self {
        Self { admitted: Arc::new(Semaphore::new(at_once + LONGEST_LINE)), working: Arc::new(Semaphore::new(at_once)) }
    }

    /// Does `work` on a thread of its own, once it is its turn.
    async fn take<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let busy = || Problem::new(StatusCode::TOO_MANY_REQUESTS, "the server is busy: try again shortly");
        let _admitted = self.admitted.try_acquire().map_err(|_| busy())?;
        let turn = Arc::clone(&self.working).acquire_owned().await.map_err(|_| busy())?;
        let work = move || {
            let _turn = turn;
            work()
        };
        let done = tokio::task::spawn_blocking(work).await;
        done.map_err(|_| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "floodq panicked: please report this input"))?
    }
}

pub(crate) fn router(app: App, access: Access, monitor: &Monitor, metrics: Metrics) -> Router {
    let access = Arc::new(access);
    let mut api = openapi::Api::default();
    jobs::describe(&mut api);
    list::describe(&mut api);
    read::describe(&mut api);
    hint::describe(&mut api);
    let (routes, document) = api.finish(access.token.is_some());
    routes
        .route_layer(from_fn_with_state(Arc::clone(&access), access::require_token))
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
        .layer(from_fn_with_state(access, access::refuse_other_sites))
        .layer(from_fn_with_state(metrics, finish))
}

/// Counts a request, and adds the headers that every answer has.
async fn finish(State(metrics): State<Metrics>, request: Request, next: Next) -> Response {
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
