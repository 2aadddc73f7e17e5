//! How fast a batch is being answered.

use serde::{Deserialize, Serialize};

/// The rate is taken over one to two of these, in milliseconds.
const WINDOW_MS: u64 = 60_000;
const MIN_WINDOW_MS: u64 = 1000;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Sample {
    at_ms: u64,
    outcomes: u64,
}

/// The count of a batch's outcomes at three moments, by the workers' clocks.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pace {
    older: Sample,
    newer: Sample,
    last: Sample,
}

impl Pace {
    pub fn note_outcome(&mut self, at_ms: u64) {
        self.last.outcomes += 1;
        let is_after_a_pause = at_ms.saturating_sub(self.last.at_ms) > WINDOW_MS;
        self.last.at_ms = self.last.at_ms.max(at_ms);
        if self.last.at_ms - self.newer.at_ms >= WINDOW_MS {
            self.older = if is_after_a_pause { self.last } else { self.newer };
            self.newer = self.last;
        }
        // The outcomes of the first pack were all made before the window opens.
        if self.older.at_ms == self.last.at_ms {
            self.older = self.last;
        }
    }

    pub fn last_at_ms(&self) -> u64 {
        self.last.at_ms
    }

    /// Whether an outcome came in the last minute.
    pub fn is_recent(&self, now_ms: u64) -> bool {
        now_ms.saturating_sub(self.last.at_ms) < WINDOW_MS
    }

    /// Outcomes a second, unless the first came only a moment ago.
    pub fn per_second(&self, now_ms: u64) -> Option<f64> {
        let window = now_ms.saturating_sub(self.older.at_ms);
        let outcomes = if self.is_recent(now_ms) { self.last.outcomes - self.older.outcomes } else { 0 };
        (self.last.outcomes > 0 && window >= MIN_WINDOW_MS).then(|| outcomes as f64 * 1000.0 / window as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_that_of_the_last_minutes() {
        let mut pace = Pace::default();
        let mut now = 1_000_000;
        let mut run = |seconds: u64, per_second: u64| {
            for _ in 0..seconds {
                now += 1000;
                (0..per_second).for_each(|_| pace.note_outcome(now));
            }
            pace.per_second(now).map(f64::round)
        };
        let rates = [run(100, 0), run(10, 20), run(200, 10), run(100, 0), run(5, 7)];
        assert_eq!(rates, [None, Some(20.0), Some(10.0), Some(0.0), Some(7.0)]);
    }
}
