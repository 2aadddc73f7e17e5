//! The way back from the deepest layer of a breadth-first pass.

use super::layer::{Layer, ParentMove, Tag};
use super::memory::Reservation;
use super::search::{Halt, Search};

/// For each layer that a pass has left behind, the move that made each state. The first is the root's.
pub(super) struct History {
    layers: Vec<Vec<ParentMove>>,
    reservation: Reservation,
}

impl History {
    pub fn new(search: &Search<'_>) -> Self {
        Self { layers: Vec::new(), reservation: search.memory.reserve(0) }
    }

    /// The paid moves from the root to the layer that comes next.
    pub fn depth(&self) -> usize {
        self.layers.len()
    }

    /// The children of `layer`, which comes next, that could still win in `limit` paid moves.
    pub fn advance(&mut self, search: &mut Search<'_>, layer: &Layer, limit: usize) -> Result<Layer, Halt> {
        let Some(max_bound) = limit.checked_sub(self.depth() + 1) else { return Ok(layer.like()) };
        let children = search.children(layer, max_bound, None)?;
        let mut moves = children.pages.list(layer.len());
        moves.extend(layer.tags().map(Tag::parent_move));
        self.push(moves);
        Ok(children)
    }

    /// Leaves behind the layer that comes next, whose states these `moves` made.
    pub fn push(&mut self, moves: Vec<ParentMove>) {
        self.reservation.resize(self.reservation.bytes() + size_of_val(&moves[..]));
        self.layers.push(moves);
    }

    /// Forgets the layers from `depth` on.
    pub fn truncate(&mut self, depth: usize) {
        let freed: usize = self.layers.drain(depth..).map(|moves| size_of_val(&moves[..])).sum();
        self.reservation.resize(self.reservation.bytes() - freed);
    }

    /// The paid moves that lead to a state of the layer that comes next.
    pub fn moves_to(&self, state: Tag) -> Vec<usize> {
        let (mut colors, mut last) = (vec![0; self.depth()], state.parent_move());
        for (color, moves) in colors.iter_mut().zip(&self.layers).rev() {
            *color = last.color();
            last = moves[last.parent()];
        }
        colors
    }
}
