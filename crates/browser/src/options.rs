//! How to open a page.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;

use super::{Error, process};

/// How to open a page and bring its board into view.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "browser-options")]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Options {
    /// What to press before the board shows: a CSS selector, or text=NAME. May be repeated
    #[arg(long = "click", value_name = "SELECTOR", help_heading = "Pages")]
    pub clicks: Vec<String>,
    /// Take clicks, board selector, start cell and color names from a TOML file, or from `ponder`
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
}

impl Default for Options {
    fn default() -> Self {
        let timeout = Duration::from_secs(30);
        Self { clicks: Vec::new(), profile: None, timeout, headed: false, browser: None, no_sandbox: false }
    }
}

impl Options {
    /// The browser that would be started, or an error that says how to install one.
    pub fn find_browser(&self) -> Result<PathBuf, Error> {
        Ok(process::find(self.browser.as_deref())?)
    }
}

fn parse_timeout(text: &str) -> Result<Duration, String> {
    let timeout = floodq_common::parse_duration(text).map_err(|error| error.to_string())?;
    (1..=86_400).contains(&timeout.as_secs()).then_some(timeout).ok_or_else(|| "use a time from 1s to 24h".into())
}
