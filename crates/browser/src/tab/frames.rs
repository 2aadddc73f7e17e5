//! Frames of other origins, which the page's own scripts cannot see into.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::probe;
use crate::devtools::{CallError, Session};
use crate::geometry::Point;

/// A page of advertisements has dozens, and each costs several commands at every look.
const MAX_FRAMES: usize = 12;
/// A frame that hangs must not hold up the page.
const FRAME_TIMEOUT: Duration = Duration::from_secs(5);

/// A frame of another origin than the document that holds it.
#[derive(Clone)]
pub(crate) struct Frame {
    /// Where its top left is in the window.
    pub offset: Point,
    /// Whether it floats over the page, as a consent banner does.
    pub is_dialog: bool,
    /// Whether it is in the window, with nothing on top of it.
    pub is_reachable: bool,
    pub(super) id: String,
    session: Session,
    /// Its scripts' context, unless it is the top document of its session.
    context: Option<i64>,
}

/// A frame as the document around it sees it.
#[derive(Deserialize)]
struct Placement {
    offset: Point,
    is_dialog: bool,
    is_reachable: bool,
}

impl Frame {
    /// Calls a function of probe.js in the frame. Frames come and go, so a failure only gives nothing.
    pub async fn probe<T: DeserializeOwned>(&self, function: &str, argument: impl Serialize) -> Option<T> {
        probe::result(self.evaluate(probe::call(function, argument)).await?).ok()
    }

    async fn evaluate(&self, mut parameters: Value) -> Option<Value> {
        if let Some(context) = self.context {
            parameters["contextId"] = context.into();
        }
        self.session.call("Runtime.evaluate", parameters).await.ok()
    }
}

pub(super) struct Frames {
    top: Frame,
    /// The session of each frame that has a process of its own.
    sessions: Mutex<HashMap<String, Session>>,
}

impl Frames {
    pub fn new(page: &Session) -> Self {
        let (id, session) = (page.target().to_owned(), page.clone().with_timeout(FRAME_TIMEOUT));
        let top = Frame { offset: Point::default(), is_dialog: false, is_reachable: true, id, session, context: None };
        Self { top, sessions: Mutex::default() }
    }

    /// The frames that are shown, outer ones first. One that does not answer is left out.
    pub async fn list(&self) -> Vec<Frame> {
        let mut found = vec![self.top.clone()];
        for next in 0..=MAX_FRAMES {
            let Some(outer) = found.get(next).cloned() else { break };
            let inner: Vec<Placement> = outer.probe("describeForeignFrames", ()).await.unwrap_or_default();
            for (index, placement) in inner.into_iter().enumerate().take(MAX_FRAMES + 1 - found.len()) {
                found.extend(self.enter(&outer, index, placement).await);
            }
        }
        found.split_off(1)
    }

    /// Tells each frame in another process where the pointer is, since it does not learn that the pointer has left it.
    pub async fn move_pointer(&self, Point { x, y }: Point) {
        let sessions: Vec<Session> = self.sessions.lock().values().cloned().collect();
        for session in sessions {
            let _ = session.call("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": x, "y": y})).await;
        }
    }

    /// The frame that comes at `index` among the foreign frames of `outer`.
    async fn enter(&self, outer: &Frame, index: usize, placement: Placement) -> Option<Frame> {
        let mut find_element = probe::call("foreignFrame", index);
        find_element["returnByValue"] = false.into();
        let element = outer.evaluate(find_element).await?;
        let described =
            outer.session.call("DOM.describeNode", json!({"objectId": element["result"]["objectId"]})).await;
        let id = described.ok()?["node"]["frameId"].as_str()?.to_owned();
        // This works only for a frame in the same process as the one around it.
        let world = outer.session.call("Page.createIsolatedWorld", json!({"frameId": id, "worldName": "floodq"})).await;
        let (session, context) = match world {
            Ok(world) => (outer.session.clone(), world["executionContextId"].as_i64()),
            Err(_) => (self.session_of(&id).await?, None),
        };
        Some(Frame {
            offset: outer.offset.plus(placement.offset),
            is_dialog: placement.is_dialog || outer.is_dialog,
            is_reachable: placement.is_reachable && outer.is_reachable,
            id,
            session,
            context,
        })
    }

    async fn session_of(&self, frame: &str) -> Option<Session> {
        let known = self.sessions.lock().get(frame).cloned();
        // A session ends when its frame leaves for the page's process, and the frame may have come back since.
        if let Some(session) = known
            && !matches!(session.call("Target.getTargetInfo", json!({})).await, Err(CallError::Refused(_)))
        {
            return Some(session);
        }
        let session = self.top.session.attach(frame).await.ok()?;
        self.sessions.lock().insert(frame.into(), session.clone());
        Some(session)
    }
}
