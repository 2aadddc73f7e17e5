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

/// For each of `NIBBLES` runs of four columns, fills 16 entries with the ANDs of its subsets.
#[inline(always)]
pub(super) fn fill_and_table<V: Vector, const NIBBLES: usize>(columns: &[V], table: &mut [V; 256]) {
    let entries = table.as_chunks_mut::<16>().0;
    for (entries, &[a, b, c, d]) in entries.iter_mut().zip(&columns.as_chunks::<4>().0[..NIBBLES]) {
        let (low, high) = ([V::all(), a, b, a & b], [V::all(), c, d, c & d]);
        for (value, entry) in entries.iter_mut().enumerate() {
            *entry = low[value % 4] & high[value / 4];
        }
    }
}
