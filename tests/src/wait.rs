//! Waiting for a condition.

use std::time::{Duration, Instant};

/// How long any wait lasts before it fails. It only has to tell a slow machine from a hang.
pub const TIMEOUT: Duration = Duration::from_secs(180);

/// The pauses between tries: short at first, and never so short that they load the machine.
fn pauses() -> impl Iterator<Item = Duration> {
    let start = Instant::now();
    std::iter::repeat_with(move || start.elapsed())
        .take_while(|&waited| waited < TIMEOUT)
        .map(|waited| (waited / 10).clamp(Duration::from_millis(5), Duration::from_millis(200)))
}

/// Tries until `attempt` gives something. `what` completes "gave up waiting for ...".
#[track_caller]
pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    for pause in pauses() {
        match attempt() {
            Some(found) => return found,
            None => std::thread::sleep(pause),
        }
    }
    panic!("gave up waiting for {what} after {TIMEOUT:?}")
}

/// Tries until `condition` holds.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || condition().then_some(()));
}

/// [`wait_for`], for an attempt that awaits.
pub async fn wait_for_async<T>(what: &str, mut attempt: impl AsyncFnMut() -> Option<T>) -> T {
    for pause in pauses() {
        match attempt().await {
            Some(found) => return found,
            None => tokio::time::sleep(pause).await,
        }
    }
    panic!("gave up waiting for {what} after {TIMEOUT:?}")
}
