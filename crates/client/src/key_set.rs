//! Sets of a batch's jobs, which stay small however large the batch is.

use floodq_queue::{Digest, short_text};
use rangemap::RangeSet;
use serde::{Deserialize, Serialize};

/// Keys from here on are hashes.
const FIRST_HASH: u64 = 1 << 62;

/// The number that stands for a job in its batch: its index, or a hash of its id if it has none.
pub(crate) fn key_of(index: Option<u64>, id: &str) -> u64 {
    match index {
        Some(index @ ..FIRST_HASH) => index,
        _ => hashed_key(&format!("{index:?}{}", short_text(id))),
    }
}

pub(crate) fn hashed_key(text: &str) -> u64 {
    FIRST_HASH | (Digest::of(text.as_bytes()).short() % FIRST_HASH)
}

/// A set of numbers, kept as ranges.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct KeySet(RangeSet<u64>);

impl KeySet {
    /// The numbers below `end`.
    pub fn below(end: u64) -> Self {
        Self((end > 0).then_some(0..end).into_iter().collect())
    }

    pub fn len(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    pub fn range_count(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, key: u64) -> bool {
        self.0.contains(&key)
    }

    pub fn insert(&mut self, key: u64) {
        self.0.insert(key..key + 1);
    }

    /// Says whether `key` was in the set.
    pub fn remove(&mut self, key: u64) -> bool {
        let was_in = self.contains(key);
        if was_in {
            self.0.remove(key..key + 1);
        }
        was_in
    }

    pub fn first(&self) -> Option<u64> {
        self.0.first().map(|range| range.start)
    }

    /// The lowest number from `from` on that is not in the set.
    pub fn first_free(&self, from: u64) -> u64 {
        self.0.get(&from).map_or(from, |range| range.end)
    }

    /// The number after the highest index in the set.
    pub fn end_of_indexes(&self) -> u64 {
        self.0.iter().rev().find(|range| range.start < FIRST_HASH).map_or(0, |range| range.end)
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    #[must_use]
    pub fn with(mut self, other: &Self) -> Self {
        self.add_all(other);
        self
    }

    #[must_use]
    pub fn without(mut self, other: &Self) -> Self {
        for range in other.0.iter() {
            self.0.remove(range.clone());
        }
        self
    }
}
