//! Splits one line into cells.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

use crate::colors::{is_color_name, is_hex_color};
use crate::limits::MAX_CELLS;

/// The labels of one row.
pub(super) type Cells<'a> = Vec<Cow<'a, str>>;

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Symbol(char),
    Spaces,
    /// Nothing: each character, as a person sees it, is a cell.
    Packed,
}

impl Separator {
    /// In the order that they are tried. Colons surround a chat's emoji codes, such as `:red_square:`.
    pub const VISIBLE: [Self; 6] =
        [Self::Symbol('\t'), Self::Symbol(';'), Self::Symbol(','), Self::Symbol('|'), Self::Symbol(':'), Self::Spaces];

    /// The likeliest separator of a line taken alone.
    pub fn of(line: &str) -> Self {
        if is_plain(line) {
            return Self::Packed;
        }
        Self::VISIBLE.into_iter().find(|separator| separator.is_in(line)).unwrap_or(Self::Packed)
    }

    pub fn is_in(self, line: &str) -> bool {
        let line = trim_separators(line);
        match self {
            Self::Symbol('|') => line.contains("| ") || line.contains(" |"),
            Self::Symbol(':') => line.len() > 2 && line.starts_with(':') && line.ends_with(':'),
            Self::Symbol(symbol) => line.contains(symbol),
            Self::Spaces => line.contains(char::is_whitespace),
            Self::Packed => true,
        }
    }

    /// The cells of `line`, trimmed and unquoted. It stops soon after the limit on cells.
    pub fn split(self, line: &str) -> Cells<'_> {
        let line = line.trim_end_matches(is_separator);
        let mut cells = match self {
            Self::Packed => {
                let cells = unquote(line.trim_start_matches(is_separator)).graphemes(true);
                collect(cells.filter(|cell| !cell.chars().all(is_invisible)))
            }
            Self::Symbol(':') => collect(line.split(':').map(str::trim).filter(|cell| !cell.is_empty())),
            Self::Symbol(symbol) => fields(line, symbol as u8, |found| found == symbol),
            Self::Spaces => fields(line, b' ', char::is_whitespace),
        };
        if self == Self::Spaces {
            cells.retain(|cell| !cell.is_empty());
        }
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        cells
    }
}

fn collect<'a>(cells: impl Iterator<Item = impl Into<Cow<'a, str>>>) -> Cells<'a> {
    cells.take(2 * MAX_CELLS).map(Into::into).collect()
}

/// Splits at separators that are outside quotes, and outside the brackets of `rgb(1, 2, 3)`.
fn fields(line: &str, delimiter: u8, separates: impl Fn(char) -> bool) -> Cells<'_> {
    let has_codes = line.contains('(') && ["rgb", "hsl", "RGB"].iter().any(|function| line.contains(function));
    let mut in_code = false;
    let pieces = line.split(|symbol| {
        in_code = has_codes && (symbol == '(' || in_code && symbol != ')');
        !in_code && separates(symbol)
    });
    let cells = collect(pieces.map(|cell| unquote(cell.trim())));
    // A quote that is left over was opened by a cell with a separator in it. Few lines need a CSV parser for that.
    let quote =
        cells.iter().find_map(|cell| cell.bytes().next().filter(|byte| cell.len() > 1 && b"\"'".contains(byte)));
    let Some(quote) = quote else { return cells };
    let line = line.replace(
        &format!("{} {}", delimiter as char, quote as char),
        &format!("{}{}", delimiter as char, quote as char),
    );
    let mut parser =
        csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).quote(quote).from_reader(line.as_bytes());
    match parser.records().next() {
        Some(Ok(record)) => collect(record.iter().map(|cell| cell.trim().to_owned())),
        _ => cells,
    }
}

fn closing_quote(opening: char) -> Option<char> {
    match opening {
        '"' | '\'' => Some(opening),
        '“' => Some('”'),
        '‘' => Some('’'),
        _ => None,
    }
}

pub(super) fn unquote(text: &str) -> &str {
    let mut symbols = text.chars();
    match symbols.next().and_then(closing_quote) {
        Some(closing) if symbols.next_back() == Some(closing) => symbols.as_str().trim(),
        _ => text,
    }
}

fn is_separator(symbol: char) -> bool {
    matches!(symbol, ',' | ';') || symbol.is_whitespace()
}

pub(super) fn trim_separators(line: &str) -> &str {
    line.trim_matches(is_separator)
}

/// Whether `line` holds only ASCII letters, digits and blanks, so that each byte is a cell.
pub(super) fn is_plain(line: &str) -> bool {
    // With no early exit, this compiles to vector code.
    line.bytes().fold(true, |plain, byte| plain & (byte.is_ascii_alphanumeric() | (byte == b'.')))
}

/// The number of cells on a line taken alone.
pub(super) fn count(line: &str) -> usize {
    if is_plain(line) { line.len() } else { Separator::of(line).split(line).len() }
}

/// Variation selectors, byte-order marks and spaces of no width.
pub(super) fn is_invisible(symbol: char) -> bool {
    matches!(symbol, '\u{200b}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

pub(super) fn visible(text: &str) -> Cow<'_, str> {
    if !text.is_ascii() && text.contains(is_invisible) { text.replace(is_invisible, "").into() } else { text.into() }
}

/// Whether `cell` is what a spreadsheet or data frame writes where it has no value.
pub(super) fn is_missing_value(cell: &str) -> bool {
    let markers = ["nan", "n/a", "<na>", "#n/a", "#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"];
    markers.iter().any(|marker| marker.eq_ignore_ascii_case(cell))
}

/// Whether a line that starts with `#` is a row that starts with a hex code or a spreadsheet's error, and no comment.
pub(super) fn is_row_despite_hash(line: &str) -> bool {
    let mut cells = line.split(|symbol| is_separator(symbol) || symbol == '|').filter(|cell| !cell.is_empty());
    let is_cell = |cell: &str| cell.starts_with('#') || cell == "." || is_color_name(cell);
    let Some(first) = cells.next().filter(|cell| is_hex_color(cell) || is_missing_value(cell)) else { return false };
    !line[first.len()..].starts_with(' ') || cells.next().is_none_or(is_cell)
}
