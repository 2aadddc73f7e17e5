//! The browser's process and its temporary folder, neither of which outlives us.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use tokio::sync::oneshot;

use super::folders::Folders;
use crate::error::Fault;
use crate::options::Options;

const FLAGS: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-breakpad",
    "--disable-dev-shm-usage",
    "--disable-features=Translate,OptimizationHints,MediaRouter,NetworkTimeServiceQuerying,AutofillServerCommunication",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--force-color-profile=srgb",
    "--password-store=basic",
    "--use-mock-keychain",
    "--window-size=1280,1100",
];

const EXIT_POLL: Duration = Duration::from_millis(50);

/// A running browser. Dropping it ends every process of the browser and removes its temporary folder.
pub(super) struct Process {
    browser: Child,
    cleaner: Option<Child>,
    _temporary: TempDir,
    /// Whether the browser is a snap, which can open only some files.
    pub is_snap: bool,
}

impl Process {
    /// Starts a browser with these further `arguments`. Also gives the address of its DevTools socket.
    pub(super) async fn start(options: &Options, arguments: &[&str]) -> Result<(Self, String), Fault> {
        let program = options.program()?;
        let folders = Folders::of(&program);
        let cannot_make = |error| Fault::Launch(format!("cannot make its profile folder: {error}"));
        let temporary = folders.temporary().map_err(cannot_make)?;
        let profile = match &options.browser_profile {
            Some(name) => folders.kept(name).map_err(cannot_make)?,
            None => temporary.path().into(),
        };

        let mut command = Command::new(&program);
        command.args(FLAGS).arg("--remote-debugging-port=0").arg(format!("--user-data-dir={}", profile.display()));
        if options.headed {
            // Without a graphics card WebGL then falls back to software, as it does in a headless browser.
            command.args(["--ignore-gpu-blocklist", "--enable-unsafe-swiftshader"]);
        } else {
            command.args(["--headless", "--disable-gpu", "--hide-scrollbars", "--mute-audio"]);
        }
        if options.no_sandbox {
            command.arg("--no-sandbox");
        }
        platform::confine(&mut command, temporary.path());
        let browser = command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut browser = browser.map_err(|error| Fault::Launch(format!("{}: {error}", program.display())))?;

        let (announce, announced) = oneshot::channel();
        if let Some(log) = browser.stderr.take() {
            std::thread::spawn(move || read_log(log, announce));
        }
        let cleaner = platform::cleaner(&browser, temporary.path());
        let process = Self { cleaner, browser, _temporary: temporary, is_snap: folders.is_snap() };
        let address = announced.await.unwrap_or_else(|_| Err(String::new()));
        Ok((process, address.map_err(|log| Fault::Launch(explain(&program, &log)))?))
    }

    /// Waits for the browser to end by itself.
    pub(super) async fn exit(&mut self) {
        while matches!(self.browser.try_wait(), Ok(None)) {
            tokio::time::sleep(EXIT_POLL).await;
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes the cleaner's input. It goes first, while the browser's process id cannot be reused.
        if let Some(cleaner) = &mut self.cleaner {
            let _ = cleaner.wait();
        }
        let _ = self.browser.kill();
        let _ = self.browser.wait();
    }
}

/// Sends the socket's address, or the log if the browser ends without one. Reads on, so that the pipe never fills.
fn read_log(log: ChildStderr, announce: oneshot::Sender<Result<String, String>>) {
    let mut lines = BufReader::new(log).split(b'\n').map_while(Result::ok);
    let mut said = String::new();
    let address = lines.by_ref().find_map(|line| {
        let line = String::from_utf8_lossy(&line);
        if said.len() < 1 << 16 {
            said.extend([&line, "\n"]);
        }
        line.strip_prefix("DevTools listening on ").map(|address| address.trim().to_owned())
    });
    let _ = announce.send(address.ok_or(said));
    lines.for_each(drop);
}

fn explain(program: &Path, log: &str) -> String {
    let mentions = |words: &[&str]| words.iter().any(|word| log.contains(word));
    if mentions(&["Missing X server", "$DISPLAY", "Wayland display"]) {
        "there is no display for --headed".into()
    } else if mentions(&["ProcessSingleton", "SingletonLock", "existing browser session"]) {
        "another browser is using its profile".into()
    } else if mentions(&["No usable sandbox", "SUID sandbox", "move to new namespace"]) {
        "its sandbox cannot run here; in a container, pass --no-sandbox".into()
    } else {
        let last = log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it said nothing");
        format!("{} ended at once: {last:.300}", program.display())
    }
}

#[cfg(unix)]
mod platform {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    use super::{Child, Command, Path, Stdio};

    /// Chromium keeps a socket 46 bytes below TMPDIR, and a socket's path may have about 104.
    const LONGEST_TMPDIR: usize = 56;

    /// Puts the browser's processes in one group, and its temporary files in `folder`.
    pub(super) fn confine(command: &mut Command, folder: &Path) {
        command.process_group(0).env("CHROME_CONFIG_HOME", folder);
        if folder.as_os_str().len() <= LONGEST_TMPDIR {
            command.env("TMPDIR", folder);
        }
        // Chromium refuses to run as root with its sandbox, and we have just made this folder.
        if folder.metadata().is_ok_and(|folder| folder.uid() == 0) {
            command.arg("--no-sandbox");
        }
    }

    /// A shell that cleans up when its input closes, which happens however we end: SIGKILL too.
    pub(super) fn cleaner(browser: &Child, folder: &Path) -> Option<Child> {
        const SCRIPT: &str = r#"trap '' HUP INT TERM; read -r _; kill -s KILL -- "-$1"
            rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }"#;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "floodq-cleaner"]).arg(browser.id().to_string()).arg(folder);
        shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
    }
}

#[cfg(not(unix))]
mod platform {
    use super::{Child, Command, Path};

    pub(super) fn confine(_: &mut Command, _: &Path) {}

    pub(super) fn cleaner(_: &Child, _: &Path) -> Option<Child> {
        None
    }
}
