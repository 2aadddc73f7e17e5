//! A beam for long games, which ranks states by their distances to landmarks.
//!
//! The color-blind bound is about the one farthest region, so it says little until the end is near. There the
//! bit-sliced beam takes over, since landmarks miss the last stragglers.

mod guide;
mod rounds;
mod select;
mod states;
#[cfg(test)]
mod tests;

pub(super) use self::guide::Guide;
pub(super) use self::rounds::GuidedBeams;
use self::select::select;
use self::states::States;
use super::beam;
use super::history::History;
use super::landmarks::GROUP;
use super::layer::{MAX_PARENTS, Tag};
use super::measure::measure;
use super::search::{Halt, Search};
use super::tuning::{ENDGAME, REGIONS_PER_LANDMARK, landmark_groups};

/// Whether landmarks judge this game better than the color-blind bound does.
pub(super) fn suits(search: &Search<'_>) -> bool {
    search.bounds.first_bound() >= search.tuning.guided_from && search.graph.depth() <= Guide::MAX_DEPTH
}

/// Runs a beam from the opening, for a solution shorter than the best.
pub(super) fn run(search: &mut Search<'_>, width: usize) -> Result<(), Halt> {
    let guide = guide_for(search, width)?;
    let result = run_with(search, &guide, width);
    *search.guide = Some(guide);
    result
}

/// The guide that the search has, or a finer one if this `width` calls for it and the memory allows.
fn guide_for(search: &mut Search<'_>, width: usize) -> Result<Guide, Halt> {
    let graph = search.graph;
    let wanted =
        landmark_groups(width, graph.len(), graph.colors.len()).min(graph.len().div_ceil(REGIONS_PER_LANDMARK * GROUP));
    let fits = |&groups: &usize| Guide::bytes(graph, groups) <= search.executor.budget.memory() / 2;
    let groups = (1..=wanted).rfind(fits).ok_or(Halt::OutOfMemory)?;
    if let Some(guide) = search.guide.take().filter(|guide| guide.groups >= groups) {
        return Ok(guide);
    }
    search.check_room(Guide::bytes(graph, groups))?;
    Guide::new(graph, groups, search.memory, search.executor).ok_or(Halt::Stopped)
}

fn run_with(search: &mut Search<'_>, guide: &Guide, width: usize) -> Result<(), Halt> {
    let (graph, executor, mut history) = (search.graph, search.executor, History::new(search));
    let (mut states, mut spare) = (States::default(), States::opening(graph, guide, search.bounds.opening()));
    let mut children = states.fill(graph, guide, &spare, None, executor);
    let mut next_look = search.bounds.first_bound().saturating_sub(ENDGAME);
    while !children.is_empty() {
        if history.depth() >= next_look {
            let bound = search.bounds.after(history.moves_to(best_of(&states))).color_blind_bound();
            if bound <= ENDGAME {
                break;
            }
            // A move lowers the bound by one at most.
            next_look = history.depth() + bound - ENDGAME;
        }
        let width = width.min(children.len()).min(MAX_PARENTS);
        let bytes = states.bytes_for(graph, guide, width);
        search.check_room(bytes)?;
        search.expanded += states.moves.len() as u64;
        let moves = select(guide, &states, children, width, executor);
        spare.pages = search.memory.pages(bytes, executor.budget);
        children = spare.fill(graph, guide, &states, Some(moves), executor);
        history.push(std::mem::take(&mut states.moves));
        std::mem::swap(&mut states, &mut spare);
    }
    drop(spare);
    search.check_room(0)?;
    // The endgame of a large board takes a while, and a greedy end is nearly as short.
    search.bounds.offer(history.moves_to(best_of(&states)));
    let mut layer = states.into_layer(graph, guide);
    measure(graph, &mut layer, 0, executor);
    beam::run(search, &mut history, &layer, width).map(drop)
}

fn best_of(states: &States) -> Tag {
    Tag::new(0, states.moves[0].parent(), states.moves[0].color())
}
