//! Finds which of a vector's worth of states contain a given one, with one lookup for every four regions.

use crate::fixed::slices::slice_rows;
use crate::vector::Vector;

/// The vectors that one word of a row needs: 16 for each of its 16 nibbles.
const PER_WORD: usize = 256;

pub(super) struct Table<'a, V> {
    /// For each nibble and each of its values, the lanes that hold all those regions.
    entries: &'a mut [[V; PER_WORD]],
    columns: &'a mut [V],
}

impl<'a, V: Vector> Table<'a, V> {
    /// The vectors that a table takes for rows of this length.
    pub fn size(stride: usize) -> usize {
        (stride - 1) * (PER_WORD + 64)
    }

    #[inline(always)]
    pub fn new(memory: &'a mut [V], stride: usize) -> Self {
        let (entries, columns) = memory[..Self::size(stride)].split_at_mut((stride - 1) * PER_WORD);
        Self { entries: entries.as_chunks_mut().0, columns }
    }

    /// Puts `rows` in the first lanes. The others hold anything.
    #[inline(always)]
    pub fn load(&mut self, rows: &[u64], stride: usize) {
        slice_rows(rows, stride, self.columns);
        let nibbles = self.entries.as_flattened_mut().as_chunks_mut::<16>().0;
        for (entries, &[a, b, c, d]) in nibbles.iter_mut().zip(self.columns.as_chunks::<4>().0) {
            let (low, high) = ([V::all(), a, b, a & b], [V::all(), c, d, c & d]);
            for (value, entry) in entries.iter_mut().enumerate() {
                *entry = low[value % 4] & high[value / 4];
            }
        }
    }

    /// Whether any of the `rivals` contains the state with these words.
    #[inline(always)]
    pub fn contains(&self, words: &[u64], mut rivals: V) -> bool {
        for (index, (&word, entries)) in words.iter().zip(&self.entries[..words.len()]).enumerate() {
            let mut others = V::all();
            for byte in 0..8 {
                rivals = rivals & entries[byte * 32 + (word >> (byte * 8)) as usize % 16];
                others = others & entries[byte * 32 + 16 + (word >> (byte * 8 + 4)) as usize % 16];
            }
            rivals = rivals & others;
            // On short rows the test would cost more than the lookups that it saves.
            if index % 4 == 3 && !rivals.any() {
                return false;
            }
        }
        rivals.any()
    }
}
