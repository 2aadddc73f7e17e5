//! Every lattice, with and without a target, from a given start and from the best.

use floodq_common::{Algorithm, Board, Cell, Job, Lattice, Puzzle, Start, Status};

use super::{EXACT, brute_force, puzzles};
use crate::{Cache, Solver};

/// Small puzzles of every kind. Some targets are not on their board.
pub(super) fn variants(count: usize) -> impl Iterator<Item = Puzzle> {
    let shapes = [(1, 1, 1), (2, 2, 2), (2, 4, 6), (4, 4, 3), (4, 5, 5)];
    let kinds = Lattice::ALL.iter().flat_map(move |&lattice| shapes.map(|shape| (lattice, shape)));
    let plain =
        kinds.flat_map(move |(lattice, (rows, cols, colors))| puzzles(rows, cols, colors, 0.1, lattice).take(count));
    plain.enumerate().flat_map(|(index, puzzle)| {
        let target = puzzle.colors().get(index % (puzzle.colors().len() + 1)).copied().unwrap_or('z');
        [(None, false), (Some(target), false), (None, true), (Some(target), true)].map(|(target, is_best)| {
            let mut board = puzzle.to_board();
            board.target = target;
            if is_best {
                board.set_start(Start::Best);
            }
            Puzzle::new(&board).unwrap()
        })
    })
}

#[test]
fn every_lattice_target_and_start_agrees_with_brute_force() {
    // One cache for all, so that a key which left something out would give a wrong answer.
    let cache = Cache::new(1 << 24);
    for puzzle in variants(8) {
        let optimum = brute_force::optimum(&puzzle);
        for &algorithm in Algorithm::ALL {
            let solution = Solver::new().algorithm(algorithm).cache(cache.clone()).solve(&puzzle).unwrap();
            let context = format!("{algorithm}: {:?}", puzzle.to_board());
            assert!((solution.lower_bound..=solution.moves.len()).contains(&optimum), "{context}");
            assert!(solution.is_optimal() || !EXACT.contains(&algorithm), "{context}");
        }
    }
}

#[test]
fn the_best_start_is_named_and_costs_less_than_every_start_alone() {
    let mut board = super::squares(14, 6).next().unwrap().to_board();
    let puzzle = Puzzle::new(&board).unwrap();
    let from = |cell| Solver::new().solve(&puzzle.with_start(cell)).unwrap();
    let graph = floodq_common::puzzle::RegionGraph::new(&puzzle);
    let alone: Vec<_> = (0..graph.region_count()).map(|region| from(graph.anchor(region))).collect();
    board.set_start(Start::Best);
    let outcome = Solver::new().run(Job::new(board));
    assert_eq!((outcome.status, outcome.length), (Status::Optimal, alone.iter().map(|own| own.moves.len()).min()));
    assert_eq!(Some(from(outcome.board.unwrap().start_cell().unwrap()).moves.len()), outcome.length);
    assert!(outcome.stats.unwrap().expanded * 3 < alone.iter().map(|own| own.stats.expanded).sum());
}

#[test]
fn a_node_of_huge_degree_takes_few_states() {
    // A hub, and around it 50,000 paths of two nodes.
    let mut board = Board::new([format!("a{}", "bccdbdcb".repeat(12_500))]);
    board.edges = (1..100_001).map(|node| [if node % 2 == 1 { 0 } else { node - 1 }, node]).collect();
    board.start = Some(Cell::new(0, 2).into());
    let solution = Solver::new().solve(&Puzzle::new(&board).unwrap()).unwrap();
    assert_eq!((solution.moves.len(), solution.lower_bound), (6, 6));
    assert!(solution.stats.expanded < 20);
}
