//! Unions and learning, forced onto boards so small that they would need neither.

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Algorithm, Lattice, Puzzle};

use super::{brute_force, puzzles, squares, unlimited};
use crate::budget::tests::Unlimited;
use crate::engine::Method;
use crate::fixed::Analysis;
use crate::fixed::executor::Executor;
use crate::fixed::tuning::Tuning;
use crate::vector::SimdLevel;

/// Runs guided beams, and unites states from the first move on, with no regard for how strong the unions get.
pub(super) const EAGER: Tuning = Tuning {
    first_beam: 0,
    largest_sweep: 0,
    first_width: 1,
    max_caution: -1000,
    small_board: 0,
    guided_from: 2,
    needs_evidence: true,
};

/// Returns whether it learned any lost state.
fn check(puzzle: &Puzzle, optimum: usize, level: SimdLevel) -> bool {
    let (graph, limits) = (RegionGraph::new(puzzle), Unlimited::default());
    let mut analysis = Analysis::new(&graph, graph.region_at(puzzle.start().unwrap()).unwrap());
    // Guided beams find the optimum of a tiny board at once, which leaves the passes less to learn.
    analysis.tuning = if graph.region_count() % 4 == 0 { EAGER } else { Tuning { guided_from: usize::MAX, ..EAGER } };
    let mut search =
        || analysis.search(&[], 0..usize::MAX, Method::OPTIMAL, Executor { level, budget: limits.budget() });
    let plan = search();
    assert_eq!((plan.steps.len(), plan.lower_bound), (optimum, optimum), "{:?}", puzzle.to_board());
    let has_learned = (0..optimum).any(|moves| analysis.knowledge.lost.knows(moves));
    // A state that was wrongly taken for lost would hide a shortest solution from a later search.
    let played: Vec<u8> = plan.steps.iter().map(|step| step.color).collect();
    for count in 0..played.len().min(4) {
        let wanted = 0..optimum - count + 1;
        let rest =
            analysis.search(&played[..count], wanted, Method::OPTIMAL, Executor { level, budget: limits.budget() });
        assert_eq!((rest.steps.len(), rest.lower_bound), (optimum - count, optimum - count));
    }
    has_learned
}

/// The same puzzles, most of them with a target.
fn with_targets(puzzles: impl Iterator<Item = Puzzle>) -> impl Iterator<Item = Puzzle> {
    puzzles.enumerate().map(|(index, puzzle)| {
        let mut board = puzzle.to_board();
        board.target = puzzle.colors().get(index % 8).copied();
        Puzzle::new(&board).unwrap()
    })
}

#[test]
fn forced_unions_agree_with_brute_force() {
    for &lattice in Lattice::ALL {
        for (rows, cols, colors) in [(5, 5, 5), (6, 6, 4), (3, 6, 7)] {
            let rows = if lattice == Lattice::Graph { 3 } else { rows };
            for puzzle in with_targets(puzzles(rows, cols, colors, 0.05, lattice)).take(8) {
                let optimum = brute_force::optimum(&puzzle);
                SimdLevel::available().for_each(|level| _ = check(&puzzle, optimum, level));
            }
        }
    }
}

#[test]
fn forced_learning_agrees_with_brute_force() {
    let learns = |puzzle: &Puzzle| check(puzzle, unlimited(puzzle, Algorithm::Ida).lower_bound, SimdLevel::chosen());
    let learning: Vec<Puzzle> =
        with_targets(puzzles(5, 8, 6, 0.0, Lattice::Squares)).take(5000).filter(learns).take(15).collect();
    assert_eq!(learning.len(), 15);
    for puzzle in learning {
        let optimum = brute_force::optimum(&puzzle);
        assert!(SimdLevel::available().all(|level| check(&puzzle, optimum, level)));
    }
}

#[test]
fn forced_unions_agree_with_ida_on_boards_past_brute_force() {
    for puzzle in
        [(10, 6), (14, 6), (9, 12), (20, 4)].into_iter().flat_map(|(size, colors)| squares(size, colors).take(15))
    {
        check(&puzzle, unlimited(&puzzle, Algorithm::Ida).lower_bound, SimdLevel::chosen());
    }
}
