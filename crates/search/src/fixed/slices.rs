//! Between rows, with a word for 64 regions of one state, and columns, with a vector for one region of many states.

use crate::vector::Vector;

/// Where a lane's word lies among the words of a block of 64 vectors, on the row side of a transposition.
#[inline(always)]
pub(super) fn slot<V: Vector>(lane: usize) -> usize {
    lane % 64 * V::WORDS + lane / 64
}

/// Transposes each block of 64 vectors.
#[inline(always)]
pub(super) fn transpose_all<V: Vector>(columns: &mut [V]) {
    for block in columns.as_chunks_mut::<64>().0 {
        V::transpose(block);
    }
}
