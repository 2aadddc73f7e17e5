//! Beam search: a breadth-first pass that keeps only the most promising states of each layer.

use super::layer::{Layer, Tag};
use super::search::{Halt, Search};
use super::trail::Trail;
use crate::vector::{Kernel, Vector};

/// The children that enter the dominance test, for each that the beam keeps.
const SHORTLIST: usize = 2;
/// The width at which a beam finishes when its time is nearly up.
const HURRIED: usize = 64;

pub(super) fn solve(search: &mut Search<'_>, mut width: usize) -> Result<(), Halt> {
    let root = search.root();
    loop {
        match probe(search, &mut Trail::default(), &root, width) {
            Err(Halt::OutOfMemory) if width > 1 => width /= 2,
            // A beam that cut nothing has seen every shorter solution.
            result => return result.map(|cut| search.raise_lower(if cut { 0 } else { usize::MAX })),
        }
    }
}

/// Runs a beam on from `layer`, which follows `trail`, for a solution shorter than the best.
/// Returns whether it cut any state.
pub(super) fn probe(search: &mut Search<'_>, trail: &mut Trail, layer: &Layer, mut width: usize) -> Result<bool, Halt> {
    let (depth, mut cut, mut hurried) = (trail.depth(), false, false);
    let mut layer = best(search, layer, width).inspect(|_| cut = true).unwrap_or_else(|| layer.clone());
    let result = loop {
        let Some(leader) = layer.tags().min_by_key(|tag| tag.bound()) else { break Ok(cut) };
        if leader.bound() == 0 {
            search.offer(trail.moves_to(leader));
            break Ok(cut);
        }
        match trail.advance(search, &layer, search.upper() - 1) {
            Ok(children) => layer = children,
            Err(halt) => {
                search.offer(trail.moves_to(leader));
                break Err(halt);
            }
        }
        if width > HURRIED && search.is_nearly_out_of_time() {
            (width, hurried) = (HURRIED, true);
        }
        if let Some(shortlist) = best(search, &layer, width.saturating_mul(SHORTLIST)) {
            (layer, cut) = (shortlist, true);
        }
        search.sift(&mut layer);
        if let Some(best) = best(search, &layer, width) {
            (layer, cut) = (best, true);
        }
    };
    trail.retreat(search, depth);
    // What a hurried beam found depends on the clock, so no proof may go on from it.
    if hurried { Err(Halt::Stopped) } else { result }
}

/// The `width` most promising states of `layer`, in their order, if it has more.
fn best(search: &Search<'_>, layer: &Layer, width: usize) -> Option<Layer> {
    (layer.len() > width).then(|| layer.pick(&search.team.path.run(Best { layer, width })))
}

/// A kernel for the sake of the instruction that counts bits.
struct Best<'a> {
    layer: &'a Layer,
    width: usize,
}

impl Kernel for Best<'_> {
    type Output = Vec<u32>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<u32> {
        let mut ranks = vec![0; self.layer.len()];
        for (index, (row, rank)) in self.layer.rows().zip(&mut ranks).enumerate() {
            let mut lacking = 0;
            for word in &row[1..] {
                lacking += word.count_zeros();
            }
            // The lowest bound wins, then the largest reach, then the first.
            *rank = (Tag(row[0]).bound() as u64) << 46 | u64::from(lacking) << 27 | index as u64;
        }
        let first_cut = *ranks.clone().select_nth_unstable(self.width).1;
        let (mut kept, mut count) = (vec![0; self.width + 1], 0);
        for (index, &rank) in ranks.iter().enumerate() {
            kept[count] = index as u32;
            count += usize::from(rank < first_cut);
        }
        kept.truncate(count);
        kept
    }
}
