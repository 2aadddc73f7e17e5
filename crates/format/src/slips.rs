//! Colors that may not be what their writer meant: a stray capital, a misspelled name, a mark for a hole.

use std::collections::BTreeMap;

use super::cells::{CAPITALS, DIGITS, SMALL_LETTERS, Symbols, mask};
use super::draft::Draft;
use super::error::quote;
use super::labels::single;
use floodq_common::colors::{code_shade, css_shade, is_color_name, label_shade, shade_distance, symbol_shade};
use floodq_common::puzzle::BLANK;
use floodq_common::{Board, Cure, Doubt, Swatch};

/// A board with more colors needs letters of both cases, digits and symbols.
const FEW_COLORS: usize = 16;

/// Shades that are nearer than this are hard to tell apart.
const CLOSE_SHADES: f32 = 0.03;

/// Programs mark a blocked cell with -1, among colors that are numbered from 0 or 1.
pub(crate) fn blank_minus_one(draft: &mut Draft) {
    let board = &mut draft.job.board;
    let Some((&symbol, _)) = board.palette.iter().find(|(_, swatch)| swatch.name.as_deref() == Some("-1")) else {
        return;
    };
    let others = Vec::from_iter(
        board.cell_colors().into_iter().filter(|&color| color != symbol).map(|color| board.label(color)),
    );
    if others.is_empty() || others.iter().any(|label| label.starts_with('-')) {
        return;
    }
    board.rows.iter_mut().for_each(|row| *row = row.replace(symbol, "."));
    board.palette.remove(&symbol);
    // -1, 0 and 1 are also a way to write two or three colors. A target shows that the board is a game's level.
    if others.iter().all(|label| label == "0" || label == "1") {
        let doubt = Doubt::blocking("odd_color", "-1 was read as a blank cell, but may be a color");
        draft
            .doubts
            .push(doubt.with_cures("write . or null for a blank and 2 for a color, or give", [Cure::ask("target")]));
    }
}

/// The doubt about the first color that looks like a slip. Colors that the header `declared` are meant.
pub(crate) fn doubt(board: &Board, symbols: Symbols, declared: &BTreeMap<char, Swatch>) -> Option<Doubt> {
    if board.palette.is_empty() && is_one_alphabet(symbols.all) {
        return None;
    }
    let colors = Vec::from_iter(board.cell_colors().into_iter().take(2 * floodq_common::limits::MAX_COLORS));
    let labels: Vec<String> = colors.iter().map(|&color| board.label(color)).collect();
    let shades: Vec<_> = labels.iter().map(|label| label_shade(label)).collect();
    let is_used_once = |at: usize| board.rows.iter().flat_map(|row| row.matches(colors[at])).nth(1).is_none();
    (0..colors.len()).filter(|&at| !declared.contains_key(&colors[at])).find_map(|at| {
        let label = &labels[at];
        let others = || (0..colors.len()).filter(move |&other| other != at);
        let is_twin = |&other: &usize| match (shades[at], shades[other]) {
            (Some(shade), Some(its_shade)) => shade == its_shade || are_close_codes(label, &labels[other]),
            (None, _) if is_misspelling(label, &labels[other]) => shades[other].is_some() || is_used_once(at),
            _ => colors.len() <= FEW_COLORS && look_alike(label, &labels[other]),
        };
        let message = match others().find(is_twin) {
            Some(other) => format!(
                "{} and {} were read as two colors: if they are one, write them alike",
                quote(label),
                quote(&labels[other])
            ),
            None => {
                let others = Vec::from_iter(others().map(|other| labels[other].as_str()));
                format!("{} was read as a color: {}", quote(label), advice(label, &others, || is_used_once(at))?)
            }
        };
        Some(Doubt::blocking("odd_color", message))
    })
}

/// A quick test that nearly every board passes.
fn is_one_alphabet(found: u128) -> bool {
    let found = found & !const { mask(&[BLANK as u8]) };
    let is_within = |alphabet: u128| found & !alphabet == 0;
    let is_hexadecimal = |letters: u128| is_within(DIGITS | letters) && (found & DIGITS).count_ones() > 1;
    is_within(DIGITS)
        || is_within(SMALL_LETTERS & !const { mask(b"sx") })
        || is_within(CAPITALS & !const { mask(b"SX") })
        || is_hexadecimal(const { mask(b"abcdef") })
        || is_hexadecimal(const { mask(b"ABCDEF") })
        || (is_within(DIGITS | SMALL_LETTERS | CAPITALS) && found.count_ones() as usize > FEW_COLORS)
}

/// Whether two labels, of which one is a code, have all but the same shade.
fn are_close_codes(one: &str, other: &str) -> bool {
    let has_code = code_shade(one).or(code_shade(other)).is_some();
    has_code
        && css_shade(one).zip(css_shade(other)).is_some_and(|(one, other)| shade_distance(one, other) < CLOSE_SHADES)
}

fn is_misspelling(label: &str, other: &str) -> bool {
    let is_word = |word: &str| {
        (2..30).contains(&word.len()) && word.chars().all(|letter| letter.is_alphabetic() || letter == ' ')
    };
    let slips = || strsim::osa_distance(&label.to_lowercase(), &other.to_lowercase());
    is_word(label) && is_word(other) && other.len() > 2 && single(label).is_none() && slips() <= 1 + other.len() / 6
}

/// Whether the character `label` may be another way to write the color `other`.
fn look_alike(label: &str, other: &str) -> bool {
    let Some(symbol) = single(label) else { return false };
    let Some(other_symbol) = single(other) else {
        return is_color_name(other) && other.to_lowercase().starts_with(&label.to_lowercase());
    };
    let is_greek_or_cyrillic = |letter: char| ('\u{370}'..'\u{530}').contains(&letter);
    label.to_lowercase() == other.to_lowercase()
        || ["0Oo", "1Il"].iter().any(|group| group.contains(symbol) && group.contains(other_symbol))
        || (is_greek_or_cyrillic(symbol) && other_symbol.is_ascii_alphabetic())
}

/// What to do about a label that does not go with the `others`, if this is one.
fn advice(label: &str, others: &[&str], is_used_once: impl Fn() -> bool) -> Option<&'static str> {
    const RGB: [char; 6] = ['r', 'g', 'b', 'R', 'G', 'B'];
    const BLANK_ADVICE: &str = "write . for a blank cell";
    const START_ADVICE: &str =
        "if its brackets or marks show the start, remove them and write \"start: ROW,COL\" above the board";
    const KIND_ADVICE: &str = "it is unlike the others, so write it as they are, or write . for a blank cell";
    let all = |is_so: &dyn Fn(&str) -> bool| others.len() >= 2 && others.iter().all(|other| is_so(other));
    let is_number = |label: &str| label.parse::<i64>().is_ok();
    let is_letter = |label: &str| single(label).is_some_and(|letter| letter.is_ascii_alphabetic());
    let is_initial = |label: &str| is_color_name(label) || single(label).and_then(symbol_shade).is_some();
    let Some(symbol) = single(label) else {
        return match label {
            _ if means_blank(label) => Some(BLANK_ADVICE),
            _ if code_shade(label).is_some() => {
                others.iter().any(|other| is_letter(other) || is_number(other)).then_some(KIND_ADVICE)
            }
            _ if is_color_name(label) => None,
            // Numbers that run up to 9 may well go on.
            _ if is_number(label) && others.iter().any(|other| ["7", "8", "9"].contains(other)) => None,
            _ if label
                .replace(", ", " ")
                .contains(|mark: char| mark.is_ascii_punctuation() && !"_-.:".contains(mark)) =>
            {
                Some(START_ADVICE)
            }
            _ => (others.len() < 8 && (all(&|other| single(other).is_some()) || all(&is_color_name)) && is_used_once())
                .then_some(KIND_ADVICE),
        };
    };
    let alphanumeric =
        others.iter().filter(|other| other.starts_with(|first: char| first.is_ascii_alphanumeric())).count();
    // Among initials or colored emoji, this marks a wall or the start.
    let is_mark = || {
        symbol_shade(symbol).is_none()
            && ("xX".contains(symbol) || !symbol.is_alphanumeric() || "sS".contains(symbol) && is_used_once())
    };
    let is_odd = match symbol {
        _ if others.len() >= FEW_COLORS || "@$%&".contains(symbol) => false,
        _ if "[]{}()|,;\"'".contains(symbol) => alphanumeric > 0,
        _ if !symbol.is_alphanumeric() && alphanumeric >= 2 => true,
        _ if symbol.is_ascii_punctuation() => all(&|other| !other.is_ascii()),
        _ if is_mark()
            && all(&is_initial)
            && others.iter().any(|other| other.starts_with(RGB) || !other.is_ascii()) =>
        {
            true
        }
        _ if others.len() >= 8 => false,
        '0'..='9' => {
            all(&|other| !other.starts_with(|digit: char| digit.is_ascii_digit()))
                && (symbol == '0' || others.len() > 2)
        }
        _ if symbol.is_ascii_alphabetic() => all(&|other| is_number(other) || !is_letter(other) && is_initial(other)),
        _ => false,
    };
    is_odd.then_some(KIND_ADVICE)
}

pub(crate) fn means_blank(label: &str) -> bool {
    let words = [
        "blank",
        "blocked",
        "empty",
        "hole",
        "locked",
        "nil",
        "none",
        "null",
        "obstacle",
        "transparent",
        "void",
        "wall",
    ];
    words.iter().any(|word| word.eq_ignore_ascii_case(label))
}
