//! Chromium, driven through its DevTools protocol.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::rc::Rc;

use chromiumoxide::cdp::browser_protocol::dom::SetFileInputFilesParams;
use chromiumoxide::cdp::browser_protocol::emulation::SetDeviceMetricsOverrideParams;
use chromiumoxide::cdp::browser_protocol::input::{DispatchMouseEventParams, DispatchMouseEventType, MouseButton};
use chromiumoxide::cdp::browser_protocol::target::SetAutoAttachParams;
use chromiumoxide::cdp::js_protocol::runtime::EvaluateParams;
use chromiumoxide::{Browser, BrowserConfig, Page};
use floodq_tests::{PATIENCE, chromium, wait_for_async};
use futures_util::StreamExt;
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::tab::{Driver, WATCH_FOR_FAULTS};

/// Chromium drops its requests when a network interface comes or goes, as one does for each container of the Docker
/// tests. A script that is really missing fails every time, so its test still fails.
const RELOAD_IF_CUT_OFF: &str = "addEventListener('error', ({target}) => {
    if (target instanceof HTMLScriptElement) { window.isLeaving = true; location.reload() } }, {capture: true})";

/// One tab. The browser closes with the last of them.
#[derive(Clone)]
pub struct Chromium {
    page: Page,
    running: Rc<Running>,
}

struct Running {
    browser: Browser,
    runtime: Runtime,
    size: [u32; 2],
    _profile: TempDir,
}

impl Chromium {
    pub fn start(size: [u32; 2]) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let profile = TempDir::new().unwrap();
        let mut config = BrowserConfig::builder()
            .chrome_executable(chromium())
            .user_data_dir(profile.path())
            .launch_timeout(PATIENCE)
            .request_timeout(PATIENCE)
            .args(["disable-gpu", "disable-quic", "disable-component-update", "no-proxy-server"]);
        if profile.path().metadata().unwrap().uid() == 0 {
            config = config.no_sandbox();
        }
        let (browser, handler) = runtime.block_on(Browser::launch(config.build().unwrap())).unwrap();
        runtime.spawn(handler.for_each(async |_| ()));
        Self::tab_of(Rc::new(Running { browser, runtime, size, _profile: profile }))
    }

    /// Another tab of the same browser, which shares its storage.
    pub fn another_tab(&self) -> Self {
        Self::tab_of(Rc::clone(&self.running))
    }

    fn tab_of(running: Rc<Running>) -> Self {
        let page = running.runtime.block_on(async {
            let page = wait_for_async("a tab", async || running.browser.new_page("about:blank").await.ok()).await;
            page.evaluate_on_new_document(WATCH_FOR_FAULTS).await.unwrap();
            page.evaluate_on_new_document(RELOAD_IF_CUT_OFF).await.unwrap();
            page
        });
        let tab = Self { page, running };
        tab.resize(tab.running.size);
        tab
    }

    pub fn resize(&self, [width, height]: [u32; 2]) {
        self.wait(self.page.execute(SetDeviceMetricsOverrideParams::new(width, height, 1.0, false))).unwrap();
    }

    /// chromiumoxide pauses each new worker to attach to it, and a service worker never resumes.
    pub fn allow_service_workers(self) -> Self {
        self.wait(self.page.execute(SetAutoAttachParams::new(false, false))).unwrap();
        self
    }

    pub fn bring_to_front(&self) {
        self.wait(self.page.bring_to_front()).unwrap();
    }

    /// Presses keys wherever the focus is.
    pub fn press(&self, keys: &[&str]) {
        let body = self.wait(self.page.find_element("body")).unwrap();
        for key in keys {
            self.wait(body.press_key(key)).unwrap();
        }
    }

    fn wait<T>(&self, work: impl Future<Output = T>) -> T {
        self.running.runtime.block_on(work)
    }
}

impl Driver for Chromium {
    fn evaluate(&self, script: &str) -> Result<Value, String> {
        let call = EvaluateParams::builder().expression(script).await_promise(true).return_by_value(true).build()?;
        let result = self.wait(self.page.evaluate_expression(call)).map_err(|error| format!("{error:?}"))?;
        Ok(result.value().cloned().unwrap_or_default())
    }

    fn drag(&self, from: [f64; 2], to: [f64; 2]) {
        use DispatchMouseEventType::{MouseMoved, MousePressed, MouseReleased};
        let moved = (from != to).then_some((MouseMoved, to));
        for (kind, [x, y]) in [Some((MousePressed, from)), moved, Some((MouseReleased, to))].into_iter().flatten() {
            let event = DispatchMouseEventParams::builder().r#type(kind).x(x).y(y).button(MouseButton::Left);
            self.wait(self.page.execute(event.click_count(1).build().unwrap())).unwrap();
        }
    }

    fn choose_file(&self, selector: &str, path: &Path) {
        let input = self.wait(self.page.find_element(selector)).unwrap().backend_node_id;
        let choice = SetFileInputFilesParams::builder().file(path.display().to_string()).backend_node_id(input);
        self.wait(self.page.execute(choice.build().unwrap())).unwrap();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.runtime.block_on(async {
            if self.browser.close().await.is_ok() {
                self.browser.wait().await.ok();
            }
        });
    }
}
