//! Turns cells with any labels into rows of characters and a palette.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::ReadError;
use super::cells::{Cells, is_missing_value, visible};
use super::error::{not_utf8, ordinal, quote};
use floodq_common::colors::{code_shade, label_key};
use floodq_common::is_unprintable;
use floodq_common::limits::{MAX_CELLS, MAX_COLORS, MAX_LABEL_BYTES};
use floodq_common::puzzle::BLANK;
use floodq_common::{Board, PuzzleError, Swatch};

/// A board of `cells`, in rows of `cols`. A label of one character stands for itself, and the rest go in the palette.
pub(crate) fn board(cells: &[impl AsRef<str>], cols: usize) -> Result<Board, ReadError> {
    if cells.len() > MAX_CELLS {
        return Err(ReadError::whole(too_many_cells()));
    }
    if cells.iter().all(|cell| matches!(cell.as_ref().as_bytes(), [b'!'..=b'~'])) {
        let symbol = |cell: &str| char::from(cell.as_bytes()[0]);
        let row = |cells: &[_]| cells.iter().map(AsRef::as_ref).map(symbol).collect::<String>();
        return Ok(Board::new(cells.chunks(cols.max(1)).map(row)));
    }
    let mut labels: Vec<String> = Vec::new();
    let mut by_key = HashMap::new();
    let mut by_spelling = HashMap::new();
    let mut numbers = Vec::with_capacity(cells.len());
    for cell in cells.iter().map(AsRef::as_ref) {
        if let Some(&number) = by_spelling.get(cell) {
            numbers.push(number);
            continue;
        }
        let (row, col) = (numbers.len() / cols.max(1), numbers.len() % cols.max(1));
        let refuse = |cause: String| Err(ReadError::in_row(row, cause));
        if cell.len() > MAX_LABEL_BYTES {
            return refuse(format!(
                "the cell {} is over the limit of {MAX_LABEL_BYTES} bytes for a label",
                quote(cell)
            ));
        }
        if cell.contains(char::REPLACEMENT_CHARACTER) {
            return refuse(not_utf8());
        }
        if ["...", "…"].contains(&cell) {
            return refuse("the table was shortened with \"...\": print all of it".to_owned());
        }
        if is_missing_value(cell) {
            let place = format!("the {} cell of the {} row", ordinal(col), ordinal(row));
            return refuse(format!("{place} is {}, a missing value: write . for a blank cell", quote(cell)));
        }
        let label = tidy(cell);
        let number = *by_key.entry(key(&label)).or_insert(labels.len());
        if number == labels.len() {
            labels.push(label);
        } else if single(&label).is_some() {
            labels[number] = label;
        } else if label != labels[number] && label.to_lowercase() == labels[number].to_lowercase() {
            labels[number] = label.to_lowercase();
        }
        // One label more than the colors may be the blank.
        if labels.len() > MAX_COLORS + 1 {
            return Err(ReadError::whole(PuzzleError::TooManyColors));
        }
        by_spelling.insert(cell, number);
        numbers.push(number);
    }
    let symbols = symbols(&labels);
    let row = |numbers: &[usize]| numbers.iter().map(|&number| symbols[number]).collect::<String>();
    let mut board = Board::new(numbers.chunks(cols.max(1)).map(row));
    for (label, symbol) in labels.into_iter().zip(symbols) {
        if single(&label) != Some(symbol) {
            let shade = code_shade(&label);
            board.palette.insert(symbol, Swatch::new(Some(label), shade));
        }
    }
    Ok(board)
}

/// Rows of characters as a person sees them. One that takes several code points becomes a label.
pub(crate) fn packed(rows: &[Cells]) -> Result<Board, ReadError> {
    match rows.iter().flatten().all(|cell| single(cell).is_some()) {
        true => Ok(Board::new(rows.iter().map(|row| row.concat()))),
        false => board(&rows.concat(), rows[0].len()),
    }
}

/// The first row whose width is not the most common one, and that width.
pub(crate) fn odd_row<T>(rows: &[Vec<T>]) -> Option<(usize, usize)> {
    if rows.iter().all(|row| row.len() == rows[0].len()) {
        return None;
    }
    let mut counts = HashMap::<usize, usize>::new();
    rows.iter().for_each(|row| *counts.entry(row.len()).or_default() += 1);
    let expected = rows.iter().rev().map(Vec::len).max_by_key(|cells| counts[cells])?;
    Some((rows.iter().position(|row| row.len() != expected)?, expected))
}

pub(crate) fn too_many_cells() -> String {
    format!("the board has more than {MAX_CELLS} cells, which is the limit")
}

/// The label without what its writer could not see, and without the `.0` that numeric tools add.
fn tidy(cell: &str) -> String {
    let label = visible(cell).split_whitespace().collect::<Vec<_>>().join(" ");
    match label.parse::<f64>() {
        Ok(number) if label.contains(['.', '+']) && number.fract() == 0.0 && number.abs() < 1e9 => number.to_string(),
        _ => label,
    }
}

/// What two spellings of one color share.
pub(crate) fn key(label: &str) -> String {
    if label.is_ascii() { label_key(label) } else { label_key(&visible(label).nfkc().collect::<String>()) }
}

pub(crate) fn single(label: &str) -> Option<char> {
    let mut symbols = label.chars();
    symbols.next().filter(|_| symbols.next().is_none())
}

/// A character for each label: itself, its digit in base 36, one of its letters, or the first that is free.
///
/// A digit never stands for anything but its own number.
fn symbols(labels: &[String]) -> Vec<char> {
    let mut symbols: Vec<Option<char>> =
        labels.iter().map(|label| single(label).filter(|&symbol| !is_unprintable(symbol))).collect();
    for (at, label) in labels.iter().enumerate() {
        let digit = label.parse().ok().and_then(|number| char::from_digit(number, 36));
        symbols[at] = symbols[at].or(digit.filter(|&digit| !symbols.contains(&Some(digit))));
    }
    for (at, label) in labels.iter().enumerate() {
        let word = if code_shade(label).is_some() { String::new() } else { label.to_lowercase() };
        let letters = word.chars().filter(char::is_ascii_lowercase);
        let mut spare = letters.chain('a'..='z').chain('A'..='Z').chain(['+', '@']).chain('α'..='ω');
        symbols[at] = symbols[at].or_else(|| spare.find(|&symbol| !symbols.contains(&Some(symbol))));
    }
    symbols.into_iter().map(|symbol| symbol.unwrap_or(BLANK)).collect()
}
