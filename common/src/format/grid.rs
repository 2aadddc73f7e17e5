//! A board written one row a line: packed as in the board format, or as a table.

use std::collections::HashMap;

use super::cells::{Cells, Separator, is_invisible, visible};
use super::draft::Draft;
use super::lines::Line;
use super::title::{self, FirstRow, MAX_TITLE_LINES};
use super::{Doubt, Format, ReadError, labels};
use crate::colors::is_color_name;
use crate::limits::MAX_CELLS;
use crate::{Board, PuzzleError};

/// Reads `rows`, of which there is at least one.
pub(super) fn parse(rows: Vec<Line>, format: Option<Format>) -> Result<Draft, ReadError> {
    let width = rows[0].text.len();
    if format != Some(Format::Table) && rows.iter().all(|row| row.text.len() == width && row.is_plain) {
        let first = &rows[0].text;
        let is_foreign = |cell: char| !rows[1..].iter().any(|row| row.text.contains(cell));
        let is_doubtful = first.starts_with(|cell: char| cell.is_ascii_uppercase())
            && rows.len() > 2
            && title::is_prose(first)
            && 2 * first.matches(is_foreign).count() > width;
        let mut draft = literal(rows);
        if is_doubtful {
            draft.warn(format!("line {} was read as a row: if it is a title, start it with #", draft.line));
        }
        return Ok(draft);
    }
    if format == Some(Format::Native) {
        return Ok(literal(
            rows.into_iter().map(|row| Line { text: visible(&row.text).into_owned(), ..row }).collect(),
        ));
    }
    let rows: Vec<Line> = rows.into_iter().filter(|row| !is_markdown_rule(&row.text)).collect();
    let error = match Table::read(&rows, format).map(|table| table.into_draft(format)) {
        Ok(Err(error)) if error.is_foreign() => error,
        Ok(draft) => return draft,
        Err(error) => error,
    };
    let width = rows.first().map_or(0, |row| row.text.chars().count());
    let is_literal = |row: &Line| {
        row.text.chars().count() == width && !row.text.contains(|cell: char| cell.is_whitespace() || is_invisible(cell))
    };
    if format.is_none() && !error.is_foreign() && !rows.is_empty() && rows.iter().all(is_literal) {
        let has_separators = rows.iter().any(|row| row.text.contains([',', ';']));
        let mut draft = literal(rows);
        if has_separators {
            draft.warn("commas and semicolons were read as colors, since they do not divide the rows evenly");
        }
        return Ok(draft);
    }
    for skip in 1..rows.len().min(MAX_TITLE_LINES + 1) {
        let Ok(table) = Table::read(&rows[skip..], format) else { continue };
        if rows[..skip].iter().all(|line| title::is_title(&line.text, &table.cells, table.separator)) {
            let mut draft = table
                .into_draft(format)
                .map_err(|error| if error.is_foreign() { title::refuse_prose(&rows[0]) } else { error })?;
            draft.doubts.splice(..0, rows[..skip].iter().map(title::skipped));
            return Ok(draft);
        }
    }
    let words: Vec<&str> = rows.iter().flat_map(|row| row.text.split([' ', '\t', ',', ';'])).take(100).collect();
    Err(if words.len() > 2 * rows.len().min(40) && title::are_prose(&words) {
        title::refuse_prose(&rows[0])
    } else {
        error
    })
}

/// Each character is a cell.
fn literal(rows: Vec<Line>) -> Draft {
    let row_lines: Vec<u64> = rows.iter().map(|row| row.number).collect();
    let line = row_lines[0];
    Draft { row_lines, ..Draft::new(Board::new(rows.into_iter().map(|row| row.text)), line) }
}

fn is_markdown_rule(text: &str) -> bool {
    text.starts_with('|')
        && text.contains("---")
        && text.contains(' ')
        && text.bytes().all(|byte| b"|-: ".contains(&byte))
        || text.starts_with("|---") && text.ends_with("---|")
}

/// A rectangle of labels.
struct Table<'a> {
    lines: &'a [Line],
    cells: Vec<Cells<'a>>,
    separator: Separator,
    warning: Option<String>,
}

impl<'a> Table<'a> {
    /// Tries each separator that most rows have. If none gives a rectangle, the likeliest one's error stands.
    fn read(lines: &'a [Line], format: Option<Format>) -> Result<Self, ReadError> {
        let is_common =
            |separator: &Separator| 2 * lines.iter().filter(|line| separator.is_in(&line.text)).count() > lines.len();
        let mut tries = Separator::VISIBLE.into_iter().filter(is_common).map(|separator| Self::split(lines, separator));
        match tries.next() {
            Some(Err(error)) => tries.find(|table| table.as_ref().is_ok_and(Self::is_clean)).unwrap_or(Err(error)),
            Some(table) => table,
            None if format == Some(Format::Table) => Self::split(lines, Separator::Symbol(',')),
            None if lines.iter().all(|line| is_color_name(&line.text)) => Self::split(lines, Separator::Spaces),
            None => Self::split(lines, Separator::Packed),
        }
    }

    /// Whether no cell holds what another separator should have split.
    fn is_clean(&self) -> bool {
        !self.cells.iter().flatten().any(|cell| cell.contains([',', ';', '|']))
    }

    fn split(lines: &'a [Line], separator: Separator) -> Result<Self, ReadError> {
        let first = lines.first().ok_or_else(ReadError::nothing)?;
        let mut total = 0;
        let mut cells = Vec::with_capacity(lines.len());
        for line in lines {
            let row = separator.split(&line.text);
            total += row.len();
            if total >= 2 * MAX_CELLS {
                return Err(ReadError::at(first.number, labels::too_many_cells()));
            }
            cells.push(row);
        }
        let margin = cells.iter().map(|row| row.iter().take_while(|cell| cell.is_empty()).count()).min();
        cells.iter_mut().for_each(|row| drop(row.drain(..margin.unwrap_or(0))));
        let mut table = Self { lines, cells, separator, warning: None };
        if separator != Separator::Packed {
            table.drop_headings();
        }
        table.check()?;
        Ok(table)
    }

    /// Drops the column headings of a spreadsheet or data frame, and the row numbers that go with them.
    fn drop_headings(&mut self) {
        let [first, rest @ ..] = &self.cells[..] else { return };
        let line = self.lines[0].number;
        let width = rest.first().map_or(0, Vec::len);
        let headings = first.strip_prefix(&["".into()]).unwrap_or(first);
        let has_row_numbers = rest.len() >= 2
            && headings.len() >= 2
            && headings.len() + 1 == width
            && title::counts_up(headings.iter().map(AsRef::as_ref))
            && rest.iter().all(|row| !row.is_empty())
            && title::counts_up(rest.iter().map(|row| &*row[0]));
        if has_row_numbers {
            self.cells[1..].iter_mut().for_each(|row| drop(row.drain(..1)));
            self.warning = Some(format!("line {line} and the first column were taken as headings and skipped"));
        } else {
            match if first.len() == width { title::first_row(first, rest) } else { FirstRow::Cells } {
                FirstRow::Cells => return,
                FirstRow::Doubtful => {
                    self.warning =
                        Some(format!("line {line} was read as a row: if it holds column headings, remove it"));
                    return;
                }
                FirstRow::Headings => {
                    self.warning = Some(format!("line {line} was taken as column headings and skipped"))
                }
            }
        }
        self.cells.remove(0);
        self.lines = &self.lines[1..];
    }

    fn check(&self) -> Result<(), ReadError> {
        let refuse = |row: usize, cause: String| Err(ReadError::at(self.lines[row].number, cause));
        if let Some((row, error)) = ragged(&self.cells) {
            return refuse(row, error.to_string());
        }
        for (row, cells) in self.cells.iter().enumerate() {
            if let Some(col) = cells.iter().position(|cell| cell.trim().is_empty()) {
                return refuse(row, format!("the cell at {row},{col} is empty: write . for a blank cell"));
            }
        }
        Ok(())
    }

    fn into_draft(self, format: Option<Format>) -> Result<Draft, ReadError> {
        let first = &self.lines[0];
        let cells: Vec<&str> = self.cells.iter().flatten().map(AsRef::as_ref).collect();
        let board = if self.separator == Separator::Packed {
            packed(&self.cells)
        } else if format.is_none() && title::are_prose(&cells) {
            return Err(title::refuse_prose(first));
        } else {
            labels::board(&cells, self.cells[0].len())
        };
        let mut draft = Draft::new(board.map_err(|cause| ReadError::at(first.number, cause))?, first.number);
        draft.row_lines = self.lines.iter().map(|line| line.number).collect();
        draft.doubts.extend(self.warning.map(Doubt::new));
        Ok(draft)
    }
}

/// Rows of characters as a person sees them. One that takes several code points becomes a label.
pub(super) fn packed(rows: &[Cells]) -> Result<Board, String> {
    match rows.iter().flatten().all(|cell| labels::single(cell).is_some()) {
        true => Ok(Board::new(rows.iter().map(|row| row.concat()))),
        false => labels::board(&rows.concat(), rows[0].len()),
    }
}

/// The first row whose width is not the most common one.
pub(super) fn ragged<T>(rows: &[Vec<T>]) -> Option<(usize, PuzzleError)> {
    let mut counts = HashMap::<usize, usize>::new();
    rows.iter().for_each(|row| *counts.entry(row.len()).or_default() += 1);
    let expected = rows.iter().rev().map(Vec::len).max_by_key(|cells| counts[cells])?;
    let row = rows.iter().position(|row| row.len() != expected)?;
    Some((row, PuzzleError::RaggedRow { row, cells: rows[row].len(), expected }))
}
