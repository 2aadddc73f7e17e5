//! Best-first A* over reach sets, with the color-blind bound. It keeps every state that it has seen.

use hashbrown::HashTable;

use super::beam;
use super::layer::{Layer, Tag};
use super::search::{Halt, Search};
use super::transpositions::hash;
use crate::vector::MAX_LANES;

/// How a state was reached.
#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    depth: u32,
    color: u8,
}

/// What the table of states and the open lists spend on one.
const INDEX_BYTES: usize = 20;

pub(super) fn solve(search: &mut Search<'_>) -> Result<(), Halt> {
    let mut states = search.root();
    let mut nodes = vec![Node { parent: 0, depth: 0, color: 0 }];
    let mut seen = HashTable::<u32>::new();
    // A move raises depth plus bound by one at most, so two lists are the whole priority queue.
    let (mut open, mut later) = (vec![0u32], Vec::new());
    let mut has_run_beam = false;
    while !search.bounds.is_proven() {
        if beam::run_once_if_hard(search, &mut has_run_beam)? {
            continue;
        }
        let Some(newest) = open.len().checked_sub(1) else {
            if later.is_empty() {
                search.bounds.mark_proven()
            } else {
                search.bounds.raise_lower(search.bounds.lower() + 1)
            }
            std::mem::swap(&mut open, &mut later);
            continue;
        };
        // A growing list is copied when it moves.
        if 2 * (states.bytes() + nodes.len() * (size_of::<Node>() + INDEX_BYTES)) > search.room()
            || nodes.len() > u32::MAX as usize - MAX_LANES
        {
            return Err(Halt::OutOfMemory);
        }
        if seen.capacity() < seen.len() + MAX_LANES {
            seen = larger_table(search, &states)?;
        }
        let estimate = |state: u32| (nodes[state as usize].depth as usize) + Tag(states.row(state as usize)[0]).bound();
        let mut batch = open.split_off(newest.saturating_sub(MAX_LANES / search.graph.colors.len() - 1));
        // A state that was reached again by a shorter way has been expanded already.
        batch.retain(|&state| estimate(state) == search.bounds.lower());
        let parents = states.pick(&batch);
        if parents.is_empty() {
            continue;
        }

        for row in search.children(&parents, search.graph.len(), Some(search.whole_board()))?.rows() {
            let (tag, key) = (Tag(row[0]), &row[1..]);
            let parent = batch[tag.parent_move().parent()];
            let node = Node { parent, depth: nodes[parent as usize].depth + 1, color: tag.parent_move().color() as u8 };
            if tag.bound() == 0 {
                search.bounds.offer(moves_to(&nodes, node));
                return Ok(());
            }
            let estimate = node.depth as usize + tag.bound();
            if estimate >= search.bounds.upper() {
                continue;
            }
            match record(&mut states, &mut nodes, &mut seen, (row, hash(key)), node) {
                Some(state) if estimate == search.bounds.lower() => open.push(state),
                Some(state) => later.push(state),
                None => search.transpositions += 1,
            }
        }
    }
    Ok(())
}

/// A table of `states` with room for as many more. Left to grow by itself, a large one could not be stopped for seconds.
fn larger_table(search: &Search<'_>, states: &Layer) -> Result<HashTable<u32>, Halt> {
    let mut table = HashTable::with_capacity(2 * states.len() + MAX_LANES);
    let hash_of = |state: &u32| fold(hash(&states.row(*state as usize)[1..]));
    for state in 0..states.len() as u32 {
        if state % 4096 == 0 {
            search.check_room(0)?;
        }
        table.insert_unique(hash_of(&state), state, hash_of);
    }
    Ok(table)
}

/// The table wants well-mixed bits at both ends.
fn fold(hash: u64) -> u64 {
    hash ^ hash >> 32
}

/// The state's number, unless it is known by a way that is no longer.
fn record(
    states: &mut Layer,
    nodes: &mut Vec<Node>,
    seen: &mut HashTable<u32>,
    (row, row_hash): (&[u64], u64),
    node: Node,
) -> Option<u32> {
    let key = |state: &u32| &states.row(*state as usize)[1..];
    if let Some(&state) = seen.find(fold(row_hash), |state| key(state) == &row[1..]) {
        let known = &mut nodes[state as usize];
        return (node.depth < known.depth).then(|| *known = node).map(|()| state);
    }
    let state = nodes.len() as u32;
    seen.insert_unique(fold(row_hash), state, |state| fold(hash(key(state))));
    states.data.extend_from_slice(row);
    nodes.push(node);
    Some(state)
}

fn moves_to(nodes: &[Node], goal: Node) -> Vec<usize> {
    let way = std::iter::successors(Some(goal), |node| Some(nodes[node.parent as usize]));
    let mut moves: Vec<usize> = way.take_while(|node| node.depth > 0).map(|node| node.color.into()).collect();
    moves.reverse();
    moves
}
