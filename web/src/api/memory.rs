//! Bounds the bytes of requests and replies that the server holds at once, however many callers there are.

use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::app::App;
use super::error::Problem;

const MIN_BUDGET: usize = 128 << 20;
/// This much of a body is not counted, so that small requests get through while large ones are refused.
const FREE_BYTES: usize = 32 << 10;

/// The bytes that all requests share. A permit is one KiB.
#[derive(Clone)]
pub(super) struct Budget {
    free: Arc<Semaphore>,
    /// The most that one share counts for: half of the budget.
    pub max_share: usize,
}

/// A part of the [`Budget`], which goes back when this is dropped.
pub(super) struct Share {
    budget: Budget,
    permits: Option<OwnedSemaphorePermit>,
}

/// Marks a response whose body already has its share.
#[derive(Clone)]
pub(super) struct Counted;

impl Budget {
    pub fn new(max_body: usize) -> Self {
        let bytes = max_body.saturating_mul(8).clamp(MIN_BUDGET, usize::MAX >> 23);
        Self { free: Arc::new(Semaphore::new(bytes >> 10)), max_share: bytes / 2 }
    }

    pub fn share(&self) -> Share {
        Share { budget: self.clone(), permits: None }
    }

    /// Returns once the budget has had room for this many bytes.
    pub async fn wait_for(&self, bytes: usize) {
        drop(self.free.acquire_many(self.permits_for(bytes) as u32).await);
    }

    fn permits_for(&self, bytes: usize) -> usize {
        bytes.min(self.max_share).saturating_sub(FREE_BYTES).div_ceil(1 << 10)
    }

    /// `bytes`, which count against the budget until the last copy is dropped.
    pub fn hold(&self, bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Bytes, Problem> {
        let mut share = self.share();
        share.grow_to(bytes.as_ref().len())?;
        Ok(share.attach(bytes))
    }
}

impl Share {
    /// Fails if the budget has no room. Waiting for it would hold what the share already has.
    pub fn grow_to(&mut self, bytes: usize) -> Result<(), Problem> {
        let wanted = self.budget.permits_for(bytes);
        let missing = wanted.saturating_sub(self.permits.as_ref().map_or(0, OwnedSemaphorePermit::num_permits));
        let more = Arc::clone(&self.budget.free).try_acquire_many_owned(missing as u32).map_err(|_| Problem::busy())?;
        match &mut self.permits {
            Some(permits) => permits.merge(more),
            None => self.permits = Some(more),
        }
        Ok(())
    }

    /// Keeps this share for as long as `bytes`.
    pub fn attach(self, bytes: impl AsRef<[u8]> + Send + 'static) -> Bytes {
        struct Held<T> {
            bytes: T,
            _share: Share,
        }
        impl<T: AsRef<[u8]>> AsRef<[u8]> for Held<T> {
            fn as_ref(&self) -> &[u8] {
                self.bytes.as_ref()
            }
        }
        Bytes::from_owner(Held { bytes, _share: self })
    }
}

/// Bounds the requests under way, and counts each reply until its caller has read it. A streamed one counts itself.
pub(super) async fn limit(State(app): State<App>, request: Request, next: Next) -> Result<Response, Problem> {
    let _place = app.requests.try_acquire().map_err(|_| Problem::busy())?;
    let response = next.run(request).await;
    if response.body().size_hint().lower() <= FREE_BYTES as u64 || response.extensions().get::<Counted>().is_some() {
        return Ok(response);
    }
    let (head, body) = response.into_parts();
    let bytes = to_bytes(body, usize::MAX).await.map_err(Problem::internal)?;
    Ok(Response::from_parts(head, Body::from(app.memory.hold(bytes)?)))
}
