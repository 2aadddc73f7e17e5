//! A browser's tab that shows the page, used as a visitor would use it.

use std::path::Path;

use floodq_common::Board;
use floodq_format as format;
use floodq_tests::{wait_for, wait_until};
use serde_json::{Value, json};

/// Collects the page's uncaught errors. It may run more than once.
pub const WATCH_FOR_FAULTS: &str = "if (!window.faults) { window.faults = [];
    for (const kind of ['error', 'unhandledrejection', 'securitypolicyviolation'])
        addEventListener(kind, (event) =>
            window.faults.push(String(event.message ?? event.reason ?? event.blockedURI))) }";

/// What the tests need of a browser.
pub trait Driver {
    /// The value of a script, once any promise has settled.
    fn evaluate(&self, script: &str) -> Result<Value, String>;
    /// Presses the mouse at one point, and releases it at another or the same.
    fn drag(&self, from: [f64; 2], to: [f64; 2]);
    fn choose_file(&self, selector: &str, path: &Path);
}

pub struct Tab<D: Driver> {
    pub driver: D,
    /// The page's own address.
    pub home: String,
}

impl<D: Driver> Tab<D> {
    pub fn open(driver: D, url: &str) -> Self {
        let tab = Self { driver, home: url.split('#').next().unwrap().into() };
        tab.load("about:blank");
        tab.load(url);
        tab
    }

    /// Loads `url` afresh, as someone who was sent it would.
    pub fn visit(&self, url: &str) {
        self.assert_sound();
        self.load("about:blank");
        self.load(url);
    }

    pub fn reload(&self) {
        self.assert_sound();
        self.leave_by("location.reload()");
    }

    fn load(&self, url: &str) {
        self.leave_by(&format!("location.assign({url:?})"));
        // Firefox may show an empty document on the way.
        let has_arrived = format!(
            "location.protocol === {:?} && document.readyState === 'complete'
                && !document.querySelector('#loading:not(.failed)')",
            &url[..=url.find(':').unwrap()]
        );
        wait_until(url, || self.driver.evaluate(&has_arrived) == Ok(true.into()));
    }

    /// Browsers' own waits for a page give up after 30 s, which a loaded machine can need.
    pub fn leave_by(&self, script: &str) {
        self.run(&format!("window.isLeaving = true; void setTimeout(() => {{ {script} }})"));
        let has_loaded = "!window.isLeaving && document.readyState === 'complete'";
        wait_until(script, || self.driver.evaluate(has_loaded) == Ok(true.into()));
    }

    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        self.driver.evaluate(script).unwrap()
    }

    pub fn address(&self) -> String {
        self.run("location.href").as_str().unwrap().into()
    }

    pub fn shows(&self, selector: &str) -> bool {
        let script = format!(
            "{{ const found = document.querySelector({selector:?}); found?.checkVisibility() && !found.closest('[inert]') }}"
        );
        // The page loads again by itself if a script is cut off.
        self.driver.evaluate(&script) == Ok(true.into())
    }

    pub fn count(&self, selector: &str) -> usize {
        self.run(&format!("document.querySelectorAll({selector:?}).length")).as_u64().unwrap() as usize
    }

    #[track_caller]
    pub fn wait_to_see(&self, selector: &str) {
        wait_until(selector, || self.shows(selector));
    }

    #[track_caller]
    pub fn wait_to_lose(&self, selector: &str) {
        wait_until(&format!("{selector} to go"), || !self.shows(selector));
    }

    pub fn text(&self, selector: &str) -> String {
        self.run(&format!("document.querySelector({selector:?})?.textContent ?? ''")).as_str().unwrap().into()
    }

    #[track_caller]
    pub fn wait_for_text(&self, selector: &str, part: &str) {
        wait_until(&format!("{part:?} in {selector}"), || self.shows(selector) && self.text(selector).contains(part));
    }

    /// An answer that arrives between finding a button or a link and pressing it can move or replace it. So a click
    /// that lands elsewhere is cancelled, and made again.
    #[track_caller]
    pub fn click(&self, selector: &str) {
        let guard = format!(
            "{{ removeEventListener('click', window.guard, true);
                window.hasMissed = Boolean(document.querySelector({selector:?})?.matches('a, button:enabled'));
                window.guard = (event) => {{
                    window.hasMissed = !event.target.closest({selector:?});
                    if (window.hasMissed) {{ event.preventDefault(); event.stopImmediatePropagation() }}
                }};
                if (window.hasMissed) addEventListener('click', window.guard, {{capture: true, once: true}}) }}"
        );
        wait_until(&format!("a click on {selector}"), || {
            let point = self.point_in(selector, 0.5, 0.5);
            self.run(&guard);
            self.driver.drag(point, point);
            // A click that leaves the page has landed.
            self.driver.evaluate("window.hasMissed === true") != Ok(true.into())
        });
    }

    /// Clicks the button within `selector` whose text holds `part`.
    #[track_caller]
    pub fn click_button(&self, selector: &str, part: &str) {
        let mark = format!(
            "{{ document.querySelector('[data-wanted]')?.removeAttribute('data-wanted');
                const buttons = [...document.querySelectorAll({:?})];
                buttons.find((button) => button.textContent.includes({part:?}))?.toggleAttribute('data-wanted') }}",
            format!("{selector} button")
        );
        wait_until(&format!("a button {part:?} in {selector}"), || self.run(&mark) == true);
        self.click("[data-wanted]");
    }

    /// Clicks at these shares of an element's width and height.
    #[track_caller]
    pub fn click_at(&self, selector: &str, across: f64, down: f64) {
        let point = self.point_in(selector, across, down);
        self.driver.drag(point, point);
    }

    #[track_caller]
    pub fn point_in(&self, selector: &str, across: f64, down: f64) -> [f64; 2] {
        self.wait_to_see(selector);
        let locate = format!(
            "{{ const element = document.querySelector({selector:?});
                element.scrollIntoView({{block: 'nearest'}});
                // The middle of a link that wraps may lie beside its text.
                const box = element.matches('a') ? element.getClientRects()[0] : element.getBoundingClientRect();
                const point = [box.x + box.width * {across}, box.y + box.height * {down}];
                const topmost = document.elementFromPoint(...point);
                if (topmost?.closest('#notice') && !element.closest('#notice')) topmost.closest('#notice').click();
                point }}"
        );
        serde_json::from_value(self.run(&locate)).unwrap()
    }

    /// Sets a field as typing or choosing would.
    pub fn fill(&self, selector: &str, value: &str) {
        self.wait_to_see(selector);
        self.run(&format!(
            "{{ const field = Object.assign(document.querySelector({selector:?}), {{value: {value:?}}});
                for (const kind of ['input', 'change']) field.dispatchEvent(new Event(kind, {{bubbles: true}})) }}"
        ));
    }

    pub fn value(&self, selector: &str) -> String {
        self.run(&format!("document.querySelector({selector:?}).value")).as_str().unwrap().into()
    }

    /// Picks a file on the first view.
    pub fn choose_file(&self, content: &[u8]) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("picture.png");
        std::fs::write(&path, content).unwrap();
        self.click("#to-start");
        self.wait_to_see("#examples canvas");
        self.driver.choose_file("#file", &path);
        wait_until("the picture to be read", || ["#workspace", "#reread-dialog"].iter().any(|view| self.shows(view)));
    }

    /// Pastes a text, a picture, or both at once.
    pub fn paste(&self, text: &str, picture: &[u8]) {
        wait_until("the page to start", || self.shows("main > section:not([hidden])"));
        self.run(&format!(
            "{{ const [clipboardData, bytes] = [new DataTransfer(), Uint8Array.from({picture:?})];
                clipboardData.setData('text/plain', {text:?});
                if (bytes.length) clipboardData.items.add(new File([bytes], 'image.png', {{type: 'image/png'}}));
                document.dispatchEvent(new ClipboardEvent('paste', {{clipboardData}})) }}"
        ));
    }

    /// Opens a new board from its text, in one of the tabs `edit`, `play` and `solution`.
    pub fn begin(&self, text: &str, mode: &str) {
        self.click("#to-start");
        self.fill("#text", text);
        if mode == "solution" {
            self.click("#text-form button");
            self.wait_to_see("#workspace");
            self.click("#tab-solution");
        } else {
            // The text box leads straight to the answer, which would spoil a game.
            self.open_link(&json!({"board": format::parse(text).unwrap()}), mode);
        }
    }

    /// Follows a link that holds a board, and perhaps its doubts.
    pub fn open_link(&self, content: &Value, mode: &str) {
        self.wait_to_see("#start");
        self.run(&format!(
            "import('./page/js/address.js').then(async ({{pack, sharedAddress}}) =>
                location.assign(sharedAddress({mode:?}, await pack({{doubts: [], doubtful: [], assumed: [], ...{content}}}))))"
        ));
        self.wait_to_see("#workspace");
    }

    /// Plays these colors, given by their names.
    pub fn play(&self, colors: &str) {
        colors.chars().for_each(|color| self.click(&format!("#colors [title={color}]")));
    }

    /// The text of the file that a button saves. The file itself stays in `window.saved`.
    pub fn saved_by(&self, button: &str) -> String {
        self.run(
            "window.saved = undefined;
             URL.createObjectURL = (blob) => { window.saved = blob };
             HTMLAnchorElement.prototype.click = () => {}; 0",
        );
        self.click(&format!("{button}:enabled"));
        wait_for("the file", || self.run("window.saved?.text()").as_str().map(String::from))
    }

    /// The text that a button copies.
    pub fn copied_by(&self, button: &str) -> String {
        self.run("document.querySelector('#link').value = ''");
        self.click(button);
        wait_until("the link", || self.shows("#link") || self.text("#notice").contains("copied"));
        self.run("document.querySelector('#link-dialog').close()");
        wait_for("the link", || Some(self.value("#link")).filter(|link| !link.is_empty()))
    }

    /// The board before any move.
    #[track_caller]
    pub fn opening(&self) -> Board {
        self.wait_to_see("#workspace #as-text[aria-busy=false]");
        let text = self.text("#board-text");
        let is_about_doubts = |line: &str| ["doubt:", "note:", "assumed:"].iter().any(|key| line.starts_with(key));
        format::parse(&Vec::from_iter(text.lines().filter(|line| !is_about_doubts(line))).join("\n")).unwrap()
    }

    /// The position on show.
    #[track_caller]
    pub fn board(&self) -> Board {
        let opening = self.opening();
        Board { rows: self.text("#board").lines().map(String::from).collect(), ..opening }
    }

    #[track_caller]
    pub fn wait_for_rows(&self, rows: &[&str]) {
        wait_until(&format!("the rows {rows:?}"), || self.shows("#board") && self.text("#board") == rows.join("\n"));
    }

    /// No script has failed, nothing was loaded from elsewhere, and nothing sticks out sideways.
    #[track_caller]
    pub fn assert_sound(&self) {
        assert_eq!(self.run("window.faults.join('; ')"), "");
        let foreign = "performance.getEntriesByType('resource').some(({name}) => !name.startsWith(location.origin))";
        assert_eq!(self.run(foreign), false);
        assert_eq!(self.run("document.documentElement.scrollWidth <= innerWidth"), true, "the page is too wide");
    }
}

/// A failed test says what the page showed.
impl<D: Driver> Drop for Tab<D> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let shown = self.driver.evaluate("[location.href, window.faults, document.body.innerText].join('\\n')");
            eprintln!("The page showed: {shown:?}");
        }
    }
}
