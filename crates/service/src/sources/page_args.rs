//! The flags that say how to open a page.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use floodq_browser::Options;

/// How to open a page and bring its board into view.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct PageArgs {
    /// What to press before the board shows: a CSS selector, text=NAME, or "SELECTOR => CHOICE" for a list. May be
    /// repeated
    #[arg(long = "click", value_name = "SELECTOR", help_heading = "Pages")]
    clicks: Vec<String>,
    /// Take what is known about the site from a TOML file, or from `ponder`
    #[arg(long, value_name = "FILE", help_heading = "Pages")]
    profile: Option<String>,
    /// How long a page may take to show a steady board
    #[arg(long, env = "FLOODQ_TIMEOUT", value_name = "TIME", help_heading = "Pages")]
    #[arg(default_value = "30s", value_parser = parse_timeout)]
    timeout: Duration,
    /// Show the browser's window
    #[arg(long, help_heading = "Pages")]
    headed: bool,
    /// Chromium, Chrome or Edge [default: the first one found]
    #[arg(long, env = "FLOODQ_BROWSER", value_name = "PATH", help_heading = "Pages")]
    browser: Option<PathBuf>,
    /// Turn off the browser's sandbox, which cannot start in most containers
    #[arg(long, env = "FLOODQ_NO_SANDBOX", value_parser = BoolishValueParser::new(), help_heading = "Pages")]
    no_sandbox: bool,
    /// Keep the browser's cookies and storage under this name, so that a login and a streak last
    #[arg(long, env = "FLOODQ_BROWSER_PROFILE", value_name = "NAME", help_heading = "Pages")]
    #[arg(value_parser = Options::parse_profile_name)]
    browser_profile: Option<String>,
    /// Open a tab in the browser that you started with --remote-debugging-port=PORT, and start none
    #[arg(long, value_name = "PORT|URL", conflicts_with = "browser_profile", help_heading = "Pages")]
    attach: Option<String>,
}

impl PageArgs {
    /// The same for the library.
    pub fn options(&self) -> Options {
        let Self { clicks, profile, timeout, headed, browser, no_sandbox, browser_profile, attach } = self.clone();
        let attach = attach.map(|text| text.parse().map_or(text, |port: u16| format!("http://127.0.0.1:{port}")));
        Options { clicks, profile, timeout, headed, browser, no_sandbox, browser_profile, attach }
    }
}

fn parse_timeout(text: &str) -> Result<Duration, String> {
    let timeout = floodq_common::parse_duration(text).map_err(|error| error.to_string())?;
    (1..=86_400).contains(&timeout.as_secs()).then_some(timeout).ok_or_else(|| "use a time from 1s to 24h".into())
}
