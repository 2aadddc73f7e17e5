//! A board on its way out of a parser, and the check that it passes before it leaves the reader.

use super::cells::is_plain;
use super::error::not_utf8;
use super::{Doubt, ReadError, Setting};
use crate::colors::is_color_name;
use crate::limits::MAX_CELLS;
use crate::puzzle::BLANK;
use crate::{Board, Job, Lattice, Puzzle, PuzzleError, Rules};

#[derive(Debug)]
pub(super) struct Draft {
    pub job: Job,
    pub doubts: Vec<Doubt>,
    pub line: u64,
    /// The line of each row, where rows have lines of their own.
    pub row_lines: Vec<u64>,
}

impl Draft {
    pub fn new(board: Board, line: u64) -> Self {
        Self { job: Job::new(board), doubts: Vec::new(), line, row_lines: Vec::new() }
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.doubts.push(Doubt::new(warning));
    }

    /// The job, if its board can be played.
    pub fn check(self) -> Result<(Job, Vec<Doubt>), ReadError> {
        if is_surely_playable(&self.job.board) {
            return Ok((self.job, self.doubts));
        }
        if let Some(row) = self.job.board.rows.iter().position(|row| row.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(
                ReadError::at(self.row_lines.get(row).copied().unwrap_or(self.line), not_utf8()).with_job(self.job)
            );
        }
        let Err(error) = Puzzle::new(&self.job.board) else { return Ok((self.job, self.doubts)) };
        let row = match error {
            PuzzleError::RaggedRow { row, .. } => Some(row),
            PuzzleError::BadSymbol { cell, .. } | PuzzleError::CutOff { cell, .. } => Some(cell.row),
            PuzzleError::StartOnBlank { start } => Some(start.row),
            _ => None,
        };
        let line = row.and_then(|row| self.row_lines.get(row).copied()).unwrap_or(self.line);
        let mut job = self.job;
        if matches!(error, PuzzleError::TooManyCells { .. }) {
            job.board = Board::default();
        }
        let error = match error {
            PuzzleError::CutOff { cell, start } => {
                ReadError::at(line, format!("blanks cut the cell at {cell} off from the start {start}"))
                    .with_cure("since fixed rules cannot flood it", Setting::Rules(Rules::Free))
            }
            _ => ReadError::at(line, error),
        };
        Err(error.with_job(job))
    }

    /// A label that is used once, and is one letter from another, may be a slip.
    pub fn warn_of_misspelling(&mut self) {
        let board = &self.job.board;
        let words = || {
            let names = board.palette.iter().filter_map(|(&symbol, swatch)| Some((symbol, swatch.name.as_deref()?)));
            names.filter(|(_, name)| (3..30).contains(&name.len()) && name.chars().all(char::is_alphabetic))
        };
        let is_used_once = |symbol: char| {
            let mut uses = board.rows.iter().flat_map(|row| row.matches(symbol));
            uses.next().is_some() && uses.next().is_none()
        };
        let slip =
            words().filter(|&(symbol, name)| is_used_once(symbol) && !is_color_name(name)).find_map(|(_, name)| {
                let (_, other) = words().find(|(_, other)| strsim::osa_distance(name, other) == 1)?;
                Some(format!("\"{name}\" is used once, and was read as a color of its own: did you mean \"{other}\"?"))
            });
        self.doubts.extend(slip.map(Doubt::new));
    }

    /// `a` and `A` are two colors, which may be a slip on a board that has letters to spare.
    pub fn warn_of_mixed_case(&mut self) {
        let bytes = || self.job.board.rows.iter().map(|row| row.bytes());
        let case = |byte: u8| u8::from(byte.is_ascii_lowercase()) | u8::from(byte.is_ascii_uppercase()) << 1;
        if bytes().fold(0, |cases, row| row.fold(cases, |cases, byte| cases | case(byte))) != 3 {
            return;
        }
        let present =
            bytes().flatten().filter(u8::is_ascii_alphabetic).fold(0u64, |set, byte| set | 1 << (byte - b'A'));
        let (upper, lower) = (present as u32, (present >> 32) as u32);
        if upper & lower != 0 && (upper | lower).count_ones() <= 16 {
            let letter = char::from(b'a' + (upper & lower).trailing_zeros() as u8);
            let capital = letter.to_ascii_uppercase();
            self.warn(format!("'{letter}' and '{capital}' were read as two colors: if they are one, write them alike"));
        }
    }
}

/// A test that spares most boards the cost of a [`Puzzle`]. Letters and digits are fewer than the limit on colors.
fn is_surely_playable(board: &Board) -> bool {
    let (rows, cols) = (board.rows.len(), board.rows.first().map_or(0, String::len));
    let start = board.start.unwrap_or_default();
    start.row < rows
        && start.col < cols
        && rows.saturating_mul(cols) <= MAX_CELLS
        && board.lattice_or_default() == Lattice::Squares
        && (board.target.is_none() && board.edges.is_empty() && board.nodes.is_empty() && board.outlines.is_empty())
        && board.rows.iter().all(|row| row.len() == cols && is_plain(row) && !row.contains(BLANK))
}
