//! A list of reach sets, stored as rows of words.

use std::ops::Range;

use floodq_common::limits::MAX_COLORS;

use crate::allocation::Pages;

/// The most states in a layer that a [`Tag`] can point into.
pub(super) const MAX_PARENTS: usize = u32::MAX as usize / MAX_COLORS;

/// The first word of a row: the state's color-blind bound, and the move that made it.
#[derive(Clone, Copy)]
pub(super) struct Tag(pub u64);

/// A paid move from a state of the layer before.
#[derive(Clone, Copy, Default)]
pub(super) struct ParentMove(pub u32);

impl Tag {
    #[inline(always)]
    pub fn new(bound: usize, parent: usize, color: usize) -> Self {
        Self((bound as u64) << 32 | (parent * MAX_COLORS + color) as u64)
    }

    /// The paid moves that the state needs at least. It is 0 only where the board is won.
    #[inline(always)]
    pub fn bound(self) -> usize {
        (self.0 >> 32) as usize
    }

    pub fn with_bound(self, bound: usize) -> Self {
        Self(Self::new(bound, 0, 0).0 | u64::from(self.parent_move().0))
    }

    pub fn parent_move(self) -> ParentMove {
        ParentMove(self.0 as u32)
    }
}

impl ParentMove {
    #[inline(always)]
    pub fn new(parent: usize, color: usize) -> Self {
        Tag::new(0, parent, color).parent_move()
    }

    pub fn parent(self) -> usize {
        self.0 as usize / MAX_COLORS
    }

    pub fn color(self) -> usize {
        self.0 as usize % MAX_COLORS
    }
}

/// States that all hold the regions before `start`, and none past their `words` words.
#[derive(Clone, Default)]
pub(super) struct Layer {
    /// The region of a row's first bit.
    pub start: usize,
    /// The words of a row after its tag.
    pub words: usize,
    pub data: Vec<u64>,
    /// Where its rows go, and those of the layers that are made from it.
    pub pages: Pages,
}

impl Layer {
    /// An empty layer for states that differ only within `window`.
    pub fn new(window: &Range<usize>) -> Self {
        Self { start: window.start, words: window.len().div_ceil(64), ..Self::default() }
    }

    /// An empty layer with the same window.
    pub fn like(&self) -> Self {
        Self { data: Vec::new(), ..*self }
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.words + 1
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.data.len() / self.stride()
    }

    pub fn is_empty(&self) -> bool {
        self.data.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.data[..])
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[u64] {
        &self.data[index * self.stride()..][..self.stride()]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.data[index * stride..][..stride]
    }

    #[inline(always)]
    pub fn rows(&self) -> std::slice::ChunksExact<'_, u64> {
        self.data.chunks_exact(self.stride())
    }

    pub fn tags(&self) -> impl Iterator<Item = Tag> {
        self.data.iter().step_by(self.stride()).map(|&word| Tag(word))
    }

    /// Lowers each bound to 1 at most. No child is measured past its parent's bound, so this turns that work off.
    pub fn forget_bounds(&mut self) {
        let stride = self.stride();
        for tag in self.data.iter_mut().step_by(stride) {
            *tag = Tag(*tag).with_bound(Tag(*tag).bound().min(1)).0;
        }
    }

    /// The indices of the states that `keep` picks by their row.
    pub fn find(&self, mut keep: impl FnMut(&[u64]) -> bool) -> Vec<u32> {
        (0..).zip(self.rows()).filter(|(_, row)| keep(row)).map(|(index, _)| index).collect()
    }

    /// A layer of the states with these indices.
    pub fn pick(&self, states: &[u32]) -> Self {
        // A copy of known length is a few moves, and not a call.
        fn gather<const N: usize>(layer: &Layer, states: &[u32]) -> Vec<u64> {
            let (rows, mut picked) = (layer.data.as_chunks::<N>().0, layer.pages.list(states.len()));
            picked.extend(states.iter().map(|&state| rows[state as usize]));
            picked.into_flattened()
        }
        let data = match self.stride() {
            2 => gather::<2>(self, states),
            3 => gather::<3>(self, states),
            4 => gather::<4>(self, states),
            5 => gather::<5>(self, states),
            6 => gather::<6>(self, states),
            7 => gather::<7>(self, states),
            8 => gather::<8>(self, states),
            stride => {
                let mut data = self.pages.list(states.len() * stride);
                states.iter().for_each(|&state| data.extend_from_slice(self.row(state as usize)));
                data
            }
        };
        Self { data, ..self.like() }
    }

    /// The words of a state from the region `start` on, without end.
    #[inline(always)]
    pub fn words_from(&self, state: usize, start: usize) -> impl Iterator<Item = u64> {
        let (row, offset) = (&self.row(state)[1..], start as isize - self.start as isize);
        let word = |at: isize| row.get(at as usize).copied().unwrap_or(if at < 0 { !0 } else { 0 });
        (offset >> 6..).map(move |at| ((u128::from(word(at + 1)) << 64 | u128::from(word(at))) >> (offset & 63)) as u64)
    }

    /// Whether a state holds no region from `end` on.
    pub fn ends_by(&self, state: usize, end: usize) -> bool {
        let row = &self.row(state)[1..];
        let last = row.iter().rposition(|&bits| bits != 0);
        self.start + last.map_or(0, |word| word * 64 + 1 + row[word].ilog2() as usize) <= end
    }

    /// The states of all `layers`, without their tags, in the narrowest window that holds them.
    pub fn merged(layers: &[&Self]) -> Self {
        let extents = layers.iter().map(|layer| layer.extent());
        let window = extents.reduce(|all, own| all.start.min(own.start)..all.end.max(own.end)).unwrap_or_default();
        let mut merged = Self::new(&(window.start..window.end.max(window.start + 1)));
        merged.pages = layers[0].pages;
        merged.data = merged.pages.list(layers.iter().map(|layer| layer.len()).sum::<usize>() * merged.stride());
        for layer in layers {
            for state in 0..layer.len() {
                merged.data.push(0);
                merged.data.extend(layer.words_from(state, merged.start).take(merged.words));
            }
        }
        merged
    }

    /// From the first region that some state lacks to the last that some state holds.
    pub fn extent(&self) -> Range<usize> {
        let column = |word: usize| self.rows().map(move |row| row[1 + word]);
        let first_gap = (0..self.words).find_map(|word| {
            let common = column(word).fold(!0, |common, bits| common & bits);
            (common != !0).then(|| word * 64 + common.trailing_ones() as usize)
        });
        let end = (0..self.words).rev().find_map(|word| {
            let union = column(word).fold(0, |union, bits| union | bits);
            (union != 0).then(|| word * 64 + 64 - union.leading_zeros() as usize)
        });
        self.start + first_gap.unwrap_or(self.words * 64)..self.start + end.unwrap_or(0)
    }
}
