//! Drops states that another of their layer contains. A larger reach is never worse, so the optimum survives.
//!
//! This is also the transposition table of a breadth-first pass: of equal states, only the first stays.
//!
//! Comparing all pairs would take quadratic time. But a state differs from one that contains it in few regions, so
//! splitting a layer by regions into small blocks keeps most such pairs together, and a second split by other regions
//! catches most of the rest. A pair that is missed costs a little time and never the proof.

mod block;
mod few;

use self::block::PruneBlock;
use self::few::{FEW, PruneFew};
use super::executor::Executor;
use super::layer::Layer;
use super::split::Split;
use crate::vector::MAX_LANES;

/// The states that are compared all against all. It is the same on every vector path, and so is the result.
const BLOCK: usize = MAX_LANES;

/// A layer is split again if the last round dropped at least one state in this many.
const WORTH_ANOTHER_ROUND: usize = 6;

/// The indices of the states that stay. If the search is stopped meanwhile, more of them do.
pub(super) fn survivors(layer: &Layer, executor: Executor<'_>) -> Vec<u32> {
    let mut states = layer.pages.list(layer.len());
    states.extend(0..layer.len() as u32);
    for round in 0.. {
        let count = states.len();
        let kept = Round { layer, executor, round }.prune(&mut states);
        states.truncate(kept);
        if count <= BLOCK || count - kept < count / WORTH_ANOTHER_ROUND {
            break;
        }
    }
    states
}

/// Moves the states that have their bit in `surviving` to the front, and counts them.
#[inline(always)]
fn keep_survivors(states: &mut [u32], surviving: &[u64]) -> usize {
    let mut kept = 0;
    for index in 0..states.len() {
        states[kept] = states[index];
        kept += (surviving[index / 64] >> (index % 64)) as usize & 1;
    }
    kept
}

#[derive(Clone, Copy)]
struct Round<'a> {
    layer: &'a Layer,
    executor: Executor<'a>,
    round: u32,
}

impl Round<'_> {
    /// Moves the states that stay to the front, and counts them.
    fn prune(self, states: &mut [u32]) -> usize {
        let (Self { layer, executor, round }, count) = (self, states.len());
        if count < 2 || (count > BLOCK && executor.budget.is_spent()) {
            return count;
        }
        if count <= FEW {
            return executor.run(PruneFew { layer, states });
        }
        if count <= BLOCK {
            return executor.run(PruneBlock { layer, states });
        }
        let middle = executor.run(Split { layer, states, round });
        // The sample may have held one state over and over.
        let middle = if middle % count == 0 { count / 2 } else { middle };
        let (with, without) = states.split_at_mut(middle);
        let (with, without) = executor.join(count > 2 * BLOCK, || self.prune(with), || self.prune(without));
        states.copy_within(middle..middle + without, with);
        with + without
    }
}
