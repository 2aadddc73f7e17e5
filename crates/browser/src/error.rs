//! Why a page gave no board.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use floodq_common::UnknownName;
use floodq_vision::{Picture, VisionError};
use humantime::format_duration;

use crate::devtools::CallError;

const HOW_TO_INSTALL: &str = "install Chromium (Debian: `sudo apt install chromium`; Ubuntu: `sudo snap install \
    chromium`; Fedora: `sudo dnf install chromium`; macOS: `brew install --cask google-chrome`; Windows: `winget \
    install Google.Chrome`), or give the path of Chromium, Chrome or Edge with --browser or FLOODQ_BROWSER";

/// Why a page gave no board. Its message may quote the page, so escape it for a terminal.
#[derive(thiserror::Error)]
#[error("{fault}")]
pub struct Error {
    pub(crate) fault: Fault,
    pub(crate) screenshot: Option<Arc<Picture>>,
}

impl Error {
    /// The page as it last looked, if it got that far.
    pub fn screenshot(&self) -> Option<&Picture> {
        self.screenshot.as_deref()
    }

    /// Whether the fault lies with the browser or the network, and not with the page or what was asked.
    pub fn is_outage(&self) -> bool {
        use Fault::{Attach, Browser, Launch, NoBrowser, NoBrowserAt, Timeout, Unreachable};
        matches!(
            self.fault,
            NoBrowser | NoBrowserAt(_) | Launch(_) | Attach(..) | Browser(_) | Unreachable(..) | Timeout(_)
        )
    }
}

impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.fault.fmt(f)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self { fault, screenshot: None }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("\"{0}\" is not a page: give an http, https or file URL, an .html file, a .toml profile or `ponder`")]
    NotASite(String),
    #[error("cannot use the profile {0}: {1}")]
    Profile(String, String),
    #[error("found no browser: {HOW_TO_INSTALL}")]
    NoBrowser,
    #[error("found no browser at {}: {HOW_TO_INSTALL}", .0.display())]
    NoBrowserAt(PathBuf),
    #[error("the browser did not start: {0}")]
    Launch(String),
    #[error(
        "--browser-profile is not available on Windows: floodq can reach a browser there only through a debugging port, \
         where every user of the machine could read the profile's cookies. If nobody else uses it, see --attach"
    )]
    NoPipes,
    #[error("the browser stopped answering: {0}")]
    Browser(String),
    #[error("cannot open {0}: {1}")]
    Unreachable(String, String),
    #[error("\"{0}\" is neither a CSS selector nor text=NAME")]
    Selector(String),
    #[error("the page shows nothing to click that matches \"{0}\"")]
    NothingToClick(String),
    #[error("the page shows no board ({0}); if it must be started first, name the button with --click")]
    NoBoard(String),
    #[error("the address holds a file, not a page")]
    NotAPage,
    #[error("the file has more than {} MiB, which is the limit for an address: download it first", .0 >> 20)]
    FileTooLarge(usize),
    #[error("cannot attach to a browser at {0} ({1}): start it with --remote-debugging-port and a --user-data-dir")]
    Attach(String, String),
    #[error("the list that matches \"{0}\" has no choice \"{1}\": it has {2:.200}")]
    NoSuchChoice(String, String, String),
    #[error("the target {0}")]
    Target(UnknownName),
    #[error(transparent)]
    Hint(VisionError),
    #[error("the board was still changing after {}", format_duration(*.0))]
    StillChanging(Duration),
    #[error("the page showed no board within {}; --timeout gives it longer", format_duration(*.0))]
    Timeout(Duration),
    #[error("{0}")]
    Game(String),
    #[error("{0}, so no move was played; --ignore-quota plays all the same")]
    OverQuota(String),
    #[error("interrupted")]
    Interrupted,
}

impl From<CallError> for Fault {
    fn from(error: CallError) -> Self {
        Self::Browser(error.to_string())
    }
}
