//! A board on its way out of a parser, and the check that it can be played.

use super::ReadError;
use super::cells::{CAPITALS, DIGITS, SMALL_LETTERS, Symbols};
use super::error::{counted, not_utf8, ordinal, quote};
use floodq_common::limits::MAX_CELLS;
use floodq_common::{Board, Cure, Doubt, Job, Lattice, Puzzle, PuzzleError, Rules};

#[derive(Debug)]
pub(crate) struct Draft {
    /// Boxed, since a draft is handed through many functions.
    pub job: Box<Job>,
    /// The doubts about this reading. Those that the text itself states are the job's.
    pub doubts: Vec<Doubt>,
    pub line: u64,
    /// The line of each row, where rows have lines of their own.
    pub row_lines: Vec<u64>,
    /// Whether the text gave the rows and columns, so that none of them is a label.
    pub has_stated_size: bool,
    /// Whether its format has only one reading, as a game ID or a job has.
    pub is_exact: bool,
    /// Whether its cells were written apart, as in a table or a list.
    pub is_table: bool,
    /// The `length` and `stars` that stood beside it.
    pub claims: Option<Box<serde_json::Value>>,
}

impl Draft {
    pub fn new(board: Board, line: u64) -> Self {
        Self::of_job(Job::new(board), line)
    }

    pub fn of_job(job: Job, line: u64) -> Self {
        Self {
            job: Box::new(job),
            doubts: Vec::new(),
            line,
            row_lines: Vec::new(),
            has_stated_size: false,
            is_exact: false,
            is_table: false,
            claims: None,
        }
    }

    pub fn exact(board: Board, line: u64) -> Self {
        Self { is_exact: true, ..Self::new(board, line) }
    }

    /// Fails unless the board, which has these `symbols`, can be played.
    pub fn check(&self, symbols: Symbols) -> Result<(), ReadError> {
        let board = &self.job.board;
        if symbols.are_within(DIGITS | SMALL_LETTERS | CAPITALS) && is_surely_playable(board) {
            return Ok(());
        }
        let line_of = |row: usize| self.row_lines.get(row).copied().unwrap_or(self.line);
        if let Some(row) = board.rows.iter().position(|row| row.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(ReadError::at(line_of(row), not_utf8()));
        }
        let Err(error) = Puzzle::new(board) else { return Ok(()) };
        // A message that gives a line, counted from 1, quotes the row and does not number it from 0.
        Err(match error {
            PuzzleError::RaggedRow { row, cells, expected } => {
                let (text, cells) = (quote(&board.rows[row]), counted(cells, "cell"));
                ReadError::at(line_of(row), format!("the row {text} has {cells}, the others have {expected}"))
            }
            PuzzleError::BadSymbol { cell, symbol } => {
                let place = format!("the {} cell of the row {}", ordinal(cell.col), quote(&board.rows[cell.row]));
                let rule = "a color is any letter, digit or symbol but '#' and ':', and a blank cell is '.'";
                ReadError::at(line_of(cell.row), format!("{place} is {symbol:?}: {rule}"))
            }
            PuzzleError::CutOff { cell, start } => {
                let name = |cell: floodq_common::Cell| {
                    board.nodes.get(cell.col).map_or_else(|| cell.to_string(), |name| quote(name))
                };
                let cause = format!(
                    "no path leads from the start {} to the cell {}, so fixed rules cannot flood it",
                    name(start),
                    name(cell)
                );
                ReadError::at(self.line, cause).with_cure("for free rules", [Cure::set("rules", Rules::Free)])
            }
            _ => ReadError::at(self.line, error),
        })
    }

    /// `error`, with what is known of the job.
    pub fn refuse(mut self, error: ReadError) -> ReadError {
        if self.job.board.rows.iter().map(|row| row.chars().count()).sum::<usize>() > MAX_CELLS {
            self.job.board = Board::default();
        }
        error.with_job(*self.job)
    }
}

/// A test that spares most boards of letters and digits, which are fewer than the limit on colors, a [`Puzzle`].
fn is_surely_playable(board: &Board) -> bool {
    let (rows, cols) = (board.rows.len(), board.rows.first().map_or(0, String::len));
    let start = board.start_cell().unwrap_or_default();
    start.row < rows
        && start.col < cols
        && rows.saturating_mul(cols) <= MAX_CELLS
        && board.lattice_or_default() == Lattice::Squares
        && (board.rules != Some(Rules::TwoPlayer) && board.opponent.is_none())
        && (board.target.is_none() && board.edges.is_empty() && board.nodes.is_empty() && board.outlines.is_empty())
        && board.rows.iter().all(|row| row.len() == cols)
}
