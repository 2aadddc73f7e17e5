//! Finds the rows and columns of a table that are no part of the board: headings, row numbers and a legend.

use std::collections::HashSet;

use crate::cells::Cells;
use crate::error::quote;
use crate::labels::{key, single};
use crate::title::is_word;

/// Whether `labels` count from 0, 1 or A, up or down, with or without one word before each number.
pub(super) fn counts(labels: &[impl AsRef<str>]) -> bool {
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

/// How many of `labels` occur nowhere in `cells`.
fn foreign<'a>(labels: &[impl AsRef<str>], cells: impl Iterator<Item = &'a [std::borrow::Cow<'a, str>]>) -> usize {
    let spellings: HashSet<&str> = cells.flatten().map(AsRef::as_ref).collect();
    let known: HashSet<String> = spellings.into_iter().map(key).collect();
    labels.iter().filter(|label| !known.contains(&key(label.as_ref()))).count()
}

/// Whether labels that count are too unlikely as cells: they are many, or several are colors of their own.
fn is_numbering(length: usize, foreign: usize) -> bool {
    length >= 7 || (length >= 3 && foreign >= 2) || (length >= 4 && foreign >= 1)
}

/// A table's cells, and the line of each row.
pub(super) struct Grid<'a, 'b> {
    pub cells: &'b mut Vec<Cells<'a>>,
    pub lines: &'b mut Vec<u64>,
}

impl Grid<'_, '_> {
    /// Drops the headings and row numbers. The result is a doubt, where they could have been cells.
    pub fn drop_headings(&mut self, has_row_labels: bool) -> Option<String> {
        // A chessboard has its headings at the bottom.
        if let [first, .., above, last] = &self.cells[..]
            && (1..=2).contains(&above.len().wrapping_sub(last.len()))
            && first.len() == above.len()
            && last.len() > 2
            && counts(last)
            && counts(&self.cells[..self.cells.len() - 1].iter().filter_map(|row| row.first()).collect::<Vec<_>>())
        {
            self.cells.pop();
            self.lines.pop();
            self.drop_first_column();
            return None;
        }
        let [first, rest @ ..] = &self.cells[..] else { return None };
        if rest.len() < 2 || rest.iter().any(Vec::is_empty) {
            return None;
        }
        let (line, width) = (self.lines[0], rest[0].len());
        let numbers: Vec<&str> = rest.iter().map(|row| &*row[0]).collect();
        let headings = if first.len() == width { &first[1..] } else { &first[..] };
        let is_empty_corner = first.len() == width && first[0].is_empty();
        let is_word_corner =
            first.len() == width && (is_word(&first[0]) || first[0].contains(['/', '\\'])) && !counts(first);
        // On a tiny board, a few cells count up by chance.
        let is_telling = || width > 3 || foreign(&numbers, rest.iter().map(|row| &row[1..])) == numbers.len();
        let are_headings = match is_empty_corner {
            true => counts(headings) || are_words(headings, rest),
            false => (first.len() + 1 == width || is_word_corner) && counts(headings) && is_telling(),
        };
        if are_headings && counts(&numbers) {
            self.drop_first_row();
            self.drop_first_column();
            return None;
        }
        let headings = &first[first.len().saturating_sub(width)..];
        if has_row_labels && (counts(headings) || are_words(headings, rest)) {
            self.drop_first_row();
            return None;
        }
        let is_heading = first.len() == width
            && match counts(first) {
                true => is_numbering(width, foreign(first, rest.iter().map(Vec::as_slice))),
                false => {
                    are_words(first, rest) || counts(&first[1..]) && counts(&numbers) && width > 3 && rest.len() > 2
                }
            };
        if is_heading {
            self.drop_first_row();
        }
        let numbers: Vec<&str> = self.cells.iter().filter_map(|row| row.first().map(AsRef::as_ref)).collect();
        let (mut is_numbered, mut is_sure) =
            (width > 2 && numbers.len() == self.cells.len() && counts(&numbers), false);
        if is_numbered {
            let foreign = foreign(
                &numbers,
                self.cells
                    .iter()
                    .map(|row| &row[1..row.len() - usize::from(row.len() > 1 && row.last() == row.first())]),
            );
            (is_numbered, is_sure) = (
                is_numbering(numbers.len(), foreign) || is_heading && (foreign > 0 || numbers.len() > 4),
                foreign == numbers.len(),
            );
        }
        if is_numbered {
            self.drop_first_column();
        }
        match (is_heading, is_numbered) {
            (true, true) => Some(format!("line {line} and the first column were taken as headings and skipped")),
            (true, false) => Some(format!("line {line} was taken as column headings and skipped")),
            (false, true) if !is_sure => Some("the first column was taken as row numbers and skipped".to_owned()),
            _ => None,
        }
    }

    /// Drops the headings, and their copy under the board.
    fn drop_first_row(&mut self) {
        let headings = self.cells.remove(0);
        self.lines.remove(0);
        if self.cells.len() > 2 && headings.len() > 3 && self.cells.pop_if(|last| *last == headings).is_some() {
            self.lines.pop();
        }
    }

    /// Drops the row numbers, and their copy at the right.
    fn drop_first_column(&mut self) {
        let are_repeated =
            self.cells.len() > 3 && self.cells.iter().all(|row| row.len() > 2 && row.first() == row.last());
        for row in self.cells.iter_mut().filter(|row| !row.is_empty()) {
            row.remove(0);
            row.truncate(row.len() - usize::from(are_repeated));
        }
    }

    /// Keeps only the fullest part of a table that an empty column divides. The result is the doubt about the rest.
    pub fn drop_legend(&mut self) -> Option<String> {
        let width = self.cells.iter().map(Vec::len).max()?;
        let first = self.cells.first()?;
        if first.len() == width && first.iter().all(|cell| !cell.is_empty()) {
            return None;
        }
        let mut filled = vec![0; width];
        self.cells
            .iter()
            .flat_map(|row| row.iter().enumerate())
            .for_each(|(col, cell)| filled[col] += usize::from(!cell.is_empty()));
        let mut start = 0;
        let parts = filled.split(|&count| count == 0).map(|part| {
            start += part.len() + 1;
            (start - part.len() - 1..start - 1, part.iter().sum::<usize>())
        });
        let (kept, _) = parts
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .max_by_key(|part| part.1)
            .filter(|part| part.0.len() > 1 || filled.iter().sum::<usize>() == part.1)?;
        let mut doubt = None;
        for (row, line) in self.cells.iter_mut().zip(self.lines.iter()) {
            let beside = row.iter().enumerate().find(|(col, cell)| !kept.contains(col) && !cell.is_empty());
            if let Some((_, cell)) = beside.filter(|_| doubt.is_none()) {
                doubt = Some(format!(
                    "the cells that an empty column parts from the board were skipped, from {} on line {line}",
                    quote(cell)
                ));
            }
            row.truncate(kept.end);
            row.drain(..kept.start.min(row.len()));
        }
        doubt
    }
}

/// Whether a row is made of different words that the rows below, whose labels repeat, lack.
fn are_words(first: &[std::borrow::Cow<str>], rest: &[Cells]) -> bool {
    let words: Vec<&str> = first.iter().map(AsRef::as_ref).filter(|cell| cell.len() > 1 && is_word(cell)).collect();
    if words.len() < 2 || first.iter().map(|cell| key(cell)).collect::<HashSet<_>>().len() < first.len() {
        return false;
    }
    let labels: HashSet<_> = rest.iter().flat_map(|row| row.iter().rev().take(first.len())).collect();
    let foreign = foreign(&words, rest.iter().map(Vec::as_slice));
    2 * labels.len() <= rest.len() * first.len() && foreign >= 2 && 2 * foreign >= first.len()
}
