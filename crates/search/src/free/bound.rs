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

/// Makes `blob` owe each color that has more regions than side parts can hold. Returns whether `left` moves can still
/// remove the colors, one at a time. The `exempt` color is one whose regions may yet join as links, at no cost.
pub(super) fn add_debts<const W: usize>(blob: &mut Blob<W>, exempt: Colors, left: usize, terrain: &Terrain<W>) -> bool {
    let outside = terrain.all - blob.regions;
    let standing = terrain.colors_of(outside) - exempt;
    for color in (standing - blob.owed).iter() {
        let side_moves = left.saturating_sub(blob.owed.len());
        if (outside & terrain.members[color]).len() > terrain.most_in_parts(color, side_moves) {
            blob.owed.insert(color);
        }
    }
    (standing | blob.owed).len() <= left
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

    /// The slow test: whether the colors that `blob` owes can each be finished in time.
    pub fn finishes_in_time(&self, blob: &Blob<W>) -> bool {
        let standing = self.terrain.colors_of(self.terrain.all - blob.regions);
        // One more color can be counted in: if the chain never takes it, then side moves alone finish it, first of all.
        let unowed = standing - blob.owed;
        let extra = (unowed & Colors::of(blob.color.into())).first().or(unowed.first());
        let colors = (blob.owed & standing) | Colors::from_iter(extra);
        self.left.checked_sub(blob.owed.len()).is_some_and(|side_moves| self.meets_deadlines(colors, side_moves))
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
            let (targets, radius) = (self.terrain.members[color], moves - apart);
            // A shortcut for small radii: no center gets more than a part of that radius holds.
            let far = (targets - self.rings.within(radius)).len();
            far <= spared + self.terrain.most_in_parts(color, radius + 1)
                && self.has_center_for(targets, radius, side_moves - apart, spared)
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
