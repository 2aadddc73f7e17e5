//! The engines against a brute force over board states.

use std::collections::HashSet;

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Algorithm, Board, Cell, Lattice, Puzzle, Rules};

use crate::{Solution, Solver};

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

/// Tries every color on every region, breadth-first. It knows only that a move removes at most one color.
fn wins_within(puzzle: &Puzzle, moves: usize) -> bool {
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
    states.iter().any(|state| colors_in(state) == 1)
}

#[test]
fn every_algorithm_agrees_with_brute_force() {
    for &lattice in Lattice::ALL {
        for (rows, cols, colors, blanks) in [(3, 4, 4, 0.0), (4, 4, 3, 0.1), (4, 4, 3, 0.35), (1, 11, 4, 0.05)] {
            for puzzle in random(rows, cols, colors, lattice, blanks).take(25) {
                let best = solve(Algorithm::Optimal, &puzzle);
                let optimum = best.moves.len();
                assert!(best.is_optimal(), "{puzzle:?}");
                assert!(optimum == 0 || !wins_within(&puzzle, optimum - 1), "{puzzle:?}");
                for algorithm in [Algorithm::Beam, Algorithm::Greedy] {
                    assert!(solve(algorithm, &puzzle).lower_bound <= optimum, "{algorithm} on {puzzle:?}");
                }
            }
        }
    }
}

#[test]
fn plays_more_than_one_region_where_that_is_shorter() {
    assert_eq!(solve(Algorithm::Optimal, &free(&["abaca"])).moves.len(), 2);
}
