//! Where the rows of one board end.

use super::cells::{self, is_plain};
use super::error::quote;
use super::graph::dot;
use super::lines::{Kind, Line, Lines};
use super::{Doubt, Format, ReadError, game_id, header, json, labels};
use floodq_common::limits::MAX_CELLS;

/// The lines up to the next empty one: at least one. If they are `literal`, no symbol has a meaning of its own.
pub(crate) fn read(lines: &mut Lines, format: Option<Format>, literal: bool) -> Result<Vec<Line>, ReadError> {
    let mut rows: Vec<Line> = Vec::with_capacity(20);
    let mut mistake = None;
    while let Some(line) = lines.next_if(|line| match (line.kind, rows.last()) {
        (Kind::Empty, _) => false,
        (_, None) => true,
        (Kind::Filler, Some(above)) => literal || is_row_beside(line, &above.text),
        _ => literal || line.is_plain || !is_whole_board(&line.text),
    }) {
        if rows.len() < MAX_CELLS {
            rows.push(line);
        } else {
            mistake.get_or_insert_with(|| ReadError::at(rows[0].number, labels::too_many_cells()));
        }
    }
    lines.check()?;
    let may_be_header = |line: &Line| !header::is_surely_a_row(line, format);
    let mut has_footer = false;
    while rows.len() > 1
        && let Some(footer) = rows.pop_if(|line| may_be_header(line) && header::split(&line.text).is_some())
    {
        lines.put_back(footer);
        has_footer = true;
    }
    if let Some(line) = rows.iter().find(|line| may_be_header(line) && header::is_setting(&line.text)) {
        let cause = "a header is among the rows: put it above them, and an empty line between boards";
        mistake.get_or_insert_with(|| ReadError::at(line.number, cause));
    }
    let first = rows.first().ok_or_else(ReadError::nothing)?;
    if rows.len() == 1 && !has_footer && lines.text(0).is_some() {
        let cause = format!("{} is not a board like the one on the next line", quote(&first.text));
        return Err(ReadError::at(first.number, cause));
    }
    mistake.map_or(Ok(rows), Err)
}

/// The doubt about a comment that touches `rows` and looks like one of them, with `#` for a wall.
pub(crate) fn row_among_comments(lines: &Lines, rows: &[Line]) -> Option<Doubt> {
    let place = rows.first()?.number.saturating_sub(1)..=rows.last()?.number + 1;
    let is_cell = |symbol: char| symbol == '#' || rows.iter().take(64).any(|row| row.text.contains(symbol));
    let comment = lines.comments.iter().rev().find(|comment| {
        place.contains(&comment.number)
            && cells::count(&comment.text) == cells::count(&rows[0].text)
            && comment.text.chars().take(64).all(is_cell)
    })?;
    Some(Doubt::new(format!(
        "line {} starts with #, so it was skipped as a comment: if it is a row, write . for a wall",
        comment.number
    )))
}

/// Whether a line of separators is as long as a row next to it, which no spreadsheet's empty row is.
pub(crate) fn is_row_beside(filler: &Line, row: &str) -> bool {
    let is_code_fence = filler.text.starts_with(['`', '>']) && !row.contains(['`', '>']);
    filler.text.len() == row.chars().count() && !is_code_fence && !filler.text.contains(' ') && !row.contains(' ')
}

/// Whether `text` is a job or a game ID.
fn is_whole_board(text: &str) -> bool {
    text.starts_with(";ColorFill;") || text.contains(':') && (text.starts_with("{\"") || game_id::is_game_id(text))
}

/// Whether `text` is plainly the first line of a board: a header, a game ID, a save file, a list or an object.
pub(crate) fn opens_board(text: &str) -> bool {
    !is_plain(text)
        && (game_id::is_game_id(text)
            || json::opening(text).is_some()
            || game_id::is_save_file(text)
            || dot::is_opening(text)
            || header::is_setting(text))
}
