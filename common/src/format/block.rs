//! Where the rows of one board end.

use super::cells::is_plain;
use super::error::quote;
use super::json::splitter;
use super::lines::{Kind, Line, Lines};
use super::{ReadError, game_id, header, labels};
use crate::limits::MAX_CELLS;

/// The lines up to the next empty one: at least one. If they are `literal`, no symbol has a meaning of its own.
pub(super) fn read(lines: &mut Lines, literal: bool) -> Result<Vec<Line>, ReadError> {
    let mut rows: Vec<Line> = Vec::with_capacity(20);
    let mut mistake = None;
    while let Some(line) = lines.next_if(|line| match (line.kind, rows.last()) {
        (Kind::Empty, _) => false,
        (_, None) => true,
        (Kind::Filler, Some(above)) => literal || is_row_beside(line, &above.text),
        _ => literal || line.is_plain || !is_whole_board(&line.text),
    }) {
        if !line.is_plain && header::is_known(&line.text) {
            let cause = "a header is among the rows: put it above them, and an empty line between boards";
            mistake.get_or_insert_with(|| ReadError::at(line.number, cause));
        }
        if rows.len() < MAX_CELLS {
            rows.push(line);
        } else {
            mistake.get_or_insert_with(|| ReadError::at(rows[0].number, labels::too_many_cells()));
        }
    }
    lines.check()?;
    let first = rows.first().ok_or_else(ReadError::nothing)?;
    if rows.len() == 1 && lines.text(0).is_some() {
        let cause = format!("{} is not a board like the one on the next line", quote(&first.text));
        return Err(ReadError::at(first.number, cause));
    }
    mistake.map_or(Ok(rows), Err)
}

/// Whether a line of separators is as long as a row next to it, which no spreadsheet's empty row is.
pub(super) fn is_row_beside(filler: &Line, row: &str) -> bool {
    let is_code_fence = filler.text.starts_with('`') && !row.contains('`');
    filler.text.len() == row.chars().count() && !is_code_fence && !filler.text.contains(' ') && !row.contains(' ')
}

/// Whether `text` is a job or a game ID. No row has a colon.
fn is_whole_board(text: &str) -> bool {
    text.contains(':') && (text.starts_with("{\"") || game_id::is_game_id(text))
}

/// Whether `text` is plainly the first line of a board: a header, a game ID, a save file, a list or an object.
pub(super) fn opens_board(text: &str) -> bool {
    !is_plain(text)
        && (game_id::is_game_id(text)
            || splitter::opening(text).is_some()
            || game_id::is_save_file(text)
            || header::is_known(text))
}
