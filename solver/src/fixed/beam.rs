//! Beam search: a breadth-first pass that keeps only the most promising states of each layer.

use super::layer::{Layer, Tag, known, with_stride};
use super::search::{Halt, Search};
use super::trail::Trail;
use crate::vector::{Kernel, Vector};

/// The children that enter the dominance test, for each that the beam keeps.
const SHORTLIST: usize = 3;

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
pub(super) fn probe(search: &mut Search<'_>, trail: &mut Trail, layer: &Layer, width: usize) -> Result<bool, Halt> {
    let (depth, mut cut) = (trail.depth(), false);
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
        if let Some(shortlist) = best(search, &layer, width.saturating_mul(SHORTLIST)) {
            (layer, cut) = (shortlist, true);
        }
        search.sift(&mut layer);
        if let Some(best) = best(search, &layer, width) {
            (layer, cut) = (best, true);
        }
    };
    trail.retreat(search, depth);
    result
}

/// The `width` most promising states of `layer`, in their order, if it has more.
fn best(search: &Search<'_>, layer: &Layer, width: usize) -> Option<Layer> {
    (layer.len() > width).then(|| search.team.path.run(Best { layer, width }))
}

/// A kernel for the sake of the instruction that counts bits.
struct Best<'a> {
    layer: &'a Layer,
    width: usize,
}

impl Kernel for Best<'_> {
    type Output = Layer;

    #[inline(always)]
    fn run<V: Vector>(self) -> Layer {
        with_stride!(self.layer.stride(), keep_best(self.layer, self.width))
    }
}

#[inline(always)]
fn keep_best<const N: usize>(layer: &Layer, width: usize) -> Layer {
    let stride = known::<N>(layer.stride());
    let mut ranks = vec![0; layer.len()];
    for (index, (row, rank)) in layer.data.chunks_exact(stride).zip(&mut ranks).enumerate() {
        let mut lacking = 0;
        for word in &row[1..] {
            lacking += word.count_zeros();
        }
        // The lowest bound wins, then the largest reach, then the first.
        *rank = (Tag(row[0]).bound() as u64) << 46 | u64::from(lacking) << 27 | index as u64;
    }
    let first_cut = *ranks.clone().select_nth_unstable(width).1;
    let (mut kept, mut filled) = (layer.like(), 0);
    kept.data = vec![0; (width + 1) * stride];
    for (row, &rank) in layer.data.chunks_exact(stride).zip(&ranks) {
        kept.data[filled..filled + stride].copy_from_slice(row);
        filled += usize::from(rank < first_cut) * stride;
    }
    kept.data.truncate(filled);
    kept
}
