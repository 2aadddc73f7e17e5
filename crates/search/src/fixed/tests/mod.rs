//! Every algorithm on every vector path, against a brute force over cells that shares nothing with them.

mod brute_force;
mod proofs;
mod unions;
mod variants;

use std::sync::atomic::{AtomicIsize, Ordering};
use std::time::{Duration, Instant};

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Algorithm, Board, Cell, Game, Lattice, Move, Puzzle, Rules};

use super::*;
use crate::budget::tests::Unlimited;
use crate::vector::SimdLevel;
use crate::{Solver, StopFlag};

const EXACT: [Algorithm; 3] = [Algorithm::Optimal, Algorithm::Ida, Algorithm::Astar];

/// Valid puzzles with a random start.
fn puzzles(rows: usize, cols: usize, colors: usize, blanks: f64, lattice: Lattice) -> impl Iterator<Item = Puzzle> {
    let mut random = fastrand::Rng::with_seed(3);
    let boards = RandomBoards::new(rows, cols, colors, 11).unwrap().rules(Rules::Free).lattice(lattice).blanks(blanks);
    boards.filter_map(move |mut board| {
        let start = Cell::new(random.usize(..board.rows.len()), random.usize(..board.rows[0].len()));
        board.rules = Some(Rules::Fixed);
        board.start = Some(start.into());
        Puzzle::new(&board).ok()
    })
}

fn squares(size: usize, colors: usize) -> impl Iterator<Item = Puzzle> {
    RandomBoards::new(size, size, colors, 5).unwrap().map(|board| Puzzle::new(&board).unwrap())
}

/// The plan, which the referee has seen win.
fn plan(puzzle: &Puzzle, algorithm: Algorithm, path: SimdLevel, budget: Budget<'_>) -> Plan {
    let (graph, start) = (RegionGraph::new(puzzle), puzzle.start().unwrap());
    let method = Method { algorithm, beam_width: 3, seed: 1, ..Method::OPTIMAL };
    let plan = Analysis::new(&graph, graph.region_at(start).unwrap()).search(
        &[],
        0..usize::MAX,
        method,
        Executor { level: path, budget },
    );
    let moves: Vec<Move> =
        plan.steps.iter().map(|step| Move::new(start, puzzle.colors()[usize::from(step.color)])).collect();
    assert!(Game::after(puzzle, &moves).unwrap().is_won(), "{algorithm} loses {:?}", puzzle.to_board());
    plan
}

fn unlimited(puzzle: &Puzzle, algorithm: Algorithm) -> Plan {
    plan(puzzle, algorithm, SimdLevel::chosen(), Unlimited::default().budget())
}

#[test]
fn every_algorithm_and_path_agrees_with_brute_force() {
    let shapes = [
        (1, 1, 1),
        (1, 9, 3),
        (3, 3, 2),
        (4, 4, 7),
        (2, 5, 10),
        (5, 5, 4),
        (6, 7, 3),
        (6, 6, 5),
        (9, 9, 3),
        (3, 30, 3),
    ];
    let kinds = [(0.0, Lattice::Squares), (0.15, Lattice::Squares), (0.03, Lattice::Triangles)];
    for ((rows, cols, colors), (blanks, lattice)) in
        shapes.into_iter().flat_map(|shape| kinds.map(|kind| (shape, kind)))
    {
        if rows == 1 && lattice == Lattice::Triangles {
            continue;
        }
        for puzzle in puzzles(rows, cols, colors, blanks, lattice).take(15) {
            let optimum = brute_force::optimum(&puzzle);
            for (&algorithm, path) in
                Algorithm::ALL.iter().flat_map(|a| SimdLevel::available().map(move |path| (a, path)))
            {
                let plan = plan(&puzzle, algorithm, path, Unlimited::default().budget());
                let context = format!("{algorithm} on {}: {:?}", path.name(), puzzle.to_board());
                assert!(plan.first_bound <= plan.lower_bound && plan.lower_bound <= optimum, "{context}");
                assert!(!EXACT.contains(&algorithm) || plan.steps.len() == plan.lower_bound, "{context}");
            }
        }
    }
}

#[test]
fn the_exact_algorithms_agree_on_boards_past_brute_force() {
    let boards = [(12, 6), (8, 14), (20, 3), (16, 4), (7, 40), (9, 64)];
    for puzzle in boards.into_iter().flat_map(|(size, colors)| squares(size, colors).take(5)) {
        let plans = EXACT.map(|algorithm| unlimited(&puzzle, algorithm));
        let optimum = plans[0].steps.len();
        assert_eq!(plans.map(|plan| (plan.steps.len(), plan.lower_bound)), [(optimum, optimum); 3]);
    }
}

#[test]
fn a_proof_is_the_same_on_every_path_and_any_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let limits = Unlimited::default();
    for puzzle in squares(22, 6).take(3).chain(squares(14, 10).take(3)).chain(squares(29, 6).take(1)) {
        let expected = unlimited(&puzzle, Algorithm::Optimal);
        for (path, parallel) in SimdLevel::available().flat_map(|path| [(path, false), (path, true)]) {
            let plan = pool.install(|| plan(&puzzle, Algorithm::Optimal, path, Budget { parallel, ..limits.budget() }));
            assert_eq!((plan.steps, plan.expanded), (expected.steps.clone(), expected.expanded));
        }
    }
}

#[test]
fn a_search_short_of_memory_still_proves_the_optimum() {
    let limits = Unlimited::default();
    let hard = squares(14, 7).filter(|puzzle| unlimited(puzzle, Algorithm::Optimal).expanded > 4000);
    for (puzzle, memory) in hard.zip([150_000, 180_000].into_iter().cycle()).take(4) {
        for algorithm in [Algorithm::Optimal, Algorithm::Ida] {
            let roomy = unlimited(&puzzle, algorithm);
            let plan = plan(&puzzle, algorithm, SimdLevel::chosen(), Budget { memory, ..limits.budget() });
            assert_eq!((plan.steps.len(), plan.lower_bound), (roomy.lower_bound, roomy.lower_bound));
            // Only the fallback can change the count of `optimal`.
            assert!(algorithm == Algorithm::Ida || plan.expanded != roomy.expanded, "{memory} bytes were enough");
        }
    }
}

#[test]
fn a_search_cut_short_anywhere_wins_and_has_a_true_bound() {
    let limits = Unlimited::default();
    for puzzle in squares(18, 6).take(3) {
        let optimum = unlimited(&puzzle, Algorithm::Optimal).steps.len();
        for (&algorithm, step) in Algorithm::ALL.iter().flat_map(|a| (0..8).map(move |step| (a, step))) {
            let deadline = Some(Instant::now() + Duration::from_micros(3u64.pow(step)));
            for memory in [usize::MAX, 1 << (12 + step)] {
                let plan =
                    plan(&puzzle, algorithm, SimdLevel::chosen(), Budget { deadline, memory, ..limits.budget() });
                assert!((plan.lower_bound..=plan.steps.len()).contains(&optimum), "{algorithm}");
            }
        }
    }
}

#[test]
fn landmarks_beat_the_bound_on_a_long_game_on_every_path_and_any_threads() {
    let (limits, pool) = (Unlimited::default(), rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap());
    let graph = RegionGraph::new(&squares(60, 16).next().unwrap());
    let beam = |guided_from, level, parallel| {
        let mut analysis = Analysis::new(&graph, 0);
        analysis.tuning.guided_from = guided_from;
        let method = Method { algorithm: Algorithm::Beam, beam_width: 100, ..Method::OPTIMAL };
        let executor = Executor { level, budget: Budget { parallel, ..limits.budget() } };
        pool.install(|| analysis.search(&[], 0..usize::MAX, method, executor)).steps
    };
    let guided = beam(0, SimdLevel::chosen(), false);
    assert!(guided.len() + 5 <= beam(usize::MAX, SimdLevel::chosen(), false).len());
    assert!(SimdLevel::available().all(|level| beam(0, level, true) == guided));
}

#[test]
fn a_beam_too_wide_for_its_memory_is_no_worse_than_a_narrow_one() {
    let puzzle = squares(70, 10).next().unwrap();
    let length = |width, memory| {
        let solver = Solver::new().algorithm(Algorithm::Beam).beam_width(width).memory_limit(memory);
        solver.solve(&puzzle).unwrap().moves.len()
    };
    assert!(length(1 << 24, 6 << 20) <= length(8, 1 << 30));
    // No landmarks fit in this.
    assert!(length(1 << 24, 1_300_000) < unlimited(&puzzle, Algorithm::Greedy).steps.len());
}

#[test]
fn more_time_never_gives_a_longer_answer() {
    static POLLS_LEFT: AtomicIsize = AtomicIsize::new(0);
    let puzzle = squares(64, 10).next().unwrap();
    for algorithm in [Algorithm::Optimal, Algorithm::Beam] {
        // The number of times that a search asks whether to stop stands for the time.
        let lengths = [0, 150, 300, 500, 700, 1000, 1500, 3000].map(|polls| {
            POLLS_LEFT.store(polls, Ordering::Relaxed);
            let stop = StopFlag::polling(|| POLLS_LEFT.fetch_sub(1, Ordering::Relaxed) <= 0);
            let solver = Solver::new().algorithm(algorithm).beam_width(1 << 15).stop_flag(stop);
            solver.solve(&puzzle).unwrap().moves.len()
        });
        assert!(lengths.iter().rev().is_sorted() && lengths[7] + 30 < lengths[0], "{algorithm}: {lengths:?}");
    }
}

#[test]
fn the_largest_boards_get_an_answer() {
    let limits = Unlimited::default();
    let stripes = Puzzle::new(&Board::new(["ab".repeat(1 << 17)])).unwrap();
    assert_eq!(unlimited(&stripes, Algorithm::Optimal).lower_bound, (1 << 18) - 1);
    for puzzle in squares(256, 64).take(1).chain(squares(512, 4).take(1)) {
        for &algorithm in Algorithm::ALL {
            let deadline = Some(Instant::now() + Duration::from_millis(100));
            let plan = plan(&puzzle, algorithm, SimdLevel::chosen(), Budget { deadline, ..limits.budget() });
            assert!((100..plan.steps.len()).contains(&plan.lower_bound), "{algorithm}");
        }
    }
}

#[test]
fn an_analysis_judges_each_position_as_a_search_of_its_own_does() {
    let limits = Unlimited::default();
    for puzzle in squares(6, 4).take(20).chain(squares(19, 6).take(3)) {
        let graph = RegionGraph::new(&puzzle);
        let (mut analysis, mut game, mut played) = (Analysis::new(&graph, 0), Game::new(&puzzle), Vec::new());
        for step in unlimited(&puzzle, Algorithm::Greedy).steps {
            played.push(step.color);
            game.play(Move::new(Cell::new(0, 0), puzzle.colors()[usize::from(step.color)])).unwrap();
            let optimum = unlimited(&game.position(), Algorithm::Optimal).lower_bound;
            let none_shorter = analysis.solve_after(&played, 0..optimum, limits.budget());
            assert!(none_shorter.lower_bound == optimum && none_shorter.steps.len() >= optimum);
            for wanted in [optimum..optimum + 1, 0..usize::MAX] {
                let plan = analysis.solve_after(&played, wanted, limits.budget());
                assert_eq!((plan.steps.len(), plan.lower_bound), (optimum, optimum));
            }
        }
    }
}
