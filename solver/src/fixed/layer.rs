//! A list of reach sets, stored as rows of words.

use std::ops::Range;

use floodq_common::limits::MAX_COLORS;

/// The most states in a layer that a [`Tag`] can point into.
pub(super) const MAX_PARENTS: usize = (u32::MAX as usize + 1) / MAX_COLORS;

/// The first word of a row: the state's color-blind bound, and the move that made it.
#[derive(Clone, Copy)]
pub(super) struct Tag(pub u64);

/// A paid move from a state of the layer before.
#[derive(Clone, Copy, Default)]
pub(super) struct Link(u32);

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

    pub fn link(self) -> Link {
        Link(self.0 as u32)
    }
}

impl Link {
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
}

impl Layer {
    /// An empty layer for states that differ only within `window`.
    pub fn new(window: &Range<usize>) -> Self {
        Self { start: window.start, words: window.len().div_ceil(64), data: Vec::new() }
    }

    /// An empty layer with the same window.
    pub fn like(&self) -> Self {
        Self { start: self.start, words: self.words, data: Vec::new() }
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
    pub fn rows(&self) -> std::slice::ChunksExact<'_, u64> {
        self.data.chunks_exact(self.stride())
    }

    pub fn tags(&self) -> impl Iterator<Item = Tag> {
        self.data.iter().step_by(self.stride()).map(|&word| Tag(word))
    }

    /// The states that `keep` picks by their index and tag, in their order.
    pub fn filtered(&self, mut keep: impl FnMut(usize, Tag) -> bool) -> Self {
        let mut kept = self.like();
        for (index, row) in self.rows().enumerate() {
            if keep(index, Tag(row[0])) {
                kept.data.extend_from_slice(row);
            }
        }
        kept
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

/// Calls a function with `N` set to a row's length where that is short, so that its loops unroll, and else to 0.
macro_rules! with_stride {
    ($stride:expr, $function:ident $(::<$($type:ty),+>)? ($($argument:expr),* $(,)?)) => {
        match $stride {
            2 => $function::<$($($type,)+)? 2>($($argument),*),
            3 => $function::<$($($type,)+)? 3>($($argument),*),
            4 => $function::<$($($type,)+)? 4>($($argument),*),
            5 => $function::<$($($type,)+)? 5>($($argument),*),
            _ => $function::<$($($type,)+)? 0>($($argument),*),
        }
    };
}

pub(super) use with_stride;

/// The row length in a function that `with_stride!` called.
#[inline(always)]
pub(super) const fn known<const N: usize>(stride: usize) -> usize {
    if N == 0 { stride } else { N }
}
