//! The jobs of a batch that have an outcome. A job can have several, so they must be told apart to be counted.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::log_line::Address;

/// Jobs without an index take a range each. Past this many ranges some are forgotten, and may be counted twice.
const MOST_RANGES: usize = 50_000;

/// A set of jobs, held as ranges of their indexes. A hash of the id stands in for a missing index.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct JobSet {
    /// From the first number of each range to its last.
    ranges: BTreeMap<u64, u64>,
    len: u64,
}

impl JobSet {
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn range_count(&self) -> usize {
        self.ranges.len()
    }

    /// Keeps only the count.
    pub fn forget_members(&mut self) {
        self.ranges.clear();
    }

    /// Adds the job of an outcome, and says whether it is new.
    pub fn insert(&mut self, job: &Address) -> bool {
        self.insert_number(job.index.unwrap_or_else(|| Digest::of(job.id.as_bytes()).0 as u64))
    }

    fn insert_number(&mut self, number: u64) -> bool {
        let first = match self.ranges.range(..=number).next_back() {
            Some((_, &last)) if number <= last => return false,
            Some((&first, &last)) if last + 1 == number => first,
            _ => number,
        };
        let last = number.checked_add(1).and_then(|next| self.ranges.remove(&next)).unwrap_or(number);
        self.ranges.insert(first, last);
        if self.ranges.len() > MOST_RANGES {
            self.ranges.pop_first();
        }
        self.len += 1;
        true
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn it_counts_as_a_plain_set_does() {
        let (mut random, mut set, mut plain) = (fastrand::Rng::with_seed(1), JobSet::default(), HashSet::new());
        for number in (0..5000).map(|_| random.u64(..300)).chain([u64::MAX, u64::MAX - 1, u64::MAX]) {
            assert_eq!(set.insert_number(number), plain.insert(number));
        }
        assert_eq!((set.len(), set.range_count()), (302, 2));
    }
}
