//! The searches of one board from one start: of the whole game, or of what is left after some moves.

use std::ops::Range;

use floodq_common::Algorithm;
use floodq_common::puzzle::RegionGraph;
use floodq_proof::LostSets;

use super::bounds::Bounds;
use super::executor::Executor;
use super::flood::Flood;
use super::knowledge::Knowledge;
use super::packed::PackedGraph;
use super::search::Search;
use super::tuning::Tuning;
use super::{astar, beam, greedy, ida, mcts, optimal};
use crate::budget::Budget;
use crate::engine::{Method, Plan, Step};

/// The algorithms that play fixed rules.
pub(crate) const ALGORITHMS: &[Algorithm] =
    &[Algorithm::Optimal, Algorithm::Ida, Algorithm::Astar, Algorithm::Beam, Algorithm::Mcts, Algorithm::Greedy];

pub(crate) struct Analysis<'a> {
    regions: &'a RegionGraph,
    start: usize,
    graph: PackedGraph,
    pub(super) knowledge: Knowledge,
    pub(super) tuning: Tuning,
}

/// An [`Analysis`] apart from its board, to be kept between calls.
pub(crate) struct Learned {
    start: usize,
    graph: PackedGraph,
    knowledge: Knowledge,
}

impl Learned {
    /// What its states take.
    pub fn bytes(&self) -> usize {
        self.knowledge.memory.held()
    }
}

impl<'a> Analysis<'a> {
    /// Every region must be connected to `start`.
    pub fn new(regions: &'a RegionGraph, start: usize) -> Self {
        Self::resume(regions, Learned { start, graph: PackedGraph::new(regions, start), knowledge: Knowledge::new() })
    }

    /// Goes on with an analysis of the same `regions`.
    pub fn resume(regions: &'a RegionGraph, Learned { start, graph, knowledge }: Learned) -> Self {
        Self { regions, start, graph, knowledge, tuning: Tuning::default() }
    }

    pub fn into_learned(self) -> Learned {
        Learned { start: self.start, graph: self.graph, knowledge: self.knowledge }
    }

    pub fn start(&self) -> usize {
        self.start
    }

    /// The shortest finish after the colors `played`, which may stop short of a proof as `wanted` allows.
    ///
    /// The caller knows that no finish is shorter than `wanted.start`, and is content to learn that none is shorter
    /// than `wanted.end`.
    pub fn solve_after(&mut self, played: &[u8], wanted: Range<usize>, budget: Budget<'_>) -> Plan {
        self.search(played, wanted, Method::OPTIMAL, Executor::new(budget))
    }

    pub(super) fn search(
        &mut self,
        played: &[u8],
        wanted: Range<usize>,
        method: Method,
        executor: Executor<'_>,
    ) -> Plan {
        self.knowledge.absorb_evidence(executor);
        let position = Flood::after(self.regions, self.start, played);
        let greedy_moves = (method.algorithm == Algorithm::Greedy).then(|| greedy::solve(position.clone()));
        let bounds = Bounds::new(&self.graph, position, wanted, executor.budget);
        let mut search = Search::new(&self.graph, bounds, &mut self.knowledge, self.tuning, executor);
        match greedy_moves {
            Some(moves) => search.bounds.consider(moves),
            // The sweep of a small board soon finds a better solution by itself.
            None if method.algorithm == Algorithm::Optimal && self.graph.len() <= self.tuning.small_board => {}
            None => search.bounds.offer([]),
        }
        // A search that halts has left its best solution and its lower bound in `search`, as one that ends does.
        let result = match method.algorithm {
            _ if search.bounds.is_proven() => Ok(()),
            Algorithm::Optimal => optimal::solve(&mut search),
            Algorithm::Ida => ida::solve(&mut search),
            Algorithm::Astar => astar::solve(&mut search),
            Algorithm::Beam => beam::solve(&mut search, method.beam_width),
            Algorithm::Mcts => mcts::solve(&mut search, method.seed),
            Algorithm::Greedy => Ok(()),
            other => unreachable!("the solver refuses {other}, which is not in ALGORITHMS"),
        };
        let Search { mut bounds, expanded, transpositions, .. } = search;
        if result.is_err() {
            bounds.offer([]);
        }
        let (lower_bound, first_bound) = (bounds.length(bounds.lower()), bounds.length(bounds.first_bound()));
        let steps = bounds.into_moves().into_iter().map(|color| Step { region: self.start as u32, color }).collect();
        Plan { steps, lower_bound, first_bound, expanded, transpositions }
    }

    /// The sets that prove the lower bound of the only search so far, which must have had `needs_evidence`.
    pub(super) fn into_lost_sets(self) -> LostSets {
        let cells = self.graph.regions.iter().map(|&region| self.regions.anchor(region as usize));
        let (mut sets, mut words) = (LostSets::new(cells.collect()), Vec::new());
        for (too_few, layer) in self.knowledge.into_sets() {
            for state in 0..layer.len() {
                words.clear();
                words.extend(layer.words_from(state, 0).take(self.graph.len().div_ceil(64)));
                sets.push(too_few + 1, &words);
            }
        }
        sets
    }
}
