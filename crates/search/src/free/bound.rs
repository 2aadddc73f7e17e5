//! Whether a blob can still lead to a solution in the moves that are left.
//!
//! The moves to come are of two kinds. *Chain* moves recolor the blob as it grows. *Side* moves make the other parts
//! that join it on the way. Each required color takes a chain move, which caps the side moves.

use super::bit_set::{BitSet, Colors};
use super::blob::Blob;
use super::tables::DistanceTables;

/// For each distance, the regions that lie within it of a blob. The blob is the union of two, which may be the same.
#[derive(Clone, Copy)]
pub(super) struct Rings<'a, const W: usize>(pub &'a [BitSet<W>], pub &'a [BitSet<W>]);

impl<'a, const W: usize> Rings<'a, W> {
    /// The rings of `blob`, written to `buffer`. The last one has every region.
    pub fn around(blob: &Blob<W>, tables: &DistanceTables<W>, buffer: &'a mut Vec<BitSet<W>>) -> Self {
        let (mut inner, mut outer) = (blob.regions, blob.reach);
        buffer.clear();
        buffer.extend([inner, outer]);
        while outer != tables.all {
            (inner, outer) = (outer, outer | tables.around(outer - inner));
            buffer.push(outer);
        }
        Self(buffer, buffer)
    }

    fn within(self, distance: usize) -> BitSet<W> {
        self.0[distance.min(self.0.len() - 1)] | self.1[distance.min(self.1.len() - 1)]
    }

    /// How far the board is from flooded, for ranking: far regions weigh most.
    pub fn score(self, tables: &DistanceTables<W>) -> u32 {
        let distances = 0..self.0.len().min(self.1.len()) - 1;
        distances.map(|distance| ((distance + 1) * (tables.all - self.within(distance)).len()) as u32).sum()
    }
}

/// Requires of `blob` each color that has more regions than side parts can hold. Returns whether `left` moves can still
/// remove the colors, one at a time. The `exempt` color is one whose regions may yet join as links, at no cost.
pub(super) fn add_required_colors<const W: usize>(
    blob: &mut Blob<W>,
    exempt: Colors,
    left: usize,
    tables: &DistanceTables<W>,
) -> bool {
    let outside = tables.all - blob.regions;
    let remaining = tables.colors_of(outside) - exempt;
    for color in (remaining - blob.required).iter() {
        let side_moves = left.saturating_sub(blob.required.len());
        if (outside & tables.members[color]).len() > tables.max_in_parts(color, side_moves) {
            blob.required.insert(color);
        }
    }
    (remaining | blob.required).len() <= left
}

/// The tests for a blob with these rings and `left` moves to go.
pub(super) struct Bound<'a, const W: usize> {
    pub tables: &'a DistanceTables<W>,
    pub rings: Rings<'a, W>,
    pub left: usize,
}

impl<const W: usize> Bound<'_, W> {
    /// The quick test: with the blob as one region, the radius of the board is at most `left`.
    ///
    /// A move lowers the radius by at most 1. Only side moves shift the center, each by at most one step.
    pub fn has_center(&self, blob: &Blob<W>) -> bool {
        let side_moves = self.left.checked_sub(blob.required.len());
        side_moves.is_some_and(|side_moves| self.has_center_for(self.tables.all, self.left, side_moves, 0))
    }

    /// The slow test: whether the colors that `blob` must take can each be finished in time.
    pub fn finishes_in_time(&self, blob: &Blob<W>) -> bool {
        let remaining = self.tables.colors_of(self.tables.all - blob.regions);
        // One more color can be counted in: if the chain never takes it, then side moves alone finish it, first of all.
        let optional = remaining - blob.required;
        let extra = (optional & Colors::of(blob.color.into())).first().or(optional.first());
        let colors = (blob.required & remaining) | Colors::from_iter(extra);
        self.left.checked_sub(blob.required.len()).is_some_and(|side_moves| self.meets_deadlines(colors, side_moves))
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
            let exempt = self.tables.max_in_parts(color, apart);
            let (targets, radius) = (self.tables.members[color], moves - apart);
            // A shortcut for small radii: no center gets more than a part of that radius holds.
            let far = (targets - self.rings.within(radius)).len();
            far <= exempt + self.tables.max_in_parts(color, radius + 1)
                && self.has_center_for(targets, radius, side_moves - apart, exempt)
        })
    }

    /// Whether some center, at most `max_shift` from the blob, has all `targets` but `exempt` within `radius`.
    fn has_center_for(&self, targets: BitSet<W>, radius: usize, max_shift: usize, exempt: usize) -> bool {
        let (balls, max_shift) = (self.tables.balls(radius), max_shift.min(radius));
        // What one center misses, all that are as far from the blob must get directly, and not by way of the blob.
        let near_one_of = |missed: BitSet<W>| {
            let mut missed = missed.iter();
            (0..=exempt).try_fold(BitSet::EMPTY, |near, _| Some(near | balls[missed.next()?]))
        };
        let Some(near) = near_one_of(targets - self.rings.within(radius)) else { return true };
        let mut centers = (near & self.rings.within(max_shift)) - self.rings.within(0);
        for shift in 1..=max_shift {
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
