//! Between rows, with a word for 64 regions of one state, and columns, with a vector for one region of many states.

use super::layer::{known, with_stride};
use crate::vector::{Vector, words_mut};

/// Where a lane's word `word` lies among the words of columns that are still to be transposed.
#[inline(always)]
pub(super) fn slot<V: Vector>(lane: usize, word: usize) -> usize {
    (word * 64 + lane % 64) * V::WORDS + lane / 64
}

/// Transposes each block of 64 vectors.
#[inline(always)]
pub(super) fn transpose_all<V: Vector>(columns: &mut [V]) {
    for block in columns.as_chunks_mut::<64>().0 {
        V::transpose(block);
    }
}

/// Fills `columns` from at most `V::LANES` rows. The lanes past those hold anything.
#[inline(always)]
pub(super) fn slice_rows<V: Vector>(rows: &[u64], stride: usize, columns: &mut [V]) {
    with_stride!(stride, place_rows::<V>(rows, stride, words_mut(columns)));
    transpose_all(columns);
}

#[inline(always)]
fn place_rows<V: Vector, const N: usize>(rows: &[u64], stride: usize, slots: &mut [u64]) {
    let stride = known::<N>(stride);
    let slots = &mut slots[..(stride - 1) * V::LANES];
    for (lane, row) in rows.chunks_exact(stride).enumerate() {
        for word in 0..stride - 1 {
            slots[slot::<V>(lane % V::LANES, word)] = row[1 + word];
        }
    }
}
