//! Accepts connections, and bounds how many there are and how long each may do nothing.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio::time::sleep;
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;

/// Fewer than the 1,024 files that a process may usually have open, so that the program can still open its own.
pub const MAX_CONNECTIONS: usize = 800;
/// For a request's line and headers, and for each piece of its body.
const MAX_BUFFER_BYTES: usize = 32 << 10;
/// How long a connection may take to send its next request's headers, or to read any more of a reply.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// A new connection is not closed to make room, since its first request may still be on its way.
const PROTECTED_TIME: Duration = Duration::from_secs(1);
const CROWDED_PAUSE: Duration = Duration::from_millis(100);

/// Serves `router` until `drain` is cancelled, and then until the requests under way are answered.
pub async fn serve_http(listener: TcpListener, router: Router, drain: CancellationToken) {
    let crowded = Arc::new(Notify::new());
    let mut connections = JoinSet::new();
    let accept = async {
        loop {
            while connections.try_join_next().is_some() {}
            // Accepting fails when the process has run out of files, which is another way of being full.
            if connections.len() < MAX_CONNECTIONS
                && let Ok((stream, _)) = listener.accept().await
            {
                connections.spawn(serve_one(stream, router.clone(), Arc::clone(&crowded), drain.clone()));
            } else {
                crowded.notify_waiters();
                sleep(CROWDED_PAUSE).await;
            }
        }
    };
    drain.run_until_cancelled(accept).await;
    drop(listener);
    while connections.join_next().await.is_some() {}
}

async fn serve_one(stream: TcpStream, router: Router, crowded: Arc<Notify>, drain: CancellationToken) {
    drop(stream.set_nodelay(true));
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(IDLE_TIMEOUT));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE_TIMEOUT)
        .max_buf_size(MAX_BUFFER_BYTES)
        .serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(router));
    let mut connection = pin!(connection);
    let room_is_needed = async {
        sleep(PROTECTED_TIME).await;
        crowded.notified().await;
    };
    tokio::select! {
        _ = connection.as_mut() => return,
        _ = drain.run_until_cancelled(room_is_needed) => {}
    }
    // This closes an idle connection at once, and any other after its reply.
    connection.as_mut().graceful_shutdown();
    drop(connection.await);
}
