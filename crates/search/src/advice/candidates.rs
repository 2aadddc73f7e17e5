//! The moves in a position that could be best. A large board has millions, so each takes one bit.

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Cell, Move, Puzzle, Rules};

/// The moves in a position that are not yet judged.
pub struct Candidates<'a> {
    position: &'a Puzzle,
    graph: &'a RegionGraph,
    /// For each region, a bit for each color to give it.
    colors: Vec<u64>,
    /// For each region, a bit for each color of its neighbors that has not been ruled out.
    joining: Vec<u64>,
    count: usize,
}

impl<'a> Candidates<'a> {
    /// Every move that could be best in `position`, whose regions are `graph`.
    pub fn new(position: &'a Puzzle, graph: &'a RegionGraph) -> Self {
        Self::listing(position, graph, false)
    }

    /// Every move that changes a color.
    pub(super) fn legal(position: &'a Puzzle, graph: &'a RegionGraph) -> Self {
        Self::listing(position, graph, true)
    }

    fn listing(position: &'a Puzzle, graph: &'a RegionGraph, has_wasted_moves: bool) -> Self {
        let start = fixed_start(position).and_then(|cell| graph.region_at(cell));
        let bit = |region: usize| 1u64 << graph.colors()[region];
        let other_colors = |region: usize| (u64::MAX >> (64 - graph.color_count())) & !bit(region);
        let beside =
            |region: usize| graph.neighbors(region).iter().fold(0, |colors, &next| colors | bit(next as usize));
        let joining = |region: usize| if start.is_some_and(|start| start != region) { 0 } else { beside(region) };
        let joining: Vec<u64> = (0..graph.region_count()).map(joining).collect();
        let colors_for = |region: usize| match position.rules() {
            _ if start.is_some_and(|start| start != region) => 0,
            _ if has_wasted_moves => other_colors(region),
            // A move that floods nothing is wasted, unless it gives a flooded board its target.
            Rules::Fixed if graph.region_count() == 1 => graph.target().map_or(0, |target| 1 << target) & !bit(region),
            Rules::Fixed => joining[region],
            // Under free rules a move that joins nothing can still be best: a piece may have no neighbor at all.
            _ => other_colors(region),
        };
        let colors: Vec<u64> = (0..graph.region_count()).map(colors_for).collect();
        let count = colors.iter().map(|colors| colors.count_ones() as usize).sum();
        Self { position, graph, colors, joining, count }
    }

    /// How many are left.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The moves on the next regions from `region` on, whole regions at a time, until there are `enough`.
    pub fn batch(&self, region: &mut usize, enough: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        while let Some(&colors) = self.colors.get(*region).filter(|_| moves.len() < enough) {
            if colors != 0 {
                let listed = self.position.colors().iter().zip(0..).filter(|&(_, bit)| colors >> bit & 1 == 1);
                moves.extend(listed.map(|(&color, _)| Move::new(self.cell(*region), color)));
            }
            *region += 1;
        }
        moves
    }

    /// Takes `step` off the list, and gives it as the list names it.
    pub fn remove(&mut self, step: Move) -> Move {
        let Some((region, color)) = self.numbers(step) else { return step };
        self.count -= (self.colors[region] >> color & 1) as usize;
        self.colors[region] &= !(1 << color);
        Move::new(self.cell(region), step.color)
    }

    /// Takes `step` off the list as no best move. If no move that joins its region to a neighbor is best, then no move on
    /// that region is: `docs/internals/search-free.md` says why.
    pub(super) fn rule_out(&mut self, step: Move) {
        self.remove(step);
        let Some((region, color)) = self.numbers(step).filter(|_| self.joins(step)) else { return };
        self.joining[region] &= !(1 << color);
        if self.joining[region] == 0 {
            self.count -= std::mem::take(&mut self.colors[region]).count_ones() as usize;
        }
    }

    /// Whether `step` joins its region to a neighbor, and has not been ruled out.
    pub(super) fn joins(&self, step: Move) -> bool {
        self.numbers(step).is_some_and(|(region, color)| self.joining[region] >> color & 1 == 1)
    }

    pub(super) fn contains(&self, step: Move) -> bool {
        self.numbers(step).is_some_and(|(region, color)| self.colors[region] >> color & 1 == 1)
    }

    /// The region and the color of `step`.
    fn numbers(&self, step: Move) -> Option<(usize, usize)> {
        self.graph.region_at(step.cell()).zip(self.position.colors().iter().position(|&color| color == step.color))
    }

    fn cell(&self, region: usize) -> Cell {
        fixed_start(self.position).unwrap_or_else(|| self.graph.anchor(region))
    }
}

/// The cell that every move plays, unless the rules are free or the first move chooses it.
pub fn fixed_start(position: &Puzzle) -> Option<Cell> {
    position.start().filter(|_| !position.has_best_start())
}
