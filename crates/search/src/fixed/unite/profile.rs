//! How weak a state is, judged by its distances to landmarks that are spread over the far part of the board.

use crate::fixed::executor::Executor;
use crate::fixed::landmarks::{GROUP, Landmarks};
use crate::fixed::layer::{Layer, Tag};
use crate::fixed::packed::PackedGraph;
use crate::fixed::tuning::{landmark_offset, near_percent_of_passes};
use crate::vector::{Bits, Kernel, Vector};

pub(in crate::fixed) const LANDMARKS: usize = 64;
pub(super) const WORDS: usize = LANDMARKS / 4;
/// The states whose profiles one task works out.
const TASK: usize = 256;

/// For each landmark, a cost that grows as the square of the distance, scaled so that the sum fits 16 bits. A word holds four.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(in crate::fixed) struct Profile(pub [u64; WORDS]);

impl Profile {
    /// The bytes that [`of_regions`](Self::of_regions) holds, and needs meanwhile.
    pub fn bytes_of_regions(graph: &PackedGraph) -> usize {
        Landmarks::bytes(graph) + 2 * graph.len() * size_of::<Self>()
    }

    /// The profile of each region.
    pub fn of_regions(graph: &PackedGraph, executor: Executor<'_>) -> Vec<Self> {
        let colors = graph.colors.len();
        let landmarks = Landmarks::new(graph, LANDMARKS / GROUP, graph.len() * near_percent_of_passes(colors) / 100);
        let groups: [_; LANDMARKS / GROUP] = std::array::from_fn(|group| landmarks.distances(group, executor));
        let offset = landmarks.units(landmark_offset(colors)) as u64;
        let cost = |region: usize, landmark: usize| {
            let distances = &groups[landmark / GROUP];
            // Every state holds the start, so no longer distance matters.
            let distance = distances[region].0[landmark % GROUP].min(distances[0].0[landmark % GROUP]) as u64;
            distance * (distance + offset)
        };
        let scale = (65_000 << 40) / (0..LANDMARKS).map(|landmark| cost(0, landmark)).sum::<u64>().max(1);
        let profile =
            |region| Self::new(std::array::from_fn(|landmark| ((cost(region, landmark) * scale) >> 40) as u16));
        (0..graph.len()).map(profile).collect()
    }

    pub fn new(costs: [u16; LANDMARKS]) -> Self {
        let word = |[a, b, c, d]: [u16; 4]| u64::from(a) | u64::from(b) << 16 | u64::from(c) << 32 | u64::from(d) << 48;
        Self(std::array::from_fn(|at| word(costs.as_chunks().0[at])))
    }

    #[inline(always)]
    pub fn cost(&self, landmark: usize) -> u16 {
        (self.0[landmark / 4] >> (landmark % 4 * 16)) as u16
    }

    /// The profile of the union of two states.
    #[inline(always)]
    fn unite<V: Vector>(&mut self, other: &Self) {
        for (own, other) in self.0.chunks_exact_mut(V::WORDS).zip(other.0.chunks_exact(V::WORDS)) {
            own.copy_from_slice(V::load(own).min_u16(V::load(other)).words());
        }
    }

    /// The higher, the farther the state is from a win.
    #[inline(always)]
    fn weakness<V: Vector>(&self) -> u16 {
        let mut sums = V::none();
        for words in self.0.chunks_exact(V::WORDS) {
            sums = sums.add_words(V::load(words));
        }
        sum_of_costs(sums.words().iter().sum())
    }
}

/// The sum of the four costs in `word`. No sum passes 16 bits, so the product gathers all four in its top ones.
#[inline(always)]
pub(super) fn sum_of_costs(word: u64) -> u16 {
    (word.wrapping_mul(0x0001_0001_0001_0001) >> 48) as u16
}

/// The profiles of some states. It keeps its memory for the next ones.
#[derive(Default)]
pub(in crate::fixed) struct Profiles {
    /// It may be longer than `weakness`.
    profiles: Vec<Profile>,
    weakness: Vec<u16>,
}

impl Profiles {
    pub fn all(&self) -> &[Profile] {
        &self.profiles[..self.weakness.len()]
    }

    pub fn weakness(&self) -> &[u16] {
        &self.weakness
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.profiles[..])
    }

    /// Works out those of these `states` of `layer` from those of all `regions`, and of the layer's `parents` if known.
    pub fn fill(
        &mut self,
        regions: &[Profile],
        layer: &Layer,
        states: &[u32],
        parents: Option<(&Layer, &[Profile])>,
        executor: Executor<'_>,
    ) {
        let before_window = if parents.is_none() { &regions[..layer.start] } else { &[] };
        let common = Profile::new(std::array::from_fn(|landmark| {
            before_window.iter().fold(regions[0].cost(landmark), |least, region| least.min(region.cost(landmark)))
        }));
        if self.profiles.capacity() < states.len() {
            self.profiles = Vec::new();
            self.profiles = layer.pages.list(2 * states.len());
        }
        executor.lengthen(&mut self.profiles, states.len(), common);
        self.weakness.resize(states.len(), 0);
        let mut tasks: Vec<_> = self.profiles.chunks_mut(TASK).zip(self.weakness.chunks_mut(TASK)).collect();
        executor.for_each_chunk(&mut tasks, 1, |index, task| {
            let ((profiles, weakness), regions) = (&mut task[0], &regions[layer.start..]);
            executor.run(Fill { regions, common, layer, states: &states[index * TASK..], parents, profiles, weakness });
        });
    }
}

/// A state's profile is the least of those of its regions.
struct Fill<'a> {
    /// From the start of the layer's window on.
    regions: &'a [Profile],
    /// That of the regions before the window, if there are no `parents`.
    common: Profile,
    layer: &'a Layer,
    states: &'a [u32],
    parents: Option<(&'a Layer, &'a [Profile])>,
    profiles: &'a mut [Profile],
    weakness: &'a mut [u16],
}

impl Kernel for Fill<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { regions, common, layer, states, parents, profiles, weakness } = self;
        // The regions of the last parent, which the next child most likely shares.
        let (mut counted, mut last_parent) = (vec![0; layer.words], usize::MAX);
        for ((&state, stored), weakness) in states.iter().zip(profiles).zip(weakness) {
            let (row, mut known) = (layer.row(state as usize), &common);
            if let Some((parents, profiles)) = parents {
                let parent = Tag(row[0]).parent_move().parent();
                if std::mem::replace(&mut last_parent, parent) != parent {
                    for (counted, word) in counted.iter_mut().zip(parents.words_from(parent, layer.start)) {
                        *counted = word;
                    }
                }
                known = &profiles[parent];
            }
            let mut profile = *known;
            for (word, (&held, &counted)) in row[1..].iter().zip(&counted).enumerate() {
                for bit in Bits(held & !counted) {
                    profile.unite::<V>(&regions[word * 64 + bit]);
                }
            }
            *stored = profile;
            *weakness = profile.weakness::<V>();
        }
    }
}
