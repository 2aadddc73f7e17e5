//! Pairs of 128-bit registers: NEON on ARM, SIMD128 in WebAssembly and SSE2 on x86. Elsewhere, plain words.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor};

use wide::bytemuck::cast;
use wide::{i16x16, u16x16, u64x2, u64x4};

use super::Vector;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Portable(u64x4);

macro_rules! wordwise {
    ($($trait:ident $method:ident),+) => {$(
        impl $trait for Portable {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )+};
}

wordwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Portable {
    #[inline(always)]
    fn as_u16(self) -> u16x16 {
        cast(self.0)
    }
}

// SAFETY: four words, aligned to their size.
unsafe impl Vector for Portable {
    const WORDS: usize = 4;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(u64x4::splat(word))
    }

    #[inline(always)]
    fn first(count: usize) -> Self {
        Self(u64x4::from_array(from_fn(|word| !u64::MAX.unbounded_shl(count.saturating_sub(word * 64) as u32))))
    }

    #[inline(always)]
    fn lane(lane: usize) -> Self {
        Self(u64x4::from_array(from_fn(|word| u64::from(lane / 64 == word) << (lane % 64))))
    }

    #[inline(always)]
    fn any(self) -> bool {
        let [low, high]: [u64x2; 2] = cast(self.0);
        cast::<u64x2, u128>(low | high) != 0
    }

    #[inline(always)]
    fn empty_words(self) -> u64 {
        self.0.simd_eq(u64x4::splat(0)).to_bitmask().into()
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        Self(self.0 << bits)
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    #[inline(always)]
    fn min_u16(self, other: Self) -> Self {
        Self(cast(self.as_u16().min(other.as_u16())))
    }

    #[inline(always)]
    fn saturating_sub_u16(self, other: Self) -> Self {
        Self(cast(self.as_u16().saturating_sub(other.as_u16())))
    }

    #[inline(always)]
    fn square_pairs(self) -> Self {
        let numbers: i16x16 = cast(self.0);
        Self(cast(numbers.dot(numbers)))
    }

    #[inline(always)]
    fn equal_u16(self, other: Self) -> Self {
        Self(cast(self.as_u16().simd_eq(other.as_u16())))
    }

    #[inline(never)]
    fn transpose(block: &mut [Self; 64]) {
        super::transpose::transpose(block);
    }
}
