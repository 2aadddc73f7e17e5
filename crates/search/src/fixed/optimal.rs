//! The default search: one breadth-first sweep over every state that could beat the best solution.
//!
//! Beams start from the sweep's layers as those grow, so the best solution is usually optimal before the wide layers
//! come, and the sweep only has to refute one move fewer. Work is counted in states and never in time, so a proven
//! answer is the same on every machine.

use super::layer::{Layer, Tag};
use super::measure::Measure;
use super::search::{Halt, Search};
use super::trail::Trail;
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
    let (mut trail, mut width) = (Trail::default(), FIRST_BEAM / BEAM_SHARE);
    let swept = sweep(search, &mut trail, &mut width);
    trail.retreat(search, 0);
    if swept != Err(Halt::OutOfMemory) {
        return swept;
    }
    // Depth-first search finds no solution until the last, so first see what the widest beams that fit can do.
    search.offer([]);
    let root = search.root();
    loop {
        match beam::probe(search, &mut trail, &root, width) {
            Ok(true) => width *= 4,
            Ok(false) => search.raise_lower(usize::MAX),
            Err(Halt::OutOfMemory) => return ida::solve(search),
            Err(Halt::Stopped) => return Err(Halt::Stopped),
        }
        if search.is_proven() {
            return Ok(());
        }
    }
}

/// `width` follows that of the last beam.
fn sweep(search: &mut Search<'_>, trail: &mut Trail, width: &mut usize) -> Result<(), Halt> {
    let mut layer = search.root();
    // Bounds are of no use before the first beam. No child is measured past its parent's bound, so this turns them off.
    layer.data[0] = Tag(layer.data[0]).with_bound(search.first_bound.min(1)).0;
    let (mut next_beam, mut spent_rising) = (None, 0);
    while !settle(search, trail, &layer, usize::MAX) {
        if layer.len() <= next_beam.unwrap_or(FIRST_BEAM) {
            layer = trail.advance(search, &layer, search.upper() - 1)?;
            search.sift(&mut layer);
            continue;
        }
        if next_beam.is_none() {
            search.team.path.run(Measure { terrain: &search.terrain, layer: &mut layer });
        }
        *width = layer.len() / BEAM_SHARE;
        next_beam = Some(layer.len() * BEAM_SPACING);
        search.held += layer.bytes();
        let probed = beam::probe(search, trail, &layer, *width).and_then(|_| rise(search, &mut spent_rising));
        search.held -= layer.bytes();
        probed?;
        layer = layer.pick(&layer.find(|row| trail.depth() + Tag(row[0]).bound() < search.upper()));
    }
    Ok(())
}

/// Draws the conclusions from a whole layer of a pass that allows `limit` paid moves. Returns whether it is over.
fn settle(search: &mut Search<'_>, trail: &Trail, layer: &Layer, limit: usize) -> bool {
    let Some(leader) = layer.tags().min_by_key(|tag| tag.bound()) else {
        search.raise_lower(limit.saturating_add(1));
        return true;
    };
    if leader.bound() == 0 {
        search.offer(trail.moves_to(leader));
    }
    search.raise_lower(trail.depth() + leader.bound());
    search.is_proven()
}

/// Refutes thresholds from below with a small share of the work, so that a stopped search has a bound worth having.
fn rise(search: &mut Search<'_>, spent: &mut u64) -> Result<(), Halt> {
    let began = search.expanded;
    let allowance = if began < HARD { 0 } else { (began / LOWER_BOUND_SHARE).saturating_sub(*spent) };
    let mut result = Ok(true);
    // The last threshold is the sweep's own.
    while allowance > 0 && result == Ok(true) && search.lower + 1 < search.upper() {
        let mut trail = Trail::default();
        result = refute(search, &mut trail, began + allowance);
        trail.retreat(search, 0);
    }
    *spent += search.expanded - began;
    result.map(drop)
}

/// One pass at the lower bound. It gives up, and returns false, before the count of states would pass `last_state`.
fn refute(search: &mut Search<'_>, trail: &mut Trail, last_state: u64) -> Result<bool, Halt> {
    let (mut layer, limit) = (search.root(), search.lower);
    while !settle(search, trail, &layer, limit) {
        if search.expanded + layer.len() as u64 > last_state {
            return Ok(false);
        }
        layer = trail.advance(search, &layer, limit)?;
        search.sift(&mut layer);
    }
    Ok(true)
}
