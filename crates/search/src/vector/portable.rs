//! Plain words, which the compiler pairs into NEON or SSE2 registers.

use std::array::from_fn;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor};

use super::Vector;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Portable([u64; 4]);

macro_rules! wordwise {
    ($($trait:ident $method:ident),+) => {$(
        impl $trait for Portable {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )+};
}

wordwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Portable {
    #[inline(always)]
    fn zip_u16(self, other: Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        // SAFETY: both arrays have 32 bytes, of which any are valid.
        let [a, b] = [self.0, other.0].map(|words| unsafe { transmute::<[u64; 4], [u16; 16]>(words) });
        // SAFETY: as above.
        Self(unsafe { transmute::<[u16; 16], [u64; 4]>(from_fn(|at| combine(a[at], b[at]))) })
    }
}

// SAFETY: four words, aligned to their size.
unsafe impl Vector for Portable {
    const WORDS: usize = 4;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; 4])
    }

    #[inline(always)]
    fn first(count: usize) -> Self {
        Self(from_fn(|word| !u64::MAX.unbounded_shl(count.saturating_sub(word * 64) as u32)))
    }

    #[inline(always)]
    fn lane(lane: usize) -> Self {
        Self(from_fn(|word| u64::from(lane / 64 == word) << (lane % 64)))
    }

    #[inline(always)]
    fn any(self) -> bool {
        (self.0[0] | self.0[2]) | (self.0[1] | self.0[3]) != 0
    }

    #[inline(always)]
    fn empty_words(self) -> u64 {
        let empty: [u64; 4] = from_fn(|word| u64::from(self.0[word] == 0) << word);
        empty[0] | empty[1] | empty[2] | empty[3]
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Self(from_fn(|word| self.0[word] << bits))
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Self(from_fn(|word| self.0[word] >> bits))
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word].wrapping_add(other.0[word])))
    }

    #[inline(always)]
    fn min_u16(self, other: Self) -> Self {
        self.zip_u16(other, u16::min)
    }

    #[inline(always)]
    fn equal_u16(self, other: Self) -> Self {
        self.zip_u16(other, |a, b| if a == b { !0 } else { 0 })
    }

    #[inline(never)]
    fn transpose(block: &mut [Self; 64]) {
        super::transpose::transpose(block);
    }
}
