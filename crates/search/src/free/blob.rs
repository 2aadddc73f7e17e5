//! Blobs: connected sets of regions that some moves give one color.

use super::bit_set::{BitSet, Colors};
use super::tables::DistanceTables;
use crate::engine::Step;

/// A blob's place in the list of all that a pass has kept.
pub(super) type BlobId = u32;

#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    /// One region, as it was.
    Seed,
    /// This blob took a new color.
    Recolored(BlobId),
    /// The first blob was joined by the second, which has one part and the same color.
    Joined(BlobId, BlobId),
    /// Several weak blobs were put together, at no cost.
    United,
}

/// One or more *parts*, which are blobs that do not touch, after each took `color`.
///
/// They are connected through *links*: the regions that had that color all along and touch a part. A blob is *open*
/// while more parts may join it, and *closed* when its next step is to take another color.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blob<const W: usize> {
    /// The parts and the links.
    pub regions: BitSet<W>,
    /// `regions` and their neighbors.
    pub reach: BitSet<W>,
    /// The regions of the parts.
    pub inner: BitSet<W>,
    /// Colors that this blob, as it grows, must still take.
    pub required: Colors,
    pub origin: Origin,
    /// For a beam: lower is more promising.
    pub score: u32,
    /// The first part, which has the highest id of them all.
    pub first_part: BlobId,
    pub color: u8,
    /// Whether moves can make it. Otherwise it only contains blobs that they can.
    pub is_real: bool,
}

impl<const W: usize> Blob<W> {
    pub fn seed(tables: &DistanceTables<W>, region: usize) -> Self {
        Self {
            regions: BitSet::of(region),
            reach: tables.balls(1)[region],
            inner: BitSet::EMPTY,
            required: Colors::EMPTY,
            origin: Origin::Seed,
            score: 0,
            first_part: 0,
            color: tables.colors[region],
            is_real: true,
        }
    }

    /// This blob, known as `id`, once it takes `color`.
    pub fn recolored(&self, id: BlobId, color: usize, tables: &DistanceTables<W>) -> Self {
        let links = (self.reach - self.regions) & tables.members[color];
        Self {
            regions: self.regions | links,
            reach: self.reach | tables.around(links),
            inner: self.regions,
            required: self.required - Colors::of(color),
            origin: Origin::Recolored(id),
            score: 0,
            first_part: id,
            color: color as u8,
            is_real: self.is_real,
        }
    }

    /// The union with `other`, a blob of one part and the same color.
    pub fn joined(&self, id: BlobId, other: &Self, other_id: BlobId) -> Self {
        Self {
            regions: self.regions | other.regions,
            reach: self.reach | other.reach,
            inner: self.inner | other.inner,
            required: self.required | other.required,
            origin: Origin::Joined(id, other_id),
            is_real: self.is_real && other.is_real,
            ..*self
        }
    }

    /// A closed blob that serves wherever either of two does. Its required colors are those that [`Self::closed`] gives.
    pub fn united(&self, other: &Self) -> Self {
        let (regions, reach) = (self.regions | other.regions, self.reach | other.reach);
        Self { regions, reach, origin: Origin::United, is_real: false, ..*self }
    }

    /// This blob of one part as a stand-in for any that it has the reach of, whose parts and needs are not known.
    pub fn as_stand_in(&self, tables: &DistanceTables<W>) -> Self {
        let regions = tables.interior(self.reach);
        Self { regions, inner: BitSet::EMPTY, required: Colors::EMPTY, is_real: false, ..*self }
    }

    /// Whether it is the turn of `other` to join. Parts could come together in many orders, so at each step only the
    /// one with the highest id may, of those that are linked by then. An unreal part stands for many, so it may precede any.
    pub fn is_turn_of(&self, other: &Self, kept: &[Self]) -> bool {
        let Origin::Joined(before, last) = self.origin else {
            return other.first_part < self.first_part || !other.is_real;
        };
        let (before, last) = (&kept[before as usize], &kept[last as usize]);
        (other.first_part <= last.first_part || !other.regions.meets(before.regions)) && before.is_turn_of(other, kept)
    }

    /// This blob once no more parts may join it. Its neighbors can then be in no other part, so it must take their colors.
    pub fn closed(&self, tables: &DistanceTables<W>) -> Self {
        Self { required: tables.colors_of(self.reach - self.regions), ..*self }
    }

    /// Whether `rival`, at the same cost, serves wherever this blob does.
    ///
    /// What a blob touches later depends on its reach alone. Regions that the rival lacks lie in its reach, so it gets
    /// them for free if this blob must take their color anyway.
    #[inline(always)]
    pub fn is_dominated_by(&self, rival: &Self, tables: &DistanceTables<W>) -> bool {
        self.reach.is_within(rival.reach) && tables.colors_of(self.regions - rival.regions).is_within(self.required)
    }

    /// Appends the moves that make this blob. Its parts do not touch, so making one never disturbs another.
    pub fn write_moves(&self, kept: &[Self], steps: &mut Vec<Step>) {
        let mut parts = Vec::new();
        self.list_parts(kept, &mut parts);
        parts.iter().for_each(|part| part.write_moves(kept, steps));
        let touched = parts.iter().filter_map(|part| part.regions.first());
        steps.extend(touched.map(|region| Step { region: region as u32, color: self.color }));
    }

    fn list_parts<'a>(&self, kept: &'a [Self], parts: &mut Vec<&'a Self>) {
        match self.origin {
            Origin::Seed | Origin::United => {}
            Origin::Recolored(part) => parts.push(&kept[part as usize]),
            Origin::Joined(first, second) => {
                kept[first as usize].list_parts(kept, parts);
                kept[second as usize].list_parts(kept, parts);
            }
        }
    }
}
