//! Makes the children of states: each lane plays one paid move from one parent.

use std::ops::Range;

use floodq_common::limits::MAX_COLORS;

use super::batch::{Arrivals, Batch};
use super::layer::{Layer, Tag};
use super::packed::PackedGraph;
use super::slices::{slot, transpose_all};
use crate::vector::{Bits, Kernel, MAX_LANES, Scratch, Vector, words, words_mut};

/// What the children of one layer have in common.
pub(super) struct Expansion<'a> {
    graph: &'a PackedGraph,
    parents: &'a Layer,
    /// Where the parents differ.
    extent: Range<usize>,
    /// The colors that some parent may still have to pay for.
    colors: Range<usize>,
    /// Children with a higher bound are dropped.
    max_bound: usize,
    /// The highest bound of a parent, which no child passes.
    worst_bound: usize,
}

impl<'a> Expansion<'a> {
    /// No parent may have won.
    pub fn new(graph: &'a PackedGraph, parents: &'a Layer, max_bound: usize) -> Self {
        let extent = parents.extent();
        let colors = graph.colors.partition_point(|info| info.last < extent.start)..graph.colors.len();
        let worst_bound = parents.tags().map(Tag::bound).max().unwrap_or(0);
        Self { graph, parents, extent, colors, max_bound, worst_bound }
    }

    /// The narrowest window that holds every child.
    pub fn window(&self) -> Range<usize> {
        self.extent.start..self.graph.after_move(self.extent.end)
    }

    pub fn moves_per_parent(&self) -> usize {
        self.colors.len()
    }
}

/// The bytes that a thread needs to expand states on `graph`.
pub(super) fn scratch_bytes(graph: &PackedGraph) -> usize {
    3 * padded(graph) * MAX_LANES / 8
}

/// A window may start at any region, so its last word may pass the last region.
pub(super) fn padded(graph: &PackedGraph) -> usize {
    graph.len() + 64
}

/// Appends the children of some parents, in the order of parents and then colors, whatever the vector's width.
pub(super) struct Expand<'a> {
    pub expansion: &'a Expansion<'a>,
    pub parents: Range<usize>,
    /// Its window must cover that of the expansion.
    pub children: &'a mut Layer,
}

impl Kernel for Expand<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { expansion, parents, children } = self;
        let (graph, length) = (expansion.graph, padded(expansion.graph));
        let mut scratch = Scratch::take();
        let (per_color, columns) = scratch.vectors::<V>(2 * MAX_COLORS + 3 * length).split_at_mut(2 * MAX_COLORS);
        let [plays, finished] = per_color.as_chunks_mut::<MAX_COLORS>().0 else { unreachable!("two were split off") };
        let (reach, columns) = columns.split_at_mut(length);
        let (spare, saved) = columns.split_at_mut(length);
        let saved = &mut saved[..children.words * 64];
        let (from, to) = (expansion.parents.start, expansion.parents.start + expansion.parents.words * 64);
        reach[..from].fill(V::all());
        spare[..expansion.extent.start].fill(V::all());

        let moves = parents.start * expansion.colors.len()..parents.end * expansion.colors.len();
        for first in moves.clone().step_by(V::LANES) {
            let moves = first..moves.end.min(first + V::LANES);
            place_parents(expansion, moves.clone(), &mut reach[from..to]);
            transpose_all(&mut reach[from..to]);
            reach[to..].fill(V::none());
            spare[expansion.extent.end..graph.len()].fill(V::none());
            assign_colors(expansion, moves.clone(), plays);

            let mut batch = Batch { graph, reach, spare, finished, window: expansion.extent.clone() };
            let live = batch.play(plays);
            batch.finished[..expansion.colors.start].fill(V::all());
            batch.finished[expansion.colors.clone()].fill(V::all().minus(live));
            let won = batch.finish_colors();
            saved.copy_from_slice(&batch.reach[children.start..][..saved.len()]);
            let mut arrivals = batch.follow_bound(live, won, expansion.max_bound.min(expansion.worst_bound - 1));
            if expansion.worst_bound <= expansion.max_bound {
                // The lanes that are still on their way can only arrive with the next step.
                arrivals = Arrivals { in_time: live, odd: arrivals.odd ^ live.minus(arrivals.in_time) };
            }
            if arrivals.in_time.any() {
                transpose_all(saved);
                collect(expansion, first, &arrivals, saved, children);
            }
        }
    }
}

/// Copies each parent into one lane for each of its moves. Moves are numbered by parent and then by color.
#[inline(always)]
fn place_parents<V: Vector>(expansion: &Expansion<'_>, moves: Range<usize>, columns: &mut [V]) {
    let (stride, per_parent) = (expansion.parents.stride(), expansion.colors.len());
    let rows = &expansion.parents.data[moves.start / per_parent * stride..];
    for (word, block) in columns.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let slots = words_mut(block);
        let (mut at, mut left) = (1 + word, per_parent - moves.start % per_parent);
        for lane in 0..moves.len() {
            slots[slot::<V>(lane % V::LANES)] = rows[at];
            (at, left) = if left == 1 { (at + stride, per_parent) } else { (at, left - 1) };
        }
    }
}

/// Marks the lanes that play each color, which repeat with the period of a parent's moves.
#[inline(always)]
fn assign_colors<V: Vector>(expansion: &Expansion<'_>, moves: Range<usize>, plays: &mut [V; MAX_COLORS]) {
    let period = expansion.colors.len();
    let pattern = (0..64).step_by(period).fold(0u64, |pattern, bit| pattern | 1 << bit);
    let (mut lanes, used) = (V::none(), V::first(moves.len()));
    let (mut offset, drift) = ((period - moves.start % period) % period, 64 % period);
    for word in lanes.words_mut() {
        *word = pattern << offset;
        offset = if offset >= drift { offset - drift } else { offset + period - drift };
    }
    plays[..expansion.colors.start].fill(V::none());
    for plays in &mut plays[expansion.colors.clone()] {
        *plays = lanes & used;
        // The next color's lanes lie one further on. The first lane of a word follows the one a period later.
        lanes = lanes.shift_up(1) | (lanes.shift_down(period as u32 - 1) & V::splat(1));
    }
}

/// Appends the lanes that arrived in time as rows.
#[inline(always)]
fn collect<V: Vector>(
    expansion: &Expansion<'_>,
    first_move: usize,
    arrivals: &Arrivals<V>,
    saved: &[V],
    children: &mut Layer,
) {
    let (mut lanes, mut count) = ([0u16; MAX_LANES], 0);
    for (index, &word) in arrivals.in_time.words().iter().enumerate() {
        for bit in Bits(word) {
            lanes[count % MAX_LANES] = (index * 64 + bit) as u16;
            count += 1;
        }
    }
    let (lanes, stride, filled) = (&lanes[..count], children.stride(), children.data.len());
    children.data.resize(filled + count * stride, 0);
    let rows = &mut children.data[filled..];

    let per_parent = expansion.colors.len();
    let (first_parent, skipped) = (first_move / per_parent, first_move % per_parent);
    // Exact for numbers below 2^14, and far quicker than a division.
    let reciprocal = (1usize << 20).div_ceil(per_parent);
    for (row, &lane) in rows.chunks_exact_mut(stride).zip(lanes) {
        let lane = usize::from(lane) % V::LANES;
        let later = ((lane + skipped) * reciprocal) >> 20;
        let (parent, color) = (first_parent + later, expansion.colors.start + lane + skipped - later * per_parent);
        // A move lowers the bound by one at most and never raises it, so its parity tells which it did.
        let bound = Tag(expansion.parents.data[parent * expansion.parents.stride()]).bound();
        let odd = (arrivals.odd.words()[lane / 64] >> (lane % 64)) as usize;
        row[0] = Tag::new(bound - ((bound ^ odd) & 1), parent, color).0;
    }
    for (word, block) in saved.as_chunks::<64>().0.iter().enumerate() {
        let slots = words(block);
        for (index, &lane) in lanes.iter().enumerate() {
            rows[index * stride + 1 + word] = slots[slot::<V>(usize::from(lane) % V::LANES)];
        }
    }
}
