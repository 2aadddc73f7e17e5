//! A browser under our control: one that we started, or the user's own.

use std::time::Duration;

use serde_json::json;
use tokio::time::timeout;

use super::connection::CallError;
use super::process::Process;
use super::session::Session;
use super::transport;
use crate::error::{Error, Fault};
use crate::options::Options;

/// How long a browser may take to write its cookies and end.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(15);

/// A browser under our control. Dropping it ends a browser that it started, and blocks until that is done.
pub struct Browser {
    session: Session,
    /// `None` if the browser is the user's own.
    process: Option<Process>,
    keeps_profile: bool,
}

impl Browser {
    /// Starts a browser with these further `flags`, or attaches to the one that `options` names.
    pub async fn launch(options: &Options, flags: &[&str]) -> Result<Self, Error> {
        let keeps_profile = options.browser_profile.is_some();
        if let Some(address) = &options.attach {
            let connection = transport::over_socket(address).await;
            let connection = connection.map_err(|cause| Fault::Attach(floodq_common::public_name(address), cause))?;
            return Ok(Self { session: Session::of_browser(connection), process: None, keeps_profile });
        }
        let mut process = Process::start(options, true, &[flags, &["--no-startup-window"]].concat())?;
        let session = Session::of_browser(process.connect().await?);
        match session.call("Browser.getVersion", json!({})).await {
            Ok(_) => Ok(Self { session, process: Some(process), keeps_profile }),
            Err(CallError::Closed) => Err(process.failure().await.into()),
            Err(error) => Err(Fault::Launch(error.to_string()).into()),
        }
    }

    /// The session for methods of the whole browser.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Opens an empty tab, which reports the events of the `Page` domain.
    pub async fn new_page(&self) -> Result<Session, CallError> {
        let created = self.session.call("Target.createTarget", json!({"url": "about:blank"})).await?;
        let page = self.session.attach(created["targetId"].as_str().unwrap_or_default()).await?;
        page.call("Page.enable", json!({})).await?;
        page.call("Page.setLifecycleEventsEnabled", json!({"enabled": true})).await?;
        Ok(page)
    }

    /// Ends a browser that we started, and leaves the user's own running.
    pub async fn close(self) {
        let Some(mut process) = self.process else { return };
        // A browser that is killed loses the cookies and storage of its last seconds.
        if self.keeps_profile {
            let closing = async {
                let _ = self.session.call("Browser.close", json!({})).await;
                process.exit().await
            };
            let _ = timeout(CLOSE_TIMEOUT, closing).await;
        }
        let _ = tokio::task::spawn_blocking(move || drop(process)).await;
    }

    pub(crate) fn is_users_own(&self) -> bool {
        self.process.is_none()
    }

    /// Whether the browser is a snap, which can open only some files.
    pub(crate) fn is_snap(&self) -> bool {
        self.process.as_ref().is_some_and(|process| process.is_snap)
    }
}
