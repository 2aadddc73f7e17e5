//! What stands around a board: empty lines, titles, the header, and a footer.

use super::cells::{self, is_plain};
use super::header::{self, Header};
use super::keys::Key;
use super::lines::{Kind, Line, Lines};
use super::{Format, ReadError, block, game_id, graph_fields, one_per_line, size, title};
use floodq_common::colors::is_color_name;

#[derive(Debug, Default)]
pub(crate) struct Preamble {
    pub header: Header,
    pub titles: Vec<Line>,
    /// The first mistake in the header. The board under it is still to be read, so that it goes with it.
    pub mistake: Option<ReadError>,
}

impl Preamble {
    /// Reads up to a board's first line, or to the end of the text. `format` is the one that the user gave.
    pub fn read(lines: &mut Lines, format: Option<Format>) -> Result<Self, ReadError> {
        let mut preamble = Self::default();
        let (mut after_gap, mut last_key) = (false, None);
        while let Some(line) = lines.next_if(|_| true) {
            if line.kind == Kind::Empty || (line.kind == Kind::Filler && !preamble.is_first_row(&line, lines, format)) {
                after_gap = preamble.header.line.is_some();
            } else if let Some((key, value)) = header_of(&line, last_key, format.or(preamble.header.format)) {
                last_key = Key::of(key);
                if after_gap && last_key.is_some_and(Key::is_setting) {
                    lines.put_back(line);
                    return preamble.without_board();
                }
                match (last_key, value) {
                    // YAML puts the rows under a key, or after it.
                    (Some(Key::Rows), "" | "|" | "|-") => {}
                    (Some(Key::Rows), _) if value.starts_with('[') => lines.put_back(line.with_text(value)),
                    _ => preamble.mistake = preamble.mistake.or(preamble.header.read(line.number, key, value).err()),
                }
            } else if preamble.is_title(&line.text, lines, format) {
                preamble.titles.push(line);
            } else {
                lines.put_back(line);
                return Ok(preamble);
            }
        }
        lines.check()?;
        preamble.without_board()
    }

    /// An error, unless there was nothing that a board would need.
    fn without_board(self) -> Result<Self, ReadError> {
        let lone_header =
            |line| ReadError::at(line, "this header has no board under it: put it directly above the rows");
        let error = self.mistake.or(self.header.line.map(lone_header)).or(self.titles.first().map(title::refuse_prose));
        error.map_or_else(|| Ok(Self::default()), Err)
    }

    /// Whether a line of commas or the like is a board's first row.
    fn is_first_row(&self, filler: &Line, lines: &mut Lines, format: Option<Format>) -> bool {
        let below = (0..64).find(|&at| lines.peek(at).is_none_or(|line| line.kind != Kind::Filler));
        let is_row = below.and_then(|at| lines.text(at)).is_some_and(|row| block::is_row_beside(filler, row));
        self.header.format == Some(Format::Native)
            || (is_row && matches!(format.or(self.header.format), None | Some(Format::Native)))
    }

    /// Whether `text` is a title that stands apart. One directly above rows is judged with them.
    fn is_title(&self, text: &str, lines: &mut Lines, format: Option<Format>) -> bool {
        let has_header = self.header.line.is_some();
        if self.header.format.is_some()
            || (format.is_some() && !text.contains(' '))
            || self.titles.len() == title::MAX_TITLE_LINES
            || block::opens_board(text)
        {
            return false;
        }
        if !has_header && text.len() < 25 && lines.text(0).is_none() && is_foreign_to_rows(text, lines) {
            return true;
        }
        if (is_plain(text) && (has_header || !text.starts_with(char::is_uppercase))) || !title::is_prose(text) {
            return false;
        }
        match lines.text(0) {
            Some(next) if is_plain(next) && next.len() > 3 => {
                format.is_some() || (next.len() >= 25 && one_per_line::could_be_board(next.len()))
            }
            Some(next) => {
                block::opens_board(next) || header::split(next).is_some() || size::detect(lines, None, false).is_some()
            }
            None => !has_header && lines.peek(0).is_some(),
        }
    }
}

/// The key and value of a header line. A list of edges may go on over further lines.
fn header_of(line: &Line, last_key: Option<Key>, format: Option<Format>) -> Option<(&str, &str)> {
    if header::is_surely_a_row(line, format) || game_id::is_save_file(&line.text) {
        return None;
    }
    let are_edges = || line.text.contains('-') && graph_fields::edges(&line.text).is_ok();
    header::split(&line.text).or_else(|| (last_key == Some(Key::Edges) && are_edges()).then_some(("edges", &line.text)))
}

/// Whether a line above an empty one is a word that the text below does not fit: of another length, in other letters.
fn is_foreign_to_rows(text: &str, lines: &mut Lines) -> bool {
    let below: Vec<String> = (1..8).filter_map(|at| lines.text(at).map(str::to_owned)).collect();
    let letters: Vec<char> = text.chars().filter(|letter| letter.is_alphabetic()).collect();
    // Where cells are words, the letters of a title may well be in them.
    let is_packed = |row: &String| cells::Separator::of(row) == cells::Separator::Packed;
    let has_words = is_plain(text)
        && text.starts_with(char::is_uppercase)
        && below
            .iter()
            .any(|row| !is_packed(row) && row.split(|symbol: char| !symbol.is_alphabetic()).any(is_color_name));
    let foreign = letters.iter().filter(|&&letter| has_words || !below.iter().any(|row| row.contains(letter))).count();
    let is_as_wide = below.first().is_none_or(|row| cells::count(row) == cells::count(text));
    let is_below_a_gap = lines.text(1).is_some() && (lines.text(2).is_some() || !is_as_wide);
    is_below_a_gap
        && cells::Separator::of(text).split(text).iter().all(|cell| !is_color_name(cell))
        && foreign >= 2
        && 2 * foreign >= letters.len()
}

/// Reads the `key: value` lines that end a board. Those with rows directly under them are the next board's.
pub(crate) fn read_footer(lines: &mut Lines, header: &mut Header) -> Result<(), ReadError> {
    let length = (0..).take_while(|&at| lines.text(at).is_some_and(|text| header::split(text).is_some())).count();
    let mut mistake = None;
    for _ in 0..if lines.text(length).is_none() { length } else { 0 } {
        if let Some(line) = lines.next_text()
            && let Some((key, value)) = header::split(&line.text)
        {
            mistake = mistake.or(header.read(line.number, key, value).err());
        }
    }
    mistake.map_or(Ok(()), Err)
}
