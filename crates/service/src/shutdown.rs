//! Shutdown in two stages: drain, then stop.

use std::io;

use tokio_util::sync::CancellationToken;
use tracing::info;

/// The two stages of a shutdown. The default is one that no signal reaches.
#[derive(Clone, Debug)]
pub struct Shutdown {
    /// Take no more work, and finish what is in hand.
    pub drain: CancellationToken,
    /// Give up what is in hand. Cancelling this cancels `drain` too.
    pub stop: CancellationToken,
}

impl Default for Shutdown {
    fn default() -> Self {
        let stop = CancellationToken::new();
        Self { drain: stop.child_token(), stop }
    }
}

impl Shutdown {
    /// Drains at the first SIGTERM or SIGINT, and stops at the second. A third ends the process there and then.
    ///
    /// Call it inside a tokio runtime.
    pub fn on_signals() -> io::Result<Self> {
        let (shutdown, mut signals) = (Self::default(), Signals::new()?);
        let Self { drain, stop } = shutdown.clone();
        tokio::spawn(async move {
            signals.next().await;
            info!("draining; a second signal stops at once");
            drain.cancel();
            signals.next().await;
            info!("stopping at once");
            stop.cancel();
            signals.next().await;
            std::process::exit(1);
        });
        Ok(shutdown)
    }
}

#[cfg(unix)]
struct Signals {
    terminate: tokio::signal::unix::Signal,
    interrupt: tokio::signal::unix::Signal,
}

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self { terminate: signal(SignalKind::terminate())?, interrupt: signal(SignalKind::interrupt())? })
    }

    async fn next(&mut self) {
        tokio::select! {
            Some(()) = self.terminate.recv() => {}
            Some(()) = self.interrupt.recv() => {}
            else => std::future::pending().await,
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        if self.0.recv().await.is_none() {
            std::future::pending().await
        }
    }
}
