//! A brute force over the cells of a board, for tests. It shares nothing with the engines or the referee.

use std::collections::{BTreeSet, HashMap, HashSet};

use floodq_common::puzzle::{BLANK, RandomBoards};
use floodq_common::{Cell, Lattice, Move, Puzzle, Rules, Start};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub rows: Vec<Vec<char>>,
    /// The cell that every move plays, once there is one.
    start: Option<Cell>,
}

pub(crate) struct BruteForce<'a> {
    puzzle: &'a Puzzle,
    /// For each state, a number of moves known to be too few.
    too_few: HashMap<State, usize>,
}

impl<'a> BruteForce<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, too_few: HashMap::new() }
    }

    pub fn first_state(&self) -> State {
        let rows = self.puzzle.to_board().rows.iter().map(|row| row.chars().collect()).collect();
        State { rows, start: self.puzzle.start().filter(|_| !self.puzzle.has_best_start()) }
    }

    pub fn after(&self, state: &State, step: Move) -> State {
        let (mut rows, old, mut open) = (state.rows.clone(), state.rows[step.row][step.col], vec![step.cell()]);
        while let Some(cell) = open.pop() {
            if rows[cell.row][cell.col] == old && old != step.color {
                rows[cell.row][cell.col] = step.color;
                open.extend(self.puzzle.neighbors(cell));
            }
        }
        State { rows, start: self.puzzle.start().map(|_| step.cell()) }
    }

    /// One move for each picture that a move can lead to.
    pub fn moves(&self, state: &State) -> Vec<Move> {
        let cells = self.puzzle.topology().cells().filter(|&cell| state.start.is_none_or(|start| start == cell));
        let moves = cells
            .filter(|cell| state.rows[cell.row][cell.col] != BLANK)
            .flat_map(|cell| self.puzzle.colors().iter().map(move |&color| Move::new(cell, color)));
        let mut seen = HashSet::from([state.rows.clone()]);
        moves.filter(|&step| seen.insert(self.after(state, step).rows)).collect()
    }

    pub fn best_moves(&mut self, state: &State) -> Vec<Move> {
        let (optimum, mut moves) = (self.optimum(state), self.moves(state));
        moves.retain(|&step| optimum > 0 && self.wins_within(&self.after(state, step), optimum - 1));
        moves
    }

    pub fn optimum(&mut self, state: &State) -> usize {
        (0..).find(|&limit| self.wins_within(state, limit)).unwrap()
    }

    /// It knows only that a move removes at most one color.
    fn wins_within(&mut self, state: &State, limit: usize) -> bool {
        let colors = state.rows.iter().flatten().copied().filter(|&color| color != BLANK);
        let colors = BTreeSet::from_iter(colors.chain(self.puzzle.target())).len();
        if colors == 1 {
            return true;
        }
        if colors - 1 > limit || self.too_few.get(state).is_some_and(|&known| known >= limit) {
            return false;
        }
        let wins = self.moves(state).into_iter().any(|step| self.wins_within(&self.after(state, step), limit - 1));
        if !wins {
            self.too_few.insert(state.clone(), limit);
        }
        wins
    }
}

/// `each` puzzles of every lattice for each of the `sizes`: rows, columns, colors and the chance of a blank.
///
/// Three in five have a target, which is not always on the board. Under fixed rules one in three has the best start.
pub(crate) fn puzzles(rules: Rules, sizes: &[(usize, usize, usize, f64)], each: usize) -> Vec<Puzzle> {
    let mut puzzles = Vec::new();
    for (&(rows, cols, colors, blanks), &lattice) in
        sizes.iter().flat_map(|size| Lattice::ALL.iter().map(move |l| (size, l)))
    {
        let boards = RandomBoards::new(rows, cols, colors, 7).unwrap().rules(rules).lattice(lattice).blanks(blanks);
        let varied = boards.zip(0..).take(100 * each).filter_map(|(mut board, number): (_, usize)| {
            board.target = [None, Some('a'), Some('b'), None, Some('z')][number % 5];
            if rules == Rules::Fixed && number % 3 == 2 {
                board.set_start(Start::Best);
            }
            Puzzle::new(&board).ok()
        });
        puzzles.extend(varied.take(each));
    }
    puzzles
}
