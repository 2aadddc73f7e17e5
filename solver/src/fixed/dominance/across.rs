//! Dominance between the blocks of a sorted layer: each state against all that come before it.
//!
//! Neighbors in that order are alike, so few states fit within the union of a small group. One pass over a block's
//! columns finds those few, and only they are looked up in the table.

use std::sync::atomic::{AtomicU64, Ordering};

use super::BLOCK;
use super::table::Table;
use crate::fixed::layer::{Layer, known, with_stride};
use crate::fixed::slices::slice_rows;
use crate::fixed::team::Team;
use crate::vector::{Bits, Kernel, Scratch, Vector, words};

/// The states that share one union.
const GROUP: usize = 64;

pub(super) fn sift(layer: &mut Layer, team: Team<'_>) {
    let (stride, blocks) = (layer.stride(), layer.len().div_ceil(BLOCK));
    let sliced = team.map(blocks > 4, blocks, |block| team.path.run(Slice { rows: rows_of(layer, block), stride }));
    let beaten: Vec<AtomicU64> = (0..blocks * BLOCK / 64).map(|_| AtomicU64::new(0)).collect();
    team.map(blocks > 2, blocks, |block| {
        if !team.budget.is_spent() {
            team.path.run(Challenge { layer, block, sliced: &sliced, beaten: &beaten });
        }
    });
    drop(sliced);
    let kept = with_stride!(stride, remove(&mut layer.data, stride, &beaten));
    layer.data.truncate(kept);
}

fn rows_of(layer: &Layer, block: usize) -> &[u64] {
    let length = BLOCK * layer.stride();
    &layer.data[block * length..layer.data.len().min((block + 1) * length)]
}

fn remove<const N: usize>(rows: &mut [u64], stride: usize, beaten: &[AtomicU64]) -> usize {
    let (stride, mut kept) = (known::<N>(stride), 0);
    for index in 0..rows.len() / stride {
        rows.copy_within(index * stride..(index + 1) * stride, kept);
        kept += (!beaten[index / 64].load(Ordering::Relaxed) >> (index % 64)) as usize % 2 * stride;
    }
    kept
}

/// A block of states as columns.
struct Sliced {
    /// The regions that all its states hold.
    common: Vec<u64>,
    /// For each vector's worth of states, a vector a region.
    columns: Scratch,
}

struct Slice<'a> {
    rows: &'a [u64],
    stride: usize,
}

impl Kernel for Slice<'_> {
    type Output = Sliced;

    #[inline(always)]
    fn run<V: Vector>(self) -> Sliced {
        let Self { rows, stride } = self;
        let (mut columns, regions) = (Scratch::default(), (stride - 1) * 64);
        let parts = columns.vectors::<V>(regions * BLOCK / V::LANES).chunks_mut(regions);
        for (rows, columns) in rows.chunks(V::LANES * stride).zip(parts) {
            slice_rows(rows, stride, columns);
        }
        let common = (1..stride).map(|word| rows.chunks_exact(stride).fold(!0, |all, row| all & row[word])).collect();
        Sliced { common, columns }
    }
}

/// Marks each state that a state of `block` comes before and contains.
struct Challenge<'a> {
    layer: &'a Layer,
    block: usize,
    sliced: &'a [Sliced],
    beaten: &'a [AtomicU64],
}

impl Kernel for Challenge<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { layer, block, sliced, beaten } = self;
        let (stride, total, regions) = (layer.stride(), layer.len(), layer.words * 64);
        let mut scratch = Scratch::take();
        let mut table = Table::new(scratch.vectors::<V>(Table::<V>::size(stride)), stride);
        for (part, holders) in rows_of(layer, block).chunks(V::LANES * stride).enumerate() {
            let (first, count) = (block * BLOCK + part * V::LANES, holders.len() / stride);
            let gaps = Gaps::new(holders, stride);
            table.load(holders, stride);
            for from in (first..total).step_by(V::LANES) {
                let sliced = &sliced[from / BLOCK];
                let columns = &sliced.columns.view::<V>()[from % BLOCK / V::LANES * regions..][..regions];
                let suspects = gaps.passed_by(&sliced.common, columns) & V::first(V::LANES.min(total - from));
                for (word, &suspects) in words(&[suspects]).iter().enumerate() {
                    let (from, beaten) = (from + word * 64, &beaten[from / 64 + word]);
                    let mut found = 0;
                    for bit in Bits(suspects & !beaten.load(Ordering::Relaxed)) {
                        let earlier = V::first(count.min(from + bit - first));
                        found |= u64::from(table.contains(&layer.row(from + bit)[1..], earlier)) << bit;
                    }
                    if found != 0 {
                        beaten.fetch_or(found, Ordering::Relaxed);
                    }
                }
            }
        }
    }
}

/// The regions that whole groups of states lack.
struct Gaps {
    /// The regions that some state holds, as words.
    union: Vec<u64>,
    /// First what every group lacks, and then what each lacks besides.
    regions: Vec<u32>,
    ends: Vec<usize>,
}

impl Gaps {
    fn new(rows: &[u64], stride: usize) -> Self {
        let union_of = |rows: &[u64], word: usize| rows.chunks_exact(stride).fold(0, |any, row| any | row[1 + word]);
        let union: Vec<u64> = (0..stride - 1).map(|word| union_of(rows, word)).collect();
        let (mut regions, mut ends) = (Vec::with_capacity(stride * 128), Vec::with_capacity(1 + BLOCK / GROUP));
        let mut list = |lacking: &dyn Fn(usize) -> u64| {
            (0..stride - 1).for_each(|word| regions.extend(Bits(lacking(word)).map(|bit| (word * 64 + bit) as u32)));
            ends.push(regions.len());
        };
        list(&|word| !union[word]);
        rows.chunks(GROUP * stride).for_each(|group| list(&|word| union[word] & !union_of(group, word)));
        Self { union, regions, ends }
    }

    /// The lanes of `columns` that fit within the union of some group. All of them hold `common`.
    #[inline(always)]
    fn passed_by<V: Vector>(&self, common: &[u64], columns: &[V]) -> V {
        if common.iter().zip(&self.union).any(|(common, union)| common & !union != 0) {
            return V::none();
        }
        let mut outside_all = V::none();
        for &region in &self.regions[..self.ends[0]] {
            outside_all = outside_all | columns[region as usize];
        }
        let fitting = V::all().minus(outside_all);
        if !fitting.any() {
            return fitting;
        }
        let mut outside_each = V::all();
        for group in self.ends.windows(2) {
            let mut outside = V::none();
            for &region in &self.regions[group[0]..group[1]] {
                outside = outside | columns[region as usize];
            }
            outside_each = outside_each & outside;
        }
        fitting.minus(outside_each)
    }
}
