//! Colors that may not be what their writer meant: a stray capital, a misspelled name, `-1` for a blank.

use super::Doubt;
use super::cells::{CAPITAL, SMALL, kinds};
use super::draft::Draft;
use floodq_common::Board;
use floodq_common::colors::is_color_name;
use floodq_common::puzzle::BLANK;

/// Programs mark a blocked cell with -1, among colors that are numbered from 0 or 1.
pub(crate) fn blank_minus_one(draft: &mut Draft) {
    let board = &mut draft.job.board;
    let Some((&symbol, _)) = board.palette.iter().find(|(_, swatch)| swatch.name.as_deref() == Some("-1")) else {
        return;
    };
    let mut others: Vec<char> =
        board.rows.iter().flat_map(|row| row.chars()).filter(|&cell| cell != symbol && cell != BLANK).collect();
    others.sort_unstable();
    others.dedup();
    if others.len() > 1 && others.iter().all(|&color| !board.label(color).starts_with('-')) {
        board.rows.iter_mut().for_each(|row| *row = row.replace(symbol, "."));
        board.palette.remove(&symbol);
        draft.warn("-1 was read as a blank cell: if it is a color, give it another number");
    }
}

/// `a` and `A` are two colors, which may be a slip on a board that has letters to spare.
///
/// A phone starts each line with a capital. Where those are the only ones, and `may_mend`, they become small letters.
pub(crate) fn mixed_case(draft: &mut Draft, may_mend: bool) {
    let rows = &mut draft.job.board.rows;
    if rows.iter().fold(0, |found, row| found | kinds(row)) & (SMALL | CAPITAL) != SMALL | CAPITAL {
        return;
    }
    let letters = rows.iter().flat_map(|row| row.bytes()).filter(u8::is_ascii_alphabetic);
    let present = letters.fold(0u64, |set, byte| set | 1 << (byte - b'A'));
    let (upper, lower) = (present as u32, (present >> 32) as u32);
    if upper & lower == 0 || (upper | lower).count_ones() > 16 {
        return;
    }
    let is_capitalized =
        |row: &String| row.bytes().enumerate().all(|(col, cell)| cell.is_ascii_uppercase() == (col == 0));
    if may_mend
        && rows.len() > 2
        && rows[0].len() > 2
        && draft.job.board.palette.is_empty()
        && rows.iter().all(is_capitalized)
    {
        rows.iter_mut().for_each(|row| row.make_ascii_lowercase());
        let doubt = Doubt::new("the capital that starts each row was read as its small letter");
        draft.doubts.push(doubt.with_cure("if they are two colors", super::Setting::Format(super::Format::Native)));
    } else {
        let letter = char::from(b'a' + (upper & lower).trailing_zeros() as u8);
        let capital = letter.to_ascii_uppercase();
        draft.warn(format!("'{letter}' and '{capital}' were read as two colors: if they are one, write them alike"));
    }
}

/// A label that is used once, and is one letter from another, may be a slip.
pub(crate) fn misspelling(board: &Board) -> Option<Doubt> {
    let words = || {
        let names = board.palette.iter().filter_map(|(&symbol, swatch)| Some((symbol, swatch.name.as_deref()?)));
        names.filter(|(_, name)| (3..30).contains(&name.len()) && name.chars().all(char::is_alphabetic))
    };
    let is_used_once = |symbol: char| {
        let mut uses = board.rows.iter().flat_map(|row| row.matches(symbol));
        uses.next().is_some() && uses.next().is_none()
    };
    words().filter(|&(symbol, name)| is_used_once(symbol) && !is_color_name(name)).find_map(|(_, name)| {
        let (_, other) = words().find(|(_, other)| strsim::osa_distance(name, other) == 1)?;
        Some(Doubt::new(format!(
            "\"{name}\" is used once, and was read as a color of its own: did you mean \"{other}\"?"
        )))
    })
}
