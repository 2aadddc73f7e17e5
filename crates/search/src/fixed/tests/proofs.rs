//! The sets that a search lists, before the independent checker.

use std::time::{Duration, Instant};

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Move, Puzzle};

use super::squares;
use super::unions::EAGER;
use super::variants::variants;
use crate::budget::Budget;
use crate::budget::tests::Unlimited;
use crate::engine::Method;
use crate::fixed::prove_with;
use crate::fixed::tuning::Tuning;

/// Returns whether the plan is optimal.
fn check(puzzle: &Puzzle, tuning: Tuning, budget: Budget<'_>) -> bool {
    let (graph, start) = (RegionGraph::new(puzzle), puzzle.start().filter(|_| !puzzle.has_best_start()));
    let (plan, sets) =
        prove_with(&graph, start.and_then(|cell| graph.region_at(cell)), Method::OPTIMAL, tuning, budget);
    let cell = |region: u32| start.unwrap_or(graph.anchor(region as usize));
    let moves: Vec<Move> =
        plan.steps.iter().map(|step| Move::new(cell(step.region), puzzle.colors()[usize::from(step.color)])).collect();
    let mut file = Vec::new();
    floodq_proof::write(&mut file, puzzle, &moves, plan.lower_bound, &sets).unwrap();
    if let Err(error) = floodq_proof::verify(&file[..], None) {
        panic!("{error}: {:?}", puzzle.to_board());
    }
    plan.lower_bound == moves.len()
}

#[test]
fn the_checker_accepts_the_proof_of_every_kind_of_board() {
    let limits = Unlimited::default();
    for puzzle in variants(3).chain(squares(12, 6).take(10)) {
        assert!(check(&puzzle, Tuning::default(), limits.budget()) && check(&puzzle, EAGER, limits.budget()));
    }
    assert!(squares(22, 6).take(1).all(|puzzle| check(&puzzle, Tuning::default(), limits.budget())));
}

#[test]
fn the_checker_accepts_the_bound_of_a_search_cut_short() {
    let (limits, mut bounded) = (Unlimited::default(), 0);
    for (puzzle, step) in squares(17, 6).zip(0..16) {
        let deadline = Some(Instant::now() + Duration::from_micros(20 << (step / 2)));
        check(&puzzle, EAGER, Budget { deadline, ..limits.budget() });
        bounded += usize::from(!check(&puzzle, EAGER, Budget { memory: 120_000 + 20_000 * step, ..limits.budget() }));
    }
    assert!(bounded >= 4, "memory stopped only {bounded} searches");
}
