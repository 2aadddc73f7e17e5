//! Splits rows into a rectangle of labels, by the separator that fits them.

use super::decoration::{Bare, Row};
use super::headings;
use crate::cells::{Cells, Separator, trim_separators};
use crate::draft::Draft;
use crate::error::{counted, ordinal, quote};
use crate::{Format, ReadError, caption, labels};
use floodq_common::Doubt;
use floodq_common::colors::is_color_name;
use floodq_common::limits::MAX_CELLS;

pub(super) struct Table<'a> {
    cells: Vec<Cells<'a>>,
    separator: Separator,
    /// The text of each row of cells.
    source: &'a [Row<'a>],
}

fn has_empty_cell(row: &str) -> bool {
    [",,", ";;", "\t\t", ", ,", "; ;"].iter().any(|gap| trim_separators(row).contains(gap))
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
            // Another separator would close up the empty cells.
            Some(Err(error)) if rows.iter().any(|row| has_empty_cell(&row.text)) => Err(error),
            Some(first) => tries.find(|table| table.as_ref().is_ok_and(Self::is_clean)).unwrap_or_else(|| {
                // One column of whole rows is what a title or a footer makes of quoted rows.
                first.and_then(|table| match table.cells[0].len() {
                    1 if format.is_none() => Err(caption::refuse(table.source[0].line, &table.source[0].text)),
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
        let is_separated = separator != Separator::Packed;
        headings::drop_margin(&mut cells);
        let has_headings =
            (is_separated || bare.has_headings) && headings::drop_headings(&mut cells, bare.has_headings);
        let table = Self { cells, separator, source: &bare.rows[usize::from(has_headings)..] };
        table.check()?;
        Ok(table)
    }

    fn text(&self, row: usize) -> &str {
        &self.source[row].text
    }

    fn check(&self) -> Result<(), ReadError> {
        let refuse = |row: usize, cause: String| Err(ReadError::at(self.source[row].line, cause));
        let is_gap = |col: usize| self.cells.iter().all(|row| row.get(col).is_none_or(|cell| cell.is_empty()));
        let first_empty = self.cells.iter().find_map(|row| row.iter().position(|cell| cell.is_empty()));
        if first_empty.is_some_and(is_gap) && self.cells.len() > 1 {
            return refuse(
                0,
                "an empty column parts the table: put one board under another, and nothing beside them".into(),
            );
        }
        if let Some((row, expected)) = labels::odd_row(&self.cells) {
            let (text, found) = (self.text(row), counted(self.cells[row].len(), "cell"));
            let has_marks = |row: usize| self.text(row).contains(['[', '(', '{', '<', '*']);
            let advice = match has_marks(row) && !has_marks(usize::from(row == 0)) {
                true => ": if its brackets or stars mark the start, write \"start: ROW,COL\" above the board instead",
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

    /// The doubt about letters that are spaced in groups, which may be boards side by side.
    fn grouping(&self) -> Option<Doubt> {
        let gaps = |row: &'a Row| row.text.split(char::is_alphanumeric).filter(|gap| !gap.is_empty());
        let first = self.source.first()?;
        let is_uneven = gaps(first).any(|gap| Some(gap) != gaps(first).next());
        let is_grouped = is_uneven
            && self.cells[0].len() >= 4
            && first.text.chars().filter(|symbol| symbol.is_alphanumeric()).count() == self.cells[0].len()
            && self.source.iter().all(|row| gaps(row).eq(gaps(first)) && row.text.len() == first.text.len())
            && first.text.starts_with(char::is_alphanumeric);
        let message = "groups of columns were read as one board: space them evenly, or put one board under another";
        (is_grouped && self.source.len() > 1 && !first.text.contains('.')).then(|| Doubt::blocking("boundary", message))
    }

    pub fn into_draft(self, format: Option<Format>, doubt: Option<Doubt>) -> Result<Draft, ReadError> {
        let (line, cols) = (self.source[0].line, self.cells[0].len());
        let is_table = self.separator != Separator::Packed;
        let mut cells: Vec<&str> = Vec::with_capacity(self.cells.len() * cols);
        self.cells.iter().for_each(|row| cells.extend(row.iter().map(AsRef::as_ref)));
        let board = if !is_table {
            labels::packed(&self.cells)
        } else if format.is_none() && caption::are_prose(&cells) {
            return Err(caption::refuse(line, self.text(0)));
        } else {
            labels::board(&cells, cols)
        };
        let row_lines: Vec<u64> = self.source.iter().map(|row| row.line).collect();
        let board = board.map_err(|error| error.on_lines(&row_lines))?;
        let doubts = doubt.into_iter().chain(self.grouping().filter(|_| is_table)).collect();
        Ok(Draft { row_lines, doubts, is_table, ..Draft::new(board, line) })
    }
}
