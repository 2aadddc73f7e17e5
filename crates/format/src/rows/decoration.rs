//! Strips what is drawn around cells: rules, frames, bullets, brackets and the labels of rows.

use std::borrow::Cow;

use crate::Format;
use crate::cells::{Separator, in_ascii, trim_separators, unquote};
use crate::lines::Line;
use floodq_common::Doubt;

use super::headings::counts;

/// A row with nothing around it.
#[derive(Debug)]
pub(super) struct Row<'a> {
    pub line: u64,
    pub text: Cow<'a, str>,
}

#[derive(Debug)]
pub(super) struct Bare<'a> {
    pub rows: Vec<Row<'a>>,
    /// Whether the rows were numbered, and the first was not. It then holds the columns' headings.
    pub has_headings: bool,
    pub doubt: Option<Doubt>,
}

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

pub(super) fn strip(lines: &[Line]) -> Bare<'_> {
    let rows = lines.iter().map(|line| Row { line: line.number, text: in_ascii(&line.text) }).collect();
    let mut bare = Bare { rows, has_headings: false, doubt: None };
    // Where every character is a symbol, none can be told from a color.
    if lines.iter().any(|line| line.text.contains(is_color_like)) {
        bare.drop_rules();
        bare.strip_sides();
        if bare.strip_row_labels() {
            bare.strip_sides();
        }
        bare.strip_brackets();
    }
    bare
}

fn is_box_drawing(symbol: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&symbol)
}

fn is_color_like(symbol: char) -> bool {
    symbol.is_alphanumeric() || !(symbol.is_ascii() || symbol.is_whitespace() || is_box_drawing(symbol))
}

/// Whether `text` is a drawn line, an empty row of a Markdown table, or a bracket on a line of its own.
pub(crate) fn is_rule(text: &str) -> bool {
    let only = |symbols: &str| text.chars().all(|symbol| symbols.contains(symbol) || is_box_drawing(symbol));
    let has_stroke = || ["--", "==", "__", "**", "~~", "-+", "-|", "-:"].iter().any(|stroke| text.contains(stroke));
    only("| []{}(),;") || (only("+-=|_*~:'/\\ ") && has_stroke())
}

impl Bare<'_> {
    fn edit(&mut self, skip: usize, edit: impl Fn(&str) -> String) {
        self.rows.iter_mut().skip(skip).for_each(|row| row.text = edit(&row.text).trim().to_owned().into());
    }

    fn drop_rules(&mut self) {
        let Some(rule) = self.rows.iter().find(|row| is_rule(&row.text)) else { return };
        let cells: Vec<&str> = self.rows.iter().map(|row| &*row.text).filter(|text| !is_rule(text)).collect();
        let width = rule.text.chars().count();
        // Among packed rows of its own width it may be a row, of colors that are symbols.
        let may_be_row = cells.iter().all(|text| text.chars().count() == width && !text.contains(' '));
        let is_cell = |symbol| cells.iter().any(|text| text.chars().take(width - 1).skip(1).any(|cell| cell == symbol));
        if may_be_row && rule.text.chars().take(8).all(is_cell) && !rule.text.contains('|') {
            return;
        }
        let first = self.rows.iter().position(|row| !is_rule(&row.text)).unwrap_or(0);
        let last = self.rows.iter().rposition(|row| !is_rule(&row.text)).unwrap_or(0);
        let inner: Vec<usize> = (first..last).filter(|&at| is_rule(&self.rows[at].text)).collect();
        // A drawn table has a line under its headings, or under every row.
        let is_drawn = inner == [first + 1] || inner.len() + 1 >= cells.len();
        if let Some(&at) = inner.last()
            && (!is_drawn || may_be_row && cells.iter().any(|text| text.starts_with(is_color_like)))
        {
            let message =
                format!("line {} was skipped as a drawn line, but may be a row or part two boards", self.rows[at].line);
            let doubt = Doubt::blocking("boundary", message);
            self.doubt =
                Some(doubt.with_cures("remove it or put an empty line there, or for a row use", Format::Native.cure()));
        }
        self.rows.retain(|row| !is_rule(&row.text));
    }

    /// A symbol that starts or ends every row is a frame or a bullet, unless it is also a cell.
    fn strip_sides(&mut self) {
        let skip = usize::from(self.has_headings);
        let is_side = |rows: &[Row], symbol: char, rest: fn(&str, char) -> Option<&str>| {
            let is_apart = |rest: &str| match symbol {
                '|' => true,
                // A full stop after a list of colors.
                '.' => rest.contains(", ") && rest.ends_with(char::is_alphabetic),
                _ => rest.trim() != rest || !rest.trim_matches(symbol).contains(symbol) && rest.len() > 1,
            };
            rows.len() > 1 && rows.iter().all(|row| rest(&row.text, symbol).is_some_and(is_apart))
        };
        let Some(first) = self.rows.get(skip).map(|row| &row.text) else { return };
        let is_negative =
            first.strip_prefix('-').is_some_and(|rest| rest.starts_with(|digit: char| digit.is_ascii_digit()));
        let (left, right) = (first.chars().next(), first.chars().next_back());
        if let Some(symbol) = left.filter(|&symbol| "|*+->".contains(symbol) && !is_negative)
            && is_side(&self.rows[skip..], symbol, |text, symbol| text.strip_prefix(symbol))
        {
            self.edit(skip, |text| text[1..].to_owned());
        }
        if let Some(symbol) = right.filter(|&symbol| "|*+\\.".contains(symbol))
            && is_side(&self.rows[skip..], symbol, |text, symbol| text.strip_suffix(symbol))
        {
            // TeX ends a row with two backslashes.
            self.edit(skip, |text| text[..text.len() - 1].trim_end_matches('\\').to_owned());
        }
        // A spreadsheet, or a list of strings, quotes a whole row.
        let is_quoted = |row: &Row| {
            let inside = unquote(trim_separators(&row.text));
            inside.len() < trim_separators(&row.text).len() && !inside.contains(['"', '\'', '”', '’'])
        };
        if self.rows.iter().all(is_quoted)
            && !self.rows.iter().all(|row| floodq_common::colors::is_color_name(unquote(&row.text)))
        {
            self.edit(0, |text| unquote(trim_separators(text)).to_owned());
        }
    }

    /// Strips labels such as `1:` and `Row 1`, if they count the rows. A first line without one may be headings.
    fn strip_row_labels(&mut self) -> bool {
        let skip = usize::from(self.rows.first().is_some_and(|row| row_label(&row.text).is_none()));
        let labels: Option<Vec<&str>> = self.rows.iter().skip(skip).map(|row| Some(row_label(&row.text)?.0)).collect();
        if !labels.is_some_and(|labels| labels.len() >= 2 && counts(&labels)) {
            return false;
        }
        self.edit(skip, |text| row_label(text).map_or(text, |label| label.1).to_owned());
        self.has_headings = skip == 1;
        true
    }

    /// Brackets that every row has alike, as in `[R][G]` or `{0, 1},`, only group its cells.
    fn strip_brackets(&mut self) {
        let skip = usize::from(self.has_headings);
        let groups = |row: &Row| {
            let text = trim_separators(&row.text);
            let is_enclosed = text.starts_with(OPENING) && text.ends_with(CLOSING);
            is_enclosed.then(|| text.trim_start_matches(OPENING).matches(OPENING).count())
        };
        let Some(inner) = self.rows.get(skip).and_then(groups) else { return };
        // Each of several groups with commas is one color, as red, green and blue.
        let are_shades =
            inner > 0 && self.rows[skip].text.split(CLOSING).next().is_some_and(|group| group.contains(','));
        if !are_shades && self.rows.iter().skip(skip).all(|row| groups(row) == Some(inner)) {
            self.edit(skip, |text| text.replace(OPENING, " ").replace(CLOSING, " "));
        }
    }
}

/// The label that `text` starts with, and the cells after it. A label that is set off just as a cell is does not count.
fn row_label(text: &str) -> Option<(&str, &str)> {
    let word = text.find(|symbol: char| !symbol.is_alphabetic())?;
    let number = if word == 0 {
        text
    } else {
        text[word..].strip_prefix([' ', '_', '#']).filter(|_| word > 1).unwrap_or(&text[word..])
    };
    let digits = number.find(|symbol: char| !symbol.is_ascii_digit())?;
    let (label, rest) = match (word, digits) {
        (1, 0) => text.split_at(1),
        (_, 0) => return None,
        _ => number.split_at(digits),
    };
    let marks = [":", ")", ". ", "|", "->", "=", "- ", ",", ";"];
    let mark = marks.into_iter().find(|mark| rest.trim_start().starts_with(mark));
    let cells = rest.trim_start()[mark.map_or(0, str::len)..].trim_start();
    let is_set_off = match mark {
        Some(mark) => !cells.trim_end_matches(mark).contains(mark),
        None => {
            rest.starts_with(char::is_whitespace)
                && !Separator::Spaces.is_in(&cells.replace(", ", ",").replace(" | ", "|"))
        }
    };
    // What follows may be the second cell of two.
    let is_one_cell = || cells.chars().count() < 3 || floodq_common::colors::is_color_name(cells);
    let is_named = word > 1 && text[..word].eq_ignore_ascii_case("row") && !cells.is_empty();
    (is_named || is_set_off && !is_one_cell()).then_some((label, cells))
}
