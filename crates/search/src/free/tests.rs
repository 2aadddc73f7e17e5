//! The engines against a brute force over board states.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use floodq_common::puzzle::{RandomBoards, RegionGraph};
use floodq_common::{Algorithm, Board, Cell, Game, Lattice, Move, Puzzle, Rules};

use super::bit_set::Colors;
use super::goal::{Goal, PassResult, Width, Work};
use super::searcher;
use super::tail::Tail;
use super::unite::Uniting;
use super::{ALGORITHMS, center, solve_within, split};
use crate::advice::brute_force::{BruteForce, puzzles};
use crate::budget::tests::Unlimited;
use crate::engine::{Plan, Step};
use crate::solution::refereed_moves;
use crate::{Solution, Solver, StopFlag};

fn free(rows: &[&str]) -> Puzzle {
    let mut board = Board::new(rows.iter().copied());
    board.rules = Some(Rules::Free);
    Puzzle::new(&board).unwrap()
}

fn random(rows: usize, cols: usize, colors: usize, lattice: Lattice, blanks: f64) -> impl Iterator<Item = Puzzle> {
    let boards = RandomBoards::new(rows, cols, colors, 7).unwrap().rules(Rules::Free).lattice(lattice).blanks(blanks);
    boards.filter_map(|board| Puzzle::new(&board).ok())
}

fn solve(algorithm: Algorithm, puzzle: &Puzzle) -> Solution {
    Solver::new().algorithm(algorithm).solve(puzzle).unwrap()
}

fn is_connected(puzzle: &Puzzle) -> bool {
    split(&RegionGraph::new(puzzle)).len() == 1
}

/// Whether one full pass finds a plan, which must then win. No beam runs first to hide what the pass would miss.
fn pass_finds(puzzle: &Puzzle, limit: usize, colors: Colors) -> bool {
    let exact = Uniting { width: usize::MAX, ..Uniting::BOLD };
    uniting_pass_finds(puzzle, limit, colors, exact).expect("a pass with no unions saw a false win")
}

/// As `pass_finds`, or `None` if a union won.
fn uniting_pass_finds(puzzle: &Puzzle, limit: usize, colors: Colors, uniting: Uniting) -> Option<bool> {
    let (graph, unlimited) = (RegionGraph::new(puzzle), Unlimited::default());
    let budget = unlimited.budget();
    let goal = Goal { limit, colors, width: Width::Unions(uniting) };
    match searcher::new(&graph, budget).unwrap().run(goal, budget, &mut Work::default()) {
        PassResult::Found(steps) => {
            let to_move = |region, color| Move::new(graph.anchor(region as usize), puzzle.colors()[usize::from(color)]);
            let moves: Vec<Move> = steps.iter().map(|step| to_move(step.region, step.color)).collect();
            assert!(moves.len() <= limit && Game::after(puzzle, &moves).unwrap().is_won(), "{puzzle:?}");
            Some(true)
        }
        PassResult::Impossible => Some(false),
        PassResult::Cut => None,
        PassResult::Stopped => panic!("a full pass did not finish"),
    }
}

/// The colors that `moves` can give the whole board. It tries every color on every region, breadth-first, and knows
/// only that a move removes at most one color.
fn winning_colors(puzzle: &Puzzle, moves: usize) -> BTreeSet<usize> {
    let cells = (0..puzzle.rows()).flat_map(|row| (0..puzzle.cols()).map(move |col| Cell::new(row, col)));
    let cells: Vec<Cell> = cells.filter(|&cell| puzzle.color_at(cell).is_some()).collect();
    let place = |cell| cells.binary_search(&cell).ok();
    let neighbors: Vec<Vec<usize>> = cells.iter().map(|&c| puzzle.neighbors(c).filter_map(place).collect()).collect();
    let number = |cell| puzzle.colors().iter().position(|&color| Some(color) == puzzle.color_at(cell)).unwrap() as u8;
    let colors_in = |state: &[u8]| state.iter().fold(0u64, |seen, color| seen | 1 << color).count_ones() as usize;

    let mut states = HashSet::from([cells.iter().copied().map(number).collect::<Vec<u8>>()]);
    for left in (0..moves).rev() {
        let mut next = HashSet::new();
        for state in &states {
            let mut seen = vec![false; cells.len()];
            for first in 0..cells.len() {
                let (mut region, mut open) = (Vec::new(), vec![first]);
                while let Some(cell) = open.pop() {
                    if state[cell] == state[first] && !std::mem::replace(&mut seen[cell], true) {
                        region.push(cell);
                        open.extend(&neighbors[cell]);
                    }
                }
                for color in (0..puzzle.colors().len() as u8).filter(|_| !region.is_empty()) {
                    let mut after = state.clone();
                    region.iter().for_each(|&cell| after[cell] = color);
                    if colors_in(&after) <= left + 1 {
                        next.insert(after);
                    }
                }
            }
        }
        states = next;
    }
    states.iter().filter(|state| colors_in(state) == 1).map(|state| state[0].into()).collect()
}

#[test]
fn every_algorithm_agrees_with_brute_force() {
    let mut in_pieces = 0;
    for &lattice in Lattice::ALL {
        for (rows, cols, colors, blanks) in [(3, 4, 4, 0.0), (4, 5, 3, 0.1), (4, 4, 3, 0.35), (1, 11, 4, 0.05)] {
            for puzzle in random(rows, cols, colors, lattice, blanks).take(30) {
                let best = solve(Algorithm::Optimal, &puzzle);
                let optimum = best.moves.len();
                assert!(best.is_optimal(), "{puzzle:?}");
                assert!(optimum == 0 || winning_colors(&puzzle, optimum - 1).is_empty(), "{puzzle:?}");
                for algorithm in [Algorithm::Beam, Algorithm::Greedy] {
                    assert!(solve(algorithm, &puzzle).lower_bound <= optimum, "{algorithm} on {puzzle:?}");
                }
                in_pieces += usize::from(!is_connected(&puzzle));
            }
        }
    }
    assert!(in_pieces > 50);
}

#[test]
fn every_algorithm_agrees_with_brute_force_on_targets() {
    let (unlimited, mut longer) = (Unlimited::default(), 0);
    for puzzle in puzzles(Rules::Free, &[(3, 3, 4, 0.0), (3, 4, 3, 0.05), (3, 4, 3, 0.35), (1, 8, 3, 0.1)], 10) {
        let mut brute = BruteForce::new(&puzzle);
        let optimum = brute.optimum(&brute.first_state());
        let best = solve(Algorithm::Optimal, &puzzle);
        assert_eq!((best.moves.len(), best.lower_bound), (optimum, optimum), "{puzzle:?}");
        for algorithm in [Algorithm::Beam, Algorithm::Greedy] {
            assert!(solve(algorithm, &puzzle).lower_bound <= optimum, "{algorithm} on {puzzle:?}");
        }
        for limit in optimum.saturating_sub(2)..=optimum {
            let plan = solve_within(&RegionGraph::new(&puzzle), limit..limit + 1, unlimited.budget());
            let is_decided = if limit < optimum { plan.lower_bound > limit } else { plan.steps.len() == optimum };
            assert!(is_decided && plan.lower_bound <= optimum, "{limit} on {puzzle:?}");
        }
        let mut board = puzzle.to_board();
        board.target = None;
        longer += usize::from(solve(Algorithm::Optimal, &Puzzle::new(&board).unwrap()).moves.len() < optimum);
    }
    assert!(longer > 50);
}

#[test]
fn a_full_pass_finds_the_last_colors_that_brute_force_does() {
    for (rows, cols, colors, lattice) in
        [(3, 4, 4, Lattice::Squares), (5, 3, 3, Lattice::Triangles), (1, 11, 3, Lattice::Squares)]
    {
        for puzzle in random(rows, cols, colors, lattice, 0.03).filter(is_connected).take(40) {
            let optimum = solve(Algorithm::Optimal, &puzzle).moves.len();
            let found = (0..puzzle.colors().len()).filter(|&color| pass_finds(&puzzle, optimum, Colors::of(color)));
            assert_eq!(BTreeSet::from_iter(found), winning_colors(&puzzle, optimum), "{puzzle:?}");
        }
    }
}

/// Unions from the first layers on, from timid ones that seldom win falsely, and so hide no loss, to reckless ones.
fn forced_unions() -> impl Iterator<Item = Uniting> {
    let sizes = [(0, 0), (60, 50), (100, 30), (130, 100)];
    (0..3).flat_map(move |first_cost| {
        let uniting = move |width, (size, slack)| Uniting { width, first_cost, crowd: 1, size, slack };
        [0, 1, 4].into_iter().flat_map(move |width| sizes.map(|size| uniting(width, size)))
    })
}

/// Rows of runs such as `aba` and `abcba`, each of which is best joined by side moves.
fn with_planted_side_moves(rows: usize, runs: usize, colors: usize) -> impl Iterator<Item = Puzzle> {
    RandomBoards::new(rows, 3 * runs, colors, 7).unwrap().map(|board| {
        let mirrored = |(place, run): (usize, &[u8])| {
            let order: &[usize] = if place % 2 == 0 { &[0, 1, 0] } else { &[0, 1, 2, 1, 0] };
            Vec::from_iter(order.iter().map(|&at| char::from(run[at])))
        };
        let row = |row: &String| String::from_iter(row.as_bytes().chunks(3).enumerate().flat_map(mirrored));
        free(&Vec::from_iter(Vec::from_iter(board.rows.iter().map(row)).iter().map(String::as_str)))
    })
}

#[test]
fn unions_lose_no_last_color_that_brute_force_finds() {
    let random = Lattice::ALL.iter().flat_map(|&lattice| random(4, 4, 4, lattice, 0.1).filter(is_connected).take(8));
    let mut false_wins = 0;
    for puzzle in
        random.chain(with_planted_side_moves(1, 3, 4).take(30)).chain(with_planted_side_moves(2, 2, 3).take(20))
    {
        let optimum = solve(Algorithm::Optimal, &puzzle).moves.len();
        for color in winning_colors(&puzzle, optimum).into_iter().filter(|_| optimum > 0) {
            for uniting in forced_unions() {
                let finds = uniting_pass_finds(&puzzle, optimum, Colors::of(color), uniting);
                assert_ne!(finds, Some(false), "{uniting:?} on {puzzle:?}");
                false_wins += usize::from(finds.is_none());
            }
        }
    }
    assert!(false_wins > 100, "{false_wins}");
}

/// Only longer games have parts that cost more than the first unions.
#[test]
fn unions_lose_no_plan_that_an_exact_pass_finds() {
    let shapes = [(1, 24, 4), (2, 16, 4), (3, 12, 5), (7, 7, 4)];
    let random =
        shapes.into_iter().flat_map(|(rows, cols, colors)| random(rows, cols, colors, Lattice::Squares, 0.0).take(25));
    let mut refuted = 0;
    for puzzle in
        random.chain(with_planted_side_moves(1, 7, 5).take(40)).chain(with_planted_side_moves(2, 5, 4).take(20))
    {
        let optimum = (1..).find(|&limit| pass_finds(&puzzle, limit, Colors::FULL)).unwrap();
        for uniting in forced_unions() {
            assert_ne!(
                uniting_pass_finds(&puzzle, optimum, Colors::FULL, uniting),
                Some(false),
                "{uniting:?} on {puzzle:?}"
            );
            refuted += usize::from(uniting_pass_finds(&puzzle, optimum - 1, Colors::FULL, uniting) == Some(false));
        }
    }
    assert!(refuted > 1000, "{refuted}");
}

/// Past the reach of brute force: a pruning that lost the optimum would let some move seem to gain more than one.
#[test]
fn the_best_move_gains_exactly_one() {
    let optimum = |puzzle: &Puzzle| (1..).find(|&limit| pass_finds(puzzle, limit, Colors::FULL)).unwrap();
    for (rows, cols, colors, lattice) in [
        (6, 7, 5, Lattice::Squares),
        (11, 5, 4, Lattice::Triangles),
        (2, 17, 4, Lattice::Squares),
        (1, 24, 5, Lattice::Squares),
    ] {
        for puzzle in random(rows, cols, colors, lattice, 0.03).filter(is_connected).take(8) {
            let graph = RegionGraph::new(&puzzle);
            let cells = (0..graph.region_count()).map(|region| graph.anchor(region));
            let moves = cells.flat_map(|cell| puzzle.colors().iter().map(move |&color| Move::new(cell, color)));
            let after = moves.map(|first| optimum(&Game::after(&puzzle, &[first]).unwrap().position())).min();
            assert_eq!(after, Some(optimum(&puzzle) - 1), "{puzzle:?}");
        }
    }
}

/// Lines and strips are where the spread of the colors comes nearest to the optimum, and where side moves pay most.
#[test]
fn the_first_bound_is_never_above_the_optimum() {
    let (unlimited, mut tight) = (Unlimited::default(), 0);
    for (rows, cols, colors) in [(1, 9, 3), (1, 12, 4), (1, 26, 3), (1, 20, 6), (2, 16, 4), (3, 3, 5), (7, 7, 4)] {
        for puzzle in random(rows, cols, colors, Lattice::Squares, 0.0).take(60) {
            let graph = RegionGraph::new(&puzzle);
            let bound = center::find(&graph, unlimited.budget()).lower_bound;
            if graph.region_count() <= 9 {
                assert!(bound == 0 || winning_colors(&puzzle, bound - 1).is_empty(), "{puzzle:?}");
            } else {
                assert!(!pass_finds(&puzzle, bound - 1, Colors::FULL), "{puzzle:?}");
                tight += usize::from(pass_finds(&puzzle, bound, Colors::FULL));
            }
        }
    }
    assert!(tight > 10, "{tight}");
}

#[test]
fn many_colors_raise_the_first_bound_at_any_size() {
    let puzzle = random(50, 50, 6, Lattice::Squares, 0.0).next().unwrap();
    let graph = RegionGraph::new(&puzzle);
    let farthest = |region| center::distances_from(&graph, region).0.into_iter().max().unwrap() as usize;
    let radius = (0..graph.region_count()).map(farthest).min().unwrap();
    assert!(graph.region_count() > searcher::MAX_REGIONS && solve(Algorithm::Greedy, &puzzle).lower_bound > radius);
}

#[test]
fn a_tail_finds_a_planted_side_move() {
    // From the left end this takes 14 moves. The last three regions join by one side move, which saves one.
    let puzzle = free(&["abcabcabcabcded"]);
    let (graph, unlimited) = (RegionGraph::new(&puzzle), Unlimited::default());
    let plan = Vec::from_iter(graph.colors()[1..].iter().map(|&color| Step { region: 0, color }));
    let tail = Tail::new(&graph, &plan, 4);
    let goal = Goal { limit: 2, colors: Colors::FULL, width: Width::Beam(4) };
    let searcher = searcher::for_small(&tail.graph, unlimited.budget()).unwrap();
    let PassResult::Found(end) = searcher.run(goal, unlimited.budget(), &mut Work::default()) else { panic!() };
    let plan = Plan { steps: tail.plan(&end), ..Plan::default() };
    assert_eq!(refereed_moves(&puzzle, &graph, &plan).unwrap().len(), 13);
}

#[test]
fn plays_more_than_one_region_where_that_is_shorter() {
    for &algorithm in ALGORITHMS {
        assert_eq!(solve(algorithm, &free(&["abaca"])).moves.len(), 2, "{algorithm}");
    }
}

#[test]
fn pieces_settle_on_the_cheapest_last_color() {
    let solution = solve(Algorithm::Optimal, &free(&["a.b.ab.cb.b"]));
    assert!(solution.is_optimal());
    assert_eq!(String::from_iter(solution.moves.iter().map(|step| step.color)), "bbb");
}

#[test]
fn greedy_removes_a_color_before_it_joins_more_regions() {
    let moves = solve(Algorithm::Greedy, &free(&[".a.....", "abababc", ".a....."])).moves;
    assert_eq!(moves[0], Move::new(Cell::new(1, 6), 'b'));
}

#[test]
fn greedy_joins_a_whole_color_before_it_joins_more_regions() {
    let moves = solve(Algorithm::Greedy, &free(&[".a.......", "abababcac", ".a......."])).moves;
    assert_eq!(moves[0], Move::new(Cell::new(1, 7), 'c'));
}

#[test]
fn threads_do_not_change_a_proven_answer() {
    for puzzle in random(11, 11, 5, Lattice::Squares, 0.05).take(8) {
        let (alone, shared) = (solve(Algorithm::Optimal, &puzzle), Solver::new().threads(3).solve(&puzzle).unwrap());
        assert!(alone.is_optimal());
        assert_eq!((alone.moves, alone.stats.expanded), (shared.moves, shared.stats.expanded));
    }
}

#[test]
fn every_size_of_set_finds_the_radius_of_two_colors() {
    for regions in [64, 65, 128, 129, 256, 257, 512, 513, 1024] {
        // A bar with a tooth of the other color in every second column, and two more regions in a row at its end.
        let teeth = regions - 3;
        let puzzle = free(&[&("a".repeat(2 * teeth) + "ba"), &("b.".repeat(teeth) + "..")]);
        assert_eq!(RegionGraph::new(&puzzle).region_count(), regions);
        assert!(pass_finds(&puzzle, 2, Colors::FULL) && !pass_finds(&puzzle, 1, Colors::FULL));
    }
}

#[test]
fn little_memory_leaves_the_bound_true() {
    let mut unproven = 0;
    for puzzle in random(9, 9, 5, Lattice::Squares, 0.1).take(6) {
        let optimum = solve(Algorithm::Optimal, &puzzle).moves.len();
        for bytes in [0, 20_000, 100_000, 400_000] {
            let solution = Solver::new().memory_limit(bytes).solve(&puzzle).unwrap();
            assert!((solution.lower_bound..=solution.moves.len()).contains(&optimum), "{bytes} bytes for {puzzle:?}");
            unproven += usize::from(!solution.is_optimal());
        }
    }
    assert!(unproven > 0);
}

/// None of these can be proven, so a search that missed its limit would never end.
#[test]
fn huge_boards_stop_with_winning_moves() {
    let stop = StopFlag::new();
    stop.stop();
    let solvers =
        [Solver::new().time_limit(Duration::MAX).stop_flag(stop), Solver::new().time_limit(Duration::from_millis(100))];
    for (rows, cols, blanks) in [(22, 22, 0.0), (1, 500, 0.0), (160, 160, 0.0), (160, 160, 0.4)] {
        let puzzle = random(rows, cols, 64, Lattice::Squares, blanks).next().unwrap();
        for solver in &solvers {
            assert!((63..).contains(&solver.solve(&puzzle).unwrap().lower_bound));
        }
    }
}

#[test]
fn two_colors_are_proven_at_any_size() {
    assert!(solve(Algorithm::Optimal, &random(150, 150, 2, Lattice::Squares, 0.0).next().unwrap()).is_optimal());
}

/// The greedy method ranks every move at every turn, which on thousands of pieces would take seconds.
#[test]
fn once_the_time_is_up_each_piece_of_a_large_board_plays_one_region() {
    let rows = random(50, 100, 6, Lattice::Squares, 0.0).next().unwrap().to_board().rows;
    let rows = Vec::from_iter(rows.into_iter().flat_map(|row| [row, ".".repeat(100)]));
    let puzzle = free(&Vec::from_iter(rows.iter().map(String::as_str)));
    let solution = Solver::new().time_limit(Duration::ZERO).solve(&puzzle).unwrap();
    // The move that gives a piece the last color may be on a second cell.
    assert!(HashSet::<Cell>::from_iter(solution.moves.iter().map(|step| step.cell())).len() <= 2 * 50);
    assert_eq!(solution.stats.expanded, 0);
}
