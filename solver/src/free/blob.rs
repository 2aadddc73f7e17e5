//! Blobs: connected sets of regions that some moves give one color.

use super::set::{Colors, Set};
use super::terrain::Terrain;
use crate::engine::Step;

/// A blob's place in the list of all that a pass has kept.
pub(super) type BlobId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    /// One region, as it was.
    Seed,
    /// This blob took a new color.
    Recolored(BlobId),
    /// The first blob was joined by the second, which took its color.
    Joined(BlobId, BlobId),
}

/// One or more *parts*, which are blobs that do not touch, after each took `color`.
///
/// They are connected through *links*: the regions that had that color all along and touch a part.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blob<const W: usize> {
    /// The parts and the links.
    pub regions: Set<W>,
    /// `regions` and their neighbors.
    pub reach: Set<W>,
    /// The regions of the parts.
    pub inner: Set<W>,
    /// Colors that some blob around this one must still take, even if more parts join first.
    pub owed: Colors,
    /// The same, if no more parts join before its next color.
    pub owed_alone: Colors,
    pub origin: Origin,
    /// Lower is more promising.
    pub score: u32,
    /// The cost of the first part. No later part costs more.
    pub lead_cost: u16,
    pub color: u8,
    /// Whether it is worth giving another color.
    pub recolors: bool,
    /// Whether it is worth joining with more parts.
    pub joins: bool,
}

impl<const W: usize> Blob<W> {
    pub fn seed(terrain: &Terrain<W>, region: usize) -> Self {
        Self {
            regions: Set::of(region),
            reach: terrain.balls(1)[region],
            inner: Set::EMPTY,
            owed: Colors::EMPTY,
            owed_alone: Colors::EMPTY,
            origin: Origin::Seed,
            score: 0,
            lead_cost: 0,
            color: terrain.colors[region],
            recolors: true,
            joins: false,
        }
    }

    /// This blob, known as `id` and made in `cost` moves, once it takes `color`.
    pub fn recolored(&self, id: BlobId, cost: usize, color: usize, terrain: &Terrain<W>) -> Self {
        let links = (self.reach - self.regions) & terrain.members[color];
        Self {
            regions: self.regions | links,
            reach: self.reach | terrain.around(links),
            inner: self.regions,
            owed: self.owed_alone - Colors::of(color),
            origin: Origin::Recolored(id),
            lead_cost: cost as u16,
            color: color as u8,
            ..*self
        }
    }

    /// The union with `other`, a blob of one part and the same color.
    pub fn joined(&self, id: BlobId, other: &Self, other_id: BlobId) -> Self {
        Self {
            regions: self.regions | other.regions,
            reach: self.reach | other.reach,
            inner: self.inner | other.inner,
            owed: self.owed | other.owed,
            origin: Origin::Joined(id, other_id),
            ..*self
        }
    }

    pub fn has_one_part(&self) -> bool {
        matches!(self.origin, Origin::Recolored(_))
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
            Origin::Seed => {}
            Origin::Recolored(part) => parts.push(&kept[part as usize]),
            Origin::Joined(first, second) => {
                kept[first as usize].list_parts(kept, parts);
                kept[second as usize].list_parts(kept, parts);
            }
        }
    }
}
