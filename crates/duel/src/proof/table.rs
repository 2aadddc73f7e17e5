//! The transposition table. An entry holds its whole key, so it cannot give a false hit.

use super::set::Set;

const FIRST_BUCKETS: usize = 1 << 9;

/// Some free regions, which of them touch each territory, and the territories' colors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key<const W: usize> {
    pub regions: Set<W>,
    pub frontiers: [Set<W>; 2],
    pub colors: [u8; 2],
}

impl<const W: usize> Key<W> {
    #[inline(always)]
    fn hash(&self) -> usize {
        let mut hash = u64::from(u16::from_le_bytes(self.colors));
        for word in [self.regions, self.frontiers[0], self.frontiers[1]].iter().flat_map(|set| set.0) {
            hash = (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        }
        (hash >> 32) as usize
    }
}

/// What is proven of how much the mover will gain.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub least: i32,
    pub most: i32,
}

#[derive(Clone, Copy)]
struct Entry<const W: usize> {
    key: Key<W>,
    bounds: Bounds,
}

impl<const W: usize> Entry<W> {
    /// No position with no regions is looked up.
    const VACANT: Self = Self {
        key: Key { regions: Set::EMPTY, frontiers: [Set::EMPTY; 2], colors: [0; 2] },
        bounds: Bounds { least: 0, most: 0 },
    };
}

/// Buckets of two entries. It doubles as it fills, so a small search stays in the processor's cache.
pub struct Table<const W: usize> {
    buckets: Vec<[Entry<W>; 2]>,
    added: usize,
    max_buckets: usize,
}

impl<const W: usize> Table<W> {
    pub fn new(memory: usize) -> Self {
        // While it grows, the old buckets and the new are both held.
        let max_buckets = (memory / 3 * 2 / size_of::<[Entry<W>; 2]>()).max(1);
        let buckets = vec![[Entry::VACANT; 2]; 1 << FIRST_BUCKETS.min(max_buckets).ilog2()];
        Self { buckets, added: 0, max_buckets }
    }

    pub fn is_empty(&self) -> bool {
        self.added == 0
    }

    #[inline(always)]
    fn place(&self, key: &Key<W>) -> usize {
        key.hash() & (self.buckets.len() - 1)
    }

    #[inline(always)]
    pub fn get(&self, key: &Key<W>) -> Option<Bounds> {
        self.buckets[self.place(key)].iter().find(|entry| entry.key == *key).map(|entry| entry.bounds)
    }

    /// Adds `bounds` to what is known of `key`.
    pub fn record(&mut self, key: Key<W>, bounds: Bounds) {
        let place = self.place(&key);
        if let Some(Entry { bounds: known, .. }) = self.buckets[place].iter_mut().find(|entry| entry.key == key) {
            known.least = known.least.max(bounds.least);
            known.most = known.most.min(bounds.most);
            return;
        }
        self.insert(Entry { key, bounds });
        self.added += 1;
        if self.added > self.buckets.len() && 2 * self.buckets.len() <= self.max_buckets {
            self.grow();
        }
    }

    /// The first of a bucket is the entry with most regions, which cost most to find. The second is the latest.
    fn insert(&mut self, entry: Entry<W>) {
        let place = self.place(&entry.key);
        let [costliest, latest] = &mut self.buckets[place];
        *latest = entry;
        if latest.key.regions.count() >= costliest.key.regions.count() {
            std::mem::swap(costliest, latest);
        }
    }

    fn grow(&mut self) {
        let larger = vec![[Entry::VACANT; 2]; 2 * self.buckets.len()];
        for entry in std::mem::replace(&mut self.buckets, larger).into_iter().flatten() {
            if !entry.key.regions.is_empty() {
                self.insert(entry);
            }
        }
    }
}
