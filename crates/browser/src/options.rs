//! How to open a page.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;

use crate::devtools::find_program;
use crate::error::Error;

/// How to open a page and bring its board into view.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "browser-options")]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Options {
    /// What to press before the board shows: a CSS selector, text=NAME, or "SELECTOR => CHOICE" for a list. May be repeated
    #[arg(long = "click", value_name = "SELECTOR", help_heading = "Pages")]
    pub clicks: Vec<String>,
    /// Take what is known about the site from a TOML file, or from `ponder`
    #[arg(long, value_name = "FILE", help_heading = "Pages")]
    pub profile: Option<String>,
    /// How long a page may take to show a steady board
    #[arg(long, env = "FLOODQ_TIMEOUT", value_name = "TIME", help_heading = "Pages")]
    #[arg(default_value = "30s", value_parser = parse_timeout)]
    pub timeout: Duration,
    /// Show the browser's window
    #[arg(long, help_heading = "Pages")]
    pub headed: bool,
    /// Chromium, Chrome or Edge [default: the first one found]
    #[arg(long, env = "FLOODQ_BROWSER", value_name = "PATH", help_heading = "Pages")]
    pub browser: Option<PathBuf>,
    /// Turn off the browser's sandbox, which cannot start in most containers
    #[arg(long, env = "FLOODQ_NO_SANDBOX", value_parser = BoolishValueParser::new(), help_heading = "Pages")]
    pub no_sandbox: bool,
    /// Keep the browser's cookies and storage under this name, so that a login and a streak last
    #[arg(long, env = "FLOODQ_BROWSER_PROFILE", value_name = "NAME", value_parser = parse_name, help_heading = "Pages")]
    pub browser_profile: Option<String>,
    /// Open a tab in the browser that you started with --remote-debugging-port=PORT, and start none
    #[arg(long, value_name = "PORT|URL", value_parser = parse_address, help_heading = "Pages")]
    #[arg(conflicts_with = "browser_profile")]
    pub attach: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        let timeout = Duration::from_secs(30);
        Self {
            clicks: Vec::new(),
            profile: None,
            timeout,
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

    /// How many pages can be open at once, if `wanted` are. Only one browser at a time can use a kept profile.
    #[doc(hidden)]
    pub fn most_at_once(&self, wanted: usize) -> usize {
        if self.browser_profile.is_some() || self.attach.is_some() { 1 } else { wanted }
    }
}

/// The name becomes a folder's, so it must not lead anywhere else.
pub(crate) fn parse_name(name: &str) -> Result<String, &'static str> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));
    (is_plain && (1..=64).contains(&name.len())).then(|| name.into()).ok_or("use 1 to 64 letters, digits, - and _")
}

fn parse_address(text: &str) -> Result<String, &'static str> {
    match text.parse::<u16>() {
        Ok(port) => Ok(format!("http://127.0.0.1:{port}")),
        Err(_) if text.starts_with("http://") || text.starts_with("ws://") => Ok(text.into()),
        Err(_) => Err("give a port such as 9222, or an address that begins with http:// or ws://"),
    }
}

fn parse_timeout(text: &str) -> Result<Duration, String> {
    let timeout = floodq_common::parse_duration(text).map_err(|error| error.to_string())?;
    (1..=86_400).contains(&timeout.as_secs()).then_some(timeout).ok_or_else(|| "use a time from 1s to 24h".into())
}
