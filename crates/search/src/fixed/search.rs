//! What the searches share: the board, the best answer so far, and one step from a layer to the next.
//!
//! Every color outside the start takes exactly one finishing move, so the searches count only the other, paid, moves.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::dominance;
use super::expand::{Brood, Expand, scratch_bytes};
use super::flood::Flood;
use super::greedy;
use super::layer::{Layer, MAX_PARENTS, Tag};
use super::team::Team;
use super::terrain::Terrain;
use crate::vector::MAX_LANES;

/// The regions times lanes of one task, which keeps it to a fraction of a millisecond where the board allows.
const TASK_WORK: usize = 1 << 20;

/// Why a search ended before it was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Stopped,
    OutOfMemory,
}

pub(super) struct Search<'a> {
    pub terrain: Terrain,
    pub team: Team<'a>,
    /// The game after its first finishing moves.
    pub opening: Flood<'a>,
    /// All the moves of the best solution so far.
    pub best: Option<Vec<u8>>,
    /// No solution has fewer paid moves.
    pub lower: usize,
    /// The color-blind bound of the opening.
    pub first_bound: usize,
    /// The bytes that the search holds besides the layer at hand.
    pub held: usize,
    /// From here on, a beam gives up its width so as to end before the deadline.
    last_call: Option<Instant>,
    pub expanded: u64,
    pub transpositions: u64,
}

impl<'a> Search<'a> {
    pub fn new(terrain: Terrain, mut opening: Flood<'a>, team: Team<'a>) -> Self {
        opening.finish_colors();
        let lower = opening.clone().color_blind_bound();
        let held = scratch_bytes(&terrain) * team.threads().div_ceil(team.budget.sharers());
        let last_call = team.budget.deadline.map(|end| end - end.saturating_duration_since(Instant::now()) / 25);
        Self {
            terrain,
            team,
            last_call,
            opening,
            best: None,
            lower,
            first_bound: lower,
            held,
            expanded: 0,
            transpositions: 0,
        }
    }

    /// The paid moves of the best solution so far. Without one, it is more than any solution takes.
    pub fn upper(&self) -> usize {
        self.best.as_ref().map_or(self.terrain.len(), |best| best.len() - self.terrain.hues.len())
    }

    pub fn is_nearly_out_of_time(&self) -> bool {
        self.last_call.is_some_and(|last_call| Instant::now() >= last_call)
    }

    pub fn is_proven(&self) -> bool {
        self.lower >= self.upper()
    }

    /// Takes note that no solution shorter than the best has fewer than `paid` paid moves.
    pub fn raise_lower(&mut self, paid: usize) {
        self.lower = self.lower.max(paid.min(self.upper()));
    }

    /// Plays these paid moves and then greedy ones, and keeps the result if it is the best so far.
    pub fn offer(&mut self, paid: impl IntoIterator<Item = usize>) {
        let mut flood = self.opening.clone();
        paid.into_iter().for_each(|color| flood.pay(self.terrain.hues[color].name));
        self.consider(greedy::complete(flood));
    }

    /// Keeps these winning moves if they are the best so far.
    pub fn consider(&mut self, moves: Vec<u8>) {
        if self.best.as_ref().is_none_or(|best| moves.len() < best.len()) {
            self.best = Some(moves);
        }
    }

    /// A window that holds any state.
    pub fn whole_board(&self) -> Range<usize> {
        0..self.terrain.len()
    }

    /// The opening as a layer, whose window is the whole board.
    pub fn root(&self) -> Layer {
        let mut root = Layer::new(&self.whole_board());
        root.data = vec![0; root.stride()];
        root.data[0] = Tag::new(self.first_bound, 0, 0).0;
        for (place, &region) in self.terrain.regions.iter().enumerate() {
            root.data[1 + place / 64] |= u64::from(self.opening.reaches(region as usize)) << (place % 64);
        }
        root
    }

    /// The bytes that the search may still take.
    pub fn room(&self) -> usize {
        self.team.budget.memory().saturating_sub(self.held)
    }

    /// The children of `parents` whose bound is at most `max_bound`, in `window` or else in the narrowest one.
    pub fn children(&mut self, parents: &Layer, max_bound: usize, window: Option<Range<usize>>) -> Result<Layer, Halt> {
        let (team, count) = (self.team, parents.len());
        let brood = Brood::new(&self.terrain, parents, max_bound);
        let empty = Layer::new(&window.unwrap_or_else(|| brood.window()));
        let lanes = (TASK_WORK / self.terrain.len()).clamp(MAX_LANES, 4 * MAX_LANES) / MAX_LANES * MAX_LANES;
        let task = lanes / brood.moves_per_parent();
        let (made, expanded) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let expand = |index: usize, children: &mut Layer| {
            let (before, range) = (children.bytes(), index * task..count.min((index + 1) * task));
            let most = range.len() * brood.moves_per_parent() * children.stride() * 8;
            // A growing list is copied when it moves, and sifting slices it.
            if count > MAX_PARENTS || parents.bytes() + 2 * (made.load(Relaxed) + most) > self.room() {
                return Err(Halt::OutOfMemory);
            }
            if team.budget.is_spent() {
                return Err(Halt::Stopped);
            }
            expanded.fetch_add(range.len(), Relaxed);
            team.path.run(Expand { brood: &brood, parents: range, children });
            made.fetch_add(children.bytes() - before, Relaxed);
            Ok(())
        };
        let children = team.build(empty, count.div_ceil(task), expand);
        self.expanded += expanded.into_inner() as u64;
        children
    }

    /// Removes the states that others of `layer` dominate.
    pub fn sift(&mut self, layer: &mut Layer) {
        let survivors = dominance::survivors(layer, self.team);
        self.transpositions += (layer.len() - survivors.len()) as u64;
        *layer = layer.pick(&survivors);
    }
}
