//! Carries a connection's messages: over pipes to a browser that we started, or over a WebSocket to another.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};
use std::time::Duration;

use async_tungstenite::tungstenite::protocol::{Message, WebSocketConfig};
use futures_util::StreamExt;

use super::connection::Connection;

const LOOKUP_TIMEOUT: Duration = Duration::from_secs(20);
/// A screenshot of the largest window, in Base64, has less.
const MAX_MESSAGE_BYTES: usize = 64 << 20;

/// In the pipes, a zero byte ends each message.
pub(super) fn over_pipes(mut to_browser: ChildStdin, from_browser: ChildStdout) -> Connection {
    let (connection, inbox, mut to_send) = Connection::new();
    std::thread::spawn(move || {
        while let Some(message) = to_send.blocking_recv() {
            if to_browser.write_all((message + "\0").as_bytes()).is_err() {
                break;
            }
        }
    });
    std::thread::spawn(move || {
        for message in BufReader::with_capacity(1 << 16, from_browser).split(0).map_while(Result::ok) {
            inbox.deliver(&message);
        }
    });
    connection
}

/// `address` is the socket's own, or the http address of the debugging port. The error is the cause.
pub(super) async fn over_socket(address: &str) -> Result<Connection, String> {
    let mut address = address.to_owned();
    if !address.starts_with("http://") && !address.starts_with("ws://") {
        return Err("give a port such as 9222, or an address that begins with http:// or ws://".into());
    }
    if address.starts_with("http") {
        address = tokio::task::spawn_blocking(move || look_up(&address)).await.map_err(|error| error.to_string())??;
    }
    let limits = WebSocketConfig::default().max_frame_size(Some(MAX_MESSAGE_BYTES));
    let connected = async_tungstenite::tokio::connect_async_with_config(address, Some(limits)).await;
    let (mut socket, _) = connected.map_err(|error| error.to_string())?;
    let (connection, inbox, mut to_send) = Connection::new();
    tokio::spawn(async move {
        loop {
            tokio::select! {
                message = to_send.recv() => {
                    let Some(message) = message else { break };
                    if socket.send(Message::text(message)).await.is_err() {
                        break;
                    }
                }
                message = socket.next() => match message {
                    Some(Ok(message)) => inbox.deliver(&message.into_data()),
                    _ => break,
                },
            }
        }
    });
    Ok(connection)
}

/// Asks a debugging port where its socket is.
fn look_up(address: &str) -> Result<String, String> {
    let agent = ureq::Agent::config_builder().proxy(None).timeout_global(Some(LOOKUP_TIMEOUT)).build().new_agent();
    let url = format!("{}/json/version", address.trim_end_matches("/json/version").trim_end_matches('/'));
    let body = agent.get(url).call().and_then(|mut response| response.body_mut().read_to_vec());
    let version: serde_json::Value =
        serde_json::from_slice(&body.map_err(|error| error.to_string())?).unwrap_or_default();
    version["webSocketDebuggerUrl"].as_str().map(String::from).ok_or_else(|| "what answers is no browser".into())
}
