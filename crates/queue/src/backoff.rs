//! The pauses between attempts to connect.

use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

/// Pauses that double from 0.1 s to 5 s, with jitter so that workers do not all return at once.
#[derive(Debug)]
pub struct Backoff {
    pauses: ExponentialBackoff,
    connected_at: Option<Instant>,
}

impl Default for Backoff {
    fn default() -> Self {
        // Jitter can double a pause.
        let pauses = ExponentialBuilder::new().with_min_delay(Self::FIRST / 2).with_max_delay(Self::MAX_PAUSE / 2);
        Self { pauses: pauses.with_jitter().without_max_times().build(), connected_at: None }
    }
}

impl Backoff {
    const FIRST: Duration = Duration::from_millis(100);
    pub(crate) const MAX_PAUSE: Duration = Duration::from_secs(5);

    /// Waits out the next pause.
    pub async fn wait(&mut self) {
        tokio::time::sleep(self.next_pause()).await;
    }

    pub(crate) fn note_connected(&mut self) {
        self.connected_at = Some(Instant::now());
    }

    fn next_pause(&mut self) -> Duration {
        // Only a connection that lasted starts the pauses over: one that fails at once must not spin.
        if self.connected_at.take().is_some_and(|since| since.elapsed() > Self::MAX_PAUSE) {
            *self = Self::default();
        }
        self.pauses.next().unwrap_or(Self::MAX_PAUSE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_to_a_ceiling_until_a_connection_lasts() {
        let mut backoff = Backoff::default();
        let pauses = Vec::from_iter((0..100).map(|_| backoff.next_pause()));
        assert!(pauses[0] <= Backoff::FIRST && pauses.iter().all(|&pause| pause <= Backoff::MAX_PAUSE));
        backoff.note_connected();
        assert!(backoff.next_pause() >= Backoff::MAX_PAUSE / 2);
        backoff.connected_at = Some(Instant::now() - 2 * Backoff::MAX_PAUSE);
        assert!(backoff.next_pause() <= Backoff::FIRST);
    }
}
