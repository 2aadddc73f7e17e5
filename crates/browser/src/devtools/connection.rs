//! Matches the browser's answers to calls, and hands its events to those who listen.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

/// Why a call to the browser gave no result.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// The browser answered with this error.
    #[error("{0}")]
    Refused(String),
    /// A script threw this.
    #[error("a script failed in the page: {0:.1000}")]
    Thrown(String),
    /// The browser or the page is gone.
    #[error("it crashed or was closed")]
    Closed,
    /// This method got no answer in time.
    #[error("{0} got no answer in time")]
    Timeout(String),
}

type Answer = Result<Value, CallError>;

/// One browser's calls and events. A transport takes messages from the outgoing channel, and feeds the [`Inbox`].
pub(super) struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    state: Arc<Mutex<State>>,
}

/// The transport's end of a connection. Dropping it fails every call.
pub(super) struct Inbox(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    last_id: u64,
    calls: HashMap<u64, Call>,
    listeners: Vec<Listener>,
    is_closed: bool,
}

struct Call {
    session: Option<String>,
    answer: oneshot::Sender<Answer>,
}

struct Listener {
    session: Option<String>,
    method: String,
    events: mpsc::UnboundedSender<Value>,
}

/// What says where a message goes: an answer has an `id`, and an event a `method`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    id: Option<u64>,
    method: Option<String>,
    session_id: Option<String>,
}

impl Connection {
    pub fn new() -> (Self, Inbox, mpsc::UnboundedReceiver<String>) {
        let (outgoing, to_send) = mpsc::unbounded_channel();
        let state = Arc::<Mutex<State>>::default();
        (Self { outgoing, state: state.clone() }, Inbox(state), to_send)
    }

    pub async fn call(&self, session: Option<&str>, method: &str, parameters: Value) -> Answer {
        let (answer, answered) = oneshot::channel();
        let id = {
            let mut state = self.state.lock();
            if state.is_closed {
                return Err(CallError::Closed);
            }
            state.last_id += 1;
            let id = state.last_id;
            state.calls.insert(id, Call { session: session.map(String::from), answer });
            id
        };
        let mut message = json!({"id": id, "method": method, "params": parameters});
        if let Some(session) = session {
            message["sessionId"] = session.into();
        }
        self.outgoing.send(message.to_string()).map_err(|_| CallError::Closed)?;
        answered.await.unwrap_or(Err(CallError::Closed))
    }

    pub fn listen(&self, session: Option<&str>, method: &str) -> mpsc::UnboundedReceiver<Value> {
        let (events, received) = mpsc::unbounded_channel();
        let mut state = self.state.lock();
        state.listeners.retain(|listener| !listener.events.is_closed());
        if !state.is_closed {
            state.listeners.push(Listener { session: session.map(String::from), method: method.into(), events });
        }
        received
    }
}

impl Inbox {
    pub fn deliver(&self, message: &[u8]) {
        let Ok(Envelope { id, method, session_id }) = serde_json::from_slice(message) else { return };
        // A page's text may hold half a surrogate pair, which no Rust string can. The call must still end.
        let mut body: Value =
            serde_json::from_slice(message).unwrap_or_else(|error| json!({"error": {"message": error.to_string()}}));
        let mut state = self.0.lock();
        if let Some(call) = id.and_then(|id| state.calls.remove(&id)) {
            let _ = call.answer.send(match body["error"]["message"].as_str() {
                Some(cause) => Err(CallError::Refused(cause.into())),
                None => Ok(body["result"].take()),
            });
        }
        let Some(method) = method else { return };
        for listener in &state.listeners {
            if listener.method == method && listener.session == session_id {
                let _ = listener.events.send(body["params"].clone());
            }
        }
        let ended = match method.as_str() {
            "Inspector.targetCrashed" => session_id.as_deref(),
            "Target.detachedFromTarget" => body["params"]["sessionId"].as_str(),
            _ => None,
        };
        if ended.is_some() {
            state.calls.retain(|_, call| call.session.as_deref() != ended);
            state.listeners.retain(|listener| listener.session.as_deref() != ended);
        }
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        *self.0.lock() = State { is_closed: true, ..State::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn every_call_ends_whatever_becomes_of_its_page() {
        let (connection, inbox, _to_send) = Connection::new();
        let call = |session| connection.call(Some(session), "Runtime.evaluate", json!({}));
        let browser = async move {
            inbox.deliver(br#"{"id":2,"result":{"text":"\ud83d"}}"#);
            inbox.deliver(br#"{"method":"Inspector.targetCrashed","sessionId":"crashing"}"#);
            inbox.deliver(br#"{"id":3,"result":"too late"}"#);
            inbox.deliver(br#"{"id":1,"result":7}"#);
        };
        let answers = tokio::join!(biased; call("a"), call("a"), call("crashing"), call("a"), browser);
        assert_eq!(answers.0.unwrap(), 7);
        assert!(matches!(answers.1, Err(CallError::Refused(_))));
        assert!(matches!([answers.2, answers.3], [Err(CallError::Closed), Err(CallError::Closed)]));
        assert!(matches!(call("a").await, Err(CallError::Closed)));
    }
}
