//! A tab of a real Chromium, driven by mouse and keyboard.

use std::os::unix::fs::MetadataExt;

use chromiumoxide::cdp::browser_protocol::dom::SetFileInputFilesParams;
use chromiumoxide::handler::viewport::Viewport;
use chromiumoxide::layout::Point;
use chromiumoxide::{Browser, BrowserConfig, Page};
use floodq_tests::{PATIENCE, chromium, wait_for_async, wait_until};
use futures_util::StreamExt;
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;

const WATCH_FOR_FAULTS: &str = "window.faults = [];
    for (const kind of ['error', 'unhandledrejection', 'securitypolicyviolation'])
        addEventListener(kind, (event) => faults.push(String(event.message ?? event.reason ?? event.blockedURI)));";

pub struct Tab {
    page: Page,
    browser: Browser,
    runtime: Runtime,
    folder: TempDir,
}

impl Tab {
    pub fn open(url: &str, width: u32) -> Self {
        let (runtime, folder) = (Runtime::new().unwrap(), TempDir::new().unwrap());
        let mut config = BrowserConfig::builder()
            .chrome_executable(chromium())
            .user_data_dir(folder.path().join("profile"))
            .launch_timeout(PATIENCE)
            .request_timeout(PATIENCE)
            .viewport(Viewport { width, height: 900, ..Viewport::default() })
            .args(["disable-gpu", "disable-quic", "disable-component-update", "no-proxy-server"]);
        if folder.path().metadata().unwrap().uid() == 0 {
            config = config.no_sandbox();
        }
        let (browser, page) = runtime.block_on(async {
            let (browser, handler) = Browser::launch(config.build().unwrap()).await.unwrap();
            tokio::spawn(handler.for_each(async |_| ()));
            let page = wait_for_async("a tab", async || browser.new_page("about:blank").await.ok()).await;
            page.evaluate_on_new_document(WATCH_FOR_FAULTS).await.unwrap();
            (browser, page)
        });
        let tab = Self { page, browser, runtime, folder };
        tab.load(url);
        tab
    }

    /// Loads `url` afresh, as someone who was sent it would.
    pub fn visit(&self, url: &str) {
        self.assert_sound();
        self.load("about:blank");
        self.load(url);
    }

    /// `goto` gives up after 30 s whatever it is told, which a loaded machine can need.
    fn load(&self, url: &str) {
        self.run(&format!("window.isLeaving = true; setTimeout(() => location.assign({url:?}))"));
        let has_loaded = || self.page.evaluate_expression("!window.isLeaving && document.readyState === 'complete'");
        wait_until(url, || {
            self.runtime.block_on(has_loaded()).is_ok_and(|result| result.value() == Some(&true.into()))
        });
    }

    pub fn run(&self, script: &str) -> Value {
        let result = self.runtime.block_on(self.page.evaluate_expression(script)).unwrap();
        result.value().cloned().unwrap_or_default()
    }

    pub fn shows(&self, selector: &str) -> bool {
        self.run(&format!("document.querySelector({selector:?})?.checkVisibility()")) == true
    }

    pub fn wait_to_see(&self, selector: &str) {
        wait_until(selector, || self.shows(selector));
    }

    pub fn text(&self, selector: &str) -> String {
        self.run(&format!("document.querySelector({selector:?}).textContent")).as_str().unwrap().into()
    }

    pub fn wait_for_text(&self, selector: &str, part: &str) {
        wait_until(&format!("{part:?} in {selector}"), || self.shows(selector) && self.text(selector).contains(part));
    }

    pub fn click(&self, selector: &str) {
        self.click_at(selector, 0.5, 0.5);
    }

    /// Clicks at these shares of an element's width and height.
    pub fn click_at(&self, selector: &str, across: f64, down: f64) {
        self.wait_to_see(selector);
        let point = self.run(&format!(
            "{{ const element = document.querySelector({selector:?});
                element.scrollIntoView({{block: 'nearest'}});
                const box = element.getBoundingClientRect();
                [box.x + box.width * {across}, box.y + box.height * {down}] }}"
        ));
        let point = Point::new(point[0].as_f64().unwrap(), point[1].as_f64().unwrap());
        self.runtime.block_on(self.page.click(point)).unwrap();
    }

    /// Presses keys wherever the focus is.
    pub fn press(&self, keys: &[&str]) {
        self.runtime.block_on(async {
            let body = self.page.find_element("body").await.unwrap();
            for key in keys {
                body.press_key(key).await.unwrap();
            }
        });
    }

    pub fn choose_file(&self, content: &[u8]) {
        let path = self.folder.path().join(format!("{}.png", content.len()));
        std::fs::write(&path, content).unwrap();
        self.wait_to_see("#pick");
        self.runtime.block_on(async {
            let input = self.page.find_element("#file").await.unwrap().backend_node_id;
            let choice = SetFileInputFilesParams::builder().file(path.display().to_string()).backend_node_id(input);
            self.page.execute(choice.build().unwrap()).await.unwrap();
        });
    }

    /// No script has failed, nothing was loaded from elsewhere, and nothing sticks out sideways.
    pub fn assert_sound(&self) {
        assert_eq!(self.run("faults.join('; ')"), "");
        let foreign = "performance.getEntriesByType('resource').some(({name}) => !name.startsWith(location.origin))";
        assert_eq!(self.run(foreign), false);
        assert_eq!(self.run("document.documentElement.scrollWidth <= innerWidth"), true);
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        self.runtime.block_on(async {
            if self.browser.close().await.is_ok() {
                self.browser.wait().await.ok();
            }
        });
    }
}
