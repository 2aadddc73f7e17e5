//! Cleaning up after a process that runs no destructors: statics, Ctrl-C and SIGKILL.

use std::ffi::OsStr;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// A shell that runs one command when its input closes: when this is dropped, or this process dies.
#[derive(Debug)]
pub(crate) struct Cleanup(Child);

impl Cleanup {
    /// Will kill the process group that `leader` began.
    pub(crate) fn for_group(leader: u32) -> Self {
        Self::new(r#"kill -s KILL -- "-$1""#, leader.to_string().as_ref())
    }

    /// Will remove `folder`. A server that is being killed may write once more, hence the second try.
    pub(crate) fn for_folder(folder: &Path) -> Self {
        Self::new(r#"rm -rf -- "$1" || { sleep 2; rm -rf -- "$1"; }"#, folder.as_os_str())
    }

    fn new(command: &str, subject: &OsStr) -> Self {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("read -r _; {command}"), "cleanup"]).arg(subject).process_group(0);
        Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("sh runs"))
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        // Waiting closes the shell's input first.
        self.0.wait().ok();
    }
}
