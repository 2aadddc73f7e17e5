//! Dominance within one block of states, all against all.
//!
//! The states that contain a given one are the AND of the columns of its regions. A table of those ANDs for every four
//! columns makes that 16 lookups for 64 regions, against a whole vector of states.

use super::BLOCK;
use crate::fixed::layer::Layer;
use crate::fixed::slices::{slot, transpose_all};
use crate::vector::{AndTable, Bits, Kernel, Scratch, Vector, words, words_mut};

/// 16 entries for each nibble of a word.
const TABLE: usize = 256;

/// Moves the undominated states to the front, in their order, and counts them.
pub(super) struct PruneBlock<'a> {
    pub layer: &'a Layer,
    pub states: &'a mut [u32],
}

impl Kernel for PruneBlock<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: Vector>(self) -> usize {
        let Self { layer, states } = self;
        let (regions, parts) = (layer.words * 64, states.len().div_ceil(V::LANES));
        let mut scratch = Scratch::take();
        let memory = scratch.vectors::<V>(TABLE + BLOCK + 2 * parts * regions);
        let (table, memory) = memory.split_first_chunk_mut::<TABLE>().expect("it was counted");
        let (containers, memory) = memory.split_first_chunk_mut::<BLOCK>().expect("it was counted");
        let (columns, keys) = memory.split_at_mut(parts * regions);

        let varying = slice_varying(layer, states, columns);
        let used = varying.next_multiple_of(64);
        for (keys, columns) in keys.chunks_mut(regions).zip(columns.chunks(regions)) {
            keys[..used].copy_from_slice(&columns[..used]);
            transpose_all(&mut keys[..used]);
        }

        let mut surviving = [V::none(); 2];
        for (surviving, states) in surviving.iter_mut().zip(states.chunks(V::LANES)) {
            *surviving = V::first(states.len());
        }
        let mut open = Open { states: [0; BLOCK], containers, count: 0 };
        for (part, columns) in columns.chunks(regions).enumerate() {
            open.begin(states.len(), part * V::LANES, surviving[part]);
            for first in (0..varying).step_by(64) {
                let (columns, keys) = (&columns[first..], Keys { slots: words(&keys[first..]), regions });
                if varying - first > 32 {
                    open.narrow::<16>(columns, keys, table);
                } else {
                    open.narrow::<8>(columns, keys, table);
                }
            }
            // Of equal states only the first stands after this, so any container that stands then is a larger one.
            for (&state, &containers) in open.states[..open.count].iter().zip(&open.containers[..open.count]) {
                let earlier = V::first(usize::from(state).saturating_sub(part * V::LANES).min(V::LANES));
                drop_if(&mut surviving, state, (containers & earlier).any());
            }
            let holders = surviving[part];
            for (&state, &containers) in open.states[..open.count].iter().zip(&open.containers[..open.count]) {
                drop_if(&mut surviving, state, (containers & holders).any());
            }
        }
        super::keep_survivors(states, words(&surviving))
    }
}

#[inline(always)]
fn drop_if<V: Vector>(surviving: &mut [V; 2], state: u16, is_dominated: bool) {
    words_mut(surviving)[usize::from(state) % BLOCK / 64] &= !(u64::from(is_dominated) << (state % 64));
}

/// Fills a run of columns for each vector of states, with the regions in which they differ first. Counts those.
#[inline(always)]
fn slice_varying<V: Vector>(layer: &Layer, states: &[u32], columns: &mut [V]) -> usize {
    let (regions, stride, mut varying) = (layer.words * 64, layer.stride(), 0);
    for word in 0..layer.words {
        let (column, mut union, mut common) = (&layer.data[1 + word..], 0, !0);
        for (states, columns) in states.chunks(V::LANES).zip(columns.chunks_mut(regions)) {
            let slots = words_mut(&mut columns[word * 64..][..64]);
            for (lane, &state) in states.iter().enumerate() {
                let bits = column[state as usize * stride];
                union |= bits;
                common &= bits;
                slots[slot::<V>(lane % V::LANES)] = bits;
            }
        }
        let differing = union & !common;
        if differing == 0 {
            continue;
        }
        for columns in columns.chunks_mut(regions) {
            transpose_all(&mut columns[word * 64..][..64]);
            for (to, from) in (varying..).zip(Bits(differing)) {
                columns[to] = columns[word * 64 + from];
            }
        }
        varying += differing.count_ones() as usize;
    }
    for columns in columns.chunks_mut(regions) {
        columns[varying..varying.next_multiple_of(64)].fill(V::none());
    }
    varying
}

/// One word of each state's varying regions.
#[derive(Clone, Copy)]
struct Keys<'a> {
    slots: &'a [u64],
    /// The vectors from one vector of states to the next.
    regions: usize,
}

/// The states that may yet be contained in others, and for each the lanes that still can.
struct Open<'a, V> {
    states: [u16; BLOCK],
    containers: &'a mut [V; BLOCK],
    count: usize,
}

impl<V: Vector> Open<'_, V> {
    /// Opens `count` states against the `holders`, whose first lane is the state `first`.
    #[inline(always)]
    fn begin(&mut self, count: usize, first: usize, holders: V) {
        for (index, (state, containers)) in self.states[..count].iter_mut().zip(self.containers.iter_mut()).enumerate()
        {
            *state = index as u16;
            *containers = holders.minus(V::lane(index.wrapping_sub(first)));
        }
        self.count = count;
    }

    /// Keeps the containers that hold all that a state does of `NIBBLES` times four columns, and the states that have any.
    #[inline(always)]
    fn narrow<const NIBBLES: usize>(&mut self, columns: &[V], keys: Keys<'_>, table: &mut [V; TABLE]) {
        let mut table = AndTable(table);
        table.fill::<NIBBLES>(columns);
        let mut kept = 0;
        for at in 0..self.count.min(BLOCK) {
            let state = usize::from(self.states[at]) % BLOCK;
            let key = keys.slots[state / V::LANES * keys.regions * V::WORDS + slot::<V>(state % V::LANES)];
            let containers = table.and::<NIBBLES>(self.containers[at], key);
            self.states[kept % BLOCK] = state as u16;
            self.containers[kept % BLOCK] = containers;
            kept += usize::from(containers.any());
        }
        self.count = kept;
    }
}
