//! What the algorithms share: the board, the bounds, and the step from one layer to the next.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::bounds::Bounds;
use super::dominance;
use super::evidence::Evidence;
use super::executor::Executor;
use super::expand::{Expand, Expansion, scratch_bytes};
use super::guided::Guide;
use super::knowledge::Knowledge;
use super::layer::{Layer, MAX_PARENTS, Tag};
use super::lost::Lost;
use super::memory::{Memory, Reservation};
use super::packed::PackedGraph;
use super::tuning::Tuning;
use crate::vector::MAX_LANES;

/// The regions times lanes of one task, which keeps it to a fraction of a millisecond where the board allows.
const TASK_WORK: usize = 1 << 20;

/// Room for so many children a state spares most layers a move, and what is not written costs nothing.
const USUAL_CHILDREN: usize = 6;

/// Why a search ended before it was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Stopped,
    OutOfMemory,
}

pub(super) struct Search<'a> {
    pub graph: &'a PackedGraph,
    pub executor: Executor<'a>,
    pub bounds: Bounds<'a>,
    /// Counts all that the search holds besides the layer at hand.
    pub memory: &'a Memory,
    pub lost: &'a mut Lost,
    pub evidence: &'a mut Evidence,
    pub guide: &'a mut Option<Guide>,
    pub tuning: Tuning,
    pub expanded: u64,
    pub transpositions: u64,
    _scratch: Reservation,
}

impl<'a> Search<'a> {
    pub fn new(
        graph: &'a PackedGraph,
        bounds: Bounds<'a>,
        knowledge: &'a mut Knowledge,
        tuning: Tuning,
        executor: Executor<'a>,
    ) -> Self {
        let Knowledge { memory, lost, evidence, guide } = knowledge;
        let _scratch = memory.reserve(scratch_bytes(graph) * executor.threads().div_ceil(executor.budget.sharers()));
        Self {
            graph,
            executor,
            bounds,
            memory,
            lost,
            evidence,
            guide,
            tuning,
            expanded: 0,
            transpositions: 0,
            _scratch,
        }
    }

    /// A window that holds any state.
    pub fn whole_board(&self) -> Range<usize> {
        0..self.graph.len()
    }

    /// The opening as a layer, whose window is the whole board.
    pub fn root(&self) -> Layer {
        let mut root = Layer::new(&self.whole_board());
        root.data = vec![0; root.stride()];
        root.data[0] = Tag::new(self.bounds.first_bound(), 0, 0).0;
        for (place, &region) in self.graph.regions.iter().enumerate() {
            root.data[1 + place / 64] |= u64::from(self.bounds.opening().reaches(region as usize)) << (place % 64);
        }
        root
    }

    /// The bytes that the search may still take.
    pub fn room(&self) -> usize {
        self.memory.room(self.executor.budget)
    }

    /// Fails unless the search may go on and take `bytes` more.
    pub fn check_room(&self, bytes: usize) -> Result<(), Halt> {
        if self.executor.budget.is_spent() {
            return Err(Halt::Stopped);
        }
        if bytes > self.room() { Err(Halt::OutOfMemory) } else { Ok(()) }
    }

    /// The children of `parents` whose bound is at most `max_bound`, in `window` or else in the narrowest one.
    pub fn children(&mut self, parents: &Layer, max_bound: usize, window: Option<Range<usize>>) -> Result<Layer, Halt> {
        let (executor, count) = (self.executor, parents.len());
        let expansion = Expansion::new(self.graph, parents, max_bound);
        let mut empty = Layer::new(&window.unwrap_or_else(|| expansion.window()));
        empty.pages = self.memory.pages(parents.bytes().saturating_mul(expansion.moves_per_parent()), executor.budget);
        empty.data = empty.pages.list(count * expansion.moves_per_parent().min(USUAL_CHILDREN) * empty.stride());
        let lanes = (TASK_WORK / self.graph.len()).clamp(MAX_LANES, 4 * MAX_LANES) / MAX_LANES * MAX_LANES;
        let task = lanes / expansion.moves_per_parent();
        let (made, expanded) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let expand = |index: usize, children: &mut Layer| {
            let (before, range) = (children.bytes(), index * task..count.min((index + 1) * task));
            let most = range.len() * expansion.moves_per_parent() * children.stride() * 8;
            // A growing list is copied when it moves, and pruning makes another copy.
            if count > MAX_PARENTS || parents.bytes() + 2 * (made.load(Relaxed) + most) > self.room() {
                return Err(Halt::OutOfMemory);
            }
            if executor.budget.is_spent() {
                return Err(Halt::Stopped);
            }
            expanded.fetch_add(range.len(), Relaxed);
            executor.run(Expand { expansion: &expansion, parents: range, children });
            made.fetch_add(children.bytes() - before, Relaxed);
            Ok(())
        };
        let children = executor.build(empty, count.div_ceil(task), expand);
        self.expanded += expanded.into_inner() as u64;
        children
    }

    /// Removes the states that others of `layer` dominate, and those known to be lost with `moves_left` paid moves.
    pub fn prune(&mut self, layer: &mut Layer, moves_left: usize) -> Result<(), Halt> {
        let mut open = dominance::survivors(layer, self.executor);
        self.lost.retain_open(moves_left, layer, &mut open, self.executor);
        self.transpositions += (layer.len() - open.len()) as u64;
        if layer.len() > MAX_LANES {
            self.check_room(0)?;
        }
        *layer = layer.pick(&open);
        Ok(())
    }
}
