//! Splits rows into a rectangle of labels, by the separator that fits them.

use super::decoration::{Bare, Row};
use super::headings::Grid;
use crate::cells::{Cells, Separator};
use crate::draft::Draft;
use crate::error::{counted, ordinal, quote};
use crate::{Doubt, Format, ReadError, labels, title};
use floodq_common::colors::is_color_name;
use floodq_common::limits::MAX_CELLS;

pub(super) struct Table<'a> {
    pub cells: Vec<Cells<'a>>,
    pub separator: Separator,
    lines: Vec<u64>,
    source: &'a [Row<'a>],
    doubts: Vec<Doubt>,
}

impl<'a> Table<'a> {
    /// Tries each separator that most rows have. If none gives a rectangle, the likeliest one's error stands.
    pub fn read(bare: &'a Bare, format: Option<Format>) -> Result<Self, ReadError> {
        let rows = &bare.rows;
        let middle = rows.get(rows.len() / 2).ok_or_else(ReadError::nothing)?;
        let is_common =
            |separator: &Separator| 2 * rows.iter().filter(|row| separator.is_in(&row.text)).count() > rows.len();
        let candidates = Separator::mark_in(&middle.text).into_iter().chain(Separator::VISIBLE).chain([Separator::Any]);
        let mut tries = candidates.filter(is_common).map(|separator| Self::split(bare, separator));
        match tries.next() {
            Some(first) if first.as_ref().is_ok_and(Self::is_clean) => first,
            Some(first) => tries.find(|table| table.as_ref().is_ok_and(Self::is_clean)).unwrap_or_else(|| {
                // One column of whole rows is what a title or a footer makes of quoted rows.
                first.and_then(|table| match table.cells[0].len() {
                    1 if format.is_none() => Err(title::refuse_text(table.lines[0], table.text(0))),
                    _ => Ok(table),
                })
            }),
            None if format == Some(Format::Table) => Self::split(bare, Separator::Symbol(',')),
            None if rows.iter().all(|row| is_color_name(&row.text)) => Self::split(bare, Separator::Symbol(',')),
            None => Self::split(bare, Separator::Packed),
        }
    }

    /// Whether no cell holds what another separator should have split.
    fn is_clean(&self) -> bool {
        let is_several = |cell: &str| {
            let is_short = |word: &str| labels::single(word).is_some() || word.parse::<i32>().is_ok();
            let has_separator = cell.contains([',', ';', '|']) && !cell.ends_with(')');
            has_separator
                || cell.contains(' ')
                    && (cell.split_whitespace().all(is_short)
                        || !is_color_name(cell) && cell.split_whitespace().all(is_color_name))
        };
        !self.cells.iter().flatten().any(|cell| if cell.len() > 2 { is_several(cell) } else { cell == "|" })
    }

    fn split(bare: &'a Bare, separator: Separator) -> Result<Self, ReadError> {
        let mut total = 0;
        let mut cells = Vec::with_capacity(bare.rows.len());
        for (place, row) in bare.rows.iter().enumerate() {
            // Headings are often spaced where the cells are not.
            let is_heading = place == 0 && bare.has_headings;
            let row = if is_heading { Separator::of(&row.text) } else { separator }.split(&row.text);
            total += row.len();
            if total >= 2 * MAX_CELLS {
                return Err(ReadError::at(bare.rows[0].line, labels::too_many_cells()));
            }
            cells.push(row);
        }
        let mut lines = bare.rows.iter().map(|row| row.line).collect();
        let mut grid = Grid { cells: &mut cells, lines: &mut lines };
        let is_separated = separator != Separator::Packed;
        let legend = is_separated.then(|| grid.drop_legend()).flatten();
        let headings = (is_separated || bare.has_headings).then(|| grid.drop_headings(bare.has_headings)).flatten();
        let doubts = legend.into_iter().chain(headings).map(Doubt::new).collect();
        let table = Self { cells, separator, lines, source: &bare.rows, doubts };
        table.check()?;
        Ok(table)
    }

    fn text(&self, row: usize) -> &str {
        let skipped = self.source.iter().position(|source| source.line == self.lines[0]).unwrap_or(0);
        self.source.get(skipped + row).map_or("", |source| &source.text)
    }

    fn check(&self) -> Result<(), ReadError> {
        let refuse = |row: usize, cause: String| Err(ReadError::at(self.lines[row], cause));
        if let Some((row, expected)) = labels::odd_row(&self.cells) {
            let (text, found) = (self.text(row), counted(self.cells[row].len(), "cell"));
            let has_marks = |row: usize| self.text(row).contains(['[', '(', '{', '<', '*']);
            let advice = match has_marks(row) && !has_marks(usize::from(row == 0)) {
                true => {
                    ": if its brackets or stars mark the start, remove them and write \"start: ROW,COL\" above the board"
                }
                false => "",
            };
            return refuse(row, format!("the row {} has {found}, the others have {expected}{advice}", quote(text)));
        }
        for (row, cells) in self.cells.iter().enumerate() {
            if let Some(col) = cells.iter().position(|cell| cell.chars().all(char::is_whitespace)) {
                return refuse(
                    row,
                    format!("the {} cell of this row is empty: write . for a blank cell", ordinal(col)),
                );
            }
        }
        Ok(())
    }

    pub fn into_draft(self, format: Option<Format>) -> Result<Draft, ReadError> {
        let (line, cols) = (self.lines[0], self.cells[0].len());
        let mut cells: Vec<&str> = Vec::with_capacity(self.cells.len() * cols);
        self.cells.iter().for_each(|row| cells.extend(row.iter().map(AsRef::as_ref)));
        let board = if self.separator == Separator::Packed {
            labels::packed(&self.cells)
        } else if format.is_none() && title::are_prose(&cells) {
            return Err(title::refuse_text(line, self.text(0)));
        } else {
            labels::board(&cells, cols)
        };
        let board = board.map_err(|error| error.on_lines(&self.lines))?;
        Ok(Draft { row_lines: self.lines, doubts: self.doubts, ..Draft::new(board, line) })
    }
}
