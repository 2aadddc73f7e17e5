//! Drops the rows and columns of a table that are surely no part of the board: headings, row numbers and margins.

use std::collections::HashSet;

use crate::caption::is_word;
use crate::cells::{Alphabet, Cells};
use crate::labels::single;

/// Whether `labels` count from 0, 1 or A, up or down, with or without one word before each number.
pub(crate) fn counts(labels: &[impl AsRef<str>]) -> bool {
    let place = |label: &str| match single(label) {
        Some(letter) if letter.is_ascii_alphabetic() => Some(usize::from(letter as u8 & 0x1f)),
        _ => label
            .trim_start_matches(|symbol: char| !symbol.is_ascii_digit() && symbol != '-')
            .trim_end_matches([':', '.', ',', ']'])
            .parse()
            .ok(),
    };
    let is_run = |places: &mut dyn Iterator<Item = Option<usize>>| match places.next() {
        Some(Some(first @ (0 | 1))) => places.zip(first + 1..).all(|(place, next)| place == Some(next)),
        _ => false,
    };
    let places = || labels.iter().map(|label| place(label.as_ref()));
    labels.len() >= 2 && (is_run(&mut places()) || is_run(&mut places().rev()))
}

/// Whether `labels` count, and cannot be `cells`: they are in another alphabet, or many and mostly no colors.
fn is_numbering<'a>(labels: &[impl AsRef<str>], cells: impl Iterator<Item = &'a str>) -> bool {
    if labels.len() < 3 || !counts(labels) {
        return false;
    }
    let colors: HashSet<&str> = cells.collect();
    let alphabet = Alphabet::of(labels[1].as_ref());
    let foreign = labels.iter().filter(|label| !colors.contains(label.as_ref())).count();
    let is_long = labels.len() >= 5 && foreign >= 3 && colors.len() <= 10;
    is_long || colors.iter().all(|color| Alphabet::of(color) != alphabet)
}

/// Drops the empty columns at the left.
pub(super) fn drop_margin(rows: &mut [Cells]) {
    let margin = rows.iter().map(|row| row.iter().take_while(|cell| cell.is_empty()).count()).min().unwrap_or(0);
    rows.iter_mut().filter(|_| margin > 0).for_each(|row| drop(row.drain(..margin)));
}

/// Drops the row numbers and the headings, and says whether there were headings.
///
/// With `has_row_labels`, the row numbers were set off from the cells, and are gone already.
pub(super) fn drop_headings(rows: &mut Vec<Cells>, has_row_labels: bool) -> bool {
    let [first, rest @ ..] = &rows[..] else { return false };
    if rest.len() < 2 || rest.iter().any(Vec::is_empty) {
        return false;
    }
    let width = rest[0].len();
    let has_corner =
        first.len() == width && (first[0].is_empty() || is_word(&first[0]) || first[0].contains(['/', '\\']));
    let is_framed = match has_corner {
        true => counts(&first[1..]) && !counts(first) && (width > 3 || first[0].is_empty()),
        // On a tiny board with a cell missing, a few cells count up by chance.
        false => first.len() + 1 == width && width > 3 && counts(first),
    } && counts(&Vec::from_iter(rest.iter().map(|row| &*row[0])));
    let has_headings = is_framed
        || (has_row_labels && counts(&first[first.len().saturating_sub(width)..]))
        || (first.len() == width && is_numbering(first, rest.iter().flatten().map(AsRef::as_ref)));
    if has_headings {
        rows.remove(0);
    }
    // Most first columns are ruled out by two cells, before any is copied.
    let may_count = width > 2 && rows[0].first() != rows[1].first();
    let cells = rows.iter().flat_map(|row| row.iter().skip(1)).map(AsRef::as_ref);
    if is_framed
        || (may_count
            && rows.iter().all(|row| !row.is_empty())
            && is_numbering(&Vec::from_iter(rows.iter().map(|row| &*row[0])), cells))
    {
        rows.iter_mut().for_each(|row| drop(row.remove(0)));
    }
    has_headings
}
