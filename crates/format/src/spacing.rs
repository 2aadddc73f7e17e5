//! Puts a board's rows one a line, with no empty line between, where its writer spaced them some other way.

use super::cells::{self, Separator, trim_separators, unquote};
use super::formats::opens_board;
use super::lines::{Kind, Lines};
use super::one_per_line;
use super::surroundings::is_no_row;
use floodq_common::Doubt;
use floodq_common::colors::is_color_name;
use floodq_common::limits::MAX_CELLS;

/// What people put between rows that share a line, in the order that it is tried.
const ROW_ENDS: [&str; 8] = ["\\r\\n", "\\n", ";", "/", "|", ",", "\t", " "];

/// Mends the lines ahead, if the next one stands alone.
pub(crate) fn mend(lines: &mut Lines) -> Option<Doubt> {
    if lines.text(1).is_some() {
        return None;
    }
    let line = lines.next_text()?;
    let Some(rows) = rows_in(&line.text) else {
        lines.put_back(line);
        return close_gaps(lines);
    };
    rows.iter().rev().for_each(|row| lines.put_back(line.with_text(row)));
    None
}

/// The rows of a board that is written on one line, as in `RGB/GGR` or `0 1 2; 1 1 0`.
pub(crate) fn rows_in(line: &str) -> Option<Vec<&str>> {
    if cells::is_plain(line) {
        return None;
    }
    let line = unquote(trim_separators(line));
    ROW_ENDS.into_iter().filter(|end| line.contains(end)).find_map(|end| {
        let rows: Vec<&str> = line.split(end).map(str::trim).filter(|row| !row.is_empty()).take(MAX_CELLS).collect();
        let (first, width) = (*rows.first()?, cells::count(rows.first()?));
        // A run of characters may also be one label, as in `red,tan` or `100,200`.
        let is_packed = Separator::of(first) == Separator::Packed;
        let is_row = |row: &&str| {
            cells::count(row) == width && !is_color_name(row) && !row.contains(['(', ')', '#'])
                || !is_packed && cells::count(row) == width && row.starts_with('#')
        };
        let has_few_colors = || {
            let mut symbols: Vec<char> = rows.iter().flat_map(|row| row.chars()).collect();
            let cells = symbols.len();
            symbols.sort_unstable();
            symbols.dedup();
            2 * symbols.len() <= cells
                && 2 * width >= rows.len().min(16)
                && !first.contains('.') | first.parse::<f64>().is_err()
        };
        (rows.len() > 1 && width > 1 && rows.iter().all(is_row) && (!is_packed || has_few_colors())).then_some(rows)
    })
}

/// Removes the empty lines from double-spaced rows. A wider gap still ends the board.
fn close_gaps(lines: &mut Lines) -> Option<Doubt> {
    let (width, mut spacing) = (cells::count(lines.text(0)?), None);
    let mut is_next_row = |lines: &mut Lines, at: usize| {
        let Some(text) = lines.text(at) else { return false };
        let is_board = one_per_line::is_board_line(text)
            || opens_board(text)
            || rows_in(text).is_some()
            || (at > 0 && cells::count(text) != width && is_no_row(text, &[]));
        let number = |lines: &mut Lines, at: usize| lines.peek(at).map_or(0, |line| line.number);
        let is_evenly_spaced = at == 0 || {
            let step = number(lines, at) - number(lines, at - 2);
            step <= *spacing.get_or_insert(step)
        };
        !is_board && is_evenly_spaced && lines.peek(at + 1).is_none_or(|next| next.kind == Kind::Empty)
    };
    let count = (0..=MAX_CELLS).take_while(|row| is_next_row(lines, 2 * row)).count();
    if count < 2 || (count == 2 && lines.text(0).map(cells::count) != lines.text(2).map(cells::count)) {
        return None;
    }
    let rows: Vec<_> =
        (1..2 * count).filter_map(|_| lines.next_if(|_| true)).filter(|line| line.kind == Kind::Text).collect();
    let doubt = (count == 2).then(|| {
        format!(
            "lines {} and {} were read as one board, in spite of the empty line between them",
            rows[0].number, rows[1].number
        )
    });
    rows.into_iter().rev().for_each(|row| lines.put_back(row));
    doubt.map(|message| Doubt::blocking("boundary", message))
}
