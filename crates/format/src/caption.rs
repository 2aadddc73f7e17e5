//! Captions, which are titles, headings and footers: tells them from rows of cells, and harmless ones from instructions.

use std::collections::HashSet;

use super::cells::{self, Separator, trim_separators, unquote};
use super::error::quote;
use super::labels::key;
use super::lines::Line;
use super::{Format, ReadError};
use floodq_common::colors::is_color_name;
use floodq_common::{Board, Cure, Doubt};

const MAX_BYTES: usize = 1000;

/// A caption of more words is a sentence, which may say anything.
const MAX_TITLE_WORDS: usize = 8;

/// Words that tell how to play, though not by which setting.
const INSTRUCTION_WORDS: &str = "any connected current into player right";

/// With a number after it, each of these opens a board.
const HEADING_WORDS: &str =
    "board case day example game grid instance level map problem puzzle round sample stage test";

/// The note that `line` was skipped, or a blocking doubt if it may say something about the game.
pub(crate) fn doubt(line: &Line) -> Doubt {
    let skipped = format!("line {}, {}, was skipped", line.number, quote(trim_separators(&line.text)));
    let words: Vec<&str> = bare(&line.text).split_whitespace().filter(|word| !is_link(word)).collect();
    let text = words.join(" ");
    let mut fields = Board::fields_hinted_by(&text);
    if has_coordinates(&text) && !fields.contains(&"start") {
        fields.push("start");
    }
    if tokens(&text).next_back().is_some_and(is_color_name) && !fields.contains(&"target") {
        fields.push("target");
    }
    let instructs =
        tokens(&text).any(|token| INSTRUCTION_WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(token)));
    let is_title = !instructs
        && words.len() <= MAX_TITLE_WORDS
        && !text.contains(['=', '<', '>', '\\'])
        && !fields.contains(&"rows");
    match (is_title, fields.is_empty()) {
        (true, true) => Doubt::note("title", format!("{skipped} as a title")),
        (true, false) => Doubt::blocking("instruction", format!("{skipped}, and may be about the game"))
            .with_cures("start it with # if it is not, or give", fields.into_iter().map(Cure::ask)),
        (false, _) => {
            Doubt::blocking("instruction", format!("{skipped}, and is no title: start it with # if it is a comment"))
        }
    }
}

/// Whether `text` has a pair such as `2,3`.
fn has_coordinates(text: &str) -> bool {
    let is_small = |number: Option<&str>| number.is_some_and(|number| number.len() < 3 && number.parse::<u8>().is_ok());
    text.match_indices(',')
        .any(|(at, _)| is_small(tokens(&text[..at]).next_back()) && is_small(tokens(&text[at..]).next()))
}

pub(crate) fn refuse(line: u64, text: &str) -> ReadError {
    let cause = format!("{} is text, not a row of cells (a comment starts with #)", quote(text));
    ReadError::at(line, cause).with_cure("if its words are colors", Format::Table.cure()).foreign()
}

/// `text` without the quotes and strokes around it, as in `== Level 1 ==`.
fn bare(text: &str) -> &str {
    unquote(trim_separators(text)).trim_matches(|symbol: char| is_stroke(symbol) || "#[ ".contains(symbol))
}

fn tokens(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|symbol: char| !symbol.is_alphanumeric()).filter(|token| !token.is_empty())
}

fn is_stroke(symbol: char) -> bool {
    "-=_*~─━═—".contains(symbol)
}

/// The symbol that `text` repeats, if it is a ruled line such as `---` or `= = =`.
pub(crate) fn ruled_with(text: &str) -> Option<char> {
    let stroke = text.chars().next().filter(|&symbol| is_stroke(symbol))?;
    let text = trim_separators(text);
    (text.chars().all(|symbol| symbol == stroke || symbol == ' ') && text.matches(stroke).count() > 2).then_some(stroke)
}

fn is_link(word: &str) -> bool {
    ["https://", "http://", "www."].iter().any(|start| word.starts_with(start))
}

/// Whether `text` is like `2026-04-10` or `10/4/2026`.
pub(crate) fn is_date(text: &str) -> bool {
    let digits = |part: &str| if part.bytes().all(|byte| byte.is_ascii_digit()) { part.len() } else { 0 };
    text.len() <= 10
        && matches!(Vec::from_iter(text.split(['-', '/', '.']).map(digits))[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4])
}

/// Whether `text` starts like `Level 2` or `Case #3:`, or is like `4)`.
pub(crate) fn is_heading(text: &str) -> bool {
    let text = bare(text);
    if text.strip_suffix([')', ']', ':']).is_some_and(|number| number.parse::<u16>().is_ok()) {
        return true;
    }
    let (word, rest) = text.split_at(text.bytes().take(9).take_while(u8::is_ascii_alphabetic).count());
    word.len() > 2
        && rest.trim_start_matches([' ', '#', '_', '-']).starts_with(|digit: char| digit.is_ascii_digit())
        && HEADING_WORDS.split(' ').any(|heading| heading.eq_ignore_ascii_case(word))
}

/// Whether two captions differ just in a number, as `World 1` and `World 2` do. `Part 2` goes on with the same board.
pub(crate) fn are_numbered_alike(one: &str, other: &str) -> bool {
    let words = |text: &str| text.replace(|digit: char| digit.is_ascii_digit(), "").to_lowercase();
    one != other && words(one) == words(other) && !["part", "row", "line"].iter().any(|part| words(one).contains(part))
}

/// Whether `text` is a caption or a ruled line, as far as one line can show.
pub(crate) fn is_break(text: &str) -> bool {
    ruled_with(text).is_some() || is_caption(text, &[])
}

/// Whether a cell is a word that names no color.
pub(crate) fn is_word(cell: &str) -> bool {
    let letters = cell.chars().filter(|symbol| symbol.is_alphabetic()).count();
    letters >= 2 && (cell.len() < 25 || cell.contains([' ', '/'])) && !is_color_name(cell)
}

fn is_capitalized(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.len() > 2 && word.chars().skip(1).all(char::is_lowercase)
}

/// A quick test that spares nearly every row the cost of [`is_caption`].
pub(crate) fn may_be_caption(line: &Line, row: &Line) -> bool {
    let text = &line.text;
    if line.is_plain {
        return text.len() < 25 && (text.len() != row.text.len() || is_capitalized(text) || is_heading(text));
    }
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    text.as_bytes().windows(2).any(|pair| pair.iter().all(is_letter))
        || is_date(trim_separators(text))
        || is_heading(text)
}

/// Whether `text` reads as a caption with no rows to compare it to.
fn is_prose(text: &str) -> bool {
    if !text.contains([' ', '\t', ',', ';', ':', '=']) {
        let letters: HashSet<char> = text.chars().skip(1).collect();
        return is_capitalized(text) && text.len() <= 16 && letters.len() >= 3 && 3 * letters.len() >= 2 * text.len();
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
    let words = distinct.iter().filter(|cell| is_word(cell)).count();
    words > distinct.iter().filter(|cell| is_color_name(cell)).count()
        && 3 * words >= distinct.len()
        && 3 * distinct.len() > 2 * cells.len()
}

/// Whether `line` is a caption, and not one more of these `rows`, with or without a mistake in it.
pub(crate) fn is_caption(line: &str, rows: &[&str]) -> bool {
    let text = bare(line);
    if text.len() > MAX_BYTES || text.is_empty() || super::one_per_line::Named::of(line).is_some() {
        return false;
    }
    let announces = text.strip_suffix(':').is_some_and(|word| is_word(word) && word.chars().all(char::is_alphabetic));
    if is_link(text) || is_date(text) || (announces && rows.iter().all(|row| !row.contains(&text[..text.len() - 1]))) {
        return true;
    }
    let Some(&row) = rows.first() else {
        return is_heading(text) || (is_prose(text) && super::spacing::rows_in(line).is_none());
    };
    // Most lines of a table start and end with labels that the rows beside them have.
    let is_seen = |token: Option<&str>| token.is_some_and(|token| rows.iter().any(|row| row.contains(token)));
    if !is_heading(text) && is_seen(tokens(text).next()) && is_seen(tokens(text).next_back()) {
        return false;
    }
    let row = &*cells::in_ascii(row);
    let (separator, width) = (Separator::of(row), cells::count(row));
    let are_letters =
        separator.split(row).iter().all(|cell| cell.chars().nth(1).is_none() || separator == Separator::Packed);
    let sample = rows.concat();
    let mut unspaced = text.chars().filter(|symbol| !symbol.is_whitespace() && *symbol != ',').collect::<String>();
    unspaced.retain(|symbol| !cells::is_invisible(symbol));
    if are_letters && unspaced.split(|symbol| !sample.contains(symbol)).any(|run| run.chars().count() >= width.max(3)) {
        return false;
    }
    if is_heading(text) {
        return true;
    }
    // Rows may also be packed inside other syntax.
    let is_like =
        |token: &str, seen: &str| token.len() == seen.len() && token.chars().all(|symbol| sample.contains(symbol));
    if !are_letters
        && tokens(text)
            .any(|token| token.len() > 3 && tokens(row).any(|seen| !is_color_name(seen) && is_like(token, seen)))
    {
        return false;
    }
    let symbols: HashSet<char> = sample.to_lowercase().chars().collect();
    let labels: HashSet<String> = rows.iter().flat_map(|row| tokens(row)).map(str::to_lowercase).collect();
    let new_letters = |word: &str| {
        let letters: HashSet<char> = word.to_lowercase().chars().filter(|letter| letter.is_alphabetic()).collect();
        (letters.difference(&symbols).count(), letters.len())
    };
    let is_label = |token: &str| labels.contains(&token.to_lowercase()) || (!are_letters && is_color_name(token));
    let is_foreign = |token: &str| {
        let (new, all) = new_letters(token);
        !is_label(token) && if are_letters { new >= 2 } else { all >= 2 }
    };
    let count = |is_counted: &dyn Fn(&str) -> bool| tokens(text).filter(|token| is_counted(token)).count();
    let (foreign, all) = (count(&is_foreign), count(&|_| true));
    if separator == Separator::Packed && text.chars().all(char::is_alphanumeric) {
        // One word may be a damaged row. Among many colors, no letter is a surprise.
        let (new, letters) = new_letters(text);
        let is_as_wide = text.chars().count() == width;
        return symbols.len() <= 12
            && match is_capitalized(text) {
                true => new >= 2 + usize::from(is_as_wide) && 2 * new >= letters,
                false => !is_as_wide && text.len() > 3 && new >= 3 && 4 * new >= 3 * letters,
            };
    }
    // A line that fits the table is a row, or the headings of its columns.
    let cells = separator.split(line);
    let is_sentence = 2 * foreign >= all
        && if width == 1 { all > 1 } else { separator == Separator::Spaces && are_letters && width > 3 };
    let fits = cells.len() == width || (cells.len() + 1 == width && super::rows::counts(&cells));
    foreign > 0
        && (all > 1 || is_capitalized(text) || text.len() > 3 && text.chars().all(char::is_alphanumeric))
        && foreign >= count(&is_label)
        && (separator == Separator::Packed || !fits || is_sentence && !super::rows::counts(&cells))
}
