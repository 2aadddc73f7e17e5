//! Drops each state that another of its layer contains. A larger reach is never worse, so the optimum survives.
//!
//! This is also the transposition table of a breadth-first pass: of equal states, only the first stays.

mod across;
mod block;
mod order;
mod table;

use super::layer::Layer;
use super::team::Team;
use crate::vector::MAX_LANES;

/// The states that are compared all against all. It is the same on every vector path, and so is the order of the result.
const BLOCK: usize = MAX_LANES;

/// Removes the dominated states. If the search is stopped meanwhile, some of them stay.
pub(super) fn sift(layer: &mut Layer, team: Team<'_>) {
    let (stride, is_large) = (layer.stride(), layer.len() > BLOCK);
    let kept = order::sift_in_blocks(&mut layer.data, stride, team);
    layer.data.truncate(kept);
    if is_large {
        across::sift(layer, team);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::budget::tests::Unlimited;
    use crate::vector::Path;

    #[test]
    fn exactly_the_maximal_sets_stay() {
        let mut random = fastrand::Rng::with_seed(7);
        for (count, words, varying) in [(1, 1, 5), (9, 1, 4), (300, 2, 12), (513, 3, 14), (4000, 1, 15), (3000, 7, 40)]
        {
            let bits: Vec<usize> = (0..varying).map(|_| random.usize(..words * 64)).collect();
            let mut layer = Layer::new(&(0..words * 64));
            for _ in 0..count {
                let mut row = vec![0; words + 1];
                for _ in 0..varying / 2 {
                    let bit = bits[random.usize(..varying)];
                    row[1 + bit / 64] |= 1 << (bit % 64);
                }
                layer.data.extend(row);
            }
            let sets: BTreeSet<&[u64]> = layer.rows().collect();
            let within = |a: &[u64], b: &[u64]| a != b && a.iter().zip(b).all(|(a, b)| a & !b == 0);
            let maximal: Vec<&[u64]> = sets.iter().copied().filter(|a| !sets.iter().any(|b| within(a, b))).collect();
            for path in Path::available() {
                let mut sifted = layer.clone();
                sift(&mut sifted, Team { path, budget: Unlimited::default().budget() });
                let mut kept: Vec<&[u64]> = sifted.rows().collect();
                kept.sort_unstable();
                assert_eq!(kept, maximal, "{count} sets on {}", path.name());
            }
        }
    }
}
