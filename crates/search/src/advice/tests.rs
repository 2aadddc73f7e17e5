//! Advice against a brute force over the cells of the board, which shares nothing with the engines or the referee.

use std::collections::{BTreeSet, HashMap, HashSet};

use floodq_common::puzzle::{BLANK, RandomBoards};
use floodq_common::{Board, Cell, Lattice, Rules, Swatch};

use super::*;
use crate::StopFlag;

type Grid = Vec<Vec<char>>;

struct BruteForce<'a> {
    puzzle: &'a Puzzle,
    /// For each grid, a number of moves known to be too few.
    too_few: HashMap<Grid, usize>,
}

impl BruteForce<'_> {
    fn grid(&self) -> Grid {
        self.puzzle.to_board().rows.iter().map(|row| row.chars().collect()).collect()
    }

    fn after(&self, grid: &Grid, step: Move) -> Grid {
        let (mut next, old, mut open) = (grid.clone(), grid[step.row][step.col], vec![step.cell()]);
        while let Some(cell) = open.pop() {
            if next[cell.row][cell.col] == old && old != step.color {
                next[cell.row][cell.col] = step.color;
                open.extend(self.puzzle.neighbors(cell));
            }
        }
        next
    }

    /// One move for each grid that a move can lead to.
    fn moves(&self, grid: &Grid) -> Vec<Move> {
        let every_cell = (0..grid.len()).flat_map(|row| (0..grid[0].len()).map(move |col| Cell::new(row, col)));
        let cells = every_cell.filter(|&cell| self.puzzle.start().is_none_or(|start| start == cell));
        let moves = cells
            .filter(|cell| grid[cell.row][cell.col] != BLANK)
            .flat_map(|cell| self.puzzle.colors().iter().map(move |&color| Move::new(cell, color)));
        let mut seen = HashSet::from([grid.clone()]);
        moves.filter(|&step| seen.insert(self.after(grid, step))).collect()
    }

    fn wins_within(&mut self, grid: &Grid, limit: usize) -> bool {
        if grid.iter().flatten().filter(|&&color| color != BLANK).collect::<BTreeSet<_>>().len() == 1 {
            return true;
        }
        if limit == 0 || self.too_few.get(grid).is_some_and(|&known| known >= limit) {
            return false;
        }
        let wins = self.moves(grid).into_iter().any(|step| self.wins_within(&self.after(grid, step), limit - 1));
        if !wins {
            self.too_few.insert(grid.clone(), limit);
        }
        wins
    }

    fn optimum(&mut self, grid: &Grid) -> usize {
        (0..).find(|&limit| self.wins_within(grid, limit)).unwrap()
    }
}

fn small_puzzles() -> impl Iterator<Item = Puzzle> {
    let kinds = [(Rules::Fixed, 5, 4, 4, 0.05), (Rules::Free, 3, 3, 3, 0.15), (Rules::Free, 2, 4, 4, 0.2)];
    kinds.into_iter().flat_map(|(rules, rows, cols, colors, blanks)| {
        Lattice::ALL.iter().flat_map(move |&lattice| {
            let boards = RandomBoards::new(rows, cols, colors, 7).unwrap().rules(rules).lattice(lattice).blanks(blanks);
            boards.filter_map(|board| Puzzle::new(&board).ok()).take(25)
        })
    })
}

#[test]
fn hints_and_reviews_agree_with_brute_force_all_through_random_games() {
    let (mut random, solvers) = (fastrand::Rng::with_seed(3), [Solver::new(), Solver::new().threads(2)]);
    for (puzzle, solver) in small_puzzles().zip(solvers.iter().cycle()) {
        let mut brute = BruteForce { puzzle: &puzzle, too_few: HashMap::new() };
        let (mut grid, mut played, mut history) = (brute.grid(), Vec::new(), Vec::new());
        for _ in 0..4 {
            let (optimum, moves) = (brute.optimum(&grid), brute.moves(&grid));
            let mut best = moves.clone();
            best.retain(|&step| brute.optimum(&brute.after(&grid, step)) + 1 == optimum);
            let hint = hint(solver, &puzzle, &played).unwrap();
            assert_eq!((hint.length, hint.lower_bound, hint.undecided), (optimum, optimum, 0), "{grid:?}");
            assert_eq!(hint.moves.len(), best.len(), "{grid:?}");
            assert!(best.iter().all(|&step| hint.moves.iter().any(|found| found.step == step)), "{grid:?}");

            let Some(step) = random.choice(moves) else { break };
            grid = brute.after(&grid, step);
            played.push(step);
            history.push((optimum, brute.optimum(&grid), best));
        }

        let review = review(solver, &puzzle, &played).unwrap();
        assert_eq!((review.length, review.finish.len()), (brute.optimum(&brute.grid()), brute.optimum(&grid)));
        assert_eq!((review.won, review.moves.len()), (brute.optimum(&grid) == 0, played.len()));
        for (judgment, (before, after, best)) in review.moves.iter().zip(history) {
            assert_eq!((judgment.remaining, judgment.lost), (Some(after), Some(after + 1 - before)));
            let better_is_best = judgment.better.map(|better| best.contains(&better.step));
            assert_eq!(better_is_best, (after >= before && before > 0).then_some(true));
        }
    }
}

fn reasons(rules: Rules, rows: &[&str]) -> Vec<String> {
    let mut board = Board::new(rows.iter().copied());
    board.rules = Some(rules);
    board.palette.insert('c', Swatch::new(Some("cyan".into()), None));
    let hint = hint(&Solver::new(), &Puzzle::new(&board).unwrap(), &[]).unwrap();
    let reason = |found: &Suggestion| found.reason.map(|reason| reason.describe(&board)).unwrap_or_default();
    hint.moves.iter().map(|found| format!("{}:{} {}", found.step.cell(), found.step.color, reason(found))).collect()
}

#[test]
fn the_pinwheel_has_two_first_moves_both_on_the_center() {
    let found = reasons(Rules::Free, &["aab", "bcb", "baa"]);
    assert_eq!(found, ["1,1:a removes the last cyan", "1,1:b removes the last cyan"]);
}

#[test]
fn a_reason_is_given_only_where_its_rule_holds() {
    assert_eq!(reasons(Rules::Fixed, &["acb"]), ["0,0:c removes the last cyan"]);
    assert_eq!(reasons(Rules::Fixed, &["acbc"]), ["0,0:c "]);
    assert_eq!(reasons(Rules::Free, &["cac"]), ["0,1:c wins"]);
    assert!(reasons(Rules::Free, &["acaca"]).contains(&"0,2:c joins all the cyan".into()));
}

#[test]
fn an_illegal_move_is_named() {
    let puzzle = Puzzle::new(&Board::new(["abc"])).unwrap();
    let moves = [Move::new(Cell::new(0, 0), 'b'), Move::new(Cell::new(0, 2), 'a')];
    let error = review(&Solver::new(), &puzzle, &moves).unwrap_err();
    assert_eq!(error.to_string(), "move 2 cannot be played: the cell at 0,2 is not in the start's region");
}

#[test]
fn without_time_nothing_is_called_proven() {
    let puzzle = Puzzle::new(&RandomBoards::new(40, 40, 6, 1).unwrap().next().unwrap()).unwrap();
    let stop = StopFlag::new();
    stop.stop();
    let solver = Solver::new().stop_flag(stop);
    let hint = hint(&solver, &puzzle, &[]).unwrap();
    assert!(!hint.is_optimal() && hint.moves.len() == 1);

    let review = review(&solver, &puzzle, &solver.solve(&puzzle).unwrap().moves).unwrap();
    assert!(review.won && review.lower_bound < review.length);
    assert!(review.moves.iter().all(|judgment| judgment.lost.is_none()));
}
