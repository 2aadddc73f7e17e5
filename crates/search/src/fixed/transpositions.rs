//! The transposition table of depth-first IDA*: the states already searched, and with how many paid moves to spend.

use crate::allocation::Pages;
use crate::budget::Budget;

/// The entries that one state may take.
const WAYS: usize = 2;
const FIRST_BUCKETS: usize = 1 << 8;

/// Its size doubles up to a fixed limit, so that an easy board does not pay for clearing gigabytes.
pub(super) struct Transpositions {
    /// Each entry is its moves to spend, 0 if it is free, and then the whole state: a hash alone could prove a falsehood.
    entries: Vec<u64>,
    stride: usize,
    max_buckets: usize,
    stored: usize,
}

/// Spreads states evenly over the high bits.
pub(super) fn hash(state: &[u64]) -> u64 {
    let mix = |hash: u64, &word: &u64| {
        let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
        (product >> 64) as u64 ^ product as u64
    };
    state.iter().fold(0, mix).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

impl Transpositions {
    /// A table for states of `words` words, which never holds more than `bytes`.
    pub fn new(words: usize, bytes: usize) -> Self {
        let stride = words + 1;
        // While it grows, the old table of half the size is held too.
        let max_buckets = (bytes / 3 * 2 / (WAYS * stride * 8)).max(1);
        let halvings = (max_buckets / FIRST_BUCKETS).max(1).ilog2();
        Self { entries: vec![0; (max_buckets >> halvings) * WAYS * stride], stride, max_buckets, stored: 0 }
    }

    /// Whether `state` needs a search with `budget` paid moves, which is at least 1. If so, it counts as searched.
    ///
    /// That is sound because a pass either finishes every state that it entered, or is the table's last.
    pub fn enter(&mut self, state: &[u64], budget: usize) -> bool {
        let (stride, budget) = (self.stride, budget as u64);
        let bucket = ((u128::from(hash(state)) * self.buckets() as u128) >> 64) as usize;
        let (deep, recent) = self.entries[bucket * WAYS * stride..][..WAYS * stride].split_at_mut(stride);
        if let Some(entry) = [&mut *deep, &mut *recent].into_iter().find(|entry| entry[1..] == *state) {
            let is_larger = budget > entry[0];
            entry[0] = entry[0].max(budget);
            return is_larger;
        }
        // The first way keeps the state with the most search below it, and the second takes whatever comes.
        let entry = if budget >= deep[0] {
            recent.copy_from_slice(deep);
            deep
        } else {
            recent
        };
        entry[0] = budget;
        entry[1..].copy_from_slice(state);
        self.stored += 1;
        true
    }

    fn buckets(&self) -> usize {
        self.entries.len() / (WAYS * self.stride)
    }

    /// If the search is stopped meanwhile, it forgets the entries that it has not moved yet.
    pub fn grow_if_full(&mut self, budget: Budget<'_>) {
        if self.stored <= self.buckets() || self.buckets() * 2 > self.max_buckets {
            return;
        }
        let larger = Pages::for_use(2 * size_of_val(&self.entries[..]), budget.memory()).zeros(self.entries.len() * 2);
        let old = std::mem::replace(&mut self.entries, larger);
        self.stored = 0;
        for entries in old.chunks(self.stride << 12).take_while(|_| !budget.is_spent()) {
            for entry in entries.chunks_exact(self.stride).filter(|entry| entry[0] > 0) {
                self.enter(&entry[1..], entry[0] as usize);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Transpositions;
    use crate::budget::tests::Unlimited;

    #[test]
    fn only_a_larger_budget_searches_a_state_again() {
        let mut table = Transpositions::new(2, 1 << 20);
        assert_eq!([3, 3, 2, 4, 4].map(|budget| table.enter(&[1, 2], budget)), [true, false, false, true, false]);
    }

    #[test]
    fn a_stopped_search_spends_no_work_on_moving_entries() {
        let (limits, mut table) = (Unlimited::default(), Transpositions::new(1, 1 << 20));
        (1..2000).for_each(|state| _ = table.enter(&[state], 1));
        limits.budget().stop.stop();
        table.grow_if_full(limits.budget());
        assert_eq!(table.stored, 0);
    }

    #[test]
    fn a_full_table_forgets_states_and_never_confuses_them() {
        let mut table = Transpositions::new(1, 100_000);
        for state in 1..100_000 {
            table.grow_if_full(Unlimited::default().budget());
            assert!(table.enter(&[state], 1));
        }
        assert!((50_000..=100_000).contains(&size_of_val(&table.entries[..])));
    }
}
