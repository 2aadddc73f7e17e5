//! Depth-first IDA* with a fixed-size transposition table. It holds one handful of states for each depth.

use super::layer::{Layer, Link, Tag};
use super::search::{Halt, Search};
use super::transpositions::Transpositions;
use crate::vector::MAX_LANES;

/// The children of one handful of states.
struct Frame {
    states: Layer,
    /// The states before this one have been expanded or are being so.
    next: usize,
    /// The first state of the handful that the frame above came from.
    handful: usize,
}

pub(super) fn solve(search: &mut Search<'_>) -> Result<(), Halt> {
    let root = search.root();
    let per_handful = search.terrain.hues.len() * root.bytes() * (search.upper() + 2);
    let handful = (search.room() / 4 / per_handful).clamp(1, MAX_LANES / search.terrain.hues.len());
    let mut table = Transpositions::new(root.words, search.room().saturating_sub(handful * per_handful));
    while !search.is_proven() {
        let limit = search.lower;
        match descend(search, &mut table, &root, limit, handful)? {
            Some(moves) => search.offer(moves),
            None => search.raise_lower(limit + 1),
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
    handful: usize,
) -> Result<Option<Vec<usize>>, Halt> {
    let mut stack = vec![Frame { states: root.clone(), next: 0, handful: 0 }];
    loop {
        let depth = stack.len();
        let Some(frame) = stack.last_mut() else { return Ok(None) };
        let (count, stride) = (frame.states.len(), frame.states.stride());
        if frame.next == count {
            stack.pop();
            continue;
        }
        (frame.handful, frame.next) = (frame.next, count.min(frame.next + handful));
        let mut parents = frame.states.like();
        parents.data.extend_from_slice(&frame.states.data[frame.handful * stride..frame.next * stride]);
        let left = limit - depth;
        let mut children = search.children(&parents, left, Some(search.whole_board()))?;
        if let Some(goal) = children.tags().find(|tag| tag.bound() == 0) {
            return Ok(Some(moves_to(&stack, goal.link())));
        }
        search.sift(&mut children);
        let states = children.pick(&children.find(|row| table.enter(&row[1..], left)));
        search.transpositions += (children.len() - states.len()) as u64;
        stack.push(Frame { states, next: 0, handful: 0 });
    }
}

fn moves_to(stack: &[Frame], mut link: Link) -> Vec<usize> {
    let mut moves = vec![0; stack.len()];
    for (color, frame) in moves.iter_mut().zip(stack).rev() {
        (*color, link) = (link.color(), Tag(frame.states.row(frame.handful + link.parent())[0]).link());
    }
    moves
}
