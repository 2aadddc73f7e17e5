//! Deciding which of a submission's jobs were lost to a purge or a deleted queue, and must be sent again.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::{Duration, Instant, SystemTime};

use floodq_common::Job;

use crate::queue_watch::QueueWatch;

/// Nothing counts as lost while outcomes come: the rest may be in the log, still unread.
const QUIET: Duration = Duration::from_secs(3);
const MOST_NOTES: usize = 4096;

#[derive(Debug)]
pub(super) struct LostJobs {
    /// The places that are being sent again.
    pub to_resend: Range<u64>,
    /// When the broker had confirmed how many boards, oldest first.
    confirmed: VecDeque<(SystemTime, u64)>,
    /// The longest time limit of any job, or `None` once a job has named none.
    time_limit: Option<Duration>,
    /// The boards that an earlier run sent. They may have been lost long ago, so their time limits are not waited out.
    sent_earlier: u64,
    last_outcome: Instant,
    last_check: Instant,
}

impl LostJobs {
    pub fn new(sent_earlier: u64) -> Self {
        let (now, time_limit) = (Instant::now(), Some(Duration::ZERO));
        Self {
            to_resend: 0..0,
            confirmed: VecDeque::new(),
            time_limit,
            sent_earlier,
            last_outcome: now,
            last_check: now,
        }
    }

    pub fn note_job(&mut self, job: &Job) {
        let limits = self.time_limit.zip(job.time_limit_ms.map(Duration::from_millis));
        self.time_limit = limits.map(|(longest, limit)| longest.max(limit));
    }

    /// An outcome has come, or may have come unseen.
    pub fn postpone(&mut self) {
        self.last_outcome = Instant::now();
    }

    /// Looks whether any of the `unshown` boards, which are all confirmed, are lost. If so it sets `to_resend`.
    pub fn check(&mut self, queues: &QueueWatch, unshown: Range<u64>) -> bool {
        // A caller that was away has not been reading the log.
        if std::mem::replace(&mut self.last_check, Instant::now()).elapsed() > QUIET / 3 {
            self.postpone();
        }
        if !self.to_resend.is_empty() {
            return false;
        }
        if self.confirmed.back().is_none_or(|&(_, boards)| boards < unshown.end) {
            self.confirmed.push_back((SystemTime::now(), unshown.end));
            self.confirmed.drain(..self.confirmed.len().saturating_sub(MOST_NOTES));
        }
        let confirmed_before = |time_limit| {
            let moment = queues.lost_before(time_limit)?;
            self.confirmed.iter().rev().find(|&&(at, _)| at <= moment).map(|&(_, boards)| boards)
        };
        let earlier = confirmed_before(Some(Duration::ZERO)).map(|boards| boards.min(self.sent_earlier));
        let lost = unshown.start..confirmed_before(self.time_limit).max(earlier).unwrap_or(0);
        if lost.is_empty() || self.last_outcome.elapsed() < QUIET {
            return false;
        }
        (self.to_resend, self.sent_earlier) = (lost, 0);
        self.confirmed.clear();
        true
    }
}
