//! One page in a browser of its own: pixels out, clicks in.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::browser::{SetDownloadBehaviorBehavior, SetDownloadBehaviorParams};
use chromiumoxide::cdp::browser_protocol::emulation::{SetDeviceMetricsOverrideParams, SetFocusEmulationEnabledParams};
use chromiumoxide::cdp::browser_protocol::input::{DispatchMouseEventParams, DispatchMouseEventType, MouseButton};
use chromiumoxide::cdp::browser_protocol::page::{
    CaptureScreenshotParams, DialogType, EventJavascriptDialogOpening, EventLifecycleEvent,
    HandleJavaScriptDialogParams,
};
use chromiumoxide::cdp::js_protocol::runtime::EvaluateParams;
use chromiumoxide::error::CdpError;
use chromiumoxide::handler::{Handler, HandlerConfig};
use chromiumoxide::page::ScreenshotParams;
use chromiumoxide::{Browser, Page};
use futures_util::StreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use url::Url;

use super::Options;
use super::error::Fault;
use super::geometry::Point;
use super::process::Process;
use floodq_vision::Picture;

const PROBE: &str = concat!(include_str!("probe/elements.js"), include_str!("probe/probe.js"));
/// The window's width and height, and what it grows to for a board that does not fit.
const WINDOWS: [(i64, i64); 3] = [(1280, 1000), (1920, 1800), (2800, 2800)];
/// A page whose last advertisement never arrives may still show its board.
const LOAD_PATIENCE: Duration = Duration::from_secs(5);
/// Games that poll the mouse once a frame miss a shorter press.
const PRESS: Duration = Duration::from_millis(35);

/// What the page did while we were not asking.
#[derive(Default)]
struct Events {
    alerts: Vec<String>,
    is_loading: bool,
    declines_questions: bool,
}

pub(super) struct Tab {
    // Fields drop in this order: nothing may still be talking to the browser when it is killed.
    tasks: JoinSet<()>,
    page: Page,
    events: Arc<Mutex<Events>>,
    window: usize,
    is_headed: bool,
    _browser: Browser,
    _process: Process,
}

impl Tab {
    /// Starts a browser and opens an empty page in it.
    pub async fn start(options: &Options) -> Result<Self, Fault> {
        let (process, address) = Process::start(options).await?;
        let config = HandlerConfig { ignore_https_errors: false, ignore_invalid_messages: false, ..Default::default() };
        let (browser, handler) = Browser::connect_with_config(address, config).await?;
        let mut tasks = JoinSet::new();
        tasks.spawn(pump(handler));
        browser.execute(SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::Deny)).await?;
        let page = browser.new_page("about:blank").await?;
        page.execute(SetFocusEmulationEnabledParams::new(true)).await?;

        let (events, is_headed) = (Arc::default(), options.headed);
        let mut tab = Self { tasks, page, events, window: 0, is_headed, _browser: browser, _process: process };
        tab.resize().await?;
        tab.answer_alerts().await?;
        tab.follow_loading().await?;
        Ok(tab)
    }

    pub async fn open(&self, url: &Url, shown_as: &str) -> Result<(), Fault> {
        match timeout(LOAD_PATIENCE, self.page.goto(url.as_str())).await {
            Ok(Err(CdpError::ChromeMessage(reason))) => Err(Fault::Unreachable(shown_as.into(), reason)),
            Ok(Err(error)) => Err(error.into()),
            Ok(Ok(_)) | Err(_) => Ok(()),
        }
    }

    /// Ends the browser. Dropping the tab does too, but blocks.
    pub async fn close(mut self) {
        self.tasks.shutdown().await;
        let _ = tokio::task::spawn_blocking(move || drop(self)).await;
    }

    pub fn is_headed(&self) -> bool {
        self.is_headed
    }

    /// Whether the page has yet to let the network rest.
    pub fn is_loading(&self) -> bool {
        lock(&self.events).is_loading
    }

    /// The texts of the alerts since the last call.
    pub fn take_alerts(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.events).alerts)
    }

    /// Once a game is on, a question is likely "Play again?", and a yes would wipe the board.
    pub fn decline_questions(&self) {
        lock(&self.events).declines_questions = true;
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
        let cdp_params = CaptureScreenshotParams { optimize_for_speed: Some(true), ..Default::default() };
        let shoot = || self.page.screenshot(ScreenshotParams { cdp_params: cdp_params.clone(), ..Default::default() });
        let png = across_navigation(shoot).await?;
        Ok(Arc::new(Picture::decode(&png).map_err(|error| Fault::Browser(error.to_string()))?))
    }

    /// Clicks as a mouse would, and then takes the pointer away, since hovering changes colors.
    pub async fn click(&self, at: Point) -> Result<(), Fault> {
        use DispatchMouseEventType::{MouseMoved, MousePressed, MouseReleased};
        let away = Point { x: -1.0, y: -1.0 };
        for (kind, Point { x, y }) in [(MouseMoved, at), (MousePressed, at), (MouseReleased, at), (MouseMoved, away)] {
            let mut event = DispatchMouseEventParams::new(kind.clone(), x, y);
            if kind != MouseMoved {
                (event.button, event.click_count) = (Some(MouseButton::Left), Some(1));
            }
            self.page.execute(event).await?;
            if kind != MouseMoved {
                sleep(PRESS).await;
            }
        }
        Ok(())
    }

    /// Calls a function of probe.js in the page.
    pub async fn probe<T: DeserializeOwned>(&self, function: &str, argument: impl Serialize) -> Result<T, Fault> {
        let argument = serde_json::to_string(&argument).map_err(CdpError::from)?;
        let mut call = EvaluateParams::new(format!("(() => {{ {PROBE}\nreturn {function}({argument}); }})()"));
        call.return_by_value = Some(true);
        let answer = across_navigation(|| self.page.execute(call.clone())).await?.result;
        if let Some(thrown) = answer.exception_details {
            let description = thrown.exception.and_then(|exception| exception.description).unwrap_or(thrown.text);
            return Err(Fault::Browser(format!("{function} failed in the page: {description:.300}")));
        }
        Ok(serde_json::from_value(answer.result.value.unwrap_or_default()).map_err(CdpError::from)?)
    }

    async fn resize(&self) -> Result<(), Fault> {
        // Zero leaves a real window at its own size.
        let (width, height) = if self.is_headed && self.window == 0 { (0, 0) } else { WINDOWS[self.window] };
        self.page.execute(SetDeviceMetricsOverrideParams::new(width, height, 1.0, false)).await?;
        Ok(())
    }

    /// An open alert blocks every other command, so a task of its own answers it.
    async fn answer_alerts(&mut self) -> Result<(), Fault> {
        let mut alerts = self.page.event_listener::<EventJavascriptDialogOpening>().await?;
        let (page, events) = (self.page.clone(), self.events.clone());
        let time_to_read = Duration::from_secs(self.is_headed.into());
        self.tasks.spawn(async move {
            while let Some(alert) = alerts.next().await {
                let accept = {
                    let mut events = lock(&events);
                    if events.alerts.len() < 100 {
                        events.alerts.push(alert.message.chars().take(200).collect());
                    }
                    alert.r#type == DialogType::Alert || !events.declines_questions
                };
                sleep(time_to_read).await;
                let answer = HandleJavaScriptDialogParams { accept, prompt_text: alert.default_prompt.clone() };
                let _ = page.execute(answer).await;
            }
        });
        Ok(())
    }

    async fn follow_loading(&mut self) -> Result<(), Fault> {
        let mut stages = self.page.event_listener::<EventLifecycleEvent>().await?;
        let (main_frame, events) = (self.page.mainframe().await?, self.events.clone());
        self.tasks.spawn(async move {
            while let Some(stage) = stages.next().await {
                if Some(&stage.frame_id) == main_frame.as_ref() && matches!(&*stage.name, "init" | "networkIdle") {
                    lock(&events).is_loading = stage.name == "init";
                }
            }
        });
        Ok(())
    }
}

fn lock(events: &Mutex<Events>) -> MutexGuard<'_, Events> {
    events.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Carries commands and events until the socket fails. Newer browsers send events that the client cannot decode.
async fn pump(mut handler: Handler) {
    while let Some(Ok(()) | Err(CdpError::InvalidMessage(..))) = handler.next().await {}
}

/// The browser refuses a command that lands between two documents.
async fn across_navigation<T, F: Future<Output = Result<T, CdpError>>>(command: impl Fn() -> F) -> Result<T, CdpError> {
    for _ in 0..10 {
        match command().await {
            Err(CdpError::Chrome(_)) => sleep(Duration::from_millis(200)).await,
            answer => return answer,
        }
    }
    command().await
}
