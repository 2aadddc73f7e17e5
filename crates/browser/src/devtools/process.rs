//! The browser's process and its temporary folder, neither of which outlives us.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::connection::Connection;
use super::folders::Folders;
use super::{find_program, transport};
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
    // On Windows, Chrome and Edge would otherwise start again as a process that we cannot reach.
    "--do-not-de-elevate",
    "--edge-skip-compat-layer-relaunch",
];

/// Any local user can control a browser through a debugging port, but not through a pipe. Windows could pass the pipes
/// only as inherited handles, which the standard library does not offer.
const HAS_PIPES: bool = cfg!(unix);
/// The browser reads calls from descriptor 3 and writes answers to 4. A shell moves its input and output there.
const MOVE_PIPES: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#;
const MAX_LOG_BYTES: usize = 1 << 16;
const EXIT_POLL: Duration = Duration::from_millis(50);
/// How long the last words of a browser that failed may take to arrive.
const LOG_WAIT: Duration = Duration::from_secs(2);

/// A running browser. Dropping it ends every process of the browser and removes its temporary folder.
pub(crate) struct Process {
    browser: Child,
    program: PathBuf,
    /// The start of its standard error.
    log: watch::Receiver<String>,
    cleaner: Option<Child>,
    _temporary: TempDir,
    pub(super) is_snap: bool,
}

impl Process {
    /// Starts a browser with these further `arguments`. Only one that `is_controlled` speaks the DevTools protocol.
    pub fn start(options: &Options, is_controlled: bool, arguments: &[&str]) -> Result<Self, Fault> {
        let program = find_program(options.browser.as_deref())?;
        let folders = Folders::of(&program);
        let cannot_make = |error| Fault::Launch(format!("cannot make its profile folder: {error}"));
        let temporary = folders.temporary().map_err(cannot_make)?;
        let profile = match &options.browser_profile {
            Some(_) if !HAS_PIPES => return Err(Fault::NoPipes),
            Some(name) => folders.kept(name).map_err(cannot_make)?,
            None => temporary.path().into(),
        };

        let mut command = browser_command(&program, is_controlled);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.display()));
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
        let browser = command.args(arguments).stderr(Stdio::piped()).spawn();
        let mut browser = browser.map_err(|error| Fault::Launch(format!("{}: {error}", program.display())))?;

        let (written, log) = watch::channel(String::new());
        if let Some(stderr) = browser.stderr.take() {
            std::thread::spawn(move || read_log(stderr, &written));
        }
        let cleaner = platform::cleaner(&browser, temporary.path());
        Ok(Self { browser, program, log, cleaner, _temporary: temporary, is_snap: folders.is_snap() })
    }

    pub(super) async fn connect(&mut self) -> Result<Connection, Fault> {
        if let Some((to_browser, from_browser)) = self.browser.stdin.take().zip(self.browser.stdout.take()) {
            return Ok(transport::over_pipes(to_browser, from_browser));
        }
        let socket_in = |log: &String| {
            log.lines()
                .find_map(|line| line.strip_prefix("DevTools listening on "))
                .map(|socket| socket.trim().to_owned())
        };
        let announced = self.log.wait_for(|log| socket_in(log).is_some()).await.ok().and_then(|log| socket_in(&log));
        match announced {
            Some(socket) => transport::over_socket(&socket).await.map_err(Fault::Launch),
            None => Err(self.failure().await),
        }
    }

    /// Waits for the browser to end by itself, and says whether it ended well.
    pub async fn exit(&mut self) -> bool {
        loop {
            match self.browser.try_wait() {
                Ok(None) => sleep(EXIT_POLL).await,
                ended => return ended.is_ok_and(|status| status.is_some_and(|status| status.success())),
            }
        }
    }

    /// Why the browser has ended before it could be used.
    pub async fn failure(&mut self) -> Fault {
        let _ = timeout(LOG_WAIT, async { while self.log.changed().await.is_ok() {} }).await;
        Fault::Launch(explain(&self.program, &self.log.borrow()))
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

fn browser_command(program: &Path, is_controlled: bool) -> Command {
    let mut command;
    if is_controlled && HAS_PIPES {
        command = without_settings(Path::new("/bin/sh"));
        command.args(["-c", MOVE_PIPES]).arg(program).arg("--remote-debugging-pipe");
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
    } else {
        command = without_settings(program);
        command.args(is_controlled.then_some("--remote-debugging-port=0"));
        command.stdin(Stdio::null()).stdout(Stdio::null());
    }
    command
}

/// floodq's variables hold the broker's password and the server's token, which a page must never come near.
fn without_settings(program: &Path) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().to_ascii_uppercase().starts_with(b"FLOODQ_") {
            command.env_remove(name);
        }
    }
    command
}

/// Reads to the end, so that the pipe never fills.
fn read_log(stderr: ChildStderr, log: &watch::Sender<String>) {
    for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
        if log.borrow().len() < MAX_LOG_BYTES {
            log.send_modify(|log| log.extend([&String::from_utf8_lossy(&line), "\n"]));
        }
    }
}

fn explain(program: &Path, log: &str) -> String {
    let mentions = |words: &[&str]| words.iter().any(|word| log.contains(word));
    if mentions(&["Missing X server", "$DISPLAY", "Wayland display"]) {
        "there is no display to show its window on".into()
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
    const MAX_TMPDIR_BYTES: usize = 56;

    /// Puts the browser's processes in one group, and its temporary files in `folder`.
    pub(super) fn confine(command: &mut Command, folder: &Path) {
        command.process_group(0).env("CHROME_CONFIG_HOME", folder);
        if folder.as_os_str().len() <= MAX_TMPDIR_BYTES {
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
        let mut shell = super::without_settings(Path::new("/bin/sh"));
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
