//! Makes the children of states: each lane plays one paid move from one parent.

use std::ops::Range;

use floodq_common::limits::MAX_COLORS;

use super::batch::{Arrivals, Batch};
use super::layer::{Layer, Tag, known, with_stride};
use super::slices::{slot, transpose_all};
use super::terrain::Terrain;
use crate::vector::{Bits, Kernel, MAX_LANES, Scratch, Vector, words, words_mut};

/// What the children of one layer have in common.
pub(super) struct Brood<'a> {
    terrain: &'a Terrain,
    parents: &'a Layer,
    /// Where the parents differ.
    extent: Range<usize>,
    /// The colors that some parent may still have to pay for.
    colors: Range<usize>,
    /// Children with a higher bound are dropped.
    max_bound: usize,
}

impl<'a> Brood<'a> {
    /// No parent may have won.
    pub fn new(terrain: &'a Terrain, parents: &'a Layer, max_bound: usize) -> Self {
        let extent = parents.extent();
        let colors = terrain.hues.partition_point(|hue| hue.last < extent.start)..terrain.hues.len();
        Self { terrain, parents, extent, colors, max_bound }
    }

    /// The narrowest window that holds every child.
    pub fn window(&self) -> Range<usize> {
        self.extent.start..self.terrain.after_move(self.extent.end)
    }

    pub fn moves_per_parent(&self) -> usize {
        self.colors.len()
    }
}

/// The bytes that a thread needs to expand states on `terrain`.
pub(super) fn scratch_bytes(terrain: &Terrain) -> usize {
    3 * padded(terrain) * MAX_LANES / 8
}

/// A window may start at any region, so its last word may pass the last region.
fn padded(terrain: &Terrain) -> usize {
    terrain.len() + 64
}

/// Appends the children of some parents, in the order of parents and then colors, whatever the vector's width.
pub(super) struct Expand<'a> {
    pub brood: &'a Brood<'a>,
    pub parents: Range<usize>,
    /// Its window must cover that of the brood.
    pub children: &'a mut Layer,
}

impl Kernel for Expand<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { brood, parents, children } = self;
        let (terrain, length) = (brood.terrain, padded(brood.terrain));
        let mut scratch = Scratch::take();
        let (per_color, columns) = scratch.vectors::<V>(2 * MAX_COLORS + 3 * length).split_at_mut(2 * MAX_COLORS);
        let [plays, finished] = per_color.as_chunks_mut::<MAX_COLORS>().0 else { unreachable!("two were split off") };
        let (reach, columns) = columns.split_at_mut(length);
        let (spare, saved) = columns.split_at_mut(length);
        let saved = &mut saved[..children.words * 64];
        let (from, to) = (brood.parents.start, brood.parents.start + brood.parents.words * 64);
        let behind = terrain.behind(brood.extent.start).min(children.start);

        let moves = parents.start * brood.colors.len()..parents.end * brood.colors.len();
        for first in moves.clone().step_by(V::LANES) {
            let moves = first..moves.end.min(first + V::LANES);
            let slots = words_mut(&mut reach[from..to]);
            with_stride!(brood.parents.stride(), place_parents::<V>(brood, moves.clone(), slots));
            transpose_all(&mut reach[from..to]);
            reach[behind.min(from)..from].fill(V::all());
            reach[to..].fill(V::none());
            spare[brood.extent.end..terrain.len()].fill(V::none());
            assign_colors(brood, moves.clone(), plays);

            let mut batch = Batch { terrain, reach, spare, finished, window: brood.extent.clone() };
            let live = batch.play(plays);
            batch.finished[..brood.colors.start].fill(V::all());
            batch.finished[brood.colors.clone()].fill(V::all().minus(live));
            let won = batch.finish_colors();
            saved.copy_from_slice(&batch.reach[children.start..][..saved.len()]);
            let arrivals = batch.follow_bound(live, won, brood.max_bound);
            if arrivals.in_time.any() {
                transpose_all(saved);
                with_stride!(children.stride(), collect::<V>(brood, first, &arrivals, words(saved), children));
            }
        }
    }
}

/// Copies each parent into one lane for each of its moves. Moves are numbered by parent and then by color.
#[inline(always)]
fn place_parents<V: Vector, const N: usize>(brood: &Brood<'_>, moves: Range<usize>, slots: &mut [u64]) {
    let (stride, per_parent) = (known::<N>(brood.parents.stride()), brood.colors.len());
    let slots = &mut slots[..(stride - 1) * V::LANES];
    let rows = brood.parents.data[moves.start / per_parent * stride..].chunks_exact(stride);
    let (mut lane, mut end) = (0, per_parent - moves.start % per_parent);
    for row in rows {
        while lane < end.min(moves.len()) {
            for word in 0..stride - 1 {
                slots[slot::<V>(lane % V::LANES, word)] = row[1 + word];
            }
            lane += 1;
        }
        if lane == moves.len() {
            break;
        }
        end += per_parent;
    }
}

/// Marks the lanes that play each color, which repeat with the period of a parent's moves.
#[inline(always)]
fn assign_colors<V: Vector>(brood: &Brood<'_>, moves: Range<usize>, plays: &mut [V; MAX_COLORS]) {
    let period = brood.colors.len();
    let pattern = (0..64).step_by(period).fold(0u64, |pattern, bit| pattern | 1 << bit);
    let (mut lanes, used) = (V::none(), V::first(moves.len()));
    let (mut offset, drift) = ((period - moves.start % period) % period, 64 % period);
    for word in lanes.words_mut() {
        *word = pattern << offset;
        offset = if offset >= drift { offset - drift } else { offset + period - drift };
    }
    plays[..brood.colors.start].fill(V::none());
    for plays in &mut plays[brood.colors.clone()] {
        *plays = lanes & used;
        // The next color's lanes lie one further on. The first lane of a word follows the one a period later.
        lanes = lanes.shift_up(1) | (lanes.shift_down(period as u32 - 1) & V::splat(1));
    }
}

/// Appends the lanes that arrived in time as rows.
#[inline(always)]
fn collect<V: Vector, const N: usize>(
    brood: &Brood<'_>,
    first_move: usize,
    arrivals: &Arrivals<V>,
    slots: &[u64],
    children: &mut Layer,
) {
    let (stride, per_parent) = (known::<N>(children.stride()), brood.colors.len());
    let slots = &slots[..(stride - 1) * V::LANES];
    let (mut count, filled) = (0, children.data.len());
    for word in arrivals.in_time.words() {
        count += word.count_ones() as usize;
    }
    children.data.resize(filled + count * stride, 0);
    let mut rows = children.data[filled..].chunks_exact_mut(stride);
    let (first_parent, skipped) = (first_move / per_parent, first_move % per_parent);
    // Exact for numbers below 2^14, and far quicker than a division.
    let reciprocal = (1usize << 20).div_ceil(per_parent);
    for (index, (&in_time, &odd)) in arrivals.in_time.words().iter().zip(arrivals.odd.words()).enumerate() {
        for (bit, row) in Bits(in_time).zip(&mut rows) {
            let lane = (index * 64 + bit) % V::LANES;
            let later = ((lane + skipped) * reciprocal) >> 20;
            let (parent, color) = (first_parent + later, brood.colors.start + lane + skipped - later * per_parent);
            // A move lowers the bound by one at most and never raises it, so its parity tells which it did.
            let bound = Tag(brood.parents.data[parent * brood.parents.stride()]).bound();
            row[0] = Tag::new(bound - ((bound ^ (odd >> bit) as usize) & 1), parent, color).0;
            for word in 0..stride - 1 {
                row[1 + word] = slots[slot::<V>(lane, word)];
            }
        }
    }
}
