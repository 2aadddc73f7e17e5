//! Splits one line into cells.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

use crate::limits::MAX_CELLS;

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
    pub fn split(self, line: &str) -> Vec<&str> {
        let line = line.trim_end_matches(is_separator);
        let mut cells: Vec<&str> = match self {
            Self::Packed => {
                let seen = |cell: &&str| !cell.chars().all(is_invisible);
                unquote(line.trim_start_matches(is_separator))
                    .graphemes(true)
                    .filter(seen)
                    .take(2 * MAX_CELLS)
                    .collect()
            }
            Self::Symbol(':') => {
                line.split(':').map(str::trim).filter(|cell| !cell.is_empty()).take(2 * MAX_CELLS).collect()
            }
            Self::Symbol(symbol) => fields(line, |found| found == symbol).take(2 * MAX_CELLS).collect(),
            Self::Spaces => {
                fields(line, char::is_whitespace).filter(|cell| !cell.is_empty()).take(2 * MAX_CELLS).collect()
            }
        };
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        cells
    }
}

/// Splits at separators that are outside quotes, and outside the brackets of `rgb(1, 2, 3)`.
fn fields(line: &str, separates: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    // One opening that is never closed ends the search for closings, which keeps the time linear.
    let mut closings = true;
    std::iter::from_fn(move || {
        let text = rest?.trim_start_matches(|symbol: char| symbol == ' ' && !separates(symbol));
        let mut symbols = text.chars();
        let closing = match text.starts_with("rgb") {
            true => Some(')'),
            false => symbols.next().and_then(closing_quote),
        };
        let mut protected = 0;
        if let Some(closing) = closing.filter(|_| closings) {
            let end = symbols.as_str().find(closing);
            closings = end.is_some();
            protected = end.map_or(0, |end| text.len() - symbols.as_str().len() + end);
        }
        let end = text[protected..].char_indices().find(|&(_, symbol)| separates(symbol));
        rest = end.map(|(at, symbol)| &text[protected + at + symbol.len_utf8()..]);
        Some(unquote(end.map_or(text, |(at, _)| &text[..protected + at]).trim()))
    })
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

/// Whether `text` is `#rgb`, `#rrggbb` or `#rrggbbaa`.
pub(super) fn is_hex_color(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or_default();
    matches!(digits.len(), 3 | 6 | 8) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Whether `cell` is what a spreadsheet or data frame writes where it has no value.
pub(super) fn is_missing_value(cell: &str) -> bool {
    let markers = ["nan", "n/a", "<na>", "#n/a", "#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"];
    markers.iter().any(|marker| marker.eq_ignore_ascii_case(cell))
}

/// Whether a line that starts with `#` is a row that starts with a hex code or a spreadsheet's error, and no comment.
pub(super) fn is_row_despite_hash(line: &str) -> bool {
    let mut cells = line.split(|symbol| is_separator(symbol) || symbol == '|').filter(|cell| !cell.is_empty());
    let is_cell = |cell: &str| cell.starts_with('#') || cell == "." || super::labels::is_color_name(cell);
    let Some(first) = cells.next().filter(|cell| is_hex_color(cell) || is_missing_value(cell)) else { return false };
    !line[first.len()..].starts_with(' ') || cells.next().is_none_or(is_cell)
}
