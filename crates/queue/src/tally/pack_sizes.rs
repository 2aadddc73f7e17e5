//! The sizes of the packs that were last sent to a queue. Those that still wait in it are the newest.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

const MOST_RUNS: usize = 2000;

/// Runs of packs of one size, oldest first: the jobs in each pack, and how many packs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct PackSizes(VecDeque<(u64, u64)>);

impl PackSizes {
    pub fn push(&mut self, jobs: u64) {
        match self.0.back_mut() {
            Some((size, packs)) if *size == jobs => *packs += 1,
            _ => self.0.push_back((jobs, 1)),
        }
        if self.0.len() > MOST_RUNS {
            self.0.pop_front();
        }
    }

    /// The jobs in the newest `packs`. Any whose size is no longer known count as the mean of the others.
    pub fn jobs_in_newest(&self, packs: u32) -> u64 {
        let (packs, mut known, mut jobs) = (u64::from(packs), 0, 0u64);
        for &(size, run) in self.0.iter().rev() {
            let taken = run.min(packs - known);
            (known, jobs) = (known + taken, jobs.saturating_add(size.saturating_mul(taken)));
        }
        jobs.saturating_mul(packs).checked_div(known).unwrap_or(packs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_packs_are_those_that_wait() {
        let mut sizes = PackSizes::default();
        assert_eq!(sizes.jobs_in_newest(3), 3);
        [5, 1000, 1000, 15].into_iter().for_each(|jobs| sizes.push(jobs));
        assert_eq!([0, 1, 2, 4, 8].map(|packs| sizes.jobs_in_newest(packs)), [0, 15, 1015, 2020, 4040]);
    }
}
