//! The best solution so far, and the fewest moves that any solution takes.
//!
//! Every color that is still out of reach takes exactly one finishing move, so searches count only the other, paid, moves.

use std::ops::Range;

use super::flood::Flood;
use super::greedy;
use super::packed::PackedGraph;
use crate::budget::Budget;

pub(super) struct Bounds<'a> {
    graph: &'a PackedGraph,
    budget: Budget<'a>,
    /// The game after its first finishing moves.
    opening: Flood<'a>,
    /// The moves of any solution that are not paid.
    unpaid: usize,
    /// All the moves of the best solution so far.
    best: Option<Vec<u8>>,
    /// Solutions with this many paid moves or more are of no interest.
    ceiling: usize,
    lower: usize,
    first_bound: usize,
}

impl<'a> Bounds<'a> {
    /// The bounds before any search. No solution is shorter than `wanted`, and longer ones are of no interest.
    pub fn new(graph: &'a PackedGraph, mut opening: Flood<'a>, wanted: Range<usize>, budget: Budget<'a>) -> Self {
        opening.finish_colors();
        let (unpaid, first_bound) = (opening.unpaid_moves(), opening.clone().color_blind_bound());
        let lower = first_bound.max(wanted.start.saturating_sub(unpaid));
        // Each paid move brings a region within reach.
        let ceiling = wanted.end.saturating_sub(unpaid).min(graph.len());
        Self { graph, budget, opening, unpaid, best: None, ceiling, lower, first_bound }
    }

    pub fn opening(&self) -> &Flood<'a> {
        &self.opening
    }

    /// The color-blind bound of the opening.
    pub fn first_bound(&self) -> usize {
        self.first_bound
    }

    /// No solution has fewer paid moves.
    pub fn lower(&self) -> usize {
        self.lower
    }

    /// Only solutions with fewer paid moves are worth finding.
    pub fn upper(&self) -> usize {
        self.best.as_ref().map_or(self.ceiling, |best| self.ceiling.min(best.len() - self.unpaid))
    }

    /// The length of a solution with this many paid moves.
    pub fn length(&self, paid: usize) -> usize {
        self.unpaid + paid
    }

    /// Whether the caller has no interest in some solutions.
    pub fn has_ceiling(&self) -> bool {
        self.ceiling < self.graph.len()
    }

    /// The moves between the bounds.
    pub fn gap(&self) -> usize {
        self.upper().saturating_sub(self.lower)
    }

    pub fn is_proven(&self) -> bool {
        self.lower >= self.upper()
    }

    /// Takes note that no solution worth finding has fewer than `paid` paid moves.
    pub fn raise_lower(&mut self, paid: usize) {
        if paid.min(self.upper()) > self.lower {
            self.lower = paid.min(self.upper());
            self.report();
        }
    }

    /// Takes note that no solution is worth finding any more.
    pub fn mark_proven(&mut self) {
        self.raise_lower(self.upper());
    }

    /// Plays these paid moves and then greedy ones, and keeps the result if it is the best so far.
    pub fn offer(&mut self, paid: impl IntoIterator<Item = usize>) {
        self.consider(greedy::complete(self.after(paid)));
    }

    /// The game after these paid moves.
    pub fn after(&self, paid: impl IntoIterator<Item = usize>) -> Flood<'a> {
        let mut flood = self.opening.clone();
        paid.into_iter().for_each(|color| flood.pay(self.graph.colors[color].name));
        flood
    }

    /// Keeps these winning moves if they are the best so far.
    pub fn consider(&mut self, moves: Vec<u8>) {
        if self.best.as_ref().is_none_or(|best| moves.len() < best.len()) {
            self.best = Some(moves);
            self.report();
        }
    }

    /// The best moves so far, or greedy ones if there are none.
    pub fn into_moves(self) -> Vec<u8> {
        self.best.unwrap_or_else(|| greedy::complete(self.opening))
    }

    fn report(&self) {
        if let Some(best) = &self.best {
            self.budget.report(best.len(), self.length(self.lower));
        }
    }
}
