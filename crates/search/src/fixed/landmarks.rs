//! Landmarks: regions that are spread over the far part of the board. Beams and passes judge a state by its distances
//! to them.
//!
//! Distances are *soft*: a region is nearer than its steps say when several colors lead on from it, since more games
//! then fit some path. All arithmetic is on integers, so the results are the same on every machine.

use std::array::from_fn;
use std::cmp::Reverse;

use super::executor::Executor;
use super::packed::PackedGraph;
use super::tuning::{BLEND_PERCENT, MIN_STEP_PERCENT};
use crate::vector::{Kernel, Vector};

/// The landmarks whose distances are found and stored together.
pub(super) const GROUP: usize = 32;
/// No distance is larger, so a square takes 26 bits.
const MAX_DISTANCE: i16 = 8000;
/// The distance of a region that no sweep has reached yet. Adding a step to it does not overflow.
const FAR: i16 = 32_000;
/// The most units in one step. The square of a blend must fit 16 bits.
const MAX_STEP: usize = 96;
/// Marks the last neighbor of each color in [`Landmarks::neighbors`].
const ENDS_COLOR: u32 = 1 << 31;

/// The distances to one group of landmarks.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Distances(pub [i16; GROUP]);

impl Distances {
    pub const FAR: Self = Self([MAX_DISTANCE; GROUP]);

    /// The smaller of each pair.
    #[inline(always)]
    pub fn min(mut self, other: &Self) -> Self {
        for (own, &other) in self.0.iter_mut().zip(&other.0) {
            *own = other.min(*own);
        }
        self
    }

    /// The larger of each and `least`.
    #[inline(always)]
    fn at_least(mut self, least: i16) -> Self {
        for own in &mut self.0 {
            *own = least.max(*own);
        }
        self
    }

    pub fn is_zero(&self) -> bool {
        self.0 == [0; GROUP]
    }

    #[inline(always)]
    fn words(&self) -> &[u64; GROUP / 4] {
        // Vectors add no meaning to the order of their numbers, so that of the bytes does not matter.
        wide::bytemuck::cast_ref(&self.0)
    }

    /// A vector that is empty unless some distance is less than that of `other`.
    #[inline(always)]
    pub fn lead<V: Vector>(&self, other: &Self) -> V {
        let mut lead = V::none();
        for (own, other) in self.words().chunks_exact(V::WORDS).zip(other.words().chunks_exact(V::WORDS)) {
            lead = lead | V::load(other).saturating_sub_u16(V::load(own));
        }
        lead
    }

    /// An eighth of the sum of the squares, for up to 16 groups.
    #[inline(always)]
    pub fn sum_of_squares<V: Vector>(groups: &[Self]) -> u32 {
        // Each half of a word gets at most 64 squares of 26 bits, so none carries into the other.
        let mut sums = V::none();
        for group in groups {
            for words in group.words().chunks_exact(V::WORDS) {
                sums = sums.add_words(V::load(words).square_pairs());
            }
        }
        let mut sum = 0u64;
        for &word in (sums & V::splat(u32::MAX.into())).add_words(sums.shift_down(32)).words() {
            sum = sum.wrapping_add(word);
        }
        (sum / 8) as u32
    }

    /// A smooth minimum: as [`min`](Self::min), less up to a quarter of `blend` where the two are within `blend`.
    ///
    /// `inverse` is 16,384 over `blend`.
    #[inline(always)]
    fn soft_min(mut self, other: &Self, blend: u16, inverse: u16) -> Self {
        for (own, &other) in self.0.iter_mut().zip(&other.0) {
            let overlap = blend.saturating_sub(own.abs_diff(other));
            *own = other.min(*own).wrapping_sub(scaled(overlap.wrapping_mul(overlap), inverse) as i16);
        }
        self
    }
}

/// `value` times a fraction of 65,536.
#[inline(always)]
fn scaled(value: u16, fraction: u16) -> u16 {
    (u32::from(value).wrapping_mul(u32::from(fraction)) >> 16) as u16
}

pub(super) struct Landmarks {
    /// The first group spans the board. The others follow from the farthest to the nearest, which is reached first.
    regions: Vec<u32>,
    /// The units in one step, while distances are found.
    step: usize,
    /// All regions by their distance from two landmarks that lie far apart.
    orders: [Vec<u32>; 2],
    /// Region `r` has `neighbors[offsets[r]..offsets[r + 1]]`, sorted by color.
    offsets: Vec<u32>,
    neighbors: Vec<u32>,
}

impl Landmarks {
    /// The bytes that they hold, and that finding the distances of one group takes.
    pub fn bytes(graph: &PackedGraph) -> usize {
        graph.len() * (size_of::<Distances>() + 48)
    }

    /// Chooses `groups` of them, each as far from the others as can be, and past the `near` regions nearest the start.
    pub fn new(graph: &PackedGraph, groups: usize, near: usize) -> Self {
        let step = (FAR as usize / (graph.depth() + 2)).clamp(1, MAX_STEP);
        let mut landmarks =
            Self { regions: Vec::new(), step, orders: Default::default(), offsets: vec![0], neighbors: Vec::new() };
        for region in 0..graph.len() {
            let first = landmarks.neighbors.len();
            landmarks.neighbors.extend(graph.neighbors(region).filter(|&next| next != region).map(|next| next as u32));
            let (own, color) = (&mut landmarks.neighbors[first..], |region: u32| graph.color_of[region as usize]);
            own.sort_unstable_by_key(|&next| color(next));
            for at in 0..own.len() {
                let ends_color = own.get(at + 1).is_none_or(|&next| color(next) != color(own[at]));
                own[at] |= u32::from(ends_color) * ENDS_COLOR;
            }
            landmarks.offsets.push(landmarks.neighbors.len() as u32);
        }

        let mut nearest = vec![i16::MAX; graph.len()];
        for chosen in 0..groups * GROUP {
            let most = nearest[near..].iter().fold(0, |most, &steps| steps.max(most));
            let region = nearest.iter().rposition(|&steps| steps == most).expect("some region has the most");
            if chosen < landmarks.orders.len() {
                landmarks.orders[chosen] = landmarks.spread(region, &mut vec![i16::MAX; graph.len()]);
            }
            landmarks.spread(region, &mut nearest);
            landmarks.regions.push(region as u32);
        }
        landmarks.regions[GROUP..].sort_unstable_by_key(|&region| Reverse(region));
        landmarks
    }

    #[inline(always)]
    fn neighbors(&self, region: usize) -> &[u32] {
        &self.neighbors[self.offsets[region] as usize..self.offsets[region + 1] as usize]
    }

    /// Lowers the `steps` of each region to those from `source`. Returns the regions that changed, the nearest first.
    fn spread(&self, source: usize, steps: &mut [i16]) -> Vec<u32> {
        let (mut queue, mut visited) = (vec![source as u32], 0);
        steps[source] = 0;
        while let Some(&region) = queue.get(visited) {
            let further = steps[region as usize].saturating_add(1).min(FAR);
            for next in self.neighbors(region as usize).iter().map(|next| next & !ENDS_COLOR) {
                if further < steps[next as usize] {
                    steps[next as usize] = further;
                    queue.push(next);
                }
            }
            visited += 1;
        }
        queue
    }

    /// The units of [`distances`](Self::distances) in so many steps.
    pub fn units(&self, steps: usize) -> usize {
        steps * self.step / (FAR / MAX_DISTANCE) as usize
    }

    /// Each region's soft distances to one group.
    pub fn distances(&self, group: usize, executor: Executor<'_>) -> Vec<Distances> {
        executor.run(Sweeps { landmarks: self, group })
    }
}

/// The fast sweeping method: updates every region from its neighbors, in orders that cross the board in all directions.
struct Sweeps<'a> {
    landmarks: &'a Landmarks,
    group: usize,
}

impl Kernel for Sweeps<'_> {
    type Output = Vec<Distances>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<Distances> {
        let Self { landmarks, group } = self;
        let (count, step) = (landmarks.offsets.len() - 1, landmarks.step as i16);
        let blend = (landmarks.step * BLEND_PERCENT / 100).max(1) as u16;
        let inverse = (1 << 14) / blend;
        let mut distances = vec![Distances([FAR; GROUP]); count];
        for (lane, &region) in landmarks.regions[group * GROUP..][..GROUP].iter().enumerate() {
            distances[region as usize].0[lane] = 0;
        }
        let least_step = (landmarks.step * MIN_STEP_PERCENT / 100) as i16;
        let [first, second] = [0, 1].map(|order| Some(&landmarks.orders[order]));
        // Regions are numbered by their distance from the start, which is the order of the first and the last sweep.
        let sweeps = [(None, true), (second, true), (second, false), (first, true), (first, false), (None, true)];
        for (order, is_backward) in sweeps {
            for at in 0..count {
                let at = if is_backward { count - 1 - at } else { at };
                let region = order.map_or(at, |order| order[at] as usize);
                let far = Distances([FAR; GROUP]);
                let (mut soft, mut hard, mut of_color) = (far, far, far);
                for &next in landmarks.neighbors(region) {
                    of_color = of_color.min(&distances[(next & !ENDS_COLOR) as usize]);
                    // Only the nearest of a color counts. A branch here would often be mispredicted.
                    let far_at_end = (next as i32 >> 31) as i16 & FAR;
                    soft = soft.soft_min(&of_color.at_least(far_at_end ^ FAR), blend, inverse);
                    hard = hard.min(&of_color);
                    of_color = of_color.at_least(far_at_end);
                }
                // However many colors lead on, a step costs something.
                let found = from_fn(|lane| soft.0[lane].wrapping_add(step).max(hard.0[lane].wrapping_add(least_step)));
                distances[region] = Distances(found).min(&distances[region]);
            }
        }
        for distance in distances.iter_mut().flat_map(|distances| &mut distances.0) {
            *distance >>= (FAR / MAX_DISTANCE).ilog2();
        }
        distances
    }
}
