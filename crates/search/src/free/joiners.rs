//! The blobs of one part, one cost and one color, ready to join others.

use super::blob::{Blob, BlobId};
use super::set::Set;
use super::sliced::Slice;

#[derive(Default)]
pub(super) struct Joiners<const W: usize> {
    /// Each joiner by the reach of its part.
    slices: Vec<Slice>,
    /// Each joiner's blob, and where its rings start and end.
    entries: Vec<(BlobId, u32, u32)>,
    rings: Vec<Set<W>>,
}

impl<const W: usize> Joiners<W> {
    /// Adds the blob `id`, which was made from `part`. Returns the bytes that this took.
    pub fn push(&mut self, id: BlobId, part: &Blob<W>, rings: &[Set<W>], region_count: usize) -> usize {
        let mut bytes = size_of_val(rings) + size_of::<(BlobId, u32, u32)>();
        match self.slices.last_mut().filter(|slice| !slice.is_full()) {
            Some(slice) => slice.push(self.entries.len(), part.reach),
            None => {
                self.slices.push_mut(Slice::new(region_count)).push(self.entries.len(), part.reach);
                bytes += Slice::bytes(region_count);
            }
        }
        self.entries.push((id, self.rings.len() as u32, (self.rings.len() + rings.len()) as u32));
        self.rings.extend_from_slice(rings);
        bytes
    }

    /// The joiners whose part touches a link of `base` and none of its parts, with their rings.
    pub fn fitting(&self, base: &Blob<W>) -> impl Iterator<Item = (BlobId, &[Set<W>])> {
        self.slices.iter().flat_map(|slice| slice.meeting(base.regions - base.inner, base.inner)).map(|place| {
            let (id, start, end) = self.entries[place];
            (id, &self.rings[start as usize..end as usize])
        })
    }
}
