//! Unites the states of one block: each joins the group whose union it strengthens least.

use super::profile::{Profile, WORDS, sum_of_costs};
use crate::fixed::layer::Layer;
use crate::vector::{Kernel, Scratch, Vector, words_mut};

/// A state that may be united with others.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// Its place among the [`Candidates`].
    pub place: u32,
    pub weakness: u16,
    /// Its group within its block, once that is chosen.
    pub group: u16,
}

/// The states that may be united, and how far.
pub(super) struct Candidates<'a> {
    pub layer: &'a Layer,
    pub states: &'a [u32],
    /// One for each of `states`.
    pub profiles: &'a [Profile],
    /// The weakness at which the exact states end.
    pub exact: u16,
    /// The percentage of its distance from there that the first state of a group must keep. It may be negative.
    pub caution: i32,
}

impl Candidates<'_> {
    /// The least weakness of a group whose first state has this one.
    #[inline(always)]
    fn floor(&self, first: u16) -> u16 {
        (i32::from(self.exact) + i32::from(first - self.exact) * self.caution / 100).max(0) as u16
    }
}

/// The unions of one block. Each has the tag of its strongest part.
pub(super) struct Block {
    pub members: usize,
    pub unions: Layer,
    pub profiles: Vec<Profile>,
    /// For each union, whether it has only one part.
    pub is_exact: Vec<bool>,
}

pub(super) struct UniteBlock<'a> {
    pub members: &'a mut [Member],
    pub candidates: &'a Candidates<'a>,
}

impl Kernel for UniteBlock<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<V: Vector>(self) -> Block {
        let Self { members, candidates } = self;
        // No two keys are equal, so the order does not depend on how the standard library sorts.
        members.sort_unstable_by_key(|member| u64::from(member.weakness) << 32 | u64::from(member.place));
        let (mut scratch, max_rows) = (Scratch::take(), members.len().div_ceil(4 * V::WORDS));
        let (costs, memory) = scratch.vectors::<V>(max_rows * (4 * WORDS + 3)).split_at_mut(max_rows * 4 * WORDS);
        let (numbers, gains) = memory.split_at_mut(2 * max_rows);
        let (weakness, floors) = numbers.split_at_mut(max_rows);
        let mut groups = Groups { costs: costs.as_chunks_mut().0, weakness, floors, gains, count: 0 };
        for member in members.iter_mut() {
            let profile = &candidates.profiles[member.place as usize].0;
            let group = match groups.best_for(profile) {
                Some(group) => {
                    groups.join(group, profile);
                    group
                }
                None => groups.begin(member.weakness, profile, candidates.floor(member.weakness)),
            };
            member.group = group as u16;
        }

        let (mut unions, mut parts) = (candidates.layer.like(), vec![0u16; groups.count]);
        unions.data = vec![0; groups.count * unions.stride()];
        // Going backward leaves the tag of the first.
        for member in members.iter().rev() {
            let part = candidates.layer.row(candidates.states[member.place as usize] as usize);
            let union = unions.row_mut(member.group.into());
            for (union, part) in union.iter_mut().zip(part) {
                *union |= part;
            }
            union[0] = part[0];
            parts[usize::from(member.group)] += 1;
        }
        let mut profiles = Vec::with_capacity(groups.count);
        for group in 0..groups.count {
            profiles.push(Profile(std::array::from_fn(|word| *groups.cost(group, word))));
        }
        Block { members: members.len(), unions, profiles, is_exact: parts.iter().map(|&parts| parts == 1).collect() }
    }
}

/// The profiles of the unions of a block. A row has one group for each 16-bit number of a vector.
struct Groups<'a, V> {
    /// For each row, and each word of a profile, four vectors: the `n`th has the groups that are `n`th in their word.
    costs: &'a mut [[V; 4 * WORDS]],
    weakness: &'a mut [V],
    /// The least weakness that each union may have.
    floors: &'a mut [V],
    /// How much the state at hand would strengthen each union, or the largest number if that is too much.
    gains: &'a mut [V],
    count: usize,
}

impl<V: Vector> Groups<'_, V> {
    const ROW: usize = 4 * V::WORDS;

    /// The first of the groups that `profile` strengthens least, among those that can take it.
    #[inline(always)]
    fn best_for(&mut self, profile: &[u64; WORDS]) -> Option<usize> {
        let (rows, mut least) = (self.count.div_ceil(Self::ROW), V::all());
        for row in 0..rows {
            let mut sums = [V::none(); 4];
            for (costs, &own) in self.costs[row].as_chunks::<4>().0.iter().zip(profile) {
                for (sum, costs) in sums.iter_mut().zip(costs) {
                    *sum = sum.add_words(costs.min_u16(V::splat(own)));
                }
            }
            // No sum passes 16 bits, so none carries into the next.
            let mut united = V::none();
            for sum in sums {
                let pairs = sum.add_words(sum.shift_up(32));
                united = pairs.add_words(pairs.shift_up(16)).select(V::splat(0xFFFF << 48), united.shift_down(16));
            }
            let gains = (self.weakness[row] ^ V::all()).add_words(united) ^ V::all();
            self.gains[row] = gains | (united.min_u16(self.floors[row]).equal_u16(self.floors[row]) ^ V::all());
            least = least.min_u16(self.gains[row]);
        }
        least = least.min_u16(least.shift_down(32));
        least = least.min_u16(least.shift_down(16));
        let least = least.words().iter().map(|&word| word as u16).min().filter(|&least| least < u16::MAX)?;
        for (row, gains) in self.gains[..rows].iter().enumerate() {
            let equal = gains.equal_u16(V::splat(u64::from(least) * 0x0001_0001_0001_0001));
            if equal.any() {
                let word = equal.empty_words().trailing_ones() as usize;
                return Some(row * Self::ROW + word * 4 + equal.words()[word].trailing_zeros() as usize / 16);
            }
        }
        None
    }

    /// Starts a group, and returns its number.
    #[inline(always)]
    fn begin(&mut self, weakness: u16, profile: &[u64; WORDS], floor: u16) -> usize {
        let (group, row) = (self.count, self.count / Self::ROW);
        if group % Self::ROW == 0 {
            // Places that no group has taken can never reach their floor.
            self.costs[row] = [V::none(); 4 * WORDS];
            self.weakness[row] = V::none();
            self.floors[row] = V::all();
        }
        self.count += 1;
        set_u16(self.floors, group, floor);
        set_u16(self.weakness, group, weakness);
        for (word, &own) in profile.iter().enumerate() {
            *self.cost(group, word) = own;
        }
        group
    }

    /// Adds a state to a group.
    #[inline(always)]
    fn join(&mut self, group: usize, profile: &[u64; WORDS]) {
        let (row, mut sum) = (group / Self::ROW, V::none());
        let place = V::first(group % Self::ROW / 4 * 64) | V::all().minus(V::first(group % Self::ROW / 4 * 64 + 64));
        for (costs, &own) in self.costs[row].as_chunks_mut::<4>().0.iter_mut().zip(profile) {
            costs[group % 4] = costs[group % 4].min_u16(V::splat(own) | place);
            sum = sum.add_words(costs[group % 4]);
        }
        set_u16(self.weakness, group, sum_of_costs(sum.words()[group % Self::ROW / 4]));
    }

    #[inline(always)]
    fn cost(&mut self, group: usize, word: usize) -> &mut u64 {
        &mut self.costs[group / Self::ROW][4 * word + group % 4].words_mut()[group % Self::ROW / 4]
    }
}

#[inline(always)]
fn set_u16<V: Vector>(vectors: &mut [V], at: usize, number: u16) {
    let (word, shift) = (&mut words_mut(vectors)[at / 4], at % 4 * 16);
    *word = *word & !(0xFFFF << shift) | u64::from(number) << shift;
}
