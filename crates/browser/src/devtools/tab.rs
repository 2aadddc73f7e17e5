//! One page in a browser: pixels out, clicks in.

use std::sync::Arc;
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
use floodq_vision::Picture;
use futures_util::StreamExt;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use url::Url;

use super::frames::{Frame, Frames};
use super::process::Process;
use super::{files, probe};
use crate::error::{Fault, FileBytes};
use crate::geometry::Point;
use crate::options::Options;

/// The window's width and height, and what it grows to for a board that does not fit.
const WINDOWS: [(i64, i64); 3] = [(1280, 1000), (1920, 1800), (2800, 2800)];
/// A page whose last advertisement never arrives may still show its board.
const LOAD_WAIT: Duration = Duration::from_secs(5);
const LAUNCH_LIMIT: Duration = Duration::from_secs(60);
/// How long a browser may take to write its cookies and end.
const CLOSE_LIMIT: Duration = Duration::from_secs(15);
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
    // Fields drop in this order: nothing may still be talking to the browser when it is killed.
    tasks: JoinSet<()>,
    page: Page,
    frames: Frames,
    events: Arc<Mutex<Events>>,
    window: usize,
    is_headed: bool,
    keeps_profile: bool,
    browser: Browser,
    /// `None` if the browser is the user's own.
    process: Option<Process>,
}

impl Tab {
    /// Opens an empty page, in a new browser or in the one to attach to.
    pub async fn launch(options: &Options) -> Result<Self, Fault> {
        let too_slow = || Fault::Launch(format!("it was not ready after {} s", LAUNCH_LIMIT.as_secs()));
        timeout(LAUNCH_LIMIT, Self::start(options)).await.map_err(|_| too_slow())?
    }

    async fn start(options: &Options) -> Result<Self, Fault> {
        let (process, address) = match &options.attach {
            Some(address) => (None, address.clone()),
            None => Process::start(options, &["--no-startup-window"]).await.map(|(own, at)| (Some(own), at))?,
        };
        let config = HandlerConfig { ignore_https_errors: false, ignore_invalid_messages: false, ..Default::default() };
        let (browser, handler) = match Browser::connect_with_config(&address, config).await {
            Err(CdpError::NoResponse) if process.is_none() => Err(Fault::Attach(address, "nothing answers".into())),
            Err(error) if process.is_none() => Err(Fault::Attach(address, error.to_string())),
            connected => Ok(connected?),
        }?;
        let mut tasks = JoinSet::new();
        tasks.spawn(handle_messages(handler));
        // This holds for all tabs, so the user's own browser is spared.
        if process.is_some() {
            browser.execute(SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::Deny)).await?;
        }
        let page = browser.new_page("about:blank").await?;
        page.execute(SetFocusEmulationEnabledParams::new(true)).await?;

        let frames = Frames::new(browser.websocket_address(), page.target_id());
        let (is_headed, keeps_profile) = (options.headed || process.is_none(), options.browser_profile.is_some());
        let events = Arc::default();
        let mut tab = Self { tasks, page, frames, events, window: 0, is_headed, keeps_profile, browser, process };
        tab.resize().await?;
        tab.answer_alerts().await?;
        tab.follow_loading().await?;
        Ok(tab)
    }

    /// Goes to `url`. If it holds a file and not a page, the error has the file's bytes.
    pub async fn open(&self, url: &Url, shown_as: &str) -> Result<(), Fault> {
        let cannot_open = |reason: String| Fault::Unreachable(shown_as.into(), reason);
        let responses = files::intercept(&self.page).await?;
        let navigation = async {
            match timeout(LOAD_WAIT, self.page.goto(url.as_str())).await {
                Ok(Err(CdpError::ChromeMessage(reason))) => Err(cannot_open(self.explain(url, reason))),
                Ok(Err(error)) => Err(error.into()),
                Ok(Ok(_)) | Err(_) => Ok(()),
            }
        };
        let download = async {
            match files::download_unless_page(&self.page, responses).await? {
                Some(bytes) => Err(Fault::File(FileBytes(bytes))),
                None => Ok(()),
            }
        };
        tokio::try_join!(navigation, download).map(drop)
    }

    /// The browser gives only a code for a file that it cannot open.
    fn explain(&self, url: &Url, code: String) -> String {
        match url.to_file_path().ok().filter(|_| url.scheme() == "file").map(std::fs::File::open) {
            Some(Err(error)) => error.to_string(),
            Some(Ok(_)) if self.process.as_ref().is_some_and(|process| process.is_snap) => {
                "the browser is a snap, which can open only the files in your home folder that are not hidden".into()
            }
            _ => code,
        }
    }

    /// Ends the browser, or in the user's own only the tab. Dropping the tab ends the browser too, but blocks.
    pub async fn close(mut self) {
        let closing = async {
            match &mut self.process {
                None => drop(self.page.clone().close().await),
                // A browser that is killed loses the cookies and storage of its last seconds.
                Some(process) if self.keeps_profile => {
                    let _ = self.browser.close().await;
                    process.exit().await;
                }
                Some(_) => {}
            }
        };
        let _ = timeout(CLOSE_LIMIT, closing).await;
        self.tasks.shutdown().await;
        let _ = tokio::task::spawn_blocking(move || drop(self)).await;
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
        self.frames.move_pointer(away).await;
        Ok(())
    }

    /// Calls a function of probe.js in the page, which sees into the frames of its own origin.
    pub async fn probe<T: DeserializeOwned>(&self, function: &str, argument: impl Serialize) -> Result<T, Fault> {
        let mut call = EvaluateParams::new(probe::call(function, argument));
        call.return_by_value = Some(true);
        probe::result(function, across_navigation(|| self.page.execute(call.clone())).await?.result)
    }

    /// The frames of other origins that are shown, outer ones first.
    pub async fn foreign_frames(&self) -> Result<Vec<Frame>, Fault> {
        Ok(if self.probe("hasForeignFrames", ()).await? { self.frames.list().await } else { Vec::new() })
    }

    /// Calls a function of probe.js in `frame`. Frames come and go, so a failure only gives nothing.
    pub async fn probe_in<T: DeserializeOwned>(
        &self,
        frame: &Frame,
        function: &str,
        argument: impl Serialize,
    ) -> Option<T> {
        self.frames.probe(frame, function, argument).await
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
            is_animating |= self.probe_in(&frame, "isAnimating", ()).await == Some(true);
        }
        Ok(is_animating)
    }

    /// The lists that a function of probe.js gives in the page and in each frame, each item with its frame's offset.
    pub async fn collect<T: DeserializeOwned>(&self, function: &str) -> Result<Vec<(T, Point)>, Fault> {
        let own: Vec<T> = self.probe(function, ()).await?;
        let mut all: Vec<_> = own.into_iter().map(|item| (item, Point::default())).collect();
        for frame in self.foreign_frames().await? {
            let framed: Vec<T> = self.probe_in(&frame, function, ()).await.unwrap_or_default();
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
                    let mut events = events.lock();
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
                    events.lock().is_loading = stage.name == "init";
                }
            }
        });
        Ok(())
    }
}

/// Carries commands and events until the socket fails. Newer browsers send events that the client cannot decode.
async fn handle_messages(mut handler: Handler) {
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
