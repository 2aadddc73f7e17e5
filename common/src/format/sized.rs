//! Formats that give a board's size first: those of UFPR, von Manteuffel and Puchert, and a size alone.

use super::cells::{self, Separator};
use super::draft::Draft;
use super::error::{counted, quote};
use super::lines::{Kind, Line, Lines};
use super::{Doubt, Format, ReadError, Setting, labels};
use crate::limits::MAX_CELLS;
use crate::{Cell, PuzzleError};

/// The one to three whole numbers that are all of `text`.
fn numbers(text: &str) -> Option<Vec<usize>> {
    let is_numeric = text.len() <= 40 && text.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace());
    let numbers = text.split_ascii_whitespace().map(|number| number.parse().ok());
    is_numeric
        .then(|| numbers.collect::<Option<Vec<usize>>>())
        .flatten()
        .filter(|numbers| (1..=3).contains(&numbers.len()))
}

/// What the lines above the cells say.
#[derive(Debug)]
pub(super) struct Size {
    rows: usize,
    cols: usize,
    start: Option<Cell>,
    /// Whether one line holds every cell.
    is_flat: bool,
    /// How many lines come before the cells.
    skip: usize,
    warning: Option<Doubt>,
}

/// Whether the lines ahead start with a size. With `format` given, they must.
pub(super) fn detect(lines: &mut Lines, format: Option<Format>) -> Option<Size> {
    let first = lines.text(0)?;
    // A row of packed digits is no size, and archives are full of those.
    if first.len() > 3 && cells::is_plain(first) {
        return None;
    }
    let (first_width, size) = (first.len(), numbers(first)?);
    let (rows, cols) = (size[0], *size.get(1).unwrap_or(&size[0]));
    let after_gap =
        |lines: &mut Lines, at: usize| at + usize::from(lines.peek(at).is_some_and(|line| line.kind == Kind::Empty));
    let mut skip = after_gap(lines, 1);
    let mut start = None;
    if size.len() == 2
        && let Some([row, col]) = lines.text(skip).and_then(numbers).as_deref()
        && (cols != 2
            || format == Some(Format::Puchert)
            || (*row < rows && *col < 2 && run(lines, skip + 1, rows) == rows))
    {
        start = Some(Cell::new(*row, *col));
        skip = after_gap(lines, skip + 1);
    }
    let width = cells::count(lines.text(skip)?);
    let is_flat = size.len() == 3
        && (format == Some(Format::Manteuffel)
            || width > cols.saturating_mul(2)
            || Some(width) == rows.checked_mul(cols));
    let mut found = Size { rows, cols, start, is_flat, skip, warning: None };
    if format.is_some() {
        return Some(found);
    }
    let could_be_row = if size.len() == 1 { width == first_width } else { width == size.len() };
    let fits = |lines: &mut Lines| match is_flat {
        true => Some(width) == rows.checked_mul(cols) && run(lines, skip + 1, 1) == 0,
        false => width == cols && run(lines, skip, rows) == rows,
    };
    match (size.len(), could_be_row) {
        (1, _) => (!could_be_row && rows > 1 && fits(lines)).then_some(found),
        // Against rows of another width, a row or two that is off is an error in this format, and no other format.
        (_, false) => (width.abs_diff(cols) <= 1 || is_flat || width == rows || rows.saturating_mul(cols) > MAX_CELLS)
            .then_some(found),
        (_, true) if rows > 1 && fits(lines) => {
            let line = lines.peek(0)?.number;
            found.warning = Some(
                Doubt::new(format!("line {line} was taken as the board's size"))
                    .with_cure("if it is a row", Setting::Format(Format::Table)),
            );
            Some(found)
        }
        _ => None,
    }
}

/// The number of lines of text from `from` on, counted no further than one past `expected`.
fn run(lines: &mut Lines, from: usize, expected: usize) -> usize {
    (from..=from + expected.min(MAX_CELLS)).take_while(|&at| lines.text(at).is_some()).count()
}

/// Reads the board that [`detect`] found.
pub(super) fn parse(lines: &mut Lines, size: Size) -> Result<Draft, ReadError> {
    let Size { rows, cols, .. } = size;
    let above: Vec<Line> = (0..size.skip).filter_map(|_| lines.next_if(|_| true)).collect();
    let line = above.first().map_or(0, |line| line.number);
    let (height, width) = if size.is_flat { (1, rows.saturating_mul(cols)) } else { (rows, cols) };
    let too_large = rows.saturating_mul(cols) > MAX_CELLS;
    // The size of the next board may follow with no empty line between.
    let is_next_size = |text: &str| width > 3 && text.contains(' ') && numbers(text).is_some();
    let mut body = Vec::new();
    while let Some(row) =
        lines.next_if(|row| row.kind == Kind::Text && (body.len() < height || !is_next_size(&row.text)))
    {
        if body.len() <= MAX_CELLS {
            body.push(row);
        }
        if size.is_flat {
            lines.next_if(|optimum| numbers(&optimum.text).is_some_and(|numbers| numbers.len() == 1));
            break;
        }
    }
    if !size.is_flat {
        lines.check()?;
    }
    if too_large {
        return Err(ReadError::at(line, PuzzleError::TooManyCells { rows, cols }));
    }
    let mut cells = Vec::new();
    for (number, row) in body.iter().take(height).enumerate() {
        let separator = if width == 1 { Separator::Spaces } else { Separator::of(&row.text) };
        let found = separator.split(&row.text);
        if found.len() != width || found.contains(&"".into()) {
            let subject = if size.is_flat { "the line".to_owned() } else { format!("row {number}") };
            let found = counted(found.iter().filter(|cell| !cell.is_empty()).count(), "cell");
            let cause = format!(
                "{subject} has {found}, and the size on line {line} ({rows} rows, {cols} columns) calls for {width}"
            );
            return Err(ReadError::at(row.number, cause));
        }
        cells.extend(found);
    }
    if body.len() != height {
        return Err(ReadError::at(
            line,
            format!("the size calls for {}, and the board has {}", counted(rows, "row"), body.len()),
        ));
    }
    let mut draft = Draft::new(labels::board(&cells, cols).map_err(|cause| ReadError::at(line, cause))?, line);
    draft.job.board.start = size.start.filter(|&start| start != Cell::default());
    draft.doubts.extend(size.warning);
    Ok(draft)
}

/// The error for a line that should have been a size in `format`.
pub(super) fn missing(line: &Line, format: Format) -> ReadError {
    let size = if format == Format::Puchert { "ROWS COLUMNS" } else { "ROWS COLUMNS COLORS" };
    let cause = format!("the {format} format starts with {size} and then cells, not with {}", quote(&line.text));
    ReadError::at(line.number, cause)
}
