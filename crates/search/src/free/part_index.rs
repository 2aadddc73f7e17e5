//! Finds, among the blobs of one part, one cost and one color, those that can join a given blob.
//!
//! Most joins fail the bounds by far. So like parts are stored together, and one test of their union can rule out many.

use std::ops::Range;

use super::bit_set::{BitSet, Colors};
use super::blob::BlobId;
use super::sliced::{Lanes, SlicedSets};
use crate::vector::SimdLevel;

/// The parts that have one union, within a slice, which has another.
pub(super) const BUNDLE: usize = 16;

/// Testing a union takes as long as trying this many parts.
const PARTS_PER_TEST: u32 = 4;

/// How often the unions of one size have failed their test. Where few do, or they hold few parts, testing them costs more
/// than it saves.
pub(super) struct Payoff {
    tests: u32,
    failures: u32,
}

impl Default for Payoff {
    fn default() -> Self {
        Self { tests: 1, failures: 1 }
    }
}

impl Payoff {
    /// Runs the test of a union of so many `parts`, if that is likely to pay.
    fn rules_out(&mut self, parts: usize, may_win: impl FnOnce() -> bool) -> bool {
        if (parts as u32) * (self.failures + 1) < PARTS_PER_TEST * (self.tests + 1) {
            return false;
        }
        let fails = !may_win();
        (self.tests, self.failures) = (self.tests + 1, self.failures + u32::from(fails));
        fails
    }
}

/// One part, or the union of several.
pub(super) struct Outline<'a, const W: usize> {
    pub rings: &'a [BitSet<W>],
    /// The colors that each of them requires.
    pub required: Colors,
}

#[derive(Default)]
pub(super) struct PartIndex<const W: usize> {
    slices: Vec<Slice>,
    rings: Vec<BitSet<W>>,
}

struct Slice {
    /// Each blob's id, by the regions that its part touches.
    sets: SlicedSets,
    whole: Entry,
    bundles: Vec<Entry>,
    parts: Vec<Entry>,
}

/// An [`Outline`], with the place of its rings.
struct Entry(Range<u32>, Colors);

impl<const W: usize> PartIndex<W> {
    /// Adds up to [`Lanes::CAPACITY`] blobs, each with its id, what it touches, and its rings. Returns the bytes that this took.
    pub fn push_slice(&mut self, blobs: &[(BlobId, BitSet<W>, Outline<'_, W>)], region_count: usize) -> usize {
        let (mut sets, before) = (SlicedSets::new(region_count), self.rings.len());
        blobs.iter().for_each(|&(id, touched, _)| sets.push(id as usize, touched));
        let mut unions = |size: usize| Vec::from_iter(blobs.chunks(size).map(|some| self.push_union(some)));
        let (whole, bundles, parts) = (unions(Lanes::CAPACITY).remove(0), unions(BUNDLE), unions(1));
        self.slices.push(Slice { sets, whole, bundles, parts });
        SlicedSets::bytes(region_count) + size_of_val(&self.rings[before..]) + 2 * blobs.len() * size_of::<Entry>()
    }

    fn push_union(&mut self, blobs: &[(BlobId, BitSet<W>, Outline<'_, W>)]) -> Entry {
        let (outlines, start) = (blobs.iter().map(|(.., outline)| outline), self.rings.len() as u32);
        // The last ring of each has every region.
        let depth = outlines.clone().map(|outline| outline.rings.len()).min().unwrap_or(0);
        let ring =
            |distance: usize| outlines.clone().fold(BitSet::EMPTY, |ring, outline| ring | outline.rings[distance]);
        self.rings.extend((0..depth).map(ring));
        Entry(start..self.rings.len() as u32, outlines.fold(Colors::FULL, |colors, outline| colors & outline.required))
    }

    fn outline(&self, Entry(rings, required): &Entry) -> Outline<'_, W> {
        Outline { rings: &self.rings[rings.start as usize..rings.end as usize], required: *required }
    }

    /// Lists the blobs that touch `wanted` and not `avoided`, but for those in a union that `may_win` rules out.
    pub fn list_joinable<'a>(
        &'a self,
        (wanted, avoided): (BitSet<W>, BitSet<W>),
        level: SimdLevel,
        mut may_win: impl FnMut(Outline<'_, W>) -> bool,
        [of_slices, of_bundles]: &mut [Payoff; 2],
        joinable: &mut Vec<(BlobId, &'a [BitSet<W>])>,
    ) {
        joinable.clear();
        for slice in &self.slices {
            let lanes = slice.sets.meeting(wanted, avoided, level);
            if lanes.is_empty() || of_slices.rules_out(lanes.len(), || may_win(self.outline(&slice.whole))) {
                continue;
            }
            for (number, bundle) in slice.bundles.iter().enumerate() {
                let mut bits = lanes.bits(number * BUNDLE, BUNDLE);
                if bits == 0 || of_bundles.rules_out(bits.count_ones() as usize, || may_win(self.outline(bundle))) {
                    continue;
                }
                while bits != 0 {
                    let lane = number * BUNDLE + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    joinable.push((slice.sets.tags[lane], self.outline(&slice.parts[lane]).rings));
                }
            }
        }
    }
}
