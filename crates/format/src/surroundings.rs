//! What stands above and below a board: empty and ruled lines, captions and the header.

use super::formats::opens_board;
use super::header::{self, Header};
use super::keys::Key;
use super::lines::{Kind, Line, Lines};
use super::one_per_line::{self, MARK, Named};
use super::text::Text;
use super::{Format, ReadError, block, caption, cells, graph_fields, rows};

/// More lines of text than this above a board are prose, and not its title.
const MAX_CAPTIONS: usize = 5;

/// The most lines below a board that are taken as its footer.
const MAX_FOOTER_LINES: usize = 100;

/// Reads up to a board's first line, or to the end of the text, into a new header.
///
/// The result is the header's first mistake. The board under it is still to be read, so that it is refused with it.
pub(crate) fn read_above(text: &mut Text) -> Result<Option<ReadError>, ReadError> {
    text.header = Header::default();
    let (mut captions, mut mistake) = (Vec::new(), None);
    let (mut after_gap, mut last_key) = (false, None);
    while let Some(line) = text.lines.next_if(|_| true) {
        if is_gap(&line, text) {
            after_gap = text.header.line.is_some();
        } else if line.text == MARK && !text.is_first && text.lines.peek(0).is_none() {
            break;
        } else if let Some((key, value)) = header_of(&line, last_key, text.format()) {
            last_key = Key::of(key);
            if after_gap && last_key.is_some_and(Key::is_setting) {
                text.lines.put_back(line);
                return Err(mistake.or_else(|| lone_header(&text.header)).unwrap_or_else(ReadError::nothing));
            }
            match (last_key, value) {
                // YAML puts the rows under a key, or after it.
                (Some(Key::Rows), "" | "|" | "|-") => {}
                (Some(Key::Rows), _) if value.starts_with('[') || (text.header.has_size() && value.len() > 8) => {
                    text.lines.put_back(line.with_text(value))
                }
                _ => mistake = mistake.or(text.header.read(&line, key, value).err()),
            }
        } else if let Some(doubts) = one_per_line::read_columns(&line, &mut text.lines) {
            text.header.doubts.extend(doubts);
            text.header.names_columns = true;
        } else if captions.len() < MAX_CAPTIONS && is_caption_above(&line, text) {
            text.header.add_caption(&line);
            captions.push(line);
        } else {
            text.lines.put_back(line);
            return Ok(mistake);
        }
    }
    text.lines.check()?;
    // After the last board, a harmless footer needs no board under it.
    let is_stray = |line: &&Line| text.is_first || caption::doubt(line).blocking;
    let stray = captions.iter().find(is_stray).map(|line| caption::refuse(line.number, &line.text));
    mistake.or_else(|| lone_header(&text.header)).or(stray).map_or(Ok(None), Err)
}

fn lone_header(header: &Header) -> Option<ReadError> {
    Some(ReadError::at(header.line?, "this header has no board under it: put it directly above the rows"))
}

/// Whether `line` only makes room. A line of commas or dashes may also be a first row, of colors that are symbols.
fn is_gap(line: &Line, text: &mut Text) -> bool {
    let stroke = caption::ruled_with(&line.text);
    if line.kind == Kind::Empty || (line.kind == Kind::Text && stroke.is_none()) {
        return line.kind == Kind::Empty;
    }
    let below = (0..64).find(|&at| text.lines.peek(at).is_none_or(|line| line.kind != Kind::Filler)).unwrap_or(0);
    let is_row = text.lines.text(below).is_some_and(|row| block::is_row_beside(line, row));
    let is_cell = |stroke| {
        (0..8)
            .map_while(|at| text.lines.text(at).map(|row| row.contains(stroke) && caption::ruled_with(row).is_none()))
            .any(|has| has)
    };
    let is_used = stroke.is_none_or(is_cell);
    match text.format() {
        _ if text.header.format == Some(Format::Native) => false,
        Some(Format::Native) => !is_row,
        None => !(is_used && (is_row || stroke.is_some())),
        Some(_) => true,
    }
}

/// The key and value of a header line. A list of edges may go on over further lines.
fn header_of(line: &Line, last_key: Option<Key>, format: Option<Format>) -> Option<(&str, &str)> {
    if header::is_surely_a_row(line, format) {
        return None;
    }
    let are_edges = || line.text.contains('-') && graph_fields::edges(&line.text).is_ok();
    header::split(&line.text).or_else(|| (last_key == Some(Key::Edges) && are_edges()).then_some(("edges", &line.text)))
}

fn is_caption_above(line: &Line, text: &mut Text) -> bool {
    if text.header.format == Some(Format::Native) || (text.format().is_some() && !line.text.contains(' ')) {
        return false;
    }
    let may_be_caption = match text.lines.is_ready(0).then(|| text.lines.peek(0)).flatten() {
        Some(next) => caption::may_be_caption(line, next),
        None => caption::may_be_caption(line, line),
    };
    if !may_be_caption || opens_board(&line.text) {
        return false;
    }
    // Under a header, a word with nothing below it is the board's one row.
    if text.header.line.is_some() && !line.text.contains(' ') && text.lines.text(0).is_none() {
        return false;
    }
    let rows = rows_ahead(&mut text.lines);
    caption::is_caption(&line.text, &Vec::from_iter(rows.iter().map(String::as_str)))
}

/// Some of the next lines that are likely rows: those of the most common width.
fn rows_ahead(lines: &mut Lines) -> Vec<String> {
    let mut rows: Vec<(usize, String)> = Vec::new();
    for at in 0..12 {
        let Some(line) = lines.peek(at) else { break };
        // A further title or a size may stand apart from the rows.
        if line.kind != Kind::Text && rows.iter().all(|row| caption::is_break(&row.1) || super::size::is_head(&row.1)) {
            rows.clear();
        }
        let ends_rows = line.kind == Kind::Unreadable || (line.kind == Kind::Empty && !rows.is_empty());
        if ends_rows || opens_board(&line.text) || Named::of(&line.text).is_some() {
            break;
        }
        let text = &line.text;
        if line.kind == Kind::Text
            && !(rows::is_rule(text) || caption::is_heading(text) || header::split(text).is_some())
        {
            rows.push((cells::count(text), text[..text.floor_char_boundary(2000)].to_owned()));
        }
    }
    let usual = rows.iter().map(|row| row.0).max_by_key(|&width| rows.iter().filter(|row| row.0 == width).count());
    rows.into_iter().filter(|row| Some(row.0) == usual).map(|row| row.1).collect()
}

/// Whether `line` is a header line, a ruled line or a caption, beside these `rows`.
pub(crate) fn is_no_row(line: &str, rows: &[&str]) -> bool {
    header::split(line).is_some()
        || caption::ruled_with(line).is_some()
        || (!opens_board(line) && caption::is_caption(line, rows))
}

/// How many of the lines ahead are the footer of a board with these `rows`.
fn footer_length(text: &mut Text, rows: &[&str]) -> usize {
    // `length` is what is sure to be a footer, and `end` follows the last line that may be part of it.
    let (mut length, mut end, mut last_width) = (0, 0, None);
    let mut is_beyond_a_gap = false;
    for at in 0..MAX_FOOTER_LINES {
        // A board in a pipe is answered at once, and does not wait for a footer.
        let Some(line) = (end > length || text.lines.is_ready(at)).then(|| text.lines.peek(at)).flatten() else {
            return end;
        };
        if line.kind != Kind::Text {
            if !text.is_first || line.kind == Kind::Unreadable {
                return end;
            }
            length = if is_beyond_a_gap { length } else { end };
            is_beyond_a_gap = true;
            continue;
        }
        let key = header::split(&line.text).map(|(key, _)| Key::of(key));
        // Lines of one width are the rows of another board, whatever its letters.
        let width = (key.is_none() && !caption::is_break(&line.text)).then(|| cells::count(&line.text));
        let is_row = (width.is_some() && width == last_width) || !is_no_row(&line.text, rows);
        if is_row || line.text == MARK || (matches!(key, Some(Some(Key::Name | Key::Format))) && is_beyond_a_gap) {
            break;
        }
        last_width = width;
        end = at + 1;
    }
    length
}

/// Reads the header lines and captions that end a board with these `rows`, unless another board follows them directly.
///
/// Beyond an empty line they belong to the board only if it is the only one.
pub(crate) fn read_below(text: &mut Text, rows: &[&str]) -> Result<(), ReadError> {
    let length = footer_length(text, rows);
    let mut mistake = None;
    for _ in 0..length {
        let Some(line) = text.lines.next_if(|_| true).filter(|line| line.kind == Kind::Text) else { continue };
        match header::split(&line.text) {
            Some((key, value)) => mistake = mistake.or(text.header.read(&line, key, value).err()),
            None if caption::ruled_with(&line.text).is_none() => text.header.doubts.push(caption::doubt(&line)),
            None => {}
        }
    }
    mistake.map_or(Ok(()), Err)
}
