//! How to open a page.

use std::path::PathBuf;
use std::time::Duration;

use crate::devtools::find_program;
use crate::error::Error;

/// How to open a page and bring its board into view.
#[derive(Clone, Debug)]
pub struct Options {
    /// What to press before the board shows: a CSS selector, `text=NAME`, or `SELECTOR => CHOICE` for a list.
    pub clicks: Vec<String>,
    /// A TOML file of what is known about the site, or `ponder`.
    pub profile: Option<String>,
    /// How long a page may take to show a steady board. By default 30 s.
    pub timeout: Duration,
    /// Shows the browser's window.
    pub headed: bool,
    /// Chromium, Chrome or Edge. By default it is the first one found.
    pub browser: Option<PathBuf>,
    /// Turns off the browser's sandbox.
    pub no_sandbox: bool,
    /// Keeps the browser's cookies and storage under this name.
    pub browser_profile: Option<String>,
    /// The `http://` or `ws://` address of a running browser's debugging port, to use in place of a new browser.
    pub attach: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            clicks: Vec::new(),
            profile: None,
            timeout: Duration::from_secs(30),
            headed: false,
            browser: None,
            no_sandbox: false,
            browser_profile: None,
            attach: None,
        }
    }
}

impl Options {
    /// The browser that would be started, or an error that says how to install one.
    pub fn find_browser(&self) -> Result<PathBuf, Error> {
        Ok(find_program(self.browser.as_deref())?)
    }

    /// Checks a [`browser_profile`](Self::browser_profile). The name becomes a folder's, so it must lead nowhere else.
    pub fn parse_profile_name(name: &str) -> Result<String, &'static str> {
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));
        (is_plain && (1..=64).contains(&name.len())).then(|| name.into()).ok_or("use 1 to 64 letters, digits, - and _")
    }
}
