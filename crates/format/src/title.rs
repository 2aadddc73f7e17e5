//! Tells titles, footers and prose from rows of cells.

use std::collections::HashSet;

use super::cells::{Cells, Separator, trim_separators, unquote};
use super::error::quote;
use super::labels::key;
use super::lines::Line;
use super::{Doubt, Format, ReadError, Setting};
use floodq_common::colors::is_color_name;

/// The most lines above one board that are taken as its title, and below it as its footer.
pub(crate) const MAX_TITLE_LINES: usize = 3;

const MAX_TITLE_BYTES: usize = 1000;

pub(crate) fn skipped(line: &Line) -> Doubt {
    let text = quote(trim_separators(&line.text));
    Doubt::new(format!("line {}, {text}, was taken as a title and skipped: start it with # to say so", line.number))
}

pub(crate) fn skipped_footer(line: &Line) -> Doubt {
    let text = quote(trim_separators(&line.text));
    Doubt::new(format!("line {}, {text}, was taken as a footer and skipped: start it with # to say so", line.number))
}

pub(crate) fn refuse_prose(line: &Line) -> ReadError {
    refuse_text(line.number, &line.text)
}

pub(crate) fn refuse_text(line: u64, text: &str) -> ReadError {
    let cause = format!("{} is text, not a row of cells (a comment starts with #)", quote(text));
    ReadError::at(line, cause).with_cure("if its words are colors", Setting::Format(Format::Table)).foreign()
}

/// Whether a cell is a word that names no color.
pub(crate) fn is_word(cell: &str) -> bool {
    let letters = cell.chars().filter(|symbol| symbol.is_alphabetic()).count();
    letters >= 2 && (cell.len() < 25 || cell.contains([' ', '/'])) && !is_color_name(cell)
}

/// Whether `text` reads as a title with no board to compare it to.
pub(crate) fn is_prose(text: &str) -> bool {
    let text = unquote(trim_separators(text));
    if text.len() > MAX_TITLE_BYTES || text.is_empty() {
        return false;
    }
    if !text.contains([' ', '\t', ',', ';', ':', '=']) {
        let letters: HashSet<char> = text.chars().skip(1).collect();
        let is_capitalized = text.starts_with(char::is_uppercase) && letters.iter().all(|letter| letter.is_lowercase());
        return is_capitalized && text.len() <= 16 && letters.len() >= 4 && 3 * letters.len() >= 2 * text.len();
    }
    are_prose(&text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).collect::<Vec<_>>())
}

/// Whether `cells` are mostly words that seldom repeat. A board's labels repeat, or are plainly colors.
pub(crate) fn are_prose(cells: &[&str]) -> bool {
    let cells = &cells[..cells.len().min(100)];
    if cells.iter().all(|cell| cell.len() < 2) {
        return false;
    }
    let distinct: HashSet<String> = cells.iter().map(|cell| key(cell)).collect();
    let words = distinct.iter().filter(|cell| !cell.starts_with("#[") && is_word(cell)).count();
    words > distinct.iter().filter(|cell| cell.starts_with("#[") || is_color_name(cell)).count()
        && 3 * words >= distinct.len()
        && 3 * distinct.len() > 2 * cells.len()
}

/// Whether `text`, which does not fit above these `rows`, is a title and not a row with a mistake in it.
pub(crate) fn is_title(text: &str, rows: &[Cells], separator: Separator) -> bool {
    let text = unquote(trim_separators(text));
    if text.len() > MAX_TITLE_BYTES {
        return false;
    }
    let known: HashSet<&str> = rows.iter().flatten().map(AsRef::as_ref).collect();
    if separator != Separator::Packed {
        let known: HashSet<String> = known.into_iter().map(key).collect();
        let cells = separator.split(text);
        let foreign: Vec<_> = cells.iter().filter(|cell| !known.contains(&key(cell))).collect();
        // A row typed with the wrong separator is one foreign cell, made of known ones.
        let is_new = |word: &str| {
            word.len() > 1 && word.parse::<f64>().is_err() && !is_color_name(word) && !known.contains(&key(word))
        };
        return 2 * foreign.len() >= cells.len()
            && foreign.iter().any(|cell| cell.split([' ', ',', ';', '\t']).any(is_new));
    }
    let (cells, width) = (separator.split(text), rows.first().map_or(0, Vec::len));
    let distinct: HashSet<&str> =
        cells.iter().map(AsRef::as_ref).filter(|cell: &&str| !cell.trim().is_empty()).collect();
    let foreign = distinct.difference(&known).count();
    let spaces = cells.iter().filter(|cell| cell.trim().is_empty()).count();
    let nearly_fits = cells.len().abs_diff(width) <= 1 || cells.len() - spaces == width;
    let is_mostly_foreign = foreign >= 3 && 2 * foreign > distinct.len();
    match nearly_fits {
        true => {
            is_mostly_foreign && (is_prose(text) || cells.len() != width && foreign == distinct.len() && foreign > 3)
        }
        false => is_mostly_foreign || (foreign > 0 && is_prose(text)),
    }
}
