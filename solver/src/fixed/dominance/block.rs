//! Dominance within one block of states, all against all.

use super::BLOCK;
use super::table::Table;
use crate::fixed::layer::{known, with_stride};
use crate::vector::{Kernel, Scratch, Vector};

/// Moves the undominated rows to the front, in their order, and returns how many words they take.
pub(super) struct SiftBlock<'a> {
    pub rows: &'a mut [u64],
    pub stride: usize,
}

impl Kernel for SiftBlock<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self) -> usize {
        with_stride!(self.stride, sift::<V>(self.rows, self.stride))
    }
}

#[inline(always)]
fn sift<V: Vector, const N: usize>(rows: &mut [u64], stride: usize) -> usize {
    let stride = known::<N>(stride);
    let (mut sizes, mut beaten) = ([0; BLOCK], [false; BLOCK]);
    let (mut least, mut most) = (u32::MAX, 0);
    for (row, size) in rows.chunks_exact(stride).zip(&mut sizes) {
        for word in &row[1..] {
            *size += word.count_ones();
        }
        (least, most) = (least.min(*size), most.max(*size));
    }

    let mut scratch = Scratch::take();
    let kinds = (most - least) as usize + 1;
    let (of_size, memory) = scratch.vectors::<V>(kinds + Table::<V>::size(stride)).split_at_mut(kinds);
    let mut table = Table::new(memory, stride);
    for (part, holders) in rows.chunks(V::LANES * stride).enumerate() {
        let (first, count) = (part * V::LANES, holders.len() / stride);
        of_size.fill(V::none());
        for (lane, size) in sizes[first..first + count].iter().enumerate() {
            of_size[(size - least) as usize].set(lane);
        }
        table.load(holders, stride);
        let used = V::first(count);
        for (index, ((row, size), beaten)) in rows.chunks_exact(stride).zip(&sizes).zip(&mut beaten).enumerate() {
            // A superset of the same size is an equal, and only an earlier equal beats this state.
            let earlier = V::first(index.saturating_sub(first).min(V::LANES));
            let rivals = used.minus(of_size[(size - least) as usize].minus(earlier));
            *beaten |= table.contains(&row[1..], rivals);
        }
    }

    let mut kept = 0;
    for (index, &beaten) in beaten[..rows.len() / stride].iter().enumerate() {
        rows.copy_within(index * stride..(index + 1) * stride, kept);
        kept += usize::from(!beaten) * stride;
    }
    kept
}
