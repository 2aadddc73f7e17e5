//! Beam search: a breadth-first pass that keeps only the most promising states of each layer.

use super::guided;
use super::history::History;
use super::layer::{Layer, Tag};
use super::search::{Halt, Search};
use crate::engine::Method;
use crate::vector::{Kernel, Vector};

/// The children that enter the dominance test, for each that the beam keeps.
const SHORTLIST: usize = 2;
/// Each beam of `beam` is this many times as wide as the one before.
const RUNG: usize = 8;
/// After this many states, a beam adds little to the time of a search.
const HARD: u64 = 20_000;

/// How much of the search a beam has seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    /// It dropped no state for lack of width, so it has missed no shorter solution.
    Complete,
    Partial,
}

/// Runs narrow beams first, so that there is a good answer wherever the time or the memory runs out.
pub(super) fn solve(search: &mut Search<'_>, width: usize) -> Result<(), Halt> {
    let is_small = search.graph.len() <= search.tuning.small_board;
    let mut is_guided = !is_small && guided::suits(search);
    // A small board has no time to lose below this width.
    let narrowest = if is_small { RUNG * RUNG } else { 1 };
    let widths: Vec<usize> =
        std::iter::successors(Some(width), |width| Some(width / RUNG).filter(|&next| next >= narrowest)).collect();
    let root = search.root();
    for width in widths.into_iter().rev() {
        if is_guided {
            match guided::run(search, width) {
                // The board is too large for any landmarks.
                Err(Halt::OutOfMemory) if search.guide.is_none() => is_guided = false,
                result => result?,
            }
        }
        if !is_guided && run(search, &mut History::new(search), &root, width)? == Coverage::Complete {
            search.bounds.mark_proven();
        }
        if search.bounds.is_proven() {
            break;
        }
    }
    Ok(())
}

/// `astar` and `ida` find no solution before their last, so on a hard board a beam gives them one to stop with.
///
/// Returns whether it ran now.
pub(super) fn run_once_if_hard(search: &mut Search<'_>, has_run: &mut bool) -> Result<bool, Halt> {
    let is_hard = search.expanded > HARD || search.graph.len() > search.tuning.small_board;
    if !is_hard || std::mem::replace(has_run, true) {
        return Ok(false);
    }
    let result = solve(search, Method::OPTIMAL.beam_width);
    *search.guide = None;
    if result == Err(Halt::Stopped) { Err(Halt::Stopped) } else { Ok(true) }
}

/// Runs a beam on from `layer`, which follows `history`, for a solution shorter than the best.
///
/// A beam that is stopped gives nothing. So an answer depends only on the beams that ended, and more time never makes it
/// longer.
pub(super) fn run(
    search: &mut Search<'_>,
    history: &mut History,
    layer: &Layer,
    width: usize,
) -> Result<Coverage, Halt> {
    let (depth, mut coverage) = (history.depth(), Coverage::Complete);
    let mut layer =
        best(search, layer, width).inspect(|_| coverage = Coverage::Partial).unwrap_or_else(|| layer.clone());
    let result = loop {
        let Some(nearest) = layer.tags().min_by_key(|tag| tag.bound()) else { break Ok(coverage) };
        if nearest.bound() == 0 {
            search.bounds.offer(history.moves_to(nearest));
            break Ok(coverage);
        }
        match step(search, history, &layer, width, &mut coverage) {
            Ok(next) => layer = next,
            Err(halt) => break Err(halt),
        }
    };
    history.truncate(depth);
    result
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
