//! Spares a pass the color-blind bound in the layers where that would cut next to nothing.

use super::layer::{Layer, Tag};
use super::measure::measure;
use super::search::Search;
use super::tuning::WORTH_CUTTING;

/// Whether the tags of a pass hold true bounds.
#[derive(Default)]
pub(super) struct Cut {
    /// If they do not: the bound that few states passed when they last did. Bounds never rise.
    typical_bound: Option<usize>,
}

impl Cut {
    /// Readies `layer`, which has `moves` paid moves left and no union before `first_weak`, to be expanded.
    ///
    /// Afterward its states have no finishing move due, and their tags hold either true bounds or at most 1.
    pub fn prepare(&mut self, search: &Search<'_>, layer: &mut Layer, first_weak: usize, moves: usize) {
        let may_finish = search.graph.colors[0].last < layer.start + layer.words * 64;
        match self.typical_bound {
            Some(bound) if bound < moves && !may_finish => return,
            Some(_) => measure(search.graph, layer, 0, search.executor),
            None => measure(search.graph, layer, first_weak, search.executor),
        }
        let mut bounds: Vec<usize> = layer.tags().map(Tag::bound).collect();
        let typical = *bounds.select_nth_unstable(layer.len() - 1 - layer.len() / WORTH_CUTTING).1;
        self.typical_bound = (typical < moves).then_some(typical);
        if typical < moves {
            layer.forget_bounds();
        }
    }
}
