//! Finds the browser's program.

use std::env::var_os;
use std::path::{Path, PathBuf};

use crate::error::Fault;

const NAMES: &[&str] = &[
    "chrome",
    "google-chrome-stable",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "msedge",
    "microsoft-edge",
    "microsoft-edge-stable",
];
const UNIX_PATHS: &[&str] = &[
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "/opt/google/chrome/chrome",
];
/// The variables that name the folders in which Windows installs programs, and the browsers' paths in those.
const WINDOWS_FOLDERS: &[&str] = &["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"];
const WINDOWS_PATHS: &[&str] = &[
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
];

/// The browser that the user `named`, by path or on PATH, or else the first one installed.
pub(crate) fn find_program(named: Option<&Path>) -> Result<PathBuf, Fault> {
    if let Some(path) = named {
        return which::which(path).map_err(|_| Fault::NoBrowserAt(path.into()));
    }
    let on_windows = WINDOWS_PATHS
        .iter()
        .flat_map(|path| WINDOWS_FOLDERS.iter().filter_map(var_os).map(move |folder| Path::new(&folder).join(path)));
    let mut candidates = NAMES.iter().chain(UNIX_PATHS).map(PathBuf::from).chain(on_windows);
    candidates.find_map(|candidate| which::which(candidate).ok()).ok_or(Fault::NoBrowser)
}
