//! Finding files, tools and ports.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

/// The file or folder at `path` from the root of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate is in the repository").join(path)
}

pub(crate) fn on_path(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// A program that `tests/install` put in `target/python`, or else one on PATH. A test whose tool is missing fails.
#[track_caller]
pub fn tool(name: &str) -> PathBuf {
    let installed = Some(repository("target/python/bin").join(name)).filter(|path| path.is_file());
    let Some(path) = installed.or_else(|| on_path(name)) else { panic!("{name} is missing: run tests/install") };
    path
}

/// The browser named by `FLOODQ_BROWSER`, or else Chromium or Chrome on PATH.
pub fn chromium() -> PathBuf {
    let named = std::env::var_os("FLOODQ_BROWSER").map(PathBuf::from);
    let other_names = ["google-chrome", "google-chrome-stable", "chromium-browser"];
    named
        .or_else(|| on_path("chromium"))
        .or_else(|| other_names.into_iter().find_map(on_path))
        .unwrap_or_else(|| tool("chromium"))
}

/// Debian calls it `firefox-esr`, and Ubuntu and the rest `firefox`.
pub fn firefox() -> PathBuf {
    on_path("firefox-esr").unwrap_or_else(|| tool("firefox"))
}

/// A loopback port that nothing listens on, and that this process has not handed out lately.
///
/// It lies below the range of outgoing connections, so none of them takes it while its server restarts.
pub fn free_port() -> u16 {
    const FIRST: u32 = 16_000;
    const COUNT: u32 = 16_000;
    static NEXT: LazyLock<AtomicU32> = LazyLock::new(|| AtomicU32::new(fastrand::u32(..COUNT)));
    (0..COUNT)
        .map(|_| (FIRST + NEXT.fetch_add(1, Ordering::Relaxed) % COUNT) as u16)
        .find(|&port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok())
        .expect("a loopback port is free")
}
