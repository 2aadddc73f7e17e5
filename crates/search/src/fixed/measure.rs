//! Finds the color-blind bounds of states that were made without them.

use std::ops::Range;

use floodq_common::limits::MAX_COLORS;

use super::batch::Batch;
use super::executor::Executor;
use super::expand::padded;
use super::layer::{Layer, Tag};
use super::packed::PackedGraph;
use super::slices::{slot, transpose_all};
use crate::vector::{Bits, Kernel, MAX_LANES, Scratch, Vector, words, words_mut};

/// Plays the finishing moves that are due in the states from `first` on, and writes their bounds into their tags.
///
/// The layer's window must have room for those moves.
pub(super) fn measure(graph: &PackedGraph, layer: &mut Layer, first: usize, executor: Executor<'_>) {
    let (window, start, stride) = (layer.extent(), layer.start, layer.stride());
    executor.for_each_chunk(&mut layer.data[first * stride..], MAX_LANES * stride, |_, rows| {
        executor.run(Measure { graph, rows, start, stride, window: window.clone() });
    });
}

struct Measure<'a> {
    graph: &'a PackedGraph,
    rows: &'a mut [u64],
    /// The region of a row's first bit.
    start: usize,
    stride: usize,
    /// Where the states differ.
    window: Range<usize>,
}

impl Kernel for Measure<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { graph, rows, start, stride, window } = self;
        let (mut scratch, length, stored) = (Scratch::take(), padded(graph), (stride - 1) * 64);
        let memory = scratch.vectors::<V>(MAX_COLORS + 2 * length + stored);
        let (finished, columns) = memory.split_first_chunk_mut::<MAX_COLORS>().expect("it was counted");
        let (closed, columns) = columns.split_at_mut(stored);
        for rows in rows.chunks_mut(V::LANES * stride) {
            let (reach, spare) = columns.split_at_mut(length);
            reach[..start].fill(V::all());
            reach[start..].fill(V::none());
            let slots = words_mut(&mut reach[start..]);
            for (lane, row) in rows.chunks_exact(stride).enumerate() {
                for (word, &bits) in row[1..].iter().enumerate() {
                    slots[word * V::LANES + slot::<V>(lane)] = bits;
                }
            }
            transpose_all(&mut reach[start..][..stored]);
            spare.copy_from_slice(reach);

            let (mut waiting, mut bound) = (V::first(rows.len() / stride), 0);
            finished[..graph.colors.len()].fill(V::all().minus(waiting));
            let mut batch = Batch { graph, reach, spare, finished, window: window.clone() };
            let mut won = batch.finish_colors();
            if graph.colors[0].last < batch.window.end {
                closed.copy_from_slice(&batch.reach[start..][..stored]);
                transpose_all(closed);
                for (lane, row) in rows.chunks_exact_mut(stride).enumerate() {
                    for (word, bits) in row[1..].iter_mut().enumerate() {
                        *bits = words(closed)[word * V::LANES + slot::<V>(lane)];
                    }
                }
            }
            loop {
                for (index, &lanes) in (waiting & won).words().iter().enumerate() {
                    for bit in Bits(lanes) {
                        let tag = &mut rows[(index * 64 + bit) * stride];
                        *tag = Tag(*tag).with_bound(bound).0;
                    }
                }
                waiting = waiting.minus(won);
                if !waiting.any() {
                    break;
                }
                batch.play_every_color(waiting);
                won = batch.finish_colors();
                bound += 1;
            }
        }
    }
}
