//! Whether a blob can still lead to a solution in the moves that are left.
//!
//! The moves to come are of two kinds. *Chain* moves recolor the blob as it grows. *Side* moves make the other parts
//! that join it on the way. Each owed color takes a chain move, which caps the side moves.

use super::blob::Blob;
use super::set::{Colors, Set};
use super::terrain::Terrain;

/// For each distance, the regions that lie within it of a blob. The blob is the union of two, which may be the same.
#[derive(Clone, Copy)]
pub(super) struct Rings<'a, const W: usize>(pub &'a [Set<W>], pub &'a [Set<W>]);

impl<'a, const W: usize> Rings<'a, W> {
    /// The rings of `blob`, written to `buffer`. The last one has every region.
    pub fn around(blob: &Blob<W>, terrain: &Terrain<W>, buffer: &'a mut Vec<Set<W>>) -> Self {
        let (mut inner, mut outer) = (blob.regions, blob.reach);
        buffer.clear();
        buffer.extend([inner, outer]);
        while outer != terrain.all {
            (inner, outer) = (outer, outer | terrain.around(outer - inner));
            buffer.push(outer);
        }
        Self(buffer, buffer)
    }

    fn within(self, distance: usize) -> Set<W> {
        self.0[distance.min(self.0.len() - 1)] | self.1[distance.min(self.1.len() - 1)]
    }

    /// How far the board is from flooded, for ranking: far regions weigh most.
    pub fn score(self, terrain: &Terrain<W>) -> u32 {
        let distances = 0..self.0.len().min(self.1.len()) - 1;
        distances.map(|distance| ((distance + 1) * (terrain.all - self.within(distance)).len()) as u32).sum()
    }
}

/// The tests for a blob with these rings and `left` moves to go.
pub(super) struct Bound<'a, const W: usize> {
    pub terrain: &'a Terrain<W>,
    pub rings: Rings<'a, W>,
    pub left: usize,
}

impl<const W: usize> Bound<'_, W> {
    /// The quick test: with the blob as one region, the radius of the board is at most `left`.
    ///
    /// A move lowers the radius by at most 1. Only side moves shift the center, each by at most one step.
    pub fn has_center(&self, blob: &Blob<W>) -> bool {
        let side_moves = self.left.checked_sub(blob.owed.len());
        side_moves.is_some_and(|side_moves| self.has_center_for(self.terrain.all, self.left, side_moves, 0))
    }

    /// The full test, which also adds the colors that `blob` must owe. An `open` one is to get another part first.
    pub fn allows(&self, blob: &mut Blob<W>, open: bool) -> bool {
        let Self { terrain, left, .. } = *self;
        let (outside, own) = (terrain.all - blob.regions, Colors::of(blob.color.into()));
        let standing = terrain.colors_of(outside);
        // Only the links of a part that joins now can bring regions of the blob's own color for free.
        let costly = if open { standing - own } else { standing };
        // A move removes at most one color.
        if costly.len() > left {
            return false;
        }
        // A color is owed if it has more regions than side parts can hold.
        for color in (costly - blob.owed).iter() {
            let side_moves = left.saturating_sub(blob.owed.len());
            if (outside & terrain.members[color]).len() > terrain.most_in_parts(color, side_moves) {
                blob.owed.insert(color);
            }
        }
        let Some(side_moves) = left.checked_sub(blob.owed.len()).filter(|&moves| moves >= usize::from(open)) else {
            return false;
        };
        // One more color can be counted in: if the chain never takes it, then side moves alone finish it, first of all.
        let unowed = standing - blob.owed;
        let extra = (unowed & own).first().or(unowed.first()).map_or(Colors::EMPTY, Colors::of);
        self.meets_deadlines((blob.owed & standing) | extra, side_moves) && self.has_center(blob)
    }

    /// Each of the `colors` has its own last chain move. So one is finished while a move is left for each of the
    /// others, a second one move later, and so on.
    fn meets_deadlines(&self, colors: Colors, side_moves: usize) -> bool {
        let mut unfinished = colors;
        (1..colors.len()).rev().all(|after| {
            let finishes = |&color: &usize| self.can_finish(color, self.left - after, side_moves);
            unfinished.iter().find(finishes).inspect(|&color| unfinished = unfinished - Colors::of(color)).is_some()
        })
    }

    /// Whether `moves` can take in every region of `color`. Some may go to side parts that have not yet joined: those
    /// hold only so many regions, and leave the rest to a smaller radius.
    fn can_finish(&self, color: usize, moves: usize, side_moves: usize) -> bool {
        (0..=side_moves.min(moves)).any(|apart| {
            let spared = self.terrain.most_in_parts(color, apart);
            self.has_center_for(self.terrain.members[color], moves - apart, side_moves - apart, spared)
        })
    }

    /// Whether some center, at most `most_shift` from the blob, has all `targets` but `spared` within `radius`.
    fn has_center_for(&self, targets: Set<W>, radius: usize, most_shift: usize, spared: usize) -> bool {
        let (balls, most_shift) = (self.terrain.balls(radius), most_shift.min(radius));
        // What one center misses, all that are as far from the blob must get directly, and not by way of the blob.
        let near_one_of = |missed: Set<W>| {
            let mut missed = missed.iter();
            (0..=spared).try_fold(Set::EMPTY, |near, _| Some(near | balls[missed.next()?]))
        };
        let Some(near) = near_one_of(targets - self.rings.within(radius)) else { return true };
        let mut centers = (near & self.rings.within(most_shift)) - self.rings.within(0);
        for shift in 1..=most_shift {
            if centers.is_empty() {
                break;
            }
            let (ring, far) = (self.rings.within(shift), targets - self.rings.within(radius - shift));
            while let Some(center) = (centers & ring).first() {
                let Some(near) = near_one_of(far - balls[center]) else { return true };
                centers = centers & near;
            }
        }
        false
    }
}
