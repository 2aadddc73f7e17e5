//! Depth-first IDA* with a fixed-size transposition table. It holds one batch of states for each depth.

use super::beam;
use super::layer::{Layer, ParentMove, Tag};
use super::search::{Halt, Search};
use super::transpositions::Transpositions;
use crate::vector::MAX_LANES;

/// The children of one batch of states.
struct Frame {
    states: Layer,
    /// The states before this one have been expanded or are being so.
    next: usize,
    /// The first state of the batch that the frame above came from.
    batch: usize,
}

pub(super) fn solve(search: &mut Search<'_>) -> Result<(), Halt> {
    let root = search.root();
    let per_batch = (search.graph.colors.len() * root.bytes()).saturating_mul(search.bounds.upper() + 2);
    let batch = (search.room() / 4 / per_batch).clamp(1, MAX_LANES / search.graph.colors.len());
    let mut table = Transpositions::new(root.words, search.room().saturating_sub(batch * per_batch));
    let mut has_run_beam = false;
    while !search.bounds.is_proven() {
        if beam::run_once_if_hard(search, &mut has_run_beam)? {
            continue;
        }
        let limit = search.bounds.lower();
        match descend(search, &mut table, &root, limit, batch)? {
            Some(moves) => search.bounds.offer(moves),
            None => search.bounds.raise_lower(limit + 1),
        }
    }
    Ok(())
}

/// A solution of at most `limit` paid moves, if there is one.
fn descend(
    search: &mut Search<'_>,
    table: &mut Transpositions,
    root: &Layer,
    limit: usize,
    batch: usize,
) -> Result<Option<Vec<usize>>, Halt> {
    let mut stack = vec![Frame { states: root.clone(), next: 0, batch: 0 }];
    loop {
        let depth = stack.len();
        let Some(frame) = stack.last_mut() else { return Ok(None) };
        let (count, stride) = (frame.states.len(), frame.states.stride());
        if frame.next == count {
            stack.pop();
            continue;
        }
        frame.batch = frame.next;
        frame.next = count.min(frame.next + batch);
        let mut parents = frame.states.like();
        parents.data.extend_from_slice(&frame.states.data[frame.batch * stride..frame.next * stride]);
        let left = limit - depth;
        let mut children = search.children(&parents, left, Some(search.whole_board()))?;
        if let Some(goal) = children.tags().find(|tag| tag.bound() == 0) {
            return Ok(Some(moves_to(&stack, goal.parent_move())));
        }
        search.prune(&mut children, left)?;
        table.grow_if_full(search.executor.budget);
        let states = children.pick(&children.find(|row| table.enter(&row[1..], left)));
        search.transpositions += (children.len() - states.len()) as u64;
        stack.push(Frame { states, next: 0, batch: 0 });
    }
}

fn moves_to(stack: &[Frame], mut link: ParentMove) -> Vec<usize> {
    let mut moves = vec![0; stack.len()];
    for (color, frame) in moves.iter_mut().zip(stack).rev() {
        *color = link.color();
        link = Tag(frame.states.row(frame.batch + link.parent())[0]).parent_move();
    }
    moves
}
