//! Shrinks a layer by replacing weak states with their unions.
//!
//! A larger reach is never worse. So if a union cannot win in time, none of its parts can.

mod group;
mod profile;

use self::group::{Block, Candidates, Member, UniteBlock};
use self::profile::LANDMARKS;
pub(super) use self::profile::{Profile, Profiles};
use super::executor::Executor;
use super::layer::Layer;
use super::tuning::UNION_BLOCK;
use crate::vector::{Kernel, Vector};

/// The states from which the weakness that ends the exact ones is estimated.
const RANK_SAMPLE: usize = 2048;
/// The states that vote on where a list is split.
const SPLIT_SAMPLE: usize = 32;

/// A layer of which each state stands for one or more others.
pub(super) struct United {
    /// A union has the tag of its strongest part, and may have finishing moves due.
    pub layer: Layer,
    pub profiles: Vec<Profile>,
    /// For each state that went in, the one that contains it.
    pub containers: Vec<u32>,
    /// For each state, whether it is as it went in.
    pub is_exact: Vec<bool>,
    /// No state before this one is a union.
    pub first_weak: usize,
}

/// Keeps about the `width` strongest of these `states` of `layer`, and unites others as far as `caution` allows.
pub(super) fn unite(
    layer: &Layer,
    states: &[u32],
    profiles: &Profiles,
    (width, caution): (usize, i32),
    executor: Executor<'_>,
) -> United {
    let (weakness, profiles) = (profiles.weakness(), profiles.all());
    let mut exact = u16::MAX;
    if states.len() > width {
        let mut sample: Vec<u16> = weakness.iter().step_by(states.len().div_ceil(RANK_SAMPLE) | 1).copied().collect();
        let rank = width as u64 * sample.len() as u64 / states.len() as u64;
        exact = *sample.select_nth_unstable(rank as usize).1;
    }
    let (mut strong, mut containers) = (layer.pages.filled(0, states.len()), layer.pages.filled(0, states.len()));
    let (mut weak, mut first_weak) = (layer.pages.filled(Member { place: 0, weakness: 0, group: 0 }, states.len()), 0);
    for (place, &weakness) in weakness.iter().enumerate() {
        strong[first_weak] = place as u32;
        containers[place] = first_weak as u32;
        weak[place - first_weak] = Member { place: place as u32, weakness, group: 0 };
        first_weak += usize::from(weakness < exact);
    }
    weak.truncate(states.len() - first_weak);
    strong.truncate(first_weak);
    let blocks = unite_in_blocks(&mut weak, &Candidates { layer, states, profiles, exact, caution }, executor);

    let count = first_weak + blocks.iter().map(|block| block.profiles.len()).sum::<usize>();
    let gather_rows = || {
        let mut data = layer.pages.list(count * layer.stride());
        strong.iter().for_each(|&place| data.extend_from_slice(layer.row(states[place as usize] as usize)));
        let (mut members, mut is_exact) = (weak.iter(), vec![true; first_weak]);
        for block in &blocks {
            for member in members.by_ref().take(block.members) {
                containers[member.place as usize] = is_exact.len() as u32 + u32::from(member.group);
            }
            data.extend_from_slice(&block.unions.data);
            is_exact.extend_from_slice(&block.is_exact);
        }
        (Layer { data, ..layer.like() }, is_exact)
    };
    let gather_profiles = || {
        let mut gathered = layer.pages.list(count);
        gathered.extend(strong.iter().map(|&place| profiles[place as usize]));
        blocks.iter().for_each(|block| gathered.extend_from_slice(&block.profiles));
        gathered
    };
    let ((layer, is_exact), profiles) = executor.join(blocks.len() > 1, gather_rows, gather_profiles);
    United { layer, profiles, containers, is_exact, first_weak }
}

/// Comparing all pairs would take quadratic time, so `members` are first split into blocks of like profiles.
///
/// If the search is stopped meanwhile, some blocks are missing.
fn unite_in_blocks(members: &mut [Member], candidates: &Candidates<'_>, executor: Executor<'_>) -> Vec<Block> {
    if members.len() <= UNION_BLOCK {
        return vec![executor.run(UniteBlock { members, candidates })];
    }
    if executor.budget.is_spent() {
        return Vec::new();
    }
    let middle = executor.run(SplitByLandmark { members, profiles: candidates.profiles });
    let (near, far) = members.split_at_mut(middle);
    let (mut near, far) = executor.join(
        true,
        || unite_in_blocks(near, candidates, executor),
        || unite_in_blocks(far, candidates, executor),
    );
    near.extend(far);
    near
}

/// Moves the members that are nearer than most to the landmark in which they differ most to the front, and counts them.
struct SplitByLandmark<'a> {
    members: &'a mut [Member],
    profiles: &'a [Profile],
}

impl Kernel for SplitByLandmark<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self) -> usize {
        let Self { members, profiles } = self;
        let sample: [u32; SPLIT_SAMPLE] = std::array::from_fn(|at| members[members.len() / SPLIT_SAMPLE * at].place);
        let (mut sums, mut squares) = ([0u64; LANDMARKS], [0u64; LANDMARKS]);
        for place in sample {
            for landmark in 0..LANDMARKS {
                let cost = profiles[place as usize].cost(landmark);
                sums[landmark] += u64::from(cost);
                squares[landmark] += u64::from(u32::from(cost) * u32::from(cost));
            }
        }
        let variance = |&landmark: &usize| squares[landmark] * SPLIT_SAMPLE as u64 - sums[landmark] * sums[landmark];
        let landmark = (0..LANDMARKS).max_by_key(variance).unwrap_or(0);

        let key = |place: u32| u64::from(profiles[place as usize].cost(landmark)) << 32 | u64::from(place);
        let (median, mut front) = (*sample.map(key).select_nth_unstable(SPLIT_SAMPLE / 2).1, 0);
        for at in 0..members.len() {
            let is_near = key(members[at].place) < median;
            // Swapping every member avoids a branch that would often be mispredicted.
            members.swap(front, at);
            front += usize::from(is_near);
        }
        front
    }
}
