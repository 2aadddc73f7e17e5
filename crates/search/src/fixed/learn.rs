//! Finds the lost states of a pass that reached a win: those that had no part in it.

use std::collections::VecDeque;

use super::layer::{Layer, Tag};
use super::memory::Reservation;
use super::search::{Halt, Search};

/// In place of the state that contains a child: another child contains it.
pub(super) const DOMINATED: u32 = u32::MAX;
/// In place of the state that contains a child: it is known to be lost.
pub(super) const LOST: u32 = u32::MAX - 1;

/// The children whose parents one task looks up.
const TASK: usize = 4096;

/// The children of one layer, and what became of them.
pub(super) struct Children {
    pub layer: Layer,
    /// For each child, the state of the next layer that contains it.
    pub containers: Vec<u32>,
    /// For each state of the next layer, whether it is one child and no union.
    pub is_exact: Vec<bool>,
    pub _reservation: Reservation,
}

/// Goes back through the `layers` of a pass with this `limit`, from the `last` states that follow them.
///
/// A state is lost if all its children are. It stops at the first layer that has no `children` kept, or no room.
pub(super) fn learn(
    search: &mut Search<'_>,
    layers: &[Layer],
    children: VecDeque<Children>,
    last: usize,
    limit: usize,
) -> Result<(), Halt> {
    let mut next_is_open = vec![true; last];
    for ((depth, layer), children) in layers.iter().enumerate().rev().zip(children.into_iter().rev()) {
        let moves = limit - depth;
        let is_open = find_open(search, layer.len(), children, &next_is_open, moves - 1);
        let lost = layer.pick(&(0..layer.len() as u32).filter(|&state| !is_open[state as usize]).collect::<Vec<_>>());
        match search.check_room(search.lost.bytes_to_add(moves, &lost)) {
            Err(Halt::OutOfMemory) => break,
            room => room?,
        }
        search.lost.add(moves, lost, search.executor);
        next_is_open = is_open;
    }
    Ok(())
}

/// For each of the `parents`, whether it has a child that is not known to be lost with `moves` paid moves.
fn find_open(
    search: &Search<'_>,
    parents: usize,
    children: Children,
    next_is_open: &[bool],
    moves: usize,
) -> Vec<bool> {
    // The rows have long left the cache, so all threads fetch their tags.
    let mut parent_of = children.layer.pages.filled(0, children.containers.len());
    search.executor.for_each_chunk(&mut parent_of, TASK, |first, parent_of| {
        for (parent, row) in parent_of.iter_mut().zip(children.layer.rows().skip(first)) {
            *parent = Tag(row[0]).parent_move().parent() as u32;
        }
    });
    let parent = |child: u32| parent_of[child as usize] as usize;
    let (mut is_open, mut in_unions, mut dominated) = (vec![false; parents], Vec::new(), Vec::new());
    for (child, &container) in (0..).zip(&children.containers) {
        match container {
            DOMINATED => dominated.push(child),
            LOST => {}
            _ if !next_is_open[container as usize] => {}
            _ if children.is_exact[container as usize] => is_open[parent(child)] = true,
            _ => in_unions.push(child),
        }
    }
    // These are in doubt: the state that took them in may be open while another that contains them is lost.
    for mut doubtful in [in_unions, dominated] {
        doubtful.retain(|&child| !is_open[parent(child)]);
        search.lost.retain_open(moves, &children.layer, &mut doubtful, search.executor);
        doubtful.into_iter().for_each(|child| is_open[parent(child)] = true);
    }
    is_open
}
