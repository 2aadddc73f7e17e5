//! One page in a browser: pixels out, clicks in.

mod files;
mod frames;
mod probe;

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use floodq_vision::Picture;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use url::Url;

use self::frames::{Frame, Frames};
use crate::devtools::{Browser, CallError, Session};
use crate::error::Fault;
use crate::geometry::Point;
use crate::options::Options;

/// The window's width and height, and what it grows to for a board that does not fit.
const WINDOWS: [(i64, i64); 3] = [(1280, 1000), (1920, 1800), (2800, 2800)];
/// A page whose last advertisement never arrives may still show its board.
const LOAD_WAIT: Duration = Duration::from_secs(5);
const LAUNCH_TIMEOUT: Duration = Duration::from_secs(60);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(15);
/// A scroll in a frame of another origin reaches the page a moment later.
const SCROLL_WAIT: Duration = Duration::from_millis(200);
/// Games that poll the mouse once a frame miss a shorter press.
const PRESS: Duration = Duration::from_millis(35);

/// What the page did while we were not asking.
#[derive(Default)]
struct Events {
    alerts: Vec<String>,
    is_loading: bool,
    declines_questions: bool,
}

pub(crate) struct Tab {
    /// They follow the page's events.
    tasks: JoinSet<()>,
    page: Session,
    frames: Frames,
    events: Arc<Mutex<Events>>,
    /// The place of the window's size in [`WINDOWS`].
    window: usize,
    is_headed: bool,
    browser: Browser,
}

impl Tab {
    /// Opens an empty page, in a new browser or in the one to attach to.
    pub async fn launch(options: &Options) -> Result<Self, Fault> {
        let too_slow = || Fault::Launch(format!("it was not ready after {} s", LAUNCH_TIMEOUT.as_secs()));
        timeout(LAUNCH_TIMEOUT, Self::start(options)).await.map_err(|_| too_slow())?
    }

    async fn start(options: &Options) -> Result<Self, Fault> {
        let browser = Browser::launch(options, &[]).await.map_err(|error| error.fault)?;
        // This holds for all tabs, so the user's own browser is spared.
        if !browser.is_users_own() {
            browser.session().call("Browser.setDownloadBehavior", json!({"behavior": "deny"})).await?;
        }
        // Otherwise a frame with a process of its own is no target, and cannot be attached to.
        browser.session().call("Target.setDiscoverTargets", json!({"discover": true})).await?;
        let page = browser.new_page().await?;
        page.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true})).await?;

        let (frames, is_headed) = (Frames::new(&page), options.headed || browser.is_users_own());
        let mut tab =
            Self { tasks: JoinSet::new(), page, frames, events: Arc::default(), window: 0, is_headed, browser };
        tab.answer_alerts();
        tab.follow_loading();
        tab.resize().await?;
        Ok(tab)
    }

    /// Goes to `url`. If it holds a file and not a page, gives the file's bytes.
    pub async fn open(&self, url: &Url, shown_as: &str) -> Result<Option<Vec<u8>>, Fault> {
        let cannot_open = |reason: String| Fault::Unreachable(shown_as.into(), reason);
        let responses = files::intercept(&self.page).await?;
        let mut navigation = pin!(async {
            match timeout(LOAD_WAIT, self.page.goto(url.as_str())).await {
                Ok(Err(CallError::Refused(reason))) => Err(cannot_open(self.explain(url, reason))),
                Ok(Err(error)) => Err(error.into()),
                Ok(Ok(())) | Err(_) => Ok(()),
            }
        });
        let mut download = pin!(files::download_unless_page(&self.page, responses));
        // The navigation to a file never ends, since its response has been taken.
        tokio::select! {
            file = &mut download => match file? {
                Some(bytes) => Ok(Some(bytes)),
                None => navigation.await.map(|()| None),
            },
            arrival = &mut navigation => {
                arrival?;
                download.await
            }
        }
    }

    /// The browser gives only a code for a file that it cannot open.
    fn explain(&self, url: &Url, code: String) -> String {
        match url.to_file_path().ok().filter(|_| url.scheme() == "file").map(std::fs::File::open) {
            Some(Err(error)) => error.to_string(),
            Some(Ok(_)) if self.browser.is_snap() => {
                "the browser is a snap, which can open only the files in your home folder that are not hidden".into()
            }
            _ => code,
        }
    }

    /// Ends the browser, or in the user's own only the tab. Dropping the tab ends the browser too, but blocks.
    pub async fn close(self) {
        if self.browser.is_users_own() {
            let closing = self.browser.session().call("Target.closeTarget", json!({"targetId": self.page.target()}));
            let _ = timeout(CLOSE_TIMEOUT, closing).await;
        }
        self.browser.close().await;
    }

    pub fn is_headed(&self) -> bool {
        self.is_headed
    }

    /// Whether the page has yet to let the network rest.
    pub fn is_loading(&self) -> bool {
        self.events.lock().is_loading
    }

    /// The texts of the alerts since the last call.
    pub fn take_alerts(&self) -> Vec<String> {
        std::mem::take(&mut self.events.lock().alerts)
    }

    /// Once a game is on, a question is likely "Play again?", and a yes would wipe the board.
    pub fn decline_questions(&self) {
        self.events.lock().declines_questions = true;
    }

    /// Makes the window larger, unless it is as large as it gets.
    pub async fn enlarge(&mut self) -> Result<bool, Fault> {
        let can_grow = self.window + 1 < WINDOWS.len();
        if can_grow {
            self.window += 1;
            self.resize().await?;
        }
        Ok(can_grow)
    }

    pub async fn screenshot(&self) -> Result<Arc<Picture>, Fault> {
        // A tab behind another, such as a pop-up, draws nothing.
        self.browser.session().call("Target.activateTarget", json!({"targetId": self.page.target()})).await?;
        let shot = self.call_across_navigation("Page.captureScreenshot", json!({"optimizeForSpeed": true})).await?;
        let png = BASE64_STANDARD.decode(shot["data"].as_str().unwrap_or_default()).unwrap_or_default();
        Ok(Arc::new(Picture::decode(&png).map_err(|error| Fault::Browser(error.to_string()))?))
    }

    /// Clicks as a mouse would, and then takes the pointer away, since hovering changes colors.
    pub async fn click(&self, at: Point) -> Result<(), Fault> {
        let away = Point { x: -1.0, y: -1.0 };
        let send = |event| self.page.call("Input.dispatchMouseEvent", event);
        send(json!({"type": "mouseMoved", "x": at.x, "y": at.y})).await?;
        for kind in ["mousePressed", "mouseReleased"] {
            send(json!({"type": kind, "x": at.x, "y": at.y, "button": "left", "clickCount": 1})).await?;
            sleep(PRESS).await;
        }
        send(json!({"type": "mouseMoved", "x": away.x, "y": away.y})).await?;
        self.frames.move_pointer(away).await;
        Ok(())
    }

    /// Calls a function of probe.js in the page, which sees into the frames of its own origin.
    pub async fn probe<T: DeserializeOwned>(&self, function: &str, argument: impl Serialize) -> Result<T, Fault> {
        probe::result(self.call_across_navigation("Runtime.evaluate", probe::call(function, argument)).await?)
    }

    /// The frames of other origins that are shown, outer ones first.
    pub async fn foreign_frames(&self) -> Result<Vec<Frame>, Fault> {
        Ok(if self.probe("hasForeignFrames", ()).await? { self.frames.list().await } else { Vec::new() })
    }

    /// Where the top left of `frame` is in the window, once a scroll inside it has moved the page too.
    pub async fn offset_after_scroll(&self, frame: &Frame) -> Point {
        sleep(SCROLL_WAIT).await;
        self.frames.list().await.iter().find(|now| now.id == frame.id).unwrap_or(frame).offset
    }

    /// Stops the animations that would never end, and says whether others are still running.
    pub async fn is_animating(&self) -> Result<bool, Fault> {
        let mut is_animating = self.probe("isAnimating", ()).await?;
        for frame in self.foreign_frames().await? {
            is_animating |= frame.probe("isAnimating", ()).await == Some(true);
        }
        Ok(is_animating)
    }

    /// The lists that a function of probe.js gives in the page and in each frame, each item with its frame's offset.
    pub async fn collect<T: DeserializeOwned>(&self, function: &str) -> Result<Vec<(T, Point)>, Fault> {
        let own: Vec<T> = self.probe(function, ()).await?;
        let mut all: Vec<_> = own.into_iter().map(|item| (item, Point::default())).collect();
        for frame in self.foreign_frames().await? {
            let framed: Vec<T> = frame.probe(function, ()).await.unwrap_or_default();
            all.extend(framed.into_iter().map(|item| (item, frame.offset)));
        }
        Ok(all)
    }

    /// The same for lists of text.
    pub async fn collect_text(&self, function: &str) -> Result<Vec<String>, Fault> {
        Ok(self.collect(function).await?.into_iter().map(|(text, _)| text).collect())
    }

    async fn resize(&self) -> Result<(), Fault> {
        // Zero leaves a real window at its own size.
        let (width, height) = if self.is_headed && self.window == 0 { (0, 0) } else { WINDOWS[self.window] };
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.page.call("Emulation.setDeviceMetricsOverride", metrics).await?;
        Ok(())
    }

    /// The browser refuses a call that lands between two documents.
    async fn call_across_navigation(&self, method: &str, parameters: Value) -> Result<Value, CallError> {
        for _ in 0..10 {
            match self.page.call(method, parameters.clone()).await {
                Err(CallError::Refused(_)) => sleep(Duration::from_millis(200)).await,
                answer => return answer,
            }
        }
        self.page.call(method, parameters).await
    }

    /// An open alert blocks every other call, so a task of its own answers it.
    fn answer_alerts(&mut self) {
        let mut alerts = self.page.events("Page.javascriptDialogOpening");
        let (page, events) = (self.page.clone(), self.events.clone());
        let time_to_read = if self.is_headed { Duration::from_secs(1) } else { Duration::ZERO };
        self.tasks.spawn(async move {
            while let Some(alert) = alerts.recv().await {
                let text = |field: &str| alert[field].as_str().unwrap_or_default();
                let accept = {
                    let mut events = events.lock();
                    if events.alerts.len() < 100 {
                        events.alerts.push(text("message").chars().take(200).collect());
                    }
                    text("type") == "alert" || !events.declines_questions
                };
                sleep(time_to_read).await;
                let answer = json!({"accept": accept, "promptText": text("defaultPrompt")});
                let _ = page.call("Page.handleJavaScriptDialog", answer).await;
            }
        });
    }

    fn follow_loading(&mut self) {
        let mut stages = self.page.events("Page.lifecycleEvent");
        let (top_frame, events) = (self.page.target().to_owned(), self.events.clone());
        self.tasks.spawn(async move {
            while let Some(stage) = stages.recv().await {
                if stage["frameId"] == top_frame && (stage["name"] == "init" || stage["name"] == "networkIdle") {
                    events.lock().is_loading = stage["name"] == "init";
                }
            }
        });
    }
}
