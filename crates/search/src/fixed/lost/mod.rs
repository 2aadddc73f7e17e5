//! What searches have learned: states that are *lost*, which means that they cannot win with the paid moves left.
//!
//! A larger reach is never worse, so a state that lies inside a lost one is lost too.

mod index;

use self::index::{Index, Lookup};
use super::executor::Executor;
use super::layer::Layer;
use super::memory::{Memory, Reservation};

/// The states of one lookup. More share the tables of a leaf better, and fewer stay in the cache.
const LOOKUP: usize = 4096;

pub(super) struct Lost {
    /// By the number of paid moves that are too few.
    by_moves: Vec<Index>,
    reservation: Reservation,
}

impl Lost {
    pub fn new(memory: &Memory) -> Self {
        Self { by_moves: Vec::new(), reservation: memory.reserve(0) }
    }

    /// The sets that cannot win in 0 paid moves, in 1, and so on.
    pub fn into_sets(self) -> Vec<Layer> {
        self.by_moves.into_iter().map(|index| index.sets).collect()
    }

    pub fn clear(&mut self) {
        self.by_moves.clear();
        self.reservation.resize(0);
    }

    /// Whether any state is known to be lost with `moves` paid moves.
    pub fn knows(&self, moves: usize) -> bool {
        self.by_moves.get(moves).is_some_and(|index| !index.sets.is_empty())
    }

    /// The bytes that [`add`](Self::add) needs for a while.
    pub fn bytes_to_add(&self, moves: usize, states: &Layer) -> usize {
        3 * (states.bytes() + self.by_moves.get(moves).map_or(0, |index| index.sets.bytes()))
    }

    /// Takes note that no state of `states` can win in `moves` paid moves.
    pub fn add(&mut self, moves: usize, states: Layer, executor: Executor<'_>) {
        if states.is_empty() {
            return;
        }
        if self.by_moves.len() <= moves {
            self.by_moves.resize_with(moves + 1, Index::default);
        }
        let old = std::mem::take(&mut self.by_moves[moves]);
        let others = self.reservation.bytes() - old.bytes();
        let sets = if old.sets.is_empty() { states } else { Layer::merged(&[&states, &{ old }.sets]) };
        self.by_moves[moves] = Index::new(&sets, executor);
        self.reservation.resize(others + self.by_moves[moves].bytes());
    }

    /// For each of the `states` of `layer`, whether it is known to be lost with `moves` paid moves.
    ///
    /// If the search is stopped meanwhile, fewer are.
    pub fn find(&self, moves: usize, layer: &Layer, states: &[u32], executor: Executor<'_>) -> Vec<bool> {
        let mut found = vec![false; states.len()];
        if self.knows(moves) {
            let (index, chunk) = (&self.by_moves[moves], executor.even_chunk(states.len(), LOOKUP));
            executor.for_each_chunk(&mut found, chunk, |first, found| {
                if first == 0 || !executor.budget.is_spent() {
                    executor.run(Lookup { index, layer, states: &states[first..][..found.len()], found });
                }
            });
        }
        found
    }

    /// Keeps those `states` of `layer` that are not known to be lost with `moves` paid moves.
    pub fn retain_open(&self, moves: usize, layer: &Layer, states: &mut Vec<u32>, executor: Executor<'_>) {
        if self.knows(moves) {
            let mut found = self.find(moves, layer, states, executor).into_iter();
            states.retain(|_| found.next() == Some(false));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::tests::Unlimited;
    use crate::vector::SimdLevel;

    /// Random sets in a window, which hold each region with a chance that falls along it.
    fn random_layer(random: &mut fastrand::Rng, window: std::ops::Range<usize>, count: usize, edge: f64) -> Layer {
        let mut layer = Layer::new(&window);
        layer.data = vec![0; count * layer.stride()];
        for (state, region) in (0..count).flat_map(|state| window.clone().map(move |region| (state, region))) {
            let (holds, bit) = (random.f64() < 0.5 + (edge - region as f64) / 40.0, region - window.start);
            layer.row_mut(state)[1 + bit / 64] |= u64::from(holds) << (bit % 64);
        }
        layer
    }

    #[test]
    fn a_state_is_lost_just_if_a_lost_set_contains_it() {
        let (limits, mut random) = (Unlimited::default(), fastrand::Rng::with_seed(1));
        let sets = [random_layer(&mut random, 70..150, 1500, 100.0), random_layer(&mut random, 33..140, 700, 98.0)];
        let mut states = random_layer(&mut random, 5..700, 900, 100.0);
        states.row_mut(0)[1..].copy_from_slice(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
        let whole = |layer: &Layer| -> Vec<Vec<u64>> {
            (0..layer.len()).map(|state| layer.words_from(state, 0).take(12).collect()).collect()
        };
        let all_sets: Vec<_> = sets.iter().flat_map(whole).collect();
        let is_inside =
            |state: &Vec<u64>| all_sets.iter().any(|set| state.iter().zip(set).all(|(own, set)| own & !set == 0));
        let expected: Vec<bool> = whole(&states).iter().map(is_inside).collect();
        assert!((50..850).contains(&expected.iter().filter(|&&is_lost| is_lost).count()));
        for level in SimdLevel::available() {
            let (mut lost, executor) = (Lost::new(&Memory::default()), Executor { level, budget: limits.budget() });
            sets.iter().for_each(|sets| lost.add(3, sets.clone(), executor));
            let all: Vec<u32> = (0..900).collect();
            assert_eq!(lost.find(3, &states, &all, executor), expected);
            assert_eq!(lost.find(3, &states, &all[..9], executor), expected[..9]);
            assert!(!lost.find(4, &states, &all, executor).contains(&true));
        }
    }
}
