//! Small sets of regions, and of colors.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// A set of numbers below `64 * W`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BitSet<const W: usize>([u64; W]);

/// A set of colors.
pub(super) type Colors = BitSet<1>;

impl<const W: usize> BitSet<W> {
    pub const CAPACITY: usize = 64 * W;
    pub const EMPTY: Self = Self([0; W]);
    pub const FULL: Self = Self([u64::MAX; W]);

    #[inline(always)]
    pub fn of(member: usize) -> Self {
        let mut set = Self::EMPTY;
        set.insert(member);
        set
    }

    #[inline(always)]
    pub fn insert(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    #[inline(always)]
    pub fn contains(self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The `count` bits from `start` on, which must lie in one word.
    #[inline(always)]
    pub fn bits(self, start: usize, count: usize) -> u64 {
        self.0[start / 64] >> (start % 64) & ((1 << count) - 1)
    }

    /// A bit for each word that has a member. Finding a member by it takes no branch that could be mispredicted.
    #[inline(always)]
    fn used_words(self) -> u32 {
        (0..W).fold(0, |used, index| used | u32::from(self.0[index] != 0) << index)
    }

    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        let index = self.used_words().trailing_zeros() as usize;
        Some(64 * index + self.0.get(index)?.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn last(self) -> Option<usize> {
        let index = self.used_words().checked_ilog2()? as usize;
        Some(64 * index + 63 - self.0[index % W].leading_zeros() as usize)
    }

    /// The members, in rising order.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let (mut index, mut word) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                index += 1;
                word = *self.0.get(index)?;
            }
            let member = 64 * index + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(member)
        })
    }
}

impl<const W: usize> Default for BitSet<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Colors {
    #[inline(always)]
    pub fn from_bits(bits: u64) -> Self {
        Self([bits])
    }
}

impl<const W: usize> FromIterator<usize> for BitSet<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let mut set = Self::EMPTY;
        members.into_iter().for_each(|member| set.insert(member));
        set
    }
}

impl<const W: usize> BitOr for BitSet<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }
}

impl<const W: usize> BitOrAssign for BitSet<W> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const W: usize> BitAnd for BitSet<W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl<const W: usize> Sub for BitSet<W> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & !other.0[i]))
    }
}
