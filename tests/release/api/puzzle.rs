//! The signatures, fields, variants and traits of `floodq_common::puzzle` in 0.1.0.

use floodq_common::{Board, Cell, Game, Lattice, Move, Puzzle, PuzzleError, Rules, Start, Swatch};
use floodq_common::limits::{MAX_BOARD_BYTES, MAX_CELLS, MAX_COLORS, MAX_JOB_BYTES, MAX_LABEL_BYTES, MAX_LINE_BYTES, MAX_NESTING};
use floodq_common::puzzle::{BLANK, IllegalMove, RandomBoards, UnknownName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

const _: char = BLANK;

fn cell_fields(value: &Cell) {
    let Cell { row, col } = value;
    let _: &usize = row; let _: &usize = col;
}
implements!(Cell: Clone + Copy + Debug + Default + Display + Eq + From<[usize; 2]> + Hash + JsonSchema + Ord + PartialEq + PartialOrd + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe + for<'de> Deserialize<'de>);
const fn cell_new(row: usize, col: usize) -> Cell { Cell::new(row, col) }
implements!([usize; 2]: From<Cell>);

implements!(Game<'static>: Clone + Debug + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn game_new<'a>(puzzle: &'a Puzzle) -> Game<'a> { Game::new(puzzle) }
fn game_after<'a>(puzzle: &'a Puzzle, moves: &[Move]) -> Result<Game<'a>, IllegalMove> { Game::after(puzzle, moves) }
fn game_is_won_by<'a>(puzzle: &'a Puzzle, moves: &[Move]) -> Result<bool, IllegalMove> { Game::is_won_by(puzzle, moves) }
fn game_play<'a>(this: &mut Game<'a>, step: Move) -> Result<(), IllegalMove> { Game::play(this, step) }
fn game_is_won<'a>(this: &Game<'a>) -> bool { Game::is_won(this) }
fn game_position<'a>(this: &Game<'a>) -> Puzzle { Game::position(this) }
fn game_region<'a>(this: &mut Game<'a>, cell: Cell) -> Vec<Cell> { Game::region(this, cell) }

fn illegal_move_variants(value: &IllegalMove) {
    match value {
        IllegalMove::NoCell(f0) => { let _: &Cell = f0; }
        IllegalMove::UnknownColor(f0) => { let _: &char = f0; }
        IllegalMove::AwayFromStart(f0) => { let _: &Cell = f0; }
        _ => {}
    }
}
implements!(IllegalMove: Clone + Debug + Display + Eq + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe + std::error::Error);

fn lattice_variants(value: &Lattice) {
    match value {
        Lattice::Squares | Lattice::Triangles => {}
        _ => {}
    }
}
implements!(Lattice: Clone + Copy + Debug + Default + Display + Eq + FromStr<Err = UnknownName> + Hash + JsonSchema + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe + for<'de> Deserialize<'de>);
const _: &[Lattice] = Lattice::ALL;
fn lattice_name(this: Lattice) -> &'static str { Lattice::name(this) }
fn lattice_touches_right(this: Lattice, cell: Cell) -> bool { Lattice::touches_right(this, cell) }
fn lattice_touches_left(this: Lattice, cell: Cell) -> bool { Lattice::touches_left(this, cell) }
fn lattice_neighbors(this: Lattice, cell: Cell, rows: usize, cols: usize) -> impl Iterator<Item = Cell> { Lattice::neighbors(this, cell, rows, cols) }

const _: usize = MAX_BOARD_BYTES;

const _: usize = MAX_CELLS;

const _: usize = MAX_COLORS;

const _: usize = MAX_JOB_BYTES;

const _: usize = MAX_LABEL_BYTES;

const _: usize = MAX_LINE_BYTES;

const _: usize = MAX_NESTING;

fn move_fields(value: &Move) {
    let Move { row, col, color, .. } = value;
    let _: &usize = row; let _: &usize = col; let _: &char = color;
}
implements!(Move: Clone + Copy + Debug + Eq + Hash + JsonSchema + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe + for<'de> Deserialize<'de>);
const fn move_new(cell: Cell, color: char) -> Move { Move::new(cell, color) }
const fn move_cell(this: Move) -> Cell { Move::cell(this) }

implements!(Puzzle: Clone + Debug + Eq + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn puzzle_new(board: &Board) -> Result<Puzzle, PuzzleError> { Puzzle::new(board) }
fn puzzle_to_board(this: &Puzzle) -> Board { Puzzle::to_board(this) }
fn puzzle_rows(this: &Puzzle) -> usize { Puzzle::rows(this) }
fn puzzle_cols(this: &Puzzle) -> usize { Puzzle::cols(this) }
fn puzzle_rules(this: &Puzzle) -> Rules { Puzzle::rules(this) }
fn puzzle_lattice(this: &Puzzle) -> Lattice { Puzzle::lattice(this) }
fn puzzle_start(this: &Puzzle) -> Option<Cell> { Puzzle::start(this) }
fn puzzle_quota(this: &Puzzle) -> Option<u32> { Puzzle::quota(this) }
fn puzzle_name(this: &Puzzle) -> Option<&str> { Puzzle::name(this) }
fn puzzle_colors(this: &Puzzle) -> &[char] { Puzzle::colors(this) }
fn puzzle_swatch(this: &Puzzle, color: char) -> Option<&Swatch> { Puzzle::swatch(this, color) }
fn puzzle_color_at(this: &Puzzle, cell: Cell) -> Option<char> { Puzzle::color_at(this, cell) }
fn puzzle_neighbors(this: &Puzzle, cell: Cell) -> impl Iterator<Item = Cell> { Puzzle::neighbors(this, cell) }

fn puzzle_error_variants(value: &PuzzleError) {
    match value {
        PuzzleError::RaggedRow { row, cells, expected, .. } => { let _: &usize = row; let _: &usize = cells; let _: &usize = expected; }
        PuzzleError::TooManyCells { rows, cols, .. } => { let _: &usize = rows; let _: &usize = cols; }
        PuzzleError::BadSymbol { cell, symbol, .. } => { let _: &Cell = cell; let _: &char = symbol; }
        PuzzleError::StartOutside { start, rows, cols, .. } => { let _: &Cell = start; let _: &usize = rows; let _: &usize = cols; }
        PuzzleError::StartOnBlank { start, .. } => { let _: &Cell = start; }
        PuzzleError::CutOff { cell, start, .. } => { let _: &Cell = cell; let _: &Cell = start; }
        PuzzleError::Empty | PuzzleError::AllBlank | PuzzleError::TooManyColors => {}
        _ => {}
    }
}
implements!(PuzzleError: Clone + Debug + Display + Eq + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe + std::error::Error);

implements!(RandomBoards: Clone + Debug + Iterator<Item = Board> + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn random_boards_new(rows: usize, cols: usize, colors: usize, seed: u64) -> Result<RandomBoards, PuzzleError> { RandomBoards::new(rows, cols, colors, seed) }
fn random_boards_rules(this: RandomBoards, rules: Rules) -> RandomBoards { RandomBoards::rules(this, rules) }
fn random_boards_lattice(this: RandomBoards, lattice: Lattice) -> RandomBoards { RandomBoards::lattice(this, lattice) }
fn random_boards_blanks(this: RandomBoards, chance: f64) -> RandomBoards { RandomBoards::blanks(this, chance) }

fn rules_variants(value: &Rules) {
    match value {
        Rules::Fixed | Rules::Free => {}
        _ => {}
    }
}
implements!(Rules: Clone + Copy + Debug + Display + Eq + FromStr<Err = UnknownName> + Hash + JsonSchema + PartialEq + RefUnwindSafe + Send + Serialize + Sync + Unpin + UnwindSafe + for<'de> Deserialize<'de>);
const _: &[Rules] = Rules::ALL;
fn rules_name(this: Rules) -> &'static str { Rules::name(this) }

fn start_variants(value: &Start) {
    match value {
        Start::At(f0) => { let _: &Cell = f0; }
        Start::Center => {}
        _ => {}
    }
}
implements!(Start: Clone + Copy + Debug + Eq + FromStr<Err = UnknownName> + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn start_cell(this: Start, rows: usize, cols: usize) -> Cell { Start::cell(this, rows, cols) }

implements!(UnknownName: Clone + Debug + Display + Eq + PartialEq + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe + std::error::Error);
