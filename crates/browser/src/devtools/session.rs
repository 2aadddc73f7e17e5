//! Calls to one target: the browser itself, a page, or a frame with a process of its own.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::timeout;

use super::connection::{CallError, Connection};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// Calls to one target: the browser itself, a page, or a frame with a process of its own.
#[derive(Clone)]
pub struct Session {
    connection: Arc<Connection>,
    /// The browser's own session has none.
    id: Option<String>,
    target: String,
    timeout: Duration,
}

impl Session {
    pub(super) fn of_browser(connection: Connection) -> Self {
        Self { connection: Arc::new(connection), id: None, target: String::new(), timeout: DEFAULT_TIMEOUT }
    }

    /// The same session, with this long for each call in place of 60 s.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Calls a method of the protocol, and gives its result.
    pub async fn call(&self, method: &str, parameters: Value) -> Result<Value, CallError> {
        let answer = timeout(self.timeout, self.connection.call(self.id.as_deref(), method, parameters)).await;
        answer.unwrap_or_else(|_| Err(CallError::Timeout(method.into())))
    }

    /// The parameters of each `event` from now on, until the target is gone.
    pub fn events(&self, event: &str) -> UnboundedReceiver<Value> {
        self.connection.listen(self.id.as_deref(), event)
    }

    /// The value of a JavaScript expression, or of the promise that it gives.
    pub async fn evaluate(&self, expression: &str) -> Result<Value, CallError> {
        let parameters = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        value_of(self.call("Runtime.evaluate", parameters).await?)
    }

    /// Goes to `url`, and waits until the page has loaded.
    pub async fn goto(&self, url: &str) -> Result<(), CallError> {
        let mut stages = self.events("Page.lifecycleEvent");
        let navigation = self.call("Page.navigate", json!({"url": url})).await?;
        if let Some(cause) = navigation["errorText"].as_str().filter(|cause| !cause.is_empty()) {
            return Err(CallError::Refused(cause.into()));
        }
        // A move within the document has no loader, and nothing to load.
        if navigation["loaderId"].is_null() {
            return Ok(());
        }
        let loaded = async {
            // The page may send the browser on before it loads, so the load of any later document counts.
            let mut has_begun = false;
            while let Some(stage) = stages.recv().await {
                has_begun |= stage["loaderId"] == navigation["loaderId"];
                if has_begun && stage["name"] == "load" && stage["frameId"] == navigation["frameId"] {
                    return Ok(());
                }
            }
            Err(CallError::Closed)
        };
        timeout(self.timeout, loaded).await.unwrap_or_else(|_| Err(CallError::Timeout("Page.navigate".into())))
    }

    /// The target's id, which is also that of its top frame.
    pub(crate) fn target(&self) -> &str {
        &self.target
    }

    /// A session with another target of the same browser.
    pub(crate) async fn attach(&self, target: &str) -> Result<Self, CallError> {
        let browser = Self { id: None, ..self.clone() };
        let attached = browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true})).await?;
        Ok(Self { id: attached["sessionId"].as_str().map(String::from), target: target.into(), ..browser })
    }
}

/// The value in a result of `Runtime.evaluate`.
pub(crate) fn value_of(mut evaluated: Value) -> Result<Value, CallError> {
    match evaluated.get("exceptionDetails") {
        Some(thrown) => Err(CallError::Thrown(match thrown["exception"]["description"].as_str() {
            Some(description) => description.into(),
            None => thrown.to_string(),
        })),
        None => Ok(evaluated["result"]["value"].take()),
    }
}
