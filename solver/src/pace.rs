//! How many jobs to fetch ahead: enough to hide the broker's round trip, and too few to keep any from an idle worker.

use std::time::Duration;

/// The work to have in hand, in seconds.
const AHEAD: f64 = 0.1;
/// One long solve must not hide a thousand quick ones that follow it.
const MAX_SAMPLE: f64 = 1.0;
/// The solves that the mean covers, and the jobs that may be fetched ahead for each solve seen so far.
const MEMORY: u32 = 16;
/// Every job fetched ahead becomes a suspect if the worker keeps dying.
const MAX_AHEAD: usize = 256;
/// Packs that take longer than this, in seconds, would keep the next one waiting until it is handed back.
const QUICK_PACK: f64 = 0.55;

#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    mean_seconds: f64,
    samples: u32,
}

impl Pace {
    pub fn record(&mut self, solve: Duration) {
        self.samples = self.samples.saturating_add(1);
        let seconds = solve.as_secs_f64().min(MAX_SAMPLE);
        self.mean_seconds += (seconds - self.mean_seconds) / f64::from(self.samples.min(MEMORY));
    }

    /// The unacked deliveries to allow: one a thread when boards are slow, or nothing is known of them.
    pub fn prefetch(&self, threads: usize) -> u16 {
        let ahead = threads * (AHEAD / self.mean_seconds.max(1e-5)) as usize;
        let earned = self.samples.saturating_mul(MEMORY) as usize;
        (threads + ahead.min(earned).min(MAX_AHEAD.max(16 * threads))).try_into().unwrap_or(u16::MAX)
    }

    /// The same for packs. One more for each thread covers the time from a pack's end to its ack. They can be large,
    /// so even the quickest are not fetched far ahead.
    pub fn pack_prefetch(&self, threads: u16) -> u16 {
        let is_quick = self.samples > 0 && self.mean_seconds < QUICK_PACK;
        if is_quick { self.prefetch(threads.into()).clamp(2 * threads, 4 * threads) } else { threads }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prefetch_after(runs: &[(usize, u64)]) -> u16 {
        let mut pace = Pace::default();
        for &(count, micros) in runs {
            (0..count).for_each(|_| pace.record(Duration::from_micros(micros)));
        }
        pace.prefetch(2)
    }

    #[test]
    fn only_quick_boards_are_fetched_ahead() {
        assert_eq!(prefetch_after(&[]), 2);
        assert_eq!(prefetch_after(&[(1, 10)]), 18);
        assert_eq!(prefetch_after(&[(100, 10)]), 258);
        assert_eq!(prefetch_after(&[(100, 9_000)]), 24);
        assert_eq!(prefetch_after(&[(100, 10), (3, 60_000_000)]), 2);
        assert_eq!(prefetch_after(&[(3, 60_000_000), (200, 10)]), 258);
    }
}
