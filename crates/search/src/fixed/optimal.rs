//! The default search: one breadth-first sweep over every state that could beat the best solution.
//!
//! Beams start from the sweep's layers as those grow, so the best solution is usually optimal before the wide layers
//! come, and the sweep only has to refute one move fewer. Work is counted in states and never in time, so a proven
//! answer is the same on every machine.

use super::beam::Coverage;
use super::history::History;
use super::layer::{Layer, Tag};
use super::measure::Measure;
use super::search::{Halt, Search};
use super::{beam, ida};

/// A layer with more states than this starts the first beam.
const FIRST_BEAM: usize = 128;
/// A beam keeps one state in this many of the layer that it starts from.
const BEAM_SHARE: usize = 8;
/// The layers grow by this much from one beam to the next.
const BEAM_SPACING: usize = 4;
/// Boards that take fewer states than this spend none on the lower bound.
const HARD: u64 = 1 << 18;
/// One state in this many goes to the lower bound of a hard board.
const LOWER_BOUND_SHARE: u64 = 24;

pub(super) fn solve(search: &mut Search<'_>) -> Result<(), Halt> {
    let (mut history, mut width) = (History::new(search), FIRST_BEAM / BEAM_SHARE);
    let swept = sweep(search, &mut history, &mut width);
    history.truncate(0);
    if swept != Err(Halt::OutOfMemory) {
        return swept;
    }
    // Depth-first search finds no solution until the last, so first see what the widest beams that fit can do.
    search.bounds.offer([]);
    let root = search.root();
    loop {
        match beam::run(search, &mut history, &root, width) {
            Ok(Coverage::Partial) => width *= 4,
            Ok(Coverage::Complete) => search.bounds.mark_proven(),
            Err(Halt::OutOfMemory) => return ida::solve(search),
            Err(Halt::Stopped) => return Err(Halt::Stopped),
        }
        if search.bounds.is_proven() {
            return Ok(());
        }
    }
}

/// `width` follows that of the last beam.
fn sweep(search: &mut Search<'_>, history: &mut History, width: &mut usize) -> Result<(), Halt> {
    let mut layer = search.root();
    // Bounds are of no use before the first beam. No child is measured past its parent's bound, so this turns them off.
    layer.data[0] = Tag(layer.data[0]).with_bound(search.bounds.first_bound().min(1)).0;
    let (mut next_beam, mut spent_on_lower_bound) = (None, 0);
    while !update_bounds(search, history, &layer, search.bounds.upper() - 1) {
        if layer.len() <= next_beam.unwrap_or(FIRST_BEAM) {
            layer = history.advance(search, &layer, search.bounds.upper() - 1)?;
            search.prune_dominated(&mut layer);
            continue;
        }
        if next_beam.is_none() {
            search.executor.run(Measure { graph: search.graph, layer: &mut layer });
        }
        *width = layer.len() / BEAM_SHARE;
        next_beam = Some(layer.len() * BEAM_SPACING);
        let held = search.memory.reserve(layer.bytes());
        let result = beam::run(search, history, &layer, *width)
            .and_then(|_| improve_lower_bound(search, &mut spent_on_lower_bound));
        drop(held);
        result?;
        layer = layer.pick(&layer.find(|row| history.depth() + Tag(row[0]).bound() < search.bounds.upper()));
    }
    Ok(())
}

/// Draws the conclusions from a whole layer of a pass that allows `limit` paid moves. Returns whether it is over.
fn update_bounds(search: &mut Search<'_>, history: &History, layer: &Layer, limit: usize) -> bool {
    let Some(nearest) = layer.tags().min_by_key(|tag| tag.bound()) else {
        search.bounds.raise_lower(limit + 1);
        return true;
    };
    if nearest.bound() == 0 {
        search.bounds.offer(history.moves_to(nearest));
    }
    search.bounds.raise_lower(history.depth() + nearest.bound());
    search.bounds.is_proven()
}

/// Refutes thresholds from below with a small share of the work, so that a stopped search has a bound worth having.
fn improve_lower_bound(search: &mut Search<'_>, spent: &mut u64) -> Result<(), Halt> {
    let began = search.expanded;
    let allowance = if began < HARD { 0 } else { (began / LOWER_BOUND_SHARE).saturating_sub(*spent) };
    let mut result = Ok(true);
    // The last threshold is the sweep's own.
    while allowance > 0 && result == Ok(true) && search.bounds.lower() + 1 < search.bounds.upper() {
        result = refute(search, began + allowance);
    }
    *spent += search.expanded - began;
    result.map(drop)
}

/// One pass at the lower bound. It gives up, and returns false, before the count of states would pass `last_state`.
fn refute(search: &mut Search<'_>, last_state: u64) -> Result<bool, Halt> {
    let (mut history, mut layer, limit) = (History::new(search), search.root(), search.bounds.lower());
    while !update_bounds(search, &history, &layer, limit) {
        if search.expanded + layer.len() as u64 > last_state {
            return Ok(false);
        }
        layer = history.advance(search, &layer, limit)?;
        search.prune_dominated(&mut layer);
    }
    Ok(true)
}
