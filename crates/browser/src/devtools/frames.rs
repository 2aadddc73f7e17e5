//! Frames of other origins, which the page's own scripts cannot see into.
//!
//! Such a frame often lives in another process, where chromiumoxide sends no commands. So this module has a connection
//! of its own, which it opens when it meets the first one.

use std::collections::HashMap;
use std::time::Duration;

use chromiumoxide::Connection;
use chromiumoxide::cdp::browser_protocol::target::TargetId;
use chromiumoxide::types::{CdpJsonEventMessage, Message};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::probe;
use crate::geometry::Point;

/// A page of advertisements has dozens, and each costs several commands at every look.
const MOST_FRAMES: usize = 12;
/// A frame that hangs must not hold up the page.
const ANSWER_LIMIT: Duration = Duration::from_secs(5);

/// A frame of another origin than the document that holds it.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Frame {
    /// Where its top left is in the window.
    pub offset: Point,
    /// Whether it floats over the page, as a consent banner does.
    pub is_dialog: bool,
    /// Whether it is in the window, with nothing on top of it.
    pub is_reachable: bool,
    #[serde(skip)]
    pub(super) id: String,
    #[serde(skip)]
    session: String,
    /// Its scripts' context, unless it is the top document of its session.
    #[serde(skip)]
    context: Option<i64>,
}

pub(super) struct Frames {
    address: String,
    page: String,
    client: Mutex<Option<Client>>,
}

impl Frames {
    pub fn new(address: &str, page: &TargetId) -> Self {
        Self { address: address.into(), page: page.inner().clone(), client: Mutex::default() }
    }

    /// The frames that are shown, outer ones first. One that does not answer is left out.
    pub async fn list(&self) -> Vec<Frame> {
        let mut client = self.client.lock().await;
        if client.is_none() {
            let connection = Connection::connect(&self.address).await.ok();
            *client = connection.map(|connection| Client { connection, sessions: HashMap::new() });
        }
        let Some(client) = client.as_mut() else { return Vec::new() };
        let Some(session) = client.attach(&self.page).await else { return Vec::new() };
        let mut found = vec![Frame { session, is_reachable: true, ..Frame::default() }];
        for next in 0..=MOST_FRAMES {
            let Some(outer) = found.get(next).cloned() else { break };
            let inner: Vec<Frame> = client.probe(&outer, "describeForeignFrames", ()).await.unwrap_or_default();
            for (place, frame) in inner.into_iter().enumerate().take(MOST_FRAMES + 1 - found.len()) {
                found.extend(client.enter(&outer, place, frame).await);
            }
        }
        found.split_off(1)
    }

    /// Tells each frame in another process where the pointer is, since it does not learn that the pointer has left it.
    pub async fn move_pointer(&self, Point { x, y }: Point) {
        let mut client = self.client.lock().await;
        let Some(client) = client.as_mut() else { return };
        for (_, session) in client.sessions.clone().into_iter().filter(|(target, _)| *target != self.page) {
            client
                .send(Some(&session), "Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": x, "y": y}))
                .await;
        }
    }

    pub async fn probe<T: DeserializeOwned>(
        &self,
        frame: &Frame,
        function: &str,
        argument: impl Serialize,
    ) -> Option<T> {
        self.client.lock().await.as_mut()?.probe(frame, function, argument).await
    }
}

struct Client {
    connection: Connection<CdpJsonEventMessage>,
    /// The session of each page or frame that has a process of its own.
    sessions: HashMap<String, String>,
}

impl Client {
    async fn send(&mut self, session: Option<&str>, method: &'static str, parameters: Value) -> Option<Value> {
        let session = session.map(|session| session.to_owned().into());
        let id = self.connection.submit_command(method.into(), session, parameters).ok()?;
        let answer = async {
            loop {
                match self.connection.next().await?.ok()? {
                    Message::Response(response) if response.id == id => return response.result,
                    Message::Event(event) if event.method == "Target.detachedFromTarget" => {
                        self.sessions.retain(|_, session| event.params["sessionId"] != *session);
                    }
                    _ => {}
                }
            }
        };
        timeout(ANSWER_LIMIT, answer).await.ok()?
    }

    async fn attach(&mut self, target: &str) -> Option<String> {
        if !self.sessions.contains_key(target) {
            let attached =
                self.send(None, "Target.attachToTarget", json!({"targetId": target, "flatten": true})).await?;
            self.sessions.insert(target.into(), attached["sessionId"].as_str()?.into());
        }
        self.sessions.get(target).cloned()
    }

    async fn evaluate(&mut self, frame: &Frame, expression: String, by_value: bool) -> Option<Value> {
        let mut parameters = json!({"expression": expression, "returnByValue": by_value});
        if let Some(context) = frame.context {
            parameters["contextId"] = context.into();
        }
        self.send(Some(&frame.session), "Runtime.evaluate", parameters).await
    }

    async fn probe<T: DeserializeOwned>(
        &mut self,
        frame: &Frame,
        function: &str,
        argument: impl Serialize,
    ) -> Option<T> {
        let answer = self.evaluate(frame, probe::call(function, argument), true).await?;
        probe::result(function, serde_json::from_value(answer).ok()?).ok()
    }

    /// Completes the description of the frame at `place` in `outer`.
    async fn enter(&mut self, outer: &Frame, place: usize, frame: Frame) -> Option<Frame> {
        let element = self.evaluate(outer, probe::call("foreignFrame", place), false).await?;
        let object = json!({"objectId": element["result"]["objectId"]});
        let described = self.send(Some(&outer.session), "DOM.describeNode", object).await?;
        let id = described["node"]["frameId"].as_str()?.to_owned();
        // This works only for a frame in the same process as the one around it.
        let world = json!({"frameId": id, "worldName": "floodq"});
        let (session, context) = match self.send(Some(&outer.session), "Page.createIsolatedWorld", world).await {
            Some(world) => (outer.session.clone(), world["executionContextId"].as_i64()),
            None => (self.attach(&id).await?, None),
        };
        let (is_dialog, is_reachable) = (frame.is_dialog || outer.is_dialog, frame.is_reachable && outer.is_reachable);
        Some(Frame { offset: outer.offset.plus(frame.offset), is_dialog, is_reachable, id, session, context })
    }
}
