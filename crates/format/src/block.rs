//! Where the rows of one board end, and the doubts about that.

use super::cells::{self, Separator};
use super::error::quote;
use super::formats::opens_board;
use super::lines::{Kind, Line, Lines};
use super::rows::is_rule;
use super::surroundings::{self, is_no_row};
use super::text::Text;
use super::{Format, ReadError, caption, game_id, header, labels, one_per_line};
use floodq_common::Doubt;
use floodq_common::limits::MAX_CELLS;

/// How many rows a line is compared to, to see whether it is one more.
const SAMPLE_ROWS: usize = 6;

/// The lines of one board: at least one. Its footer is read too.
pub(crate) fn read(text: &mut Text) -> Result<Vec<Line>, ReadError> {
    let mut rows: Vec<Line> = Vec::with_capacity(20);
    let mut mistake = None;
    while let Some(line) = text.lines.next_if(|line| line.kind != Kind::Empty) {
        match rows
            .last()
            .filter(|above| mistake.is_none() && !is_plainly_a_row(&line, above))
            .map_or(Ok(false), |above| ends_rows(text, &rows, above, &line))
        {
            Ok(true) => {
                text.lines.put_back(line);
                break;
            }
            Ok(false) if rows.len() < MAX_CELLS => rows.push(line),
            Ok(false) => mistake = mistake.or_else(|| Some(ReadError::at(rows[0].number, labels::too_many_cells()))),
            Err(error) => mistake = mistake.or(Some(error)),
        }
    }
    text.lines.check()?;
    let first = rows.first().ok_or_else(ReadError::nothing)?;
    if rows.len() == 1 && text.lines.text(0).is_some_and(is_whole_board) {
        let cause = format!("{} is not a board like the one on the next line", quote(&first.text));
        return Err(ReadError::at(first.number, cause));
    }
    let doubt = comment_doubt(text, &rows);
    text.doubts.extend(doubt);
    if text.is_first || text.lines.text(0).is_some() {
        surroundings::read_below(text, &sample(&rows))?;
    }
    if text.header.line.is_none() && text.format().is_none() {
        let doubt = gap_doubt(text, &rows);
        text.doubts.extend(doubt);
    }
    mistake.map_or(Ok(rows), Err)
}

fn sample(rows: &[Line]) -> Vec<&str> {
    let rows = rows.iter().rev().take(2 * SAMPLE_ROWS).map(|row| row.text.as_str());
    rows.filter(|row| !is_rule(row)).take(SAMPLE_ROWS).map(|row| &row[..row.floor_char_boundary(2000)]).collect()
}

/// A quick test that nearly every row of a large file passes.
fn is_plainly_a_row(line: &Line, above: &Line) -> bool {
    line.comments.is_empty()
        && line.text.len() == above.text.len()
        && match line.is_plain {
            true => !caption::may_be_caption(line, above),
            false => [Separator::Symbol(','), Separator::Spaces]
                .iter()
                .any(|separator| separator.parts_single_cells(&line.text)),
        }
}

/// Whether `line` is no longer part of `rows`. Text between rows that is no heading is an error.
fn ends_rows(text: &mut Text, rows: &[Line], above: &Line, line: &Line) -> Result<bool, ReadError> {
    let (format, is_literal) = (text.format(), text.header.format == Some(Format::Native));
    if line.kind == Kind::Filler {
        return Ok(!is_literal && !is_row_beside(line, &above.text));
    }
    if !is_literal && line.comments.iter().any(|comment| is_heading_comment(&mut text.lines, rows, line, comment)) {
        return Ok(true);
    }
    let may_be_caption = !is_literal && caption::may_be_caption(line, above);
    if header::is_surely_a_row(line, format) && (format.is_some() || !may_be_caption) {
        return Ok(false);
    }
    if is_whole_board(&line.text) {
        return Ok(true);
    }
    if let Some(stroke) = caption::ruled_with(&line.text) {
        return Ok(parts_boards(&mut text.lines, rows, stroke));
    }
    let key = header::split(&line.text).map(|(key, _)| key);
    if key.is_none() && !(may_be_caption && caption::is_caption(&line.text, &sample(rows))) {
        return Ok(false);
    }
    // A line that is as wide as the next is a row, however unlike those above it is.
    let width = cells::count(&line.text);
    let has_a_like_line = width != cells::count(&above.text) && text.lines.text(0).map(cells::count) == Some(width);
    if key.is_none() && !caption::is_break(&line.text) && (rows.len() == 1 || has_a_like_line) {
        return Ok(false);
    }
    let sample = sample(rows);
    let next_row = (0..64).find(|&at| text.lines.text(at).is_none_or(|text| !is_no_row(text, &sample))).unwrap_or(0);
    let is_footer = text.lines.text(next_row).is_none_or(opens_board);
    let is_like_the_first = match key {
        Some(key) => text.header.first_key.as_deref() == Some(key),
        None => text.header.first_caption.as_ref().is_some_and(|first| {
            caption::are_numbered_alike(first, &line.text) || is_a_like_board(&mut text.lines, next_row, rows)
        }),
    };
    if is_footer || (rows.len() > 1 && (is_like_the_first || caption::is_heading(&line.text))) {
        return Ok(true);
    }
    let what = if key.is_some() { "a header".to_owned() } else { quote(&line.text) };
    Err(ReadError::at(
        line.number,
        format!("{what} is among the rows: put it above them, and an empty line between boards"),
    ))
}

/// Whether a line ruled with `stroke` under `rows` ends them.
///
/// With only one row on a side it is part of a drawn table, and among rows that have its symbol it is a row.
fn parts_boards(lines: &mut Lines, rows: &[Line], stroke: char) -> bool {
    let is_row = |text: &str| !text.contains(stroke);
    let has_rows_above = rows.len() > 1 && !is_rule(&rows[rows.len() - 2].text) && sample(rows).into_iter().all(is_row);
    has_rows_above && (lines.text(0).is_none() || (0..2).all(|at| lines.text(at).is_some_and(is_row)))
}

/// Whether the rows from `at` on are plainly another board than `rows`: of another width, or of the very same shape.
fn is_a_like_board(lines: &mut Lines, at: usize, rows: &[Line]) -> bool {
    let (width, sample) = (cells::count(&rows[0].text), sample(rows));
    if lines.text(at).map(cells::count) != Some(width) {
        return true;
    }
    let is_row = |line: &Line| line.kind == Kind::Text && line.comments.is_empty() && !is_no_row(&line.text, &sample);
    let height = 1 + (at + 1..=at + rows.len()).take_while(|&at| lines.peek(at).is_some_and(is_row)).count();
    // Two halves of a square are more likely one board.
    height == rows.len() && 2 * height != width
}

/// Whether `comment`, between `rows` and `line`, is the heading of another board.
fn is_heading_comment(lines: &mut Lines, rows: &[Line], line: &Line, comment: &Line) -> bool {
    if rows.len() < 2 || lines.text(0).is_none() || is_like_a_row(comment, rows) || is_about_rows(comment) {
        return false;
    }
    let is_numbered = rows[0].comments.iter().any(|first| caption::are_numbered_alike(&first.text, &comment.text));
    if is_numbered || caption::is_heading(comment.text.trim_start_matches('/')) {
        return true;
    }
    lines.put_back(line.with_text(&line.text));
    let is_like_the_first = !rows[0].comments.is_empty() && is_a_like_board(lines, 0, rows);
    lines.next_text();
    is_like_the_first
}

fn is_about_rows(comment: &Line) -> bool {
    let mut words = comment.text.split(|symbol: char| !symbol.is_alphabetic());
    words.any(|word| ["row", "rows", "half"].iter().any(|part| part.eq_ignore_ascii_case(word)))
}

/// Whether `comment` looks like one of `rows`, with `#` for a wall.
fn is_like_a_row(comment: &Line, rows: &[Line]) -> bool {
    let is_cell = |symbol: char| symbol == '#' || rows.iter().take(64).any(|row| row.text.contains(symbol));
    cells::count(&comment.text) == cells::count(&rows[0].text) && comment.text.chars().take(64).all(is_cell)
}

/// The doubt about a comment that may be a row, or may part two boards.
fn comment_doubt(text: &mut Text, rows: &[Line]) -> Option<Doubt> {
    let mut comments = rows.iter().chain(text.lines.peek(0)).flat_map(|line| &line.comments);
    if let Some(comment) = comments.find(|comment| is_like_a_row(comment, rows)) {
        let message = "starts with #, so it was skipped as a comment: if it is a row, write . for a wall";
        return Some(Doubt::blocking("row_as_comment", format!("line {} {message}", comment.number)));
    }
    let inner = rows.get(2..rows.len() - 1).filter(|_| text.header.line.is_none() && text.format().is_none())?;
    let comment = inner.iter().flat_map(|row| &row.comments).find(|comment| !is_about_rows(comment))?;
    let message = "stands between rows: move it above them, or put an empty line there if it parts two boards";
    Some(Doubt::blocking("boundary", format!("the comment on line {} {message}", comment.number)))
}

/// An empty line parts boards, but a chat or a spreadsheet may have put it inside one.
fn gap_doubt(text: &mut Text, rows: &[Line]) -> Option<Doubt> {
    let (lines, first) = (&mut text.lines, &rows[0]);
    let has_next =
        text.is_first && lines.is_ready(0) && lines.text(0).is_none() && lines.is_ready(1) && lines.peek(1).is_some();
    if rows.len() == 1 && (has_next || !text.is_first) {
        let message = format!("line {} stands alone, so it was read as a board of one row", first.number);
        let doubt = Doubt::blocking("boundary", message).with_cures("if it is one, use", Format::Native.cure());
        text.shared_doubt = has_next.then(|| doubt.clone());
        return Some(doubt);
    }
    let at = (1..8).filter(|_| has_next).find(|&at| lines.peek(at).is_none_or(|line| line.kind == Kind::Text))?;
    let next = lines.text(at).filter(|next| !opens_board(next) && !is_no_row(next, &sample(rows)))?;
    let (width, next_width) = (cells::count(&first.text), cells::count(next));
    let is_board_line = next_width != width && one_per_line::is_board_line(next);
    let height =
        (at..=at + (3 * width).min(64)).take_while(|&at| lines.is_ready(at) && lines.text(at).is_some()).count();
    // A third run of lines shows a file of several boards.
    let is_last = !lines.is_ready(at + height + 1) || lines.text(at + height + 1).is_none();
    // Two boards of one width are nearly always of one height too, and seldom twice as wide as high.
    let are_parts = if height == rows.len() { 2 * height <= width } else { height.max(rows.len()) != width };
    let is_cut = next_width == width
        && is_last
        && ((are_parts && width >= 7)
            || (!first.is_plain && width > 3 && (height + rows.len() == width || height.min(rows.len()) == 2)));
    if !is_cut && (height > 1 || is_board_line) {
        return None;
    }
    let line = lines.peek(at)?.number;
    let message = format!("line {line} follows an empty line, but may belong to the board above: if so, close the gap");
    let doubt = Doubt::blocking(
        "boundary",
        format!("{message}; if not, put a header such as \"rules: fixed\" above the first board"),
    );
    text.shared_doubt = is_cut.then(|| doubt.clone());
    Some(doubt)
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
