//! AVX-512 and AVX2.
//!
//! Each `unsafe` block here runs an instruction that the processor must have. The vector types are private to this
//! file, and only `run_avx512` and `run_avx2` hand them to a kernel, so the check before those calls covers them all.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use super::{Kernel, Vector};

pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

pub(super) fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512bw")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

#[target_feature(enable = "avx512f,avx512vl,avx512bw,avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run_avx512<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx2(__m256i);

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx512(__m512i);

macro_rules! operators {
    ($vector:ident: $($trait:ident $method:ident $instruction:ident),+) => {$(
        impl $trait for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                unsafe { Self($instruction(self.0, other.0)) }
            }
        }
    )+};
}

operators!(Avx2: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);
operators!(Avx512: BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512);

// SAFETY: four words, aligned to their size.
unsafe impl Vector for Avx2 {
    const WORDS: usize = 4;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        unsafe { Self(_mm256_set1_epi64x(word as i64)) }
    }

    #[inline(always)]
    fn first(count: usize) -> Self {
        unsafe {
            let unused = _mm256_subs_epu16(_mm256_setr_epi64x(64, 128, 192, 256), Self::splat(count as u64).0);
            Self(_mm256_srlv_epi64(Self::all().0, unused))
        }
    }

    #[inline(always)]
    fn lane(lane: usize) -> Self {
        unsafe {
            let shifts = _mm256_sub_epi64(Self::splat(lane as u64).0, _mm256_setr_epi64x(0, 64, 128, 192));
            Self(_mm256_sllv_epi64(Self::splat(1).0, shifts))
        }
    }

    #[inline(always)]
    fn any(self) -> bool {
        unsafe { _mm256_testz_si256(self.0, self.0) == 0 }
    }

    #[inline(always)]
    fn empty_words(self) -> u64 {
        unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(self.0, Self::none().0))) as u64 }
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        unsafe { Self(_mm256_andnot_si256(other.0, self.0)) }
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        unsafe { Self(_mm256_sllv_epi64(self.0, Self::splat(bits.into()).0)) }
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        unsafe { Self(_mm256_srlv_epi64(self.0, Self::splat(bits.into()).0)) }
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        unsafe { Self(_mm256_add_epi64(self.0, other.0)) }
    }

    #[inline(always)]
    fn min_u16(self, other: Self) -> Self {
        unsafe { Self(_mm256_min_epu16(self.0, other.0)) }
    }

    #[inline(always)]
    fn saturating_sub_u16(self, other: Self) -> Self {
        unsafe { Self(_mm256_subs_epu16(self.0, other.0)) }
    }

    #[inline(always)]
    fn square_pairs(self) -> Self {
        unsafe { Self(_mm256_madd_epi16(self.0, self.0)) }
    }

    #[inline(always)]
    fn equal_u16(self, other: Self) -> Self {
        unsafe { Self(_mm256_cmpeq_epi16(self.0, other.0)) }
    }

    #[inline(always)]
    fn transpose(block: &mut [Self; 64]) {
        #[inline(never)]
        #[target_feature(enable = "avx2")]
        fn compiled(block: &mut [Avx2; 64]) {
            super::transpose::transpose(block);
        }
        unsafe { compiled(block) }
    }
}

// SAFETY: eight words, aligned to their size.
unsafe impl Vector for Avx512 {
    const WORDS: usize = 8;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        unsafe { Self(_mm512_set1_epi64(word as i64)) }
    }

    #[inline(always)]
    fn first(count: usize) -> Self {
        unsafe {
            let ends = _mm512_setr_epi64(64, 128, 192, 256, 320, 384, 448, 512);
            let unused = _mm512_max_epi64(_mm512_sub_epi64(ends, Self::splat(count as u64).0), Self::none().0);
            Self(_mm512_srlv_epi64(Self::all().0, unused))
        }
    }

    #[inline(always)]
    fn lane(lane: usize) -> Self {
        unsafe {
            let starts = _mm512_setr_epi64(0, 64, 128, 192, 256, 320, 384, 448);
            Self(_mm512_sllv_epi64(Self::splat(1).0, _mm512_sub_epi64(Self::splat(lane as u64).0, starts)))
        }
    }

    #[inline(always)]
    fn any(self) -> bool {
        unsafe { _mm512_test_epi64_mask(self.0, self.0) != 0 }
    }

    #[inline(always)]
    fn empty_words(self) -> u64 {
        unsafe { _mm512_testn_epi64_mask(self.0, self.0).into() }
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        unsafe { Self(_mm512_andnot_si512(other.0, self.0)) }
    }

    #[inline(always)]
    fn shift_up(self, bits: u32) -> Self {
        unsafe { Self(_mm512_sllv_epi64(self.0, Self::splat(bits.into()).0)) }
    }

    #[inline(always)]
    fn shift_down(self, bits: u32) -> Self {
        unsafe { Self(_mm512_srlv_epi64(self.0, Self::splat(bits.into()).0)) }
    }

    #[inline(always)]
    fn add_words(self, other: Self) -> Self {
        unsafe { Self(_mm512_add_epi64(self.0, other.0)) }
    }

    #[inline(always)]
    fn min_u16(self, other: Self) -> Self {
        unsafe { Self(_mm512_min_epu16(self.0, other.0)) }
    }

    #[inline(always)]
    fn saturating_sub_u16(self, other: Self) -> Self {
        unsafe { Self(_mm512_subs_epu16(self.0, other.0)) }
    }

    #[inline(always)]
    fn square_pairs(self) -> Self {
        unsafe { Self(_mm512_madd_epi16(self.0, self.0)) }
    }

    #[inline(always)]
    fn equal_u16(self, other: Self) -> Self {
        unsafe { Self(_mm512_movm_epi16(_mm512_cmpeq_epi16_mask(self.0, other.0))) }
    }

    #[inline(always)]
    fn transpose(block: &mut [Self; 64]) {
        #[inline(never)]
        #[target_feature(enable = "avx512f")]
        fn compiled(block: &mut [Avx512; 64]) {
            super::transpose::transpose(block);
        }
        unsafe { compiled(block) }
    }

    #[inline(always)]
    fn select(self, mask: Self, other: Self) -> Self {
        unsafe { Self(_mm512_ternarylogic_epi64::<0xCA>(mask.0, self.0, other.0)) }
    }
}
