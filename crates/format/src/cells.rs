//! Splits one line into cells.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

use floodq_common::colors::{is_color_name, is_hex_color};
use floodq_common::limits::MAX_CELLS;

/// The labels of one row.
pub(crate) type Cells<'a> = Vec<Cow<'a, str>>;

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separator {
    Symbol(char),
    Spaces,
    /// A mark such as the dash of `R-G-B`, which may also be a color, or part of a label.
    Mark(char),
    /// Commas, semicolons, pipes and spaces, mixed.
    Any,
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
        let mut candidates = Self::mark_in(line).into_iter().chain(Self::VISIBLE);
        candidates.find(|separator| separator.is_in(line)).unwrap_or(Self::Packed)
    }

    /// The first symbol of `line`, if it is one that people put between cells.
    pub fn mark_in(line: &str) -> Option<Self> {
        let first = line.chars().take(40).find(|symbol| symbol.is_ascii_punctuation() || "·–—".contains(*symbol))?;
        "-/\\_:+~*=&·–—".contains(first).then_some(Self::Mark(first))
    }

    pub fn is_in(self, line: &str) -> bool {
        let line = trim_separators(line);
        match self {
            Self::Mark(mark) => {
                let is_cell = |cell: &str| {
                    let is_number = cell.len() == 2 && cell.bytes().all(|byte| byte.is_ascii_digit()) && cell < "65";
                    cell.graphemes(true).take(2).count() == 1 || is_number || is_color_name(cell)
                };
                // The minus of `0 -1` has a space on one side only.
                let is_even =
                    !line.contains(' ') || line.matches(mark).count() == line.matches(&format!(" {mark} ")).count();
                line.contains(mark) && is_even && line.split(mark).take(200).map(str::trim).all(is_cell)
            }
            Self::Any => line.contains(is_any_separator),
            Self::Symbol(':') => line.len() > 2 && line.starts_with(':') && line.ends_with(':'),
            Self::Symbol(symbol) => line.bytes().any(|byte| char::from(byte) == symbol),
            Self::Spaces => line.contains(char::is_whitespace),
            Self::Packed => true,
        }
    }

    /// The cells of `line`, trimmed and unquoted. It stops soon after the limit on cells.
    pub fn split(self, line: &str) -> Cells<'_> {
        if self.parts_single_cells(line) {
            return collect((0..line.len()).step_by(2).map(|at| &line[at..=at]));
        }
        let line = line.trim_end_matches(is_separator);
        let mut cells = match self {
            Self::Packed => {
                let cells = unquote(line.trim_start_matches(is_separator)).graphemes(true);
                collect(cells.filter(|cell| !cell.chars().all(is_invisible)))
            }
            Self::Symbol(':') => collect(line.split(':').map(str::trim).filter(|cell| !cell.is_empty())),
            Self::Mark(mark) => collect(line.split(mark).map(str::trim)),
            Self::Any => fields(line, b',', is_any_separator),
            Self::Symbol(symbol) => fields(line, symbol as u8, |found| found == symbol),
            Self::Spaces => fields(line, b' ', char::is_whitespace),
        };
        if matches!(self, Self::Spaces | Self::Any) {
            cells.retain(|cell| !cell.is_empty());
        }
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        cells
    }

    /// Whether `line` is like `a,b,c`, as nearly every line of a large table is.
    pub fn parts_single_cells(self, line: &str) -> bool {
        let separator = match self {
            Self::Symbol(symbol @ (',' | ';' | '\t')) => symbol as u8,
            Self::Spaces => b' ',
            _ => return false,
        };
        let (pairs, last) = line.as_bytes().as_chunks::<2>();
        matches!(last, [cell] if cell.is_ascii_alphanumeric())
            && pairs.iter().all(|&[cell, next]| cell.is_ascii_alphanumeric() && next == separator)
    }
}

fn collect<'a>(cells: impl Iterator<Item = impl Into<Cow<'a, str>>>) -> Cells<'a> {
    cells.take(2 * MAX_CELLS).map(Into::into).collect()
}

/// Splits at separators that are outside quotes, and outside the brackets of `rgb(1, 2, 3)`.
fn fields(line: &str, delimiter: u8, separates: impl Fn(char) -> bool) -> Cells<'_> {
    let has_codes = line.contains('(')
        && (line.starts_with('(') || ["rgb", "hsl", "RGB"].iter().any(|function| line.contains(function)));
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

pub(crate) fn unquote(text: &str) -> &str {
    let mut symbols = text.chars();
    match symbols.next().and_then(closing_quote) {
        Some(closing) if symbols.next_back() == Some(closing) => symbols.as_str().trim(),
        _ => text,
    }
}

fn is_separator(symbol: char) -> bool {
    matches!(symbol, ',' | ';') || symbol.is_whitespace()
}

fn is_any_separator(symbol: char) -> bool {
    symbol == '|' || is_separator(symbol)
}

pub(crate) fn trim_separators(line: &str) -> &str {
    line.trim_matches(is_separator)
}

/// Whether `line` holds only ASCII letters, digits and blanks, so that each byte is a cell.
pub(crate) fn is_plain(line: &str) -> bool {
    // With no early exit, this compiles to vector code.
    line.bytes().fold(true, |plain, byte| plain & (byte.is_ascii_alphanumeric() | (byte == b'.')))
}

/// The number of cells on a line taken alone.
pub(crate) fn count(line: &str) -> usize {
    if is_plain(line) {
        return line.len();
    }
    let line = in_ascii(line);
    Separator::of(&line).split(&line).len()
}

/// Variation selectors, byte-order marks and spaces of no width.
pub(crate) fn is_invisible(symbol: char) -> bool {
    matches!(symbol, '\u{200b}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

pub(crate) fn visible(text: &str) -> Cow<'_, str> {
    if !text.is_ascii() && text.contains(is_invisible) { text.replace(is_invisible, "").into() } else { text.into() }
}

/// Whether `cell` is what a spreadsheet or data frame writes where it has no value.
pub(crate) fn is_missing_value(cell: &str) -> bool {
    let markers = ["nan", "n/a", "<na>", "#n/a", "#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"];
    markers.iter().any(|marker| marker.eq_ignore_ascii_case(cell))
}

/// Whether a line that starts with `#` is a row that starts with a hex code or a spreadsheet's error, and no comment.
pub(crate) fn is_row_despite_hash(line: &str) -> bool {
    let mut cells = line.split(|symbol| is_separator(symbol) || symbol == '|').filter(|cell| !cell.is_empty());
    let is_cell = |cell: &str| cell.starts_with('#') || cell == "." || is_color_name(cell);
    let Some(first) = cells.next().filter(|cell| is_hex_color(cell) || is_missing_value(cell)) else { return false };
    !line[first.len()..].starts_with(' ') || cells.next().is_none_or(is_cell)
}

/// `text` with the wide characters of East Asian keyboards, and the walls of drawn boxes, as ASCII has them.
pub(crate) fn in_ascii(text: &str) -> Cow<'_, str> {
    let ascii = |symbol| match symbol {
        '，' | '、' => ',',
        '；' => ';',
        '：' => ':',
        '｜' | '│' | '┃' | '║' | '┆' | '┊' | '╎' | '¦' => '|',
        '［' | '【' | '（' => '[',
        '］' | '】' | '）' => ']',
        '•' => '*',
        '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' | '．' => char::from((symbol as u32 - 0xfee0) as u8),
        _ => symbol,
    };
    if text.is_ascii() { text.into() } else { text.chars().map(ascii).collect() }
}

/// The ASCII symbols in `bytes`, as a bit for each. Any other byte sets the bit of NUL.
pub(crate) const fn mask(bytes: &[u8]) -> u128 {
    // A table is quicker than a shift of 128 bits.
    static BITS: [u128; 256] = {
        let (mut bits, mut byte) = ([1; 256], 0);
        while byte < 128 {
            bits[byte] = 1 << byte;
            byte += 1;
        }
        bits
    };
    let (mut found, mut at) = (0, 0);
    while at < bytes.len() {
        found |= BITS[bytes[at] as usize];
        at += 1;
    }
    found
}

pub(crate) const DIGITS: u128 = mask(b"0123456789");
pub(crate) const SMALL_LETTERS: u128 = mask(b"abcdefghijklmnopqrstuvwxyz");
pub(crate) const CAPITALS: u128 = mask(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ");

/// The symbols of some rows, as [`mask`] gives them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symbols {
    pub all: u128,
    /// Those that more than one row has.
    pub shared: u128,
}

impl Symbols {
    pub fn of(rows: &[String]) -> Self {
        rows.iter().fold(Self { all: 0, shared: 0 }, |found, row| {
            let own = mask(row.as_bytes());
            Self { all: found.all | own, shared: found.shared | (found.all & own) }
        })
    }

    pub fn are_within(self, alphabet: u128) -> bool {
        self.all & !alphabet == 0
    }
}

/// The kind of a label. The colors of a board are seldom of several kinds, and headings are often of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alphabet {
    Numbers,
    SmallLetters,
    Capitals,
    Symbols,
    ColorNames,
    Words,
}

impl Alphabet {
    pub fn of(label: &str) -> Self {
        match super::labels::single(label) {
            _ if label.parse::<i64>().is_ok() => Self::Numbers,
            Some(letter) if letter.is_lowercase() => Self::SmallLetters,
            Some(letter) if letter.is_uppercase() => Self::Capitals,
            Some(_) => Self::Symbols,
            None if is_color_name(label) => Self::ColorNames,
            None => Self::Words,
        }
    }
}
