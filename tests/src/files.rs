//! A file server, for pages and pictures.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use tokio::sync::oneshot;

/// Serves a folder on loopback until it is dropped. Each request reads the file anew.
#[derive(Debug)]
pub struct FileServer {
    address: SocketAddr,
    _stop: oneshot::Sender<()>,
}

impl FileServer {
    /// Serves `folder`. A path that names a folder gives its `index.html`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self::with_router(axum::Router::new().fallback(respond).with_state(Arc::from(folder.into())))
    }

    /// Serves any routes, for a page that is slow, broken or redirected.
    pub fn with_router(router: axum::Router) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a loopback port is free");
        let address = listener.local_addr().expect("a listener has an address");
        listener.set_nonblocking(true).expect("a listener can be polled");
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
                tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(listener)?, router).into_future());
                stopped.await.ok();
                std::io::Result::Ok(())
            })
        });
        Self { address, _stop: stop }
    }

    /// The address of `path`, which may end in a query.
    pub fn url(&self, path: &str) -> String {
        format!("http://{}/{}", self.address, path.trim_start_matches('/'))
    }
}

async fn respond(State(folder): State<Arc<Path>>, uri: Uri) -> Response {
    let mut path = folder.to_path_buf();
    path.extend(uri.path().split('/').filter(|part| !["", ".."].contains(part)));
    if path.is_dir() {
        path.push("index.html");
    }
    let kind = match path.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css",
        "js" | "mjs" => "text/javascript",
        "json" => "application/json",
        "txt" => "text/plain; charset=utf-8",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "webp" => "image/webp",
        "wasm" => "application/wasm",
        _ => "application/octet-stream",
    };
    match std::fs::read(path) {
        Ok(bytes) => ([(CONTENT_TYPE, kind), (CACHE_CONTROL, "no-store")], bytes).into_response(),
        Err(_) => (StatusCode::NOT_FOUND, "not found").into_response(),
    }
}
