//! Makes the children of states: each lane plays one paid move from one parent.
//!
//! Moves are numbered by parent and then by color. Move `m` of a batch has bit `m / WORDS` of word `m % WORDS`, so that
//! on the row side of a transposition the moves follow one another in memory.

use std::ops::Range;

use floodq_common::limits::MAX_COLORS;

use super::batch::{Arrivals, Batch};
use super::layer::{Layer, Tag};
use super::packed::PackedGraph;
use super::slices::transpose_all;
use crate::vector::{Bits, Kernel, MAX_LANES, Scratch, Vector, words, words_mut};

/// The words that may be written past the last move of a batch: those of a whole parent, in runs of eight.
const OVERRUN: usize = MAX_COLORS + 8;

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

/// A window may start at any region, so its last word may pass the last region. [`place_parents`] writes further yet.
pub(super) fn padded(graph: &PackedGraph) -> usize {
    graph.len() + 64 + OVERRUN / 4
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
        let (per_color, columns) =
            scratch.vectors::<V>(2 * MAX_COLORS + 3 * length + 64 + OVERRUN / 4).split_at_mut(2 * MAX_COLORS);
        let [plays, finished] = per_color.as_chunks_mut::<MAX_COLORS>().0 else { unreachable!("two were split off") };
        let (reach, columns) = columns.split_at_mut(length);
        let (spare, saved) = columns.split_at_mut(length);
        let (saved, tags) = saved.split_at_mut(length);
        let saved = &mut saved[..children.words * 64];
        let (from, to) = (expansion.parents.start, expansion.parents.start + expansion.parents.words * 64);
        reach[..from].fill(V::all());
        spare[..expansion.extent.start].fill(V::all());

        let patterns = color_patterns::<V>(expansion.colors.len());
        let moves = parents.start * expansion.colors.len()..parents.end * expansion.colors.len();
        for first in moves.clone().step_by(V::LANES) {
            let moves = first..moves.end.min(first + V::LANES);
            place_parents(expansion, moves.clone(), &mut reach[from..]);
            transpose_all(&mut reach[from..to]);
            reach[to..].fill(V::none());
            spare[expansion.extent.end..graph.len()].fill(V::none());
            assign_colors(expansion, moves.clone(), &patterns, plays);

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
                collect(expansion, moves, &arrivals, saved, words_mut(tags), children);
            }
        }
    }
}

/// Copies each parent into one lane for each of its moves.
#[inline(always)]
fn place_parents<V: Vector>(expansion: &Expansion<'_>, moves: Range<usize>, columns: &mut [V]) {
    for word in 0..expansion.parents.words {
        let slots = words_mut(&mut columns[word * 64..]);
        for_each_parent(expansion, &moves, |_, row, slot, _| {
            for run in slots[slot..][..expansion.colors.len().next_multiple_of(8)].as_chunks_mut::<8>().0 {
                *run = [row[1 + word]; 8];
            }
        });
    }
}

/// Visits each parent of these moves with its index, its row, the place of its first move here, and the moves before that.
#[inline(always)]
fn for_each_parent(
    expansion: &Expansion<'_>,
    moves: &Range<usize>,
    mut visit: impl FnMut(usize, &[u64], usize, usize),
) {
    let per_parent = expansion.colors.len();
    let (mut parent, mut skipped, mut slot) = (moves.start / per_parent, moves.start % per_parent, 0);
    while slot < moves.len() {
        visit(parent, expansion.parents.row(parent), slot, skipped);
        parent += 1;
        slot += per_parent - skipped;
        skipped = 0;
    }
}

/// Entry `n` has the bits `i` for which `n + i * WORDS` is a multiple of `period`.
#[inline(always)]
fn color_patterns<V: Vector>(period: usize) -> [u64; 2 * MAX_COLORS + 8] {
    let mut patterns = [0; 2 * MAX_COLORS + 8];
    let cycle = period >> period.trailing_zeros().min(V::WORDS.trailing_zeros());
    let every_cycle = (0..64).step_by(cycle).fold(0u64, |pattern, bit| pattern | 1 << bit);
    let (step, mut entry) = (V::WORDS % period, 0);
    for bit in 0..cycle {
        patterns[entry] = every_cycle << bit;
        entry = if entry >= step { entry - step } else { entry + period - step };
    }
    for entry in period..2 * period + V::WORDS {
        patterns[entry] = patterns[entry - period];
    }
    patterns
}

/// Marks the lanes that play each color, which repeat with the period of a parent's moves.
#[inline(always)]
fn assign_colors<V: Vector>(
    expansion: &Expansion<'_>,
    moves: Range<usize>,
    patterns: &[u64],
    plays: &mut [V; MAX_COLORS],
) {
    let (period, mut used) = (expansion.colors.len(), V::none());
    for (word, used) in used.words_mut().iter_mut().enumerate() {
        *used = !u64::MAX.unbounded_shl(((moves.len() + V::WORDS - 1 - word) / V::WORDS) as u32);
    }
    plays[..expansion.colors.start].fill(V::none());
    let of_first_color = moves.start % period + period;
    for (color, plays) in plays[expansion.colors.clone()].iter_mut().enumerate() {
        *plays = V::load(&patterns[of_first_color - color..][..V::WORDS]) & used;
    }
}

/// Appends the lanes that arrived in time as rows.
#[inline(always)]
fn collect<V: Vector>(
    expansion: &Expansion<'_>,
    moves: Range<usize>,
    arrivals: &Arrivals<V>,
    saved: &[V],
    tags: &mut [u64],
    children: &mut Layer,
) {
    for_each_parent(expansion, &moves, |parent, row, slot, skipped| {
        let first = Tag::new(Tag(row[0]).bound(), parent, expansion.colors.start + skipped).0;
        let runs = tags[slot..][..expansion.colors.len().next_multiple_of(8)].as_chunks_mut::<8>().0;
        for (run, first) in runs.iter_mut().zip((first..).step_by(8)) {
            *run = std::array::from_fn(|color| first.wrapping_add(color as u64));
        }
    });
    let (mut slots, mut count) = ([0u16; MAX_LANES + 1], 0);
    for bit in Bits(arrivals.in_time.words().iter().fold(0, |any, word| any | word)) {
        for (word, &lanes) in arrivals.in_time.words().iter().enumerate() {
            slots[count] = (bit * V::WORDS + word) as u16;
            count += (lanes >> bit) as usize & 1;
        }
    }
    let (slots, stride, filled) = (&slots[..count], children.stride(), children.data.len());
    children.data.resize(filled + count * stride, 0);
    let (rows, tags, saved) = (&mut children.data[filled..], &tags[..V::LANES], words(saved));
    for (row, &slot) in rows.chunks_exact_mut(stride).zip(slots) {
        let slot = usize::from(slot) % V::LANES;
        // A move lowers the bound by one at most and never raises it, so its parity tells which it did.
        let odd = arrivals.odd.words()[slot % V::WORDS] >> (slot / V::WORDS);
        row[0] = tags[slot] - ((tags[slot] ^ odd << 32) & 1 << 32);
        for (bits, block) in row[1..].iter_mut().zip(saved.chunks_exact(V::LANES)) {
            *bits = block[slot];
        }
    }
}
