//! Chooses the children that a guided beam keeps.

use super::guide::Guide;
use super::states::States;
use crate::fixed::executor::Executor;
use crate::fixed::landmarks::Distances;
use crate::fixed::layer::ParentMove;
use crate::fixed::tuning::{GUIDED_SHORTLIST, RIVALS};
use crate::vector::{Kernel, Vector};

/// The children whose distances one task finds.
const TASK: usize = 1024;

/// Up to `width` of the `children` of `parents`, the most promising first. They are ranks, as [`States::fill`] gives.
///
/// A child is left out if a better one is as near to every landmark of the first group, which spans the board. That
/// proves nothing, but it keeps the beam from filling with variants of one state.
pub(super) fn select(
    guide: &Guide,
    parents: &States,
    mut children: Vec<u64>,
    width: usize,
    executor: Executor<'_>,
) -> Vec<ParentMove> {
    let shortlist = width.saturating_mul(GUIDED_SHORTLIST);
    if children.len() > shortlist {
        children.select_nth_unstable(shortlist);
        children.truncate(shortlist);
    }
    children.sort_unstable();
    let moves: Vec<ParentMove> = children.into_iter().map(|rank| ParentMove(rank as u32)).collect();
    let (mut distances, words_of) = (vec![Distances::FAR; moves.len()], guide.words_within(&parents.window));
    executor.for_each_chunk(&mut distances, TASK, |first, distances| {
        for (distances, &step) in distances.chunks_mut(1).zip(&moves[first..]) {
            parents.distances_after(guide, step, words_of[step.color()], distances);
        }
    });
    executor.run(KeepVaried { moves, distances, width, executor })
}

struct KeepVaried<'a> {
    moves: Vec<ParentMove>,
    distances: Vec<Distances>,
    width: usize,
    executor: Executor<'a>,
}

impl Kernel for KeepVaried<'_> {
    type Output = Vec<ParentMove>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<ParentMove> {
        let Self { mut moves, mut distances, width, executor } = self;
        let mut kept = 0;
        'children: for child in 0..moves.len() {
            if kept == width || (child % TASK == TASK - 1 && executor.budget.is_spent()) {
                break;
            }
            let own = distances[child];
            let (best, rest) = distances[..kept].split_at(kept.min(RIVALS));
            for rivals in [&rest[rest.len().saturating_sub(RIVALS)..], best] {
                for rival in rivals.iter().rev() {
                    if !own.lead::<V>(rival).any() {
                        continue 'children;
                    }
                }
            }
            moves[kept] = moves[child];
            distances[kept] = own;
            kept += 1;
        }
        moves[..kept].to_vec()
    }
}
