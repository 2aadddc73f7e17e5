//! Wide bit vectors, with the instruction set chosen at run time. This is the only module with `unsafe` code.
//!
//! A [`Kernel`] is written once against [`Vector`], and [`SimdLevel::run`] compiles it for each instruction set. All that a
//! kernel calls must be `#[inline(always)]`, or it is compiled without those instructions. That rules out closures
//! over vectors too.

#![allow(unsafe_code)]

mod level;
mod lookup;
mod portable;
mod scratch;
mod transpose;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{BitAnd, BitOr, BitXor};

pub(crate) use level::SimdLevel;
pub use level::{check_vector_path, vector_path};
pub(crate) use lookup::{AndTable, Quads};
pub(crate) use scratch::{Aligned, Scratch};

/// The lanes of the widest vector.
pub(crate) const MAX_LANES: usize = 512;

/// Work that is generic over the vector.
pub(crate) trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`.
    fn run<V: Vector>(self) -> Self::Output;
}

/// One bit in each of [`LANES`](Self::LANES) lanes. Lane `i` is bit `i % 64` of word `i / 64`.
///
/// # Safety
///
/// The type is exactly `WORDS` words, which is 4 or 8. Any bits are valid, and it is aligned to at most 64 bytes.
pub(crate) unsafe trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    const WORDS: usize;
    const LANES: usize = Self::WORDS * 64;

    /// `word` in every word.
    fn splat(word: u64) -> Self;

    /// The lanes below `count`, which is at most `LANES`.
    fn first(count: usize) -> Self;

    /// Only this lane, or none if it is past the last.
    fn lane(lane: usize) -> Self;

    /// Whether any lane is set.
    fn any(self) -> bool;

    /// A bit for each word that has no lane set.
    fn empty_words(self) -> u64;

    /// The lanes that are not in `other`.
    fn minus(self, other: Self) -> Self;

    /// Shifts each word up by fewer than 64 bits.
    fn shift_up(self, bits: u32) -> Self;

    /// Shifts each word down by fewer than 64 bits.
    fn shift_down(self, bits: u32) -> Self;

    /// Adds word to word, and drops the carries out of them.
    fn add_words(self, other: Self) -> Self;

    /// Takes each word for four 16-bit numbers, and gives the smaller of each pair.
    fn min_u16(self, other: Self) -> Self;

    /// Subtracts each 16-bit number of `other`, down to zero at most.
    fn saturating_sub_u16(self, other: Self) -> Self;

    /// Takes each half of a word for two numbers of 15 bits, and gives the sum of their squares.
    fn square_pairs(self) -> Self;

    /// All ones in each 16-bit number that is equal in both, and zeros elsewhere.
    fn equal_u16(self, other: Self) -> Self;

    /// Transposes a 64-by-64 bit matrix in each word position: bit `j` of vector `i` trades places with bit `i` of `j`.
    ///
    /// It is long, so each path compiles it once and does not inline it.
    fn transpose(block: &mut [Self; 64]);

    #[inline(always)]
    fn none() -> Self {
        Self::splat(0)
    }

    #[inline(always)]
    fn all() -> Self {
        Self::splat(!0)
    }

    /// The vector of these `WORDS` words.
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        let mut vector = Self::none();
        vector.words_mut().copy_from_slice(words);
        vector
    }

    /// The bits of `self` where `mask` is set, and those of `other` elsewhere.
    #[inline(always)]
    fn select(self, mask: Self, other: Self) -> Self {
        (self & mask) | other.minus(mask)
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        words(std::slice::from_ref(self))
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        words_mut(std::slice::from_mut(self))
    }
}

/// The words of `vectors`, one vector after another.
#[inline(always)]
pub(crate) fn words<V: Vector>(vectors: &[V]) -> &[u64] {
    // SAFETY: the contract of `Vector`.
    unsafe { std::slice::from_raw_parts(vectors.as_ptr().cast(), vectors.len() * V::WORDS) }
}

/// The words of `vectors`, one vector after another.
#[inline(always)]
pub(crate) fn words_mut<V: Vector>(vectors: &mut [V]) -> &mut [u64] {
    // SAFETY: the contract of `Vector`.
    unsafe { std::slice::from_raw_parts_mut(vectors.as_mut_ptr().cast(), vectors.len() * V::WORDS) }
}

/// The positions of the set bits of a word, from the lowest.
pub(crate) struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let bit = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(bit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct AgreesWithWords;

    impl Kernel for AgreesWithWords {
        type Output = ();

        #[inline(always)]
        fn run<V: Vector>(self) {
            let mut random = fastrand::Rng::with_seed(1);
            let mut rows = [V::none(); 64];
            words_mut(&mut rows).fill_with(|| random.u64(..));
            let mut columns = rows;
            V::transpose(&mut columns);
            for (i, j, word) in (0..4096 * V::WORDS).map(|n| (n % 64, n / 64 % 64, n / 4096)) {
                assert_eq!(rows[i].words()[word] >> j & 1, columns[j].words()[word] >> i & 1);
            }
            let (a, b) = (rows[0], rows[1].select(V::splat(0xFFFF_0000_FFFF_FFFF), rows[0]));
            for (word, shift) in (0..4 * V::WORDS).map(|n| (n / 4, n % 4 * 16)) {
                let [x, y, min, equal] =
                    [a, b, a.min_u16(b), a.equal_u16(b)].map(|v| (v.words()[word] >> shift) as u16);
                assert_eq!((min, equal), (x.min(y), if x == y { !0 } else { 0 }));
                assert_eq!((a.saturating_sub_u16(b).words()[word] >> shift) as u16, x.saturating_sub(y));
                let (small, half) = (a & V::splat(0x7FFF_7FFF_7FFF_7FFF), shift / 32 * 32);
                let square = |shift: usize| (small.words()[word] >> shift & 0xFFFF).pow(2);
                assert_eq!(small.square_pairs().words()[word] >> half & 0xFFFF_FFFF, square(half) + square(half + 16));
                assert_eq!(a.add_words(b).words()[word], a.words()[word].wrapping_add(b.words()[word]));
            }
            let mut first = V::none();
            for lane in 0..V::LANES {
                assert_eq!(V::first(lane).words(), first.words());
                first = first | V::lane(lane);
                assert_eq!(V::lane(lane).empty_words(), (1 << V::WORDS) - 1 - (1 << (lane / 64)));
                assert!(first.minus(V::first(lane)).any() && !V::first(lane).minus(first).any());
            }
            assert_eq!(V::first(V::LANES).words(), V::all().words());
            assert!(!V::lane(V::LANES).any() && !V::lane(usize::MAX).any());
        }
    }

    #[test]
    fn every_path_agrees_with_plain_words() {
        SimdLevel::available().for_each(|path| path.run(AgreesWithWords));
    }
}
