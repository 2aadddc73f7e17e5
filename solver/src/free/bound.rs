//! Whether a blob can still lead to a solution in the moves that are left.

use super::blob::Blob;
use super::set::{Colors, Set};
use super::terrain::Terrain;

/// Side parts that cost more than this are taken to cover anything.
const COVER_DEPTH: usize = 8;

/// The bound, with one thread's scratch space.
pub(super) struct Bound<'a, const W: usize> {
    terrain: &'a Terrain<W>,
    covers: &'a Covers,
    /// `rings[d]` has the regions within `d` steps of the blob.
    rings: Vec<Set<W>>,
}

/// For each color and number of moves, the most regions of that color that side parts of that cost can hold.
pub(super) struct Covers(Vec<[u16; COVER_DEPTH]>);

impl Covers {
    /// A part that takes `n` moves lies within `n` steps of one region, and takes one more move to join.
    pub fn new<const W: usize>(terrain: &Terrain<W>) -> Self {
        let of_color = |&members: &Set<W>| {
            let mut most = [0; COVER_DEPTH];
            for moves in 1..COVER_DEPTH {
                let one_part = terrain.balls(moves - 1).iter().map(|&ball| (ball & members).len() as u16);
                most[moves] = one_part.chain((1..moves).map(|some| most[some] + most[moves - some])).fold(0, u16::max);
            }
            most
        };
        Self(terrain.members.iter().map(of_color).collect())
    }
}

impl<'a, const W: usize> Bound<'a, W> {
    pub fn new(terrain: &'a Terrain<W>, covers: &'a Covers) -> Self {
        Self { terrain, covers, rings: Vec::new() }
    }

    /// Sets what `blob` owes and what it is worth using for, with `left` moves to go. Returns whether it has any use.
    pub fn weigh(&mut self, blob: &mut Blob<W>, left: usize) -> bool {
        let terrain = self.terrain;
        let outside = terrain.all - blob.regions;
        let standing = terrain.colors_of(outside);
        // A move removes at most one color. Only a part that joins now can bring regions of the blob's own color.
        if (standing - Colors::of(usize::from(blob.color))).len() > left {
            return false;
        }
        let pending = terrain.colors_of(blob.reach - blob.regions);
        blob.owed = self.add_debts(blob.owed, outside, standing - Colors::of(usize::from(blob.color)), left);
        blob.owed_alone = self.add_debts(blob.owed | pending, outside, standing, left);
        blob.recolors = (standing | blob.owed_alone).len() <= left;
        blob.joins = blob.owed.len() < left;
        (blob.recolors || blob.joins) && self.has_center(blob, left)
    }

    /// Adds those `colors` that have more regions `outside` than side parts can hold, with the moves not yet owed.
    fn add_debts(&self, mut owed: Colors, outside: Set<W>, colors: Colors, left: usize) -> Colors {
        for color in (colors - owed).iter() {
            let most = self.covers.0[color].get(left.saturating_sub(owed.len()));
            if most.is_some_and(|&most| (outside & self.terrain.members[color]).len() > usize::from(most)) {
                owed.insert(color);
            }
        }
        owed
    }

    /// Whether, with the blob as one region, some region has all others within `left` steps.
    ///
    /// A move lowers the radius by at most 1. Only moves in side parts shift the center, each by at most one step.
    fn has_center(&mut self, blob: &mut Blob<W>, left: usize) -> bool {
        let (terrain, rings) = (self.terrain, &mut self.rings);
        rings.clear();
        rings.extend([blob.regions, blob.reach]);
        while let [.., inner, outer] = rings[..]
            && outer != terrain.all
        {
            rings.push(outer | terrain.around(outer - inner));
        }
        blob.score = rings.iter().zip(1..).map(|(&ring, weight)| weight * (terrain.all - ring).len() as u32).sum();
        let balls = terrain.balls(left);
        rings.len() <= left + 1
            || (1..=left - blob.owed.len()).any(|shift| {
                let far = terrain.all - rings[left - shift];
                (rings[shift] - rings[shift - 1]).iter().any(|center| far.is_within(balls[center]))
            })
    }
}
