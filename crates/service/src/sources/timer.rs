//! Waits for the next look at a source: soon after a failure, and otherwise when the schedule says.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use jiff::Timestamp;

use super::Schedule;

const MAX_PAUSE: Duration = Duration::from_secs(10 * 60);

/// Waits for the next look at a source. The first look begins when the timer is made.
pub struct Timer {
    schedule: Schedule,
    backoff: ExponentialBuilder,
    pauses: ExponentialBackoff,
    due: Option<Timestamp>,
}

impl Timer {
    /// Each look may be tried again this often, after pauses that double from 1 s to 10 minutes, plus jitter.
    pub fn new(schedule: Schedule, retries: usize) -> Self {
        let backoff = ExponentialBuilder::new().with_max_delay(MAX_PAUSE).with_max_times(retries).with_jitter();
        Self { due: schedule.after(Timestamp::now()), schedule, backoff, pauses: backoff.build() }
    }

    /// How long to pause before another try, unless the retries are spent or the next look is due first.
    pub fn retry_pause(&mut self) -> Option<Duration> {
        self.pauses.next().filter(|&pause| self.due.is_none_or(|due| Timestamp::now() + pause < due))
    }

    /// Waits until the next look is due. It is false at once if there is no schedule.
    pub async fn wait_for_next(&mut self) -> bool {
        let Some(due) = self.due else { return false };
        // A little at a time, since tokio's timer stands still while a laptop sleeps and the clock does not.
        while let Ok(left) = Duration::try_from(Timestamp::now().duration_until(due))
            && !left.is_zero()
        {
            tokio::time::sleep(left.min(Duration::from_secs(30))).await;
        }
        self.due = self.schedule.after(Timestamp::now());
        self.pauses = self.backoff.build();
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retries_end_when_they_are_spent_or_the_next_look_is_due() {
        let tries = |mut timer: Timer| std::iter::from_fn(|| timer.retry_pause()).count();
        assert_eq!(tries(Timer::new(Schedule::default(), 3)), 3);
        assert_eq!(tries(Timer::new(Schedule::every(Duration::from_millis(900)), usize::MAX)), 0);
        // The fifth pause lasts from 16 to 32 s.
        assert!((4..=5).contains(&tries(Timer::new(Schedule::every(Duration::from_secs(30)), usize::MAX))));
    }
}
