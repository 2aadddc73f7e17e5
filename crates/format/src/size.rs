//! Recognizes the lines that give a board's size: those of contests, UFPR, von Manteuffel, Puchert and Recolor.

use std::collections::HashSet;

use super::cells::{self, Separator, trim_separators};
use super::lines::{Kind, Lines};
use super::{Format, labels};
use floodq_common::limits::MAX_CELLS;
use floodq_common::{Cell, Doubt};

/// The one to four whole numbers that are all of `text`, as in `3 4`, `3,4` or `3x4`.
pub(crate) fn numbers(text: &str) -> Option<Vec<usize>> {
    let is_between = |byte: u8| b" \t,;x".contains(&byte);
    let is_numeric = text.len() <= 40 && text.bytes().all(|byte| byte.is_ascii_digit() || is_between(byte));
    // A row of packed digits is no number, and large files are full of those.
    if !is_numeric
        || (text.len() > 3 && text.bytes().all(|byte| byte.is_ascii_digit()))
        || text.matches('x').count() > 1
    {
        return None;
    }
    let numbers = text.split(|symbol: char| is_between(symbol as u8)).filter(|part| !part.is_empty());
    let numbers = numbers
        .map(|number| number.parse().ok().filter(|_| number == "0" || !number.starts_with('0')))
        .collect::<Option<Vec<usize>>>()?;
    ((1..=4).contains(&numbers.len()) && (numbers.len() == 2 || !text.contains('x'))).then_some(numbers)
}

/// What the lines above the cells say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Size {
    pub rows: usize,
    pub cols: usize,
    pub colors: Option<usize>,
    pub start: Option<Cell>,
    pub quota: Option<u32>,
    pub wraps: bool,
    /// Whether one line holds every cell.
    pub is_flat: bool,
    /// How many lines come before the cells.
    pub skip: usize,
    pub doubt: Option<Doubt>,
}

/// Whether the lines ahead start with a size. With `format` given, or `in_series` with other sized boards, they must.
pub(crate) fn detect(lines: &mut Lines, format: Option<Format>, in_series: bool) -> Option<Size> {
    detect_at(lines, 0, format, in_series)
}

/// The number of boards, if the next line gives that, as a contest's file may.
pub(crate) fn board_count(lines: &mut Lines) -> Option<usize> {
    let [count] = numbers(lines.text(0)?)?[..] else { return None };
    let next = after_gap(lines, 1);
    let size = detect_at(lines, next, None, true)?;
    // With a further row, the two numbers would be one size.
    let ends = |lines: &mut Lines| lines.text(size.skip + size.rows).is_none_or(|next| numbers(next).is_some());
    (size.cols > 1 && (size.is_flat || has_rows(lines, &size) && ends(lines))).then_some(count)
}

fn detect_at(lines: &mut Lines, at: usize, format: Option<Format>, in_series: bool) -> Option<Size> {
    let first = lines.text(at)?;
    if let Some(size) = recolor(first) {
        let size = Size { skip: after_gap(lines, at + 1), ..size };
        let is_row =
            size.cols == 4 && !fits(lines, &size) || lines.text(size.skip).map(cells::count) != Some(size.cols);
        return (format.is_some() || !is_row).then_some(size);
    }
    let (first_width, head) = (cells::count(first), numbers(first).filter(|head| head.len() <= 3)?);
    let (rows, cols) = (head[0], *head.get(1).unwrap_or(&head[0]));
    let mut size = Size { rows, cols, colors: head.get(2).copied(), skip: after_gap(lines, at + 1), ..Size::default() };
    let second = lines.text(size.skip).and_then(numbers);
    let below_second = |lines: &mut Lines, size: &Size| Size { skip: after_gap(lines, size.skip + 1), ..size.clone() };
    match (head.len(), second.as_deref()) {
        (1, Some(&[cols])) if !in_series && cols > 1 && rows > 1 => {
            let two_lines = Size { cols, ..below_second(lines, &size) };
            // With more boards to come, two equal numbers are a count and a size.
            let is_last = |lines: &mut Lines, size: &Size| rows != cols || lines.text(size.skip + rows).is_none();
            if let Some(size) = either_way(lines, two_lines).filter(|size| is_last(lines, size)) {
                return Some(size);
            }
        }
        (2, Some(&[row, col])) => {
            let with_start = Size { start: Some(Cell::new(row, col)), ..below_second(lines, &size) };
            let is_start = !in_series && row < rows && col < 2 && fits(lines, &with_start);
            if cols != 2 && (rows != 2 || !fits(lines, &turned(&size))) || format == Some(Format::Puchert) || is_start {
                size = with_start;
            }
        }
        _ => {}
    }
    let width = cells::count(lines.text(size.skip)?);
    let is_whole = Some(width) == rows.checked_mul(cols);
    size.is_flat = (head.len() == 3
        && (format == Some(Format::Manteuffel) || rows > 1 && width > cols.saturating_mul(2).max(rows)))
        || (is_whole && (head.len() == 3 || rows > 1 && cols > 1));
    let line = lines.peek(at)?.number;
    if size.is_flat && head.len() == 2 && rows != cols && format.is_none() {
        let doubt = Doubt::blocking(
            "size",
            format!("line {line} was taken as the rows and then the columns, but may give the width first"),
        );
        size.doubt = Some(doubt.with_cures("if the rows come first, use", Format::Puchert.cure()));
    }
    if format.is_some() || (in_series && (width == cols || size.is_flat)) {
        return Some(size);
    }
    if width == first_width {
        let doubt = Doubt::blocking("size", format!("line {line} was taken as the board's size, but may be a row"));
        size.doubt = Some(doubt.with_cures("say which with the format table, or with", Format::Ufpr.cure()));
        let fits = if size.is_flat { is_whole && lines.text(size.skip + 1).is_none() } else { fits(lines, &size) };
        let has_its_colors =
            |lines: &mut Lines| size.colors.is_none_or(|colors| labels_of(lines, &size).len() <= colors);
        return (head.len() > 1 && rows > 1 && fits && has_its_colors(lines)).then_some(size);
    }
    if head.len() == 1 {
        return (rows > 1 && (size.is_flat || width == cols && (cols > 3 || fits(lines, &size)))).then_some(size);
    }
    if width != cols && size.start.is_none() && fits(lines, &turned(&size)) {
        size = turned(&size);
    }
    // Against rows of another width, a row or two that is off is an error in this format, and no other format.
    (width.abs_diff(size.cols) <= 1 || size.is_flat || width == rows || rows.saturating_mul(cols) > MAX_CELLS)
        .then_some(size)
}

/// `WIDTH HEIGHT QUOTA`, then `S` if the board wraps around, else `N`.
fn recolor(text: &str) -> Option<Size> {
    let text = trim_separators(text);
    let [cols, rows, quota] = numbers(text.strip_suffix(['S', 'N'])?)?[..] else { return None };
    Some(Size { rows, cols, quota: quota.try_into().ok(), wraps: text.ends_with('S'), ..Size::default() })
}

/// Whether `text` could open a further sized board, or end the series.
pub(crate) fn is_head(text: &str) -> bool {
    numbers(text).is_some_and(|numbers| numbers.len() <= 3) || recolor(text).is_some()
}

pub(crate) fn after_gap(lines: &mut Lines, at: usize) -> usize {
    at + usize::from(lines.peek(at).is_some_and(|line| line.kind == Kind::Empty))
}

fn turned(size: &Size) -> Size {
    Size { rows: size.cols, cols: size.rows, ..size.clone() }
}

/// The size, or the one with the width first, whichever fits.
fn either_way(lines: &mut Lines, size: Size) -> Option<Size> {
    [size.clone(), turned(&size)].into_iter().find(|size| fits(lines, size))
}

/// Whether the lines after `size` are as many rows as it says, at least.
pub(crate) fn has_rows(lines: &mut Lines, size: &Size) -> bool {
    (1..=MAX_CELLS).contains(&size.rows)
        && (size.skip..size.skip + size.rows).all(|at| lines.text(at).map(cells::count) == Some(size.cols))
}

/// Whether they are exactly as many.
fn fits(lines: &mut Lines, size: &Size) -> bool {
    has_rows(lines, size) && lines.text(size.skip + size.rows).map(cells::count) != Some(size.cols)
}

/// The colors in the rows of a size that fits.
fn labels_of(lines: &mut Lines, size: &Size) -> HashSet<String> {
    let mut labels = HashSet::new();
    for at in size.skip..size.skip + if size.is_flat { 1 } else { size.rows } {
        let text = lines.text(at).unwrap_or_default();
        labels
            .extend(Separator::of(text).split(text).iter().map(|cell| labels::key(cell)).filter(|label| label != "."));
    }
    labels
}
