//! Whether a blob can still lead to a solution in the moves that are left.
//!
//! The moves to come are of two kinds. *Chain* moves recolor the blob as it grows. *Side* moves make the other parts
//! that join it on the way. Each required color takes a chain move, which caps the side moves.
//!
//! Most of a pass's time goes here, so the tests are kernels, which are compiled for each instruction set.

use super::bit_set::{BitSet, Colors};
use super::rings::Rings;
use super::tables::DistanceTables;
use crate::vector::{Kernel, Vector};

/// The tests for a blob with these rings and `left` moves to go.
#[derive(Clone, Copy)]
pub(super) struct Bound<'a, const W: usize> {
    pub tables: &'a DistanceTables<W>,
    pub rings: Rings<'a, W>,
    pub left: usize,
}

struct QuickTests<'a, const W: usize>(&'a Bound<'a, W>, Colors, u8);

impl<const W: usize> Kernel for QuickTests<'_, W> {
    type Output = Option<Colors>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<Colors> {
        let Self(bound, required, color) = self;
        // With the blob as one region, the radius of the board is at most `left`: a move lowers it by at most 1.
        if !bound.has_center(bound.tables.all, bound.left, bound.left.checked_sub(required.len())?, 0) {
            return None;
        }
        required_colors(bound.rings.within(0), required, Colors::of(color.into()), bound.left, bound.tables)
    }
}

struct SlowTest<'a, const W: usize>(&'a Bound<'a, W>, Colors, u8);

impl<const W: usize> Kernel for SlowTest<'_, W> {
    type Output = bool;

    #[inline(always)]
    fn run<V: Vector>(self) -> bool {
        let Self(bound, required, color) = self;
        let Some(side_moves) = bound.left.checked_sub(required.len()) else { return false };
        let remaining = bound.tables.colors_of(bound.tables.all - bound.rings.within(0));
        // One more color can be counted in: if the chain never takes it, then side moves alone finish it, first of all.
        let optional = remaining - required;
        let extra = (optional & Colors::of(color.into())).first().or(optional.first());
        bound.meets_deadlines((required & remaining) | extra.map_or(Colors::EMPTY, Colors::of), side_moves)
    }
}

/// The `required` colors of a blob, and each that has more regions than side parts can hold. `None` if `left` moves cannot
/// remove the colors, one at a time. The `exempt` color is one whose regions may yet join as links, at no cost.
#[inline(always)]
pub(super) fn required_colors<const W: usize>(
    regions: BitSet<W>,
    mut required: Colors,
    exempt: Colors,
    left: usize,
    tables: &DistanceTables<W>,
) -> Option<Colors> {
    let outside = tables.all - regions;
    let remaining = tables.colors_of(outside) - exempt;
    for color in (remaining - required).iter() {
        let side_moves = left.saturating_sub(required.len());
        if (outside & tables.members[color]).len() > tables.max_in_parts(color, side_moves) {
            required.insert(color);
        }
    }
    ((remaining | required).len() <= left).then_some(required)
}

impl<const W: usize> Bound<'_, W> {
    /// The quick tests, for an open blob of this `color`. If it passes, gives all the colors that it must take.
    pub fn quick_tests(&self, required: Colors, color: u8) -> Option<Colors> {
        self.tables.level.run(QuickTests(self, required, color))
    }

    /// The slow test: whether the colors that a blob of this `color` must take can each be finished in time.
    pub fn finishes_in_time(&self, required: Colors, color: u8) -> bool {
        self.tables.level.run(SlowTest(self, required, color))
    }

    /// Each of the `colors` has its own last chain move. So one is finished while a move is left for each of the
    /// others, a second one move later, and so on.
    #[inline(always)]
    fn meets_deadlines(&self, colors: Colors, side_moves: usize) -> bool {
        let mut unfinished = colors;
        'deadlines: for after in (1..colors.len()).rev() {
            // A color that lies near is cheap to tell, and any that can be finished now could be later too.
            let far = self.tables.all - self.rings.within(self.left - after);
            if let Some(color) = (unfinished - self.tables.colors_of(far)).first() {
                unfinished = unfinished - Colors::of(color);
                continue;
            }
            for color in unfinished.iter() {
                if self.can_finish(color, self.left - after, side_moves) {
                    unfinished = unfinished - Colors::of(color);
                    continue 'deadlines;
                }
            }
            return false;
        }
        true
    }

    /// Whether `moves` can take in every region of `color`. Some may go to side parts that have not yet joined: those
    /// hold only so many regions, and leave the rest to a smaller radius.
    #[inline(always)]
    fn can_finish(&self, color: usize, moves: usize, side_moves: usize) -> bool {
        let targets = self.tables.members[color];
        for apart in 0..side_moves.min(moves) + 1 {
            let (exempt, radius) = (self.tables.max_in_parts(color, apart), moves - apart);
            // A shortcut for small radii: no center gets more than a part of that radius holds.
            if (targets - self.rings.within(radius)).len() <= exempt + self.tables.max_in_parts(color, radius + 1)
                && self.has_center(targets, radius, side_moves - apart, exempt)
            {
                return true;
            }
        }
        false
    }

    /// Whether some center has all `targets` but `exempt` within `radius`. Only side moves shift the center away from the
    /// blob, each by at most one step, so it lies within `max_shift`.
    #[inline(always)]
    fn has_center(&self, targets: BitSet<W>, radius: usize, max_shift: usize, exempt: usize) -> bool {
        let (balls, max_shift) = (self.tables.balls(radius), max_shift.min(radius));
        let missed = targets - self.rings.within(radius);
        if missed.len() <= exempt {
            return true;
        }
        if (missed - self.rings.within(radius + max_shift)).len() > exempt {
            return false;
        }
        // What one center misses, all that are as far from the blob must get directly, and not by way of the blob.
        let mut centers = (near_one_of(missed, exempt, balls) & self.rings.within(max_shift)) - self.rings.within(0);
        for shift in 1..max_shift + 1 {
            if centers.is_empty() {
                break;
            }
            let (ring, far) = (self.rings.within(shift), targets - self.rings.within(radius - shift));
            while let Some(center) = (centers & ring).first() {
                let missed = far - balls[center];
                if missed.len() <= exempt {
                    return true;
                }
                centers = centers & near_one_of(missed, exempt, balls);
            }
        }
        false
    }
}

/// Centers that may get all of `missed` but `exempt`: they get one of the first few.
#[inline(always)]
fn near_one_of<const W: usize>(missed: BitSet<W>, exempt: usize, balls: &[BitSet<W>]) -> BitSet<W> {
    if exempt == 0
        && let (Some(first), Some(last)) = (missed.first(), missed.last())
    {
        return balls[first] & balls[last];
    }
    let (mut near, mut count) = (BitSet::EMPTY, 0);
    for region in missed.iter() {
        (near, count) = (near | balls[region], count + 1);
        if count > exempt {
            break;
        }
    }
    near
}
