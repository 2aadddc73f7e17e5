//! Between one word a state and one vector a bit.

use super::Vector;

/// The body of [`Vector::transpose`].
#[inline(always)]
pub(super) fn transpose<V: Vector>(block: &mut [V; 64]) {
    for first in 0..8 {
        transpose_eight(block, first, 8, [0x0000_0000_FFFF_FFFF, 0x0000_FFFF_0000_FFFF, 0x00FF_00FF_00FF_00FF]);
    }
    for group in 0..8 {
        transpose_eight(block, group * 8, 1, [0x0F0F_0F0F_0F0F_0F0F, 0x3333_3333_3333_3333, 0x5555_5555_5555_5555]);
    }
}

/// Three of the six rounds, on eight vectors that lie `stride` apart, which stay in registers meanwhile.
#[inline(always)]
fn transpose_eight<V: Vector>(block: &mut [V; 64], first: usize, stride: usize, masks: [u64; 3]) {
    let mut eight = [V::none(); 8];
    for i in 0..8 {
        eight[i] = block[first + i * stride];
    }
    swap_bits(&mut eight, [0, 1, 2, 3], 4, stride, masks[0]);
    swap_bits(&mut eight, [0, 1, 4, 5], 2, stride, masks[1]);
    swap_bits(&mut eight, [0, 2, 4, 6], 1, stride, masks[2]);
    for i in 0..8 {
        block[first + i * stride] = eight[i];
    }
}

#[inline(always)]
fn swap_bits<V: Vector>(eight: &mut [V; 8], lows: [usize; 4], apart: usize, stride: usize, mask: u64) {
    let (bits, mask) = ((apart * stride) as u32, V::splat(mask));
    for i in lows {
        let (low, high) = (eight[i], eight[i + apart]);
        eight[i] = low.select(mask, high.shift_up(bits));
        eight[i + apart] = low.shift_down(bits).select(mask, high);
    }
}
