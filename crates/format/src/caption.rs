//! Captions (titles, headings and footers): tells them from rows of cells, and harmless ones from instructions.

use std::collections::HashSet;

use super::cells::{self, Separator, trim_separators, unquote};
use super::error::quote;
use super::labels::key;
use super::lines::Line;
use super::one_per_line::Named;
use super::rows::counts;
use super::{Format, ReadError, spacing};
use floodq_common::colors::is_color_name;
use floodq_common::{Board, Cure, Doubt};

const MAX_BYTES: usize = 1000;
const MAX_COMPARED_WORDS: usize = 32;

/// A caption of more words is a sentence, which may say anything.
const MAX_TITLE_WORDS: usize = 10;

/// Words that tell how to play, though not by which setting.
const INSTRUCTION_WORDS: &str = "any connected current into player right";

/// Words by which a phrase is known to be English, the one language whose instructions floodq can tell.
const ENGLISH_WORDS: &str = "and board by daily easy example first flood for from game good hard have here is it \
    level luck my of one our puzzle sent some that the this today try was with you your";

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
    let is_title = !has_one_of(INSTRUCTION_WORDS, &text)
        && (is_name(&text) || (is_in_latin_letters(&text) && has_one_of(ENGLISH_WORDS, &text)))
        && words.iter().filter(|word| word.contains(char::is_alphabetic)).count() <= MAX_TITLE_WORDS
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

fn has_one_of(words: &str, text: &str) -> bool {
    tokens(text).any(|token| words.split_whitespace().any(|word| word.eq_ignore_ascii_case(token)))
}

/// Whether `text` is too short to say how to play, in whatever language, or is capitalized as a name is.
fn is_name(text: &str) -> bool {
    let words = || tokens(text).filter(|token| token.contains(char::is_alphabetic));
    if is_in_latin_letters(text) {
        words().count() <= 2 || !words().any(|word| word.starts_with(char::is_lowercase))
    } else {
        // Some scripts have no spaces, so one word may be a sentence. A number shows a heading.
        words().count() == 1 && text.contains(|digit: char| digit.is_ascii_digit())
    }
}

fn is_in_latin_letters(text: &str) -> bool {
    text.chars().all(|symbol| !symbol.is_alphabetic() || symbol < '\u{250}')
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

/// Whether `text` starts like `Level 2` or `Case #3:`, or is like `4)` or `-- 4 --`.
pub(crate) fn is_heading(text: &str) -> bool {
    let is_ruled = text.chars().take(2).all(is_stroke) && text.ends_with(is_stroke) && text.contains(' ');
    let text = bare(text);
    if text
        .strip_suffix([')', ']', ':'])
        .or(is_ruled.then_some(text))
        .is_some_and(|number| number.parse::<u16>().is_ok())
    {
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
        return text.len() < 25
            && match text.as_bytes() {
                _ if text.len() != row.text.len() => true,
                [b'A'..=b'Z', b'a'..=b'z', ..] if is_capitalized(text) => true,
                [b'A'..=b'z', b'A'..=b'z', b'A'..=b'z', .., b'0'..=b'9'] => is_heading(text),
                _ => false,
            };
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
    if text.len() > MAX_BYTES || text.is_empty() || Named::of(line).is_some() {
        return false;
    }
    let announces = text.strip_suffix(':').is_some_and(|word| is_word(word) && word.chars().all(char::is_alphabetic));
    if is_link(text) || is_date(text) || (announces && rows.iter().all(|row| !row.contains(&text[..text.len() - 1]))) {
        return true;
    }
    if rows.is_empty() {
        return is_heading(line) || (is_prose(text) && spacing::rows_in(line).is_none());
    }
    // Most lines of a table start and end with labels that the rows beside them have.
    let is_seen = |token: Option<&str>| token.is_some_and(|token| rows.iter().any(|row| row.contains(token)));
    if !is_heading(line) && is_seen(tokens(text).next()) && is_seen(tokens(text).next_back()) {
        return false;
    }
    let sample = Sample::of(rows);
    match sample.separator {
        _ if sample.has_row_in(text) => false,
        _ if is_heading(line) => true,
        Separator::Packed if text.chars().all(char::is_alphanumeric) => sample.is_foreign_word(text),
        _ => sample.is_foreign_text(text) && !sample.fits(line),
    }
}

/// What a few rows are like.
struct Sample {
    text: String,
    separator: Separator,
    width: usize,
    /// Whether each cell is one character.
    has_letters: bool,
}

impl Sample {
    fn of(rows: &[&str]) -> Self {
        let row = cells::in_ascii(rows[0]);
        let separator = Separator::of(&row);
        let cells = separator.split(&row);
        let has_letters = separator == Separator::Packed || cells.iter().all(|cell| cell.chars().nth(1).is_none());
        Self { text: rows.join("\n"), separator, width: cells.len(), has_letters }
    }

    /// Whether `text` holds a row's worth of cells, as the first line of a chat message may.
    fn has_row_in(&self, text: &str) -> bool {
        let is_new = |symbol: char| !self.text.contains(symbol);
        if self.has_letters {
            let packed =
                text.replace(|symbol: char| symbol.is_whitespace() || symbol == ',' || cells::is_invisible(symbol), "");
            return packed.split(is_new).any(|run| run.chars().count() >= self.width.max(3));
        }
        // The rows may be packed inside other syntax.
        let is_as_long = |token: &str| tokens(&self.text).any(|seen| seen.len() == token.len() && !is_color_name(seen));
        tokens(text).any(|token| token.len() > 3 && !token.contains(is_new) && is_as_long(token))
    }

    /// How many of the different letters of `word` the rows lack, and how many it has in all.
    fn new_letters(&self, word: &str) -> (usize, usize) {
        let letters: HashSet<char> = word.to_lowercase().chars().filter(|letter| letter.is_alphabetic()).collect();
        let text = self.text.to_lowercase();
        (letters.iter().filter(|&&letter| !text.contains(letter)).count(), letters.len())
    }

    /// Whether `word` is too unlike packed rows to be a damaged one. Among many colors, no letter is a surprise.
    fn is_foreign_word(&self, word: &str) -> bool {
        let (new, letters) = self.new_letters(word);
        let is_as_wide = word.chars().count() == self.width;
        let has_few_colors = self.text.chars().collect::<HashSet<_>>().len() <= 12;
        has_few_colors
            && match is_capitalized(word) {
                true => new >= 2 + usize::from(is_as_wide) && 2 * new >= letters,
                false => !is_as_wide && word.len() > 3 && new >= 3 && 4 * new >= 3 * letters,
            }
    }

    fn is_label(&self, token: &str) -> bool {
        tokens(&self.text).any(|label| label.eq_ignore_ascii_case(token)) || (!self.has_letters && is_color_name(token))
    }

    fn foreign_words(&self, text: &str) -> usize {
        let is_foreign = |token: &&str| {
            let (new, letters) = self.new_letters(token);
            !self.is_label(token) && if self.has_letters { new >= 2 } else { letters >= 2 }
        };
        tokens(text).take(MAX_COMPARED_WORDS).filter(is_foreign).count()
    }

    /// Whether `text` has at least as many words that the rows lack as it has cells.
    fn is_foreign_text(&self, text: &str) -> bool {
        let labels = tokens(text).take(MAX_COMPARED_WORDS).filter(|token| self.is_label(token)).count();
        let is_whole_word = is_capitalized(text) || (text.len() > 3 && text.chars().all(char::is_alphanumeric));
        (is_whole_word || tokens(text).count() > 1) && self.foreign_words(text) >= labels.max(1)
    }

    /// Whether `line` fits the table, as a row or as the headings of its columns.
    fn fits(&self, line: &str) -> bool {
        let cells = self.separator.split(line);
        if counts(&cells) {
            return cells.len() == self.width || cells.len() + 1 == self.width;
        }
        // A title may happen to have as many words as the board has columns.
        let words = tokens(line).count();
        let is_title = || match self.width {
            1 => words > 1,
            width => self.separator == Separator::Spaces && self.has_letters && width > 3,
        } && 2 * self.foreign_words(line) >= words;
        self.separator != Separator::Packed && cells.len() == self.width && !is_title()
    }
}
