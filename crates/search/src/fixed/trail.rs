//! The way back from the deepest layer of a breadth-first pass.

use super::layer::{Layer, Link, Tag};
use super::search::{Halt, Search};

/// For each layer that a pass has left behind, the move that made each state. The first is the root's.
#[derive(Default)]
pub(super) struct Trail(Vec<Vec<Link>>);

impl Trail {
    /// The paid moves from the root to the layer that comes next.
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// The children of `layer`, which comes next, that could still win in `limit` paid moves.
    pub fn advance(&mut self, search: &mut Search<'_>, layer: &Layer, limit: usize) -> Result<Layer, Halt> {
        let Some(max_bound) = limit.checked_sub(self.depth() + 1) else { return Ok(layer.like()) };
        let children = search.children(layer, max_bound, None)?;
        let mut links = Vec::with_capacity(layer.len());
        links.extend(layer.tags().map(Tag::link));
        search.held += size_of_val(&links[..]);
        self.0.push(links);
        Ok(children)
    }

    /// Forgets the layers from `depth` on.
    pub fn retreat(&mut self, search: &mut Search<'_>, depth: usize) {
        self.0.drain(depth..).for_each(|links| search.held -= size_of_val(&links[..]));
    }

    /// The paid moves that lead to a state of the layer that comes next.
    pub fn moves_to(&self, state: Tag) -> Vec<usize> {
        let (mut moves, mut link) = (vec![0; self.depth()], state.link());
        for (color, links) in moves.iter_mut().zip(&self.0).rev() {
            (*color, link) = (link.color(), links[link.parent()]);
        }
        moves
    }
}
