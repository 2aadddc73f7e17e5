//! Beam search: a breadth-first pass that keeps only the most promising states of each layer.

use super::history::History;
use super::layer::{Layer, Tag};
use super::search::{Halt, Search};
use crate::vector::{Kernel, Vector};

/// The children that enter the dominance test, for each that the beam keeps.
const SHORTLIST: usize = 2;
/// The width at which a beam finishes when its time is nearly up.
const HURRIED: usize = 64;

/// How much of the search a beam has seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    /// It dropped no state for lack of width, so it has missed no shorter solution.
    Complete,
    Partial,
}

pub(super) fn solve(search: &mut Search<'_>, mut width: usize) -> Result<(), Halt> {
    let root = search.root();
    loop {
        match run(search, &mut History::new(search), &root, width) {
            Err(Halt::OutOfMemory) if width > 1 => width /= 2,
            Err(halt) => return Err(halt),
            Ok(Coverage::Partial) => return Ok(()),
            Ok(Coverage::Complete) => {
                search.bounds.mark_proven();
                return Ok(());
            }
        }
    }
}

/// Runs a beam on from `layer`, which follows `history`, for a solution shorter than the best.
pub(super) fn run(
    search: &mut Search<'_>,
    history: &mut History,
    layer: &Layer,
    mut width: usize,
) -> Result<Coverage, Halt> {
    let (depth, mut coverage, mut hurried) = (history.depth(), Coverage::Complete, false);
    let mut layer =
        best(search, layer, width).inspect(|_| coverage = Coverage::Partial).unwrap_or_else(|| layer.clone());
    let result = loop {
        let Some(nearest) = layer.tags().min_by_key(|tag| tag.bound()) else { break Ok(coverage) };
        if nearest.bound() == 0 {
            search.bounds.offer(history.moves_to(nearest));
            break Ok(coverage);
        }
        if width > HURRIED && search.is_nearly_out_of_time() {
            width = HURRIED;
            hurried = true;
        }
        let reached = history.depth();
        match step(search, history, &layer, width, &mut coverage) {
            Ok(next) => layer = next,
            Err(halt) => {
                history.truncate(reached);
                search.bounds.offer(history.moves_to(nearest));
                break Err(halt);
            }
        }
    };
    history.truncate(depth);
    // What a hurried beam found depends on the clock, so no proof may go on from it.
    if hurried { Err(Halt::Stopped) } else { result }
}

/// The most promising children of `layer`.
fn step(
    search: &mut Search<'_>,
    history: &mut History,
    layer: &Layer,
    width: usize,
    coverage: &mut Coverage,
) -> Result<Layer, Halt> {
    let limit = search.bounds.upper() - 1;
    let mut children = history.advance(search, layer, limit)?;
    if let Some(shortlist) = best(search, &children, width.saturating_mul(SHORTLIST)) {
        children = shortlist;
        *coverage = Coverage::Partial;
    }
    search.prune(&mut children, limit.saturating_sub(history.depth()))?;
    Ok(best(search, &children, width).inspect(|_| *coverage = Coverage::Partial).unwrap_or(children))
}

/// The `width` most promising states of `layer`, in their order, if it has more.
fn best(search: &Search<'_>, layer: &Layer, width: usize) -> Option<Layer> {
    (layer.len() > width).then(|| layer.pick(&search.executor.run(Best { layer, width })))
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
        let (mut ranks, mut sorted) =
            (self.layer.pages.filled(0, self.layer.len()), self.layer.pages.list(self.layer.len()));
        for (index, (row, rank)) in self.layer.rows().zip(&mut ranks).enumerate() {
            let mut lacking = 0;
            for word in &row[1..] {
                lacking += word.count_zeros();
            }
            // The lowest bound wins, then the largest reach, then the first.
            *rank = (Tag(row[0]).bound() as u64) << 46 | u64::from(lacking) << 27 | index as u64;
        }
        sorted.extend_from_slice(&ranks);
        let first_cut = *sorted.select_nth_unstable(self.width).1;
        let (mut kept, mut count) = (vec![0; self.width + 1], 0);
        for (index, &rank) in ranks.iter().enumerate() {
            kept[count] = index as u32;
            count += usize::from(rank < first_cut);
        }
        kept.truncate(count);
        kept
    }
}
