//! Finds, among the blobs of one part, one cost and one color, those that can join a given blob.

use super::bit_set::BitSet;
use super::blob::{Blob, BlobId};
use super::sliced::SlicedSets;

#[derive(Default)]
pub(super) struct PartIndex<const W: usize> {
    /// Each blob, by the reach of its part.
    slices: Vec<SlicedSets>,
    /// Each blob's id, and where its rings start and end.
    entries: Vec<(BlobId, u32, u32)>,
    rings: Vec<BitSet<W>>,
}

impl<const W: usize> PartIndex<W> {
    /// Adds the blob `id`, which was made from `part`. Returns the bytes that this took.
    pub fn push(&mut self, id: BlobId, part: &Blob<W>, rings: &[BitSet<W>], region_count: usize) -> usize {
        let mut bytes = size_of_val(rings) + size_of::<(BlobId, u32, u32)>();
        match self.slices.last_mut().filter(|slice| !slice.is_full()) {
            Some(slice) => slice.push(self.entries.len(), part.reach),
            None => {
                self.slices.push_mut(SlicedSets::new(region_count)).push(self.entries.len(), part.reach);
                bytes += SlicedSets::bytes(region_count);
            }
        }
        self.entries.push((id, self.rings.len() as u32, (self.rings.len() + rings.len()) as u32));
        self.rings.extend_from_slice(rings);
        bytes
    }

    /// The blobs whose part touches a link of `base` and none of its parts, with their rings.
    pub fn joinable(&self, base: &Blob<W>) -> impl Iterator<Item = (BlobId, &[BitSet<W>])> {
        self.slices.iter().flat_map(|slice| slice.meeting(base.regions - base.inner, base.inner)).map(|place| {
            let (id, start, end) = self.entries[place];
            (id, &self.rings[start as usize..end as usize])
        })
    }
}
