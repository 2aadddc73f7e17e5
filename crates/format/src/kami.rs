//! The level files of Kami (`.xml`) and Kami 2 (`.puz`). Both games play by free rules.

use super::draft::Draft;
use super::error::{counted, quote};
use super::formats::Parsed;
use super::text::Text;
use super::xml::{self, Element, Step};
use super::{ReadError, game_id, keys, markup};
use floodq_common::limits::MAX_CELLS;
use floodq_common::puzzle::BLANK;
use floodq_common::{Board, Lattice, Rules};

/// The triangles of Kami 2's screen.
const SCREEN_ROWS: usize = 29;
const SCREEN_COLS: usize = 10;

/// Reads the rest of the text. Each `PuzzleData` element is a level, and other XML is refused.
pub(crate) fn parse_xml(text: &mut Text) -> Parsed {
    let line = text.lines.peek(0).map_or(0, |line| line.number);
    let xml: String = std::iter::from_fn(|| text.lines.next_if(|_| true)).map(|line| line.text + "\n").collect();
    let ending = text.lines.check();
    if !xml.contains("<PuzzleData") {
        return Err(markup::refusal(line, "XML or HTML"));
    }
    ending?;
    let mut levels = Vec::new();
    xml::walk(&xml, &mut |step, element, _| {
        if step == Step::Open && element.name == "PuzzleData" {
            levels.push(level(element, line).map_err(|cause| ReadError::at(line, cause)));
        }
        Ok(())
    })
    .map_err(|cause| ReadError::at(line, cause))?;
    text.further_boards = Some(Box::new(levels.into_iter()));
    Ok(None)
}

/// The moves for a gold medal are the quota.
fn level(element: &Element, line: u64) -> Result<Draft, String> {
    let (Some(cols), Some(rows), Some(cells)) =
        (element.number("width"), element.number("height"), element.get("colours"))
    else {
        return Err("a Kami level needs a width, a height and colours".into());
    };
    let mut board = game_id::grid(cells, rows, cols, "the level")?;
    board.rules = Some(Rules::Free);
    board.name = element.get("name").map(str::to_owned);
    board.quota = element.get("gold").and_then(|moves| moves.parse().ok());
    let mut draft = Draft::exact(board, line);
    let is_known = |name: &str| ["name", "width", "height", "xsi", "xsd"].contains(&name) || keys::is_remark(name);
    if let Some((name, _)) = element.attributes.iter().find(|(name, _)| !is_known(name)) {
        draft.doubts.push(keys::unknown(&format!("the attribute {}", quote(name)), name));
    }
    Ok(draft)
}

/// Whether `line` starts as `01|PALETTE|X|Y|WIDTH|LENGTH|CELLS|QUOTA|` does.
pub(crate) fn is_puz(line: &str) -> bool {
    let mut fields = line.split('|');
    fields.next() == Some("01")
        && fields.next().is_some_and(|palette| palette.parse::<u32>().is_err())
        && fields.take(4).filter(|field| field.parse::<i32>().is_ok()).count() == 4
}

pub(crate) fn parse_puz(text: &mut Text) -> Parsed {
    let Some(line) = text.lines.next_if(|_| true) else { return Ok(None) };
    let board = triangles(&line.text).map_err(|cause| ReadError::at(line.number, cause))?;
    Ok(Some(Draft::exact(board, line.number)))
}

/// The file holds slanted strips of `WIDTH` rhombi, each of two triangles. On screen, a strip is a column: the first
/// is at the right, and each runs from the bottom up. Blanks, written `0`, pad the strips to one length.
fn triangles(line: &str) -> Result<Board, String> {
    const FIELDS: usize = 11;
    let usage = || "a Kami 2 level is 01|PALETTE|X|Y|WIDTH|LENGTH|CELLS|QUOTA|..., on a line of its own".to_owned();
    let fields: Vec<&str> = line.split('|').take(FIELDS + 1).collect();
    let (["01", _, left, _, width, length, cells, quota, ..], ..=FIELDS) = (&fields[..], fields.len()) else {
        return Err(usage());
    };
    let number = |field: &str| field.parse::<usize>().ok().filter(|&number| number <= MAX_CELLS).ok_or_else(usage);
    let (strip, length, cells) = (2 * number(width)?, number(length)?, expand(cells).ok_or_else(usage)?);
    if cells.len() != length || strip == 0 || length % strip != 0 {
        return Err(format!(
            "the level has {}, and calls for {length} in strips of {strip}",
            counted(cells.len(), "cell")
        ));
    }
    let cols = length / strip;
    // Each colored cell's height above the bottom of the first strip, its column and its color.
    let colored = cells.iter().enumerate().filter(|(_, color)| **color != '0');
    let placed: Vec<_> = colored.map(|(at, &color)| (at % strip + at / strip, cols - 1 - at / strip, color)).collect();
    let heights = || placed.iter().map(|cell| cell.0);
    let (lowest, highest) = heights().min().zip(heights().max()).ok_or("every cell of the level is blank")?;
    // X places a level on the game's screen. Any other starts at its highest cell, or at a blank row above that, since
    // the lattice fixes which way the top left triangle points.
    let on_screen = left.parse::<i8>().ok().and_then(|left| usize::try_from(20 - 2 * i32::from(left)).ok());
    let on_screen = on_screen.filter(|&top| cols == SCREEN_COLS && highest <= top && top - lowest < SCREEN_ROWS);
    let top = on_screen.unwrap_or(highest + (highest + cols) % 2);
    let height = if on_screen.is_some() { SCREEN_ROWS } else { top - lowest + 1 };
    if height.saturating_mul(cols) > MAX_CELLS {
        return Err(super::labels::too_many_cells());
    }
    let mut rows = vec![vec![BLANK; cols]; height];
    for (height, col, color) in placed {
        rows[top - height][col] = color;
    }
    let mut board = Board::new(rows.into_iter().map(String::from_iter));
    board.rules = Some(Rules::Free);
    board.lattice = Some(Lattice::Triangles);
    board.quota = Some(number(quota)? as u32);
    Ok(board)
}

/// Undoes the run lengths. After a digit, `a` makes it three cells, `b` four, and `X29` makes it 29.
fn expand(mut text: &str) -> Option<Vec<char>> {
    let mut cells = Vec::new();
    while let Some(color) = text.chars().next() {
        let (count, used) = match text.as_bytes() {
            _ if !color.is_ascii_digit() || cells.len() > MAX_CELLS => return None,
            [_, b'X', ..] => (text.get(2..4)?.parse().ok()?, 4),
            [_, letter @ b'a'..=b'z', ..] => (usize::from(letter - b'a') + 3, 2),
            _ => (1, 1),
        };
        cells.extend(std::iter::repeat_n(color, count));
        text = &text[used..];
    }
    Some(cells)
}
