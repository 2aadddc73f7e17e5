//! How far a blob is from each landmark. Blobs with like profiles lie in like places, and are about as strong.

use super::bit_set::BitSet;

const LANDMARKS: usize = 64;

/// The cost of a landmark that is as far away as the graph's radius. Twice as far must still fit a profile, or nearly.
const COST_AT_RADIUS: u64 = 3000;
/// The farthest landmarks decide how many moves are left, so cost rises steeply with distance.
const COST_POWER: u32 = 5;

/// Regions that are spread evenly over a graph.
#[derive(Default)]
pub(super) struct Landmarks<const W: usize> {
    regions: BitSet<W>,
    /// For each of these regions, its place in a profile.
    places: Vec<u8>,
    distance_costs: Vec<i16>,
}

/// For each landmark, a cost that rises with its distance from a blob.
#[derive(Clone, Copy)]
pub(super) struct Profile([i16; LANDMARKS]);

impl<const W: usize> Landmarks<W> {
    /// Each landmark is as far from the earlier ones as can be. `balls[r][v]` has the regions within `r` steps of `v`.
    pub fn choose(balls: &[Vec<BitSet<W>>], all: BitSet<W>) -> Self {
        let (mut regions, mut places) = (BitSet::<W>::EMPTY, vec![0; all.len()]);
        for balls in balls.iter().rev() {
            let mut far = regions.iter().fold(all, |far, landmark| far - balls[landmark]);
            while let Some(region) = far.first().filter(|_| regions.len() < LANDMARKS) {
                places[region] = regions.len() as u8;
                regions.insert(region);
                far = far - balls[region];
            }
        }
        let radius = balls.iter().position(|balls| balls.contains(&all)).unwrap_or(1).max(1) as u64;
        let cost = |distance: u64| (COST_AT_RADIUS * distance.pow(COST_POWER)).div_ceil(radius.pow(COST_POWER));
        let costs = (0..=balls.len() as u64).map(|distance| i16::try_from(cost(distance)).unwrap_or(i16::MAX));
        Self { regions, places, distance_costs: costs.collect() }
    }

    /// The profile of the blob that has these `rings`.
    pub fn profile(&self, rings: &[BitSet<W>]) -> Profile {
        let mut costs = [0; LANDMARKS];
        for (pair, &cost) in rings.windows(2).zip(&self.distance_costs[1..]) {
            for region in ((pair[1] - pair[0]) & self.regions).iter() {
                costs[usize::from(self.places[region])] = cost;
            }
        }
        Profile(costs)
    }
}

impl Profile {
    /// The profile of the union of two blobs.
    pub fn united(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|landmark| self.0[landmark].min(other.0[landmark])))
    }

    pub fn weakness(&self) -> i32 {
        self.0.iter().map(|&cost| i32::from(cost)).sum()
    }
}

/// Orders `places` so that each aligned run of a power of two, from `leaf` up, holds like `profiles`. Each run is split
/// by the landmark that varies most in a sample of it.
pub(super) fn sort_by_likeness(places: &mut [u32], profiles: &[Profile], leaf: usize) {
    const SAMPLE: usize = 16;
    if places.len() <= leaf {
        return;
    }
    let (mut sums, mut squares) = ([0i64; LANDMARKS], [0i64; LANDMARKS]);
    for at in 0..SAMPLE {
        for (landmark, &cost) in profiles[places[at * places.len() / SAMPLE] as usize].0.iter().enumerate() {
            sums[landmark] += i64::from(cost);
            squares[landmark] += i64::from(cost).pow(2);
        }
    }
    let variance = |&landmark: &usize| squares[landmark] * SAMPLE as i64 - sums[landmark].pow(2);
    let landmark = (0..LANDMARKS).max_by_key(variance).unwrap_or(0);
    sort_by_rank(places, |place| profiles[place].0[landmark].into());
    let (near, far) = places.split_at_mut(places.len().next_power_of_two() / 2);
    sort_by_likeness(near, profiles, leaf);
    sort_by_likeness(far, profiles, leaf);
}

/// Sorts `places` by a `rank` that is not negative. Ties go by place, so every standard library gives the same order.
pub(super) fn sort_by_rank(places: &mut [u32], rank: impl Fn(usize) -> i32) {
    let mut keys = Vec::from_iter(places.iter().map(|&place| (rank(place as usize) as u64) << 32 | u64::from(place)));
    keys.sort_unstable();
    places.iter_mut().zip(keys).for_each(|(place, key)| *place = key as u32);
}
