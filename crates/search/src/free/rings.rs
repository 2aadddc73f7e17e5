//! For each distance, the regions that lie within it of a blob.

use super::bit_set::BitSet;
use super::blob::Blob;
use super::tables::DistanceTables;
use crate::vector::{Kernel, Vector};

/// The rings of the union of two blobs, which may be the same. The last ring of each has every region.
#[derive(Clone, Copy)]
pub(super) struct Rings<'a, const W: usize>(pub &'a [BitSet<W>], pub &'a [BitSet<W>]);

impl<'a, const W: usize> Rings<'a, W> {
    /// The rings of `blob`, written to `buffer`.
    pub fn around(blob: &Blob<W>, tables: &DistanceTables<W>, buffer: &'a mut Vec<BitSet<W>>) -> Self {
        buffer.clear();
        buffer.extend([blob.regions, blob.reach]);
        tables.level.run(Grow(tables, buffer));
        Self(buffer, buffer)
    }

    #[inline(always)]
    pub fn within(self, distance: usize) -> BitSet<W> {
        self.0[distance.min(self.0.len() - 1)] | self.1[distance.min(self.1.len() - 1)]
    }

    /// How far the board is from flooded, for ranking: far regions weigh most.
    pub fn score(self, tables: &DistanceTables<W>) -> u32 {
        let distances = 0..self.0.len().min(self.1.len()) - 1;
        distances.map(|distance| ((distance + 1) * (tables.all - self.within(distance)).len()) as u32).sum()
    }
}

/// Adds rings to the first two, until one has every region.
struct Grow<'a, const W: usize>(&'a DistanceTables<W>, &'a mut Vec<BitSet<W>>);

impl<const W: usize> Kernel for Grow<'_, W> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self(tables, rings) = self;
        let mut outer = rings[1];
        // Each ring is the union of balls around the rim, which spares a walk over the whole board.
        let mut rim = [[0u16; 64]; W];
        let (rim, mut count) = (rim.as_flattened_mut(), 0);
        for region in (rings[1] - rings[0]).iter() {
            (rim[count], count) = (region as u16, count + 1);
        }
        while outer != tables.all {
            let balls = tables.balls(rings.len() - 1);
            for &region in &rim[..count] {
                outer |= balls[usize::from(region)];
            }
            rings.push(outer);
        }
    }
}
