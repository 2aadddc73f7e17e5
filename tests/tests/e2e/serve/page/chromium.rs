//! Chromium, driven through its DevTools protocol.

use std::path::Path;
use std::rc::Rc;

use floodq_browser::Options;
use floodq_browser::devtools::{Browser, Session};
use floodq_tests::chromium;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::tab::{Driver, WATCH_FOR_FAULTS};

/// Chromium drops its requests when a network interface comes or goes, as one does for each container of the Docker
/// tests. The page recovers by itself unless the script that does so is the one lost. Then a user follows its link.
const RELOAD_IF_BOOT_IS_LOST: &str = "addEventListener('error', ({target}) => {
    if (target instanceof HTMLScriptElement) location.reload() }, {capture: true})";

/// One tab. The browser closes with the last of them.
#[derive(Clone)]
pub struct Chromium {
    page: Session,
    running: Rc<Running>,
}

struct Running {
    browser: Option<Browser>,
    runtime: Runtime,
    size: [u32; 2],
}

impl Chromium {
    pub fn start(size: [u32; 2]) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let options = Options { browser: Some(chromium()), ..Options::default() };
        let browser = runtime.block_on(Browser::launch(&options, &["--no-proxy-server"])).unwrap();
        Self::tab_of(Rc::new(Running { browser: Some(browser), runtime, size }))
    }

    /// Another tab of the same browser, which shares its storage.
    pub fn another_tab(&self) -> Self {
        Self::tab_of(Rc::clone(&self.running))
    }

    fn tab_of(running: Rc<Running>) -> Self {
        let page = running.runtime.block_on(running.browser.as_ref().unwrap().new_page()).unwrap();
        let tab = Self { page, running };
        for source in [WATCH_FOR_FAULTS, RELOAD_IF_BOOT_IS_LOST] {
            tab.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": source}));
        }
        tab.resize(tab.running.size);
        tab
    }

    pub fn call(&self, method: &str, parameters: Value) -> Value {
        self.running.runtime.block_on(self.page.call(method, parameters)).unwrap()
    }

    pub fn resize(&self, [width, height]: [u32; 2]) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn bring_to_front(&self) {
        self.call("Page.bringToFront", json!({}));
    }

    /// Presses keys wherever the focus is. `Control+` may come before a key's name.
    pub fn press(&self, keys: &[&str]) {
        for key in keys {
            let (key, modifiers) = key.strip_prefix("Control+").map_or((*key, 0), |key| (key, 2));
            let text = if key == "Enter" { "\r" } else { Some(key).filter(|key| key.len() == 1).unwrap_or_default() };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({"type": kind, "key": key, "text": text, "modifiers": modifiers});
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    /// Drags one finger through these points.
    pub fn touch(&self, path: &[[f64; 2]]) {
        for (index, [x, y]) in path.iter().enumerate() {
            let kind = if index == 0 { "touchStart" } else { "touchMove" };
            self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": [{"x": x, "y": y}]}));
        }
        self.call("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
    }
}

impl Driver for Chromium {
    fn evaluate(&self, script: &str) -> Result<Value, String> {
        self.running.runtime.block_on(self.page.evaluate(script)).map_err(|error| error.to_string())
    }

    fn drag(&self, from: [f64; 2], to: [f64; 2]) {
        let moved = (from != to).then_some(("mouseMoved", to));
        for (kind, [x, y]) in [Some(("mousePressed", from)), moved, Some(("mouseReleased", to))].into_iter().flatten() {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    fn choose_file(&self, selector: &str, path: &Path) {
        let input =
            self.call("Runtime.evaluate", json!({"expression": format!("document.querySelector({selector:?})")}));
        self.call("DOM.setFileInputFiles", json!({"objectId": input["result"]["objectId"], "files": [path]}));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(browser) = self.browser.take() {
            self.runtime.block_on(browser.close());
        }
    }
}
