//! Finds the color-blind bounds of states that were made without them.

use floodq_common::limits::MAX_COLORS;

use super::batch::Batch;
use super::expand::padded;
use super::layer::{Layer, Tag};
use super::packed::PackedGraph;
use super::slices::{slot, transpose_all};
use crate::vector::{Bits, Kernel, Scratch, Vector, words_mut};

/// Writes the bound of each state into its tag.
pub(super) struct Measure<'a> {
    pub graph: &'a PackedGraph,
    pub layer: &'a mut Layer,
}

impl Kernel for Measure<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { graph, layer } = self;
        let (window, start, stride) = (layer.extent(), layer.start, layer.stride());
        let mut scratch = Scratch::take();
        let memory = scratch.vectors::<V>(MAX_COLORS + 2 * padded(graph));
        let (finished, columns) = memory.split_first_chunk_mut::<MAX_COLORS>().expect("it was counted");
        for rows in layer.data.chunks_mut(V::LANES * stride) {
            let (reach, spare) = columns.split_at_mut(padded(graph));
            reach[..start].fill(V::all());
            reach[start..].fill(V::none());
            let slots = words_mut(&mut reach[start..]);
            for (lane, row) in rows.chunks_exact(stride).enumerate() {
                for (word, &bits) in row[1..].iter().enumerate() {
                    slots[word * V::LANES + slot::<V>(lane)] = bits;
                }
            }
            transpose_all(&mut reach[start..][..(stride - 1) * 64]);
            spare.copy_from_slice(reach);

            let (mut waiting, mut bound) = (V::first(rows.len() / stride), 0);
            finished[..graph.colors.len()].fill(V::all().minus(waiting));
            let mut batch = Batch { graph, reach, spare, finished, window: window.clone() };
            loop {
                let arrived = waiting & batch.finish_colors();
                for (index, &lanes) in arrived.words().iter().enumerate() {
                    for bit in Bits(lanes) {
                        let tag = &mut rows[(index * 64 + bit) * stride];
                        *tag = Tag(*tag).with_bound(bound).0;
                    }
                }
                waiting = waiting.minus(arrived);
                if !waiting.any() {
                    break;
                }
                batch.play_every_color(waiting);
                bound += 1;
            }
        }
    }
}
