//! Shrinks a layer by replacing weak closed blobs with their unions. If a union cannot win in time, none of them can.

use super::blob::Blob;
use super::profile::{Profile, sort_by_likeness, sort_by_rank};
use super::tables::DistanceTables;

/// Comparing all pairs would take quadratic time, so only blobs of one block are united.
const BLOCK: usize = 512;
/// A union keeps this percentage of the lead in weakness that its first blob has over those that stay as they are.
const CAUTION: i32 = 30;

/// How boldly a pass unites. The bolder, the faster it is, and the likelier to see a false win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Uniting {
    /// The strongest blobs that stay as they are in the first layer with unions. It doubles with each layer after that.
    pub width: usize,
    /// The least cost of that layer. Cheap blobs are few, and all else is built on them.
    pub first_cost: usize,
    /// That layer has more than this many times the width. In a smaller one unions would save nothing.
    pub crowd: usize,
    /// The largest reach of a union, as a percentage of that of the largest real blobs. A weak blob lies off center,
    /// where it may be a strong half of the board, so only size shows what a union is worth as a part.
    pub size: usize,
    /// The percentage of the way to that size that one blob may grow.
    pub slack: usize,
}

impl Uniting {
    pub const BOLD: Self = Self { width: 64, first_cost: 3, crowd: 8, size: 130, slack: 100 };

    /// What to try after a false win. In the end no layer is crowded, and the pass is exact.
    pub fn more_careful(self) -> Self {
        let slack = if self == Self::BOLD { 80 } else { 50 };
        Self { width: self.width.saturating_mul(4), size: 105, slack, ..self }
    }

    /// The width for a layer of `count` blobs of this `cost`, if it is to be united.
    pub fn width_at(&self, cost: usize, count: usize, first_united: Option<usize>) -> Option<usize> {
        let width = match first_united {
            Some(first) => self.width.saturating_mul(2usize.saturating_pow((cost - first) as u32)),
            None if cost >= self.first_cost && count > self.width.saturating_mul(self.crowd) => self.width,
            None => return None,
        };
        (count > width).then_some(width)
    }

    /// Leaves the `width` strongest of these closed `blobs` as they are, and unites the others where they are alike.
    pub fn unite<const W: usize>(
        &self,
        blobs: &[&Blob<W>],
        profiles: &[Profile],
        width: usize,
        tables: &DistanceTables<W>,
        may_go_on: &dyn Fn() -> bool,
    ) -> Option<Vec<Blob<W>>> {
        let weakness = Vec::from_iter(profiles.iter().map(Profile::weakness));
        let least_weakness = *weakness.clone().select_nth_unstable(width).1;
        let mut reaches = Vec::from_iter(blobs.iter().map(|blob| blob.reach.len() as i32));
        let large_reach = *reaches.select_nth_unstable((blobs.len() - 1) * 99 / 100).1 as usize * self.size / 100;

        let (strong, mut weak): (Vec<u32>, Vec<u32>) =
            (0..blobs.len() as u32).partition(|&place| weakness[place as usize] < least_weakness);
        let mut united = Vec::from_iter(strong.iter().map(|&place| *blobs[place as usize]));
        sort_by_likeness(&mut weak, profiles, BLOCK);
        for block in weak.chunks_mut(BLOCK) {
            may_go_on().then_some(())?;
            sort_by_rank(block, |place| weakness[place]);
            let mut groups = Vec::new();
            for place in block.iter().map(|&place| place as usize) {
                let (blob, weakness, reach) = (*blobs[place], weakness[place], blobs[place].reach.len());
                let min_weakness = least_weakness + (weakness - least_weakness) * CAUTION / 100;
                let max_reach = reach + large_reach.saturating_sub(reach) * self.slack / 100;
                Group { blob, profile: profiles[place], weakness, min_weakness, max_reach }.join(&mut groups, tables);
            }
            united.extend(groups.iter().map(|group| group.blob.closed(tables)));
        }
        Some(united)
    }
}

/// A union, and how far it may yet grow.
struct Group<const W: usize> {
    blob: Blob<W>,
    profile: Profile,
    weakness: i32,
    min_weakness: i32,
    max_reach: usize,
}

impl<const W: usize> Group<W> {
    /// Adds this blob to the group that it strengthens least, or makes it a new one.
    fn join(self, groups: &mut Vec<Self>, tables: &DistanceTables<W>) {
        let fitting = groups.iter_mut().filter_map(|group| {
            let weakness = group.profile.united(&self.profile).weakness();
            let fits = weakness >= group.min_weakness
                && (group.blob.reach | self.blob.reach).len() <= group.max_reach.max(self.max_reach);
            fits.then_some((group.weakness - weakness, group))
        });
        match fitting.min_by_key(|&(gain, _)| gain) {
            // The whole board has no neighbor to take a color from, so the pass would lose it.
            Some((gain, group)) if group.blob.regions | self.blob.regions != tables.all => {
                group.blob = group.blob.united(&self.blob);
                group.profile = group.profile.united(&self.profile);
                group.weakness -= gain;
                group.max_reach = group.max_reach.max(self.max_reach);
            }
            _ => groups.push(self),
        }
    }
}
