//! The default search: a breadth-first sweep while its layers are small, and then passes that unite weak states.
//!
//! Beams look for shorter solutions in between, so that the proof only has to refute one move fewer than the best. Work
//! is counted in states and never in time, so a proven answer is the same on every machine.

use std::convert::identity;

use super::beam::Coverage;
use super::guided::GuidedBeams;
use super::history::History;
use super::layer::{Layer, Tag};
use super::measure::measure;
use super::refute::{Verdict, refute};
use super::search::{Halt, Search};
use super::tuning::{
    BEAM_PERCENT, BEAM_SHARE, BEAM_SPACING, FAR_MISS_GROWTH, HARD_BOARDS, HARD_HEAD_START, LONG_GAME, MAX_BEAM_GAP,
    MAX_DOUBLINGS, NEAR_MISS_GROWTH, NEAR_PROOF, Tuning,
};
use super::unite::Profile;
use super::{beam, ida};

pub(super) fn solve(search: &mut Search<'_>) -> Result<(), Halt> {
    let (mut history, mut width) = (History::new(search), 16);
    let _kept_by_helpers = search.memory.reserve(search.executor.bytes_kept_by_helpers());
    let mut guided = GuidedBeams::new(search);
    if search.graph.len() > search.tuning.small_board {
        // The sweep is cheap and raises the lower bound, so the widest beams wait for it.
        guided.catch_up(search, search.tuning.first_width, |gap| (gap / 2).min(NEAR_PROOF + 1))?;
    }
    let result = match sweep(search, &mut history, &mut width, guided.has_run) {
        Ok(Some(frontier)) => widen(search, &mut history, &frontier, &mut width, &mut guided),
        result => result.map(drop),
    };
    if result != Err(Halt::OutOfMemory) {
        return result;
    }
    history.truncate(0);
    let needs_evidence = search.tuning.needs_evidence;
    if !needs_evidence {
        search.lost.clear();
        search.evidence.truncate(0);
    }
    // The small lists of the passes are freed, but the allocator keeps their pages, which large lists cannot use.
    // They were measured at up to a quarter of the limit.
    let _kept = search.memory.reserve((search.executor.budget.memory() / 4).min(search.room() / 2));
    // Depth-first search finds no solution until the last, so first see what the widest beams that fit can do.
    search.bounds.offer([]);
    guided.catch_up(search, usize::MAX, identity)?;
    *search.guide = None;
    let root = search.root();
    while !search.bounds.is_proven() {
        match beam::run(search, &mut history, &root, width) {
            Ok(Coverage::Partial) => width *= 4,
            Ok(Coverage::Complete) | Err(Halt::OutOfMemory) if needs_evidence => return Err(Halt::OutOfMemory),
            Ok(Coverage::Complete) => search.bounds.mark_proven(),
            Err(Halt::OutOfMemory) => return ida::solve(search),
            Err(Halt::Stopped) => return Err(Halt::Stopped),
        }
    }
    Ok(())
}

/// Expands every state that could beat the best solution, depth by depth. Returns the first layer that is too large.
///
/// `width` follows that of the last beam. It runs none if a guided one has found a solution.
fn sweep(
    search: &mut Search<'_>,
    history: &mut History,
    width: &mut usize,
    is_guided: bool,
) -> Result<Option<Layer>, Halt> {
    let mut layer = search.root();
    if !search.bounds.has_ceiling() && !is_guided {
        // Bounds cut nothing before the first beam.
        layer.forget_bounds();
    }
    let mut next_beam = is_guided.then_some(usize::MAX);
    while !update_bounds(search, history, &layer) {
        if layer.len() <= next_beam.unwrap_or(search.tuning.first_beam) {
            if next_beam.is_some() && is_too_large(layer.len(), search.bounds.upper() - history.depth(), search.tuning)
            {
                return Ok(Some(layer));
            }
            let limit = search.bounds.upper() - 1;
            let mut children = history.advance(search, &layer, limit)?;
            search.prune(&mut children, limit.saturating_sub(history.depth()))?;
            search.evidence.push(std::mem::replace(&mut layer, children));
            continue;
        }
        if next_beam.is_none() {
            measure(search.graph, &mut layer, 0, search.executor);
        }
        *width = (layer.len() / BEAM_SHARE).max(1);
        next_beam = Some(layer.len() * BEAM_SPACING);
        beam::run(search, history, &layer, *width)?;
        layer = layer.pick(&layer.find(|row| history.depth() + Tag(row[0]).bound() < search.bounds.upper()));
    }
    Ok(None)
}

/// Whether unions would pay from a layer of `states` on.
///
/// They cost more a state, so the end must still be far.
fn is_too_large(states: usize, moves_left: usize, tuning: Tuning) -> bool {
    let doublings = LONG_GAME.saturating_sub(moves_left);
    states > tuning.largest_sweep << doublings.min(MAX_DOUBLINGS)
}

/// Draws the conclusions from a whole layer of the sweep. Returns whether the search is over.
fn update_bounds(search: &mut Search<'_>, history: &History, layer: &Layer) -> bool {
    let nearest = layer.tags().min_by_key(|tag| tag.bound());
    if let Some(winner) = nearest.filter(|tag| tag.bound() == 0) {
        search.bounds.offer(history.moves_to(winner));
    }
    let upper = search.bounds.upper();
    search.evidence.needed = nearest.map_or(upper, |tag| upper.min(history.depth() + tag.bound()));
    search.bounds.raise_lower(search.evidence.needed);
    search.bounds.is_proven()
}

/// Runs ever wider passes and beams from `frontier`, which follows `history`, until the bounds meet.
fn widen(
    search: &mut Search<'_>,
    history: &mut History,
    frontier: &Layer,
    beam_width: &mut usize,
    guided: &mut GuidedBeams,
) -> Result<(), Halt> {
    if guided.has_run {
        // The first pass about halves the gap.
        guided.catch_up(search, search.tuning.first_width, |gap| gap / 2)?;
        if search.bounds.is_proven() {
            return Ok(());
        }
    }
    let bytes = frontier.bytes() + Profile::bytes_of_regions(search.graph);
    search.check_room(bytes)?;
    let _reservation = search.memory.reserve(bytes);
    let regions = Profile::of_regions(search.graph, search.executor);
    let (depth, mut limit) = (history.depth(), search.bounds.upper() - 1);
    let is_hard = HARD_BOARDS.contains(&(search.graph.len() * search.graph.colors.len()));
    let mut width = search.tuning.first_width * if is_hard { HARD_HEAD_START } else { 1 };
    loop {
        let Verdict { needed, layers, win } = refute(search, &regions, frontier, limit - depth, width)?;
        if depth + needed > search.evidence.needed {
            search.evidence.truncate(depth);
            layers.into_iter().for_each(|layer| search.evidence.push(layer));
            search.evidence.needed = depth + needed;
            search.bounds.raise_lower(depth + needed);
        }
        if let Some((first, colors)) = win {
            search.bounds.offer(history.moves_to(first).into_iter().chain(colors));
            guided.catch_up(search, width, identity)?;
            // Near a proof, the lost states steer this beam better than landmarks steer theirs.
            let gap = search.bounds.gap().saturating_sub(NEAR_PROOF).min(MAX_BEAM_GAP);
            if !search.bounds.is_proven() && (gap == 0 || guided.width.is_none()) {
                *beam_width = (width.saturating_mul(BEAM_PERCENT * (1 + gap)) / 100).max(1);
                beam::run(search, history, frontier, *beam_width)?;
            }
            // A pass that allowed a real win may well have been wide enough.
            if limit < search.bounds.upper() {
                let growth = if depth + needed < limit { FAR_MISS_GROWTH } else { NEAR_MISS_GROWTH };
                width = width.saturating_mul(growth).div_ceil(100);
            }
        }
        if search.bounds.is_proven() {
            return Ok(());
        }
        // While the bounds lie far apart, they close faster if each pass tries for one move more.
        limit = if search.bounds.gap() <= NEAR_PROOF { search.bounds.upper() - 1 } else { search.bounds.lower() };
    }
}
