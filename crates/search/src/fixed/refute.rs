//! Shows that a number of paid moves is too few, by a breadth-first pass that unites its weak states.
//!
//! A pass that ends empty is a proof. One that reaches a win proves only that no win comes sooner, since the win may be
//! that of a union and of none of its parts. But all its states that had no part in the win are lost, and stay so.

use std::collections::VecDeque;

use super::cut::Cut;
use super::dominance;
use super::layer::{Layer, Tag};
use super::learn::{Children, DOMINATED, LOST, learn};
use super::search::{Halt, Search};
use super::tuning::{CAUTION_STEP, FIRST_EXACT_PERCENT, LAYER_WIDTHS, MIN_CAUTION, WORTH_LEARNING, WORTH_PRUNING};
use super::unite::{Profile, Profiles, United, unite};

/// The layers that do without dominance after one where it did not pay.
const SKIPPED_PRUNINGS: usize = 3;

/// What a pass found.
pub(super) struct Verdict {
    /// No state that the pass began with wins in fewer paid moves.
    pub needed: usize,
    /// The proof of that: the states at depth `d` need `needed - d` paid moves.
    pub layers: Vec<Layer>,
    /// If it reached a win: the state that the way there began with, and the paid moves, which may or may not win.
    pub win: Option<(Tag, Vec<usize>)>,
}

/// Tries to show that no state of `first` wins in `limit` paid moves.
///
/// `regions` has the profile of each. Up to `width` states of each layer stay exact. Early unions do the least harm, so early layers keep fewer.
pub(super) fn refute(
    search: &mut Search<'_>,
    regions: &[Profile],
    first: &Layer,
    limit: usize,
    width: usize,
) -> Result<Verdict, Halt> {
    let (executor, mut caution, mut cut) = (search.executor, search.tuning.max_caution, Cut::default());
    let exact = |moves_left| 1 + width.saturating_mul(100 - (100 - FIRST_EXACT_PERCENT) * moves_left / limit) / 100;
    let (mut open, mut profiles) = (first.find(|row| Tag(row[0]).bound() <= limit), Profiles::default());
    search.lost.retain_open(limit, first, &mut open, executor);
    profiles.fill(regions, first, &open, None, executor);
    let mut united = unite(first, &open, &profiles, (exact(limit), caution), executor);
    let (mut layers, mut kept, mut skipped_prunings) = (Vec::new(), VecDeque::new(), 0);
    let mut held_by_layers = search.memory.reserve(0);
    let layer = loop {
        // This also ends a pass whose unions were left half made.
        search.check_room(0)?;
        let United { mut layer, profiles: parent_profiles, first_weak, .. } = united;
        if layer.is_empty() {
            break layer;
        }
        cut.prepare(search, &mut layer, first_weak, limit - layers.len());
        if layer.tags().any(|tag| tag.bound() == 0) {
            break layer;
        }
        let moves_left = limit - layers.len() - 1;
        let _profiles = search.memory.reserve(profiles.bytes() + size_of_val(&parent_profiles[..]));
        // Only learning needs the children of earlier layers, and the earliest teach least. So they make room first.
        let max_bytes =
            (layer.len() * search.graph.colors.len()).saturating_mul(2 * size_of::<Profile>() + 24 * layer.stride());
        while search.room() < max_bytes && kept.pop_front().is_some() {}
        let mut children = search.children(&layer, moves_left, None)?;
        children.data.shrink_to_fit();
        held_by_layers.resize(held_by_layers.bytes() + layer.bytes());
        let _reservation = search.memory.reserve(children.bytes() + 4 * children.len());

        let mut containers = children.pages.filled(DOMINATED, children.len());
        if skipped_prunings == 0 {
            open = dominance::survivors(&children, executor);
            skipped_prunings =
                if (children.len() - open.len()) * WORTH_PRUNING < children.len() { SKIPPED_PRUNINGS } else { 0 };
        } else {
            open = (0..children.len() as u32).collect();
            skipped_prunings -= 1;
        }
        open.iter().for_each(|&child| containers[child as usize] = LOST);
        search.lost.retain_open(moves_left, &children, &mut open, executor);
        search.transpositions += (children.len() - open.len()) as u64;

        search.check_room(open.len() * (2 * size_of::<Profile>() + 8 * children.stride()))?;
        profiles.fill(regions, &children, &open, Some((&layer, &parent_profiles)), executor);
        united = unite(&children, &open, &profiles, (exact(moves_left), caution), executor);
        caution = next_caution(caution, united.layer.len(), width).min(search.tuning.max_caution);
        open.iter().zip(&united.containers).for_each(|(&child, &container)| containers[child as usize] = container);
        kept.push_back(Children {
            layer: children,
            containers,
            is_exact: std::mem::take(&mut united.is_exact),
            _reservation,
        });
        layers.push(layer);
    };
    let Some(winner) = layer.tags().find(|tag| tag.bound() == 0) else {
        return Ok(Verdict { needed: limit + 1, layers, win: None });
    };
    drop(profiles);
    let win = way_to(winner, &layers);
    if limit - layers.len() < WORTH_LEARNING {
        learn(search, &layers, kept, layer.len(), limit)?;
    }
    Ok(Verdict { needed: layers.len(), layers, win: Some(win) })
}

/// Layers that grow too large make the next unions bolder.
fn next_caution(caution: i32, states: usize, width: usize) -> i32 {
    let (states, wanted) = (states as i64, width as i64 * LAYER_WIDTHS as i64);
    let change = CAUTION_STEP as i64 * (wanted - states) / wanted.max(states);
    (caution + change as i32).max(-(MIN_CAUTION as i32))
}

fn way_to(mut state: Tag, layers: &[Layer]) -> (Tag, Vec<usize>) {
    let mut colors = vec![0; layers.len()];
    for (color, layer) in colors.iter_mut().zip(layers).rev() {
        *color = state.parent_move().color();
        state = Tag(layer.row(state.parent_move().parent())[0]);
    }
    (state, colors)
}
