//! Boards that a game packs into one line: Simon Tatham's IDs and save files, and Shuunen's seeds.

use super::ReadError;
use super::cells::{trim_separators, unquote};
use super::draft::Draft;
use super::error::{counted, quote};
use super::lines::{Kind, Line, Lines};
use crate::limits::MAX_CELLS;
use crate::{Board, PuzzleError};

/// `WIDTHxHEIGHT`, a mark, and the rest.
struct GameId<'a> {
    cols: usize,
    rows: usize,
    mark: char,
    rest: &'a str,
}

fn split(text: &str) -> Option<GameId<'_>> {
    let text = unquote(trim_separators(text));
    // Both games put the ID in the address of their page.
    let text = if text.starts_with("http") { text.split_once(['#', '='])?.1 } else { text };
    if !text.starts_with(|symbol: char| symbol.is_ascii_digit()) {
        return None;
    }
    let at = text.bytes().take(48).position(|byte| b":#_%".contains(&byte))?;
    let marks = [(":", ':'), ("#", '#'), ("_", '_'), ("%3A", ':'), ("%3a", ':'), ("%23", '#')];
    let (mark, rest) = marks.iter().find_map(|&(spelling, mark)| Some((mark, text[at..].strip_prefix(spelling)?)))?;
    let (size, settings) = text[..at].split_at(text[..at].find(['c', 'm']).unwrap_or(at));
    let (cols, rows) = match size.split_once(['x', 'X']) {
        Some(size) => size,
        None if mark != '_' && (rest.contains(',') || !settings.is_empty()) => (size, size),
        None => return None,
    };
    let is_settings = settings.bytes().all(|byte| byte.is_ascii_digit() || b"cm".contains(&byte));
    is_settings.then_some(GameId { cols: cols.parse().ok()?, rows: rows.parse().ok()?, mark, rest })
}

/// Whether `text` is written as a game ID, whole or not.
pub fn is_game_id(text: &str) -> bool {
    split(text).is_some()
}

pub(super) fn is_save_file(text: &str) -> bool {
    text.starts_with("SAVEFILE:")
}

pub(super) fn parse(line: &Line) -> Result<Draft, ReadError> {
    board(&line.text).map(|board| Draft::new(board, line.number)).map_err(|cause| ReadError::at(line.number, cause))
}

fn board(text: &str) -> Result<Board, String> {
    let GameId { cols, rows, mark, rest } = split(text)
        .ok_or_else(|| format!("{} is not a game ID such as 3x2:011020,4 or a seed such as 3x2_011020", quote(text)))?;
    if mark == '#' {
        return Err(
            "this Tatham ID holds a seed and no board: copy the game ID, which has a colon after the size".into()
        );
    }
    if rows.saturating_mul(cols) > MAX_CELLS {
        return Err(PuzzleError::TooManyCells { rows, cols }.to_string());
    }
    let (cells, limit) = rest.split_once(',').or_else(|| rest.split_once("%2C")).unwrap_or((rest, ""));
    let (cells, limit) = (cells.trim(), limit.trim());
    if let Some(symbol) = cells.chars().find(|symbol| !symbol.is_ascii_alphanumeric()) {
        return Err(format!("the ID has {symbol:?} among its cells, which are digits and letters"));
    }
    if cells.len() != rows * cols {
        let found = counted(cells.len(), "cell");
        return Err(format!(
            "the ID has {found}, and {cols}x{rows} calls for {}: copy all of it, on one line",
            rows * cols
        ));
    }
    if cells.is_empty() {
        return Err(PuzzleError::Empty.to_string());
    }
    let mut board = Board::new((0..rows).map(|row| &cells[row * cols..][..cols]));
    if !limit.is_empty() {
        board.quota = Some(limit.parse().map_err(|_| format!("the ID's move limit {} is not a number", quote(limit)))?);
    }
    Ok(board)
}

/// Reads the `KEY:LENGTH:VALUE` lines of a save file.
pub(super) fn parse_save_file(lines: &mut Lines) -> Result<Draft, ReadError> {
    let first = lines.next_text().map_or(0, |line| line.number);
    let (mut game, mut size, mut description, mut played) = (None, None, None, false);
    while let Some(line) = lines.next_if(|line| line.kind == Kind::Text && !is_save_file(&line.text)) {
        let mut fields = line.text.splitn(3, ':');
        let (key, value) = (fields.next().unwrap_or_default(), fields.nth(1).unwrap_or_default().to_owned());
        match key.trim_end() {
            "GAME" => game = Some(value),
            // The current game's settings come after those for the next game.
            "PARAMS" | "CPARAMS" => size = Some(value),
            "DESC" => description = Some((line.number, value)),
            "STATEPOS" => played = value != "1",
            _ => {}
        }
    }
    lines.check()?;
    if let Some(game) = game.filter(|game| game != "Flood") {
        return Err(ReadError::at(first, format!("this is a save file of {}, not of Flood", quote(&game))));
    }
    let (Some(size), Some((number, description))) = (size, description) else {
        return Err(ReadError::at(first, "the save file lacks its PARAMS or DESC line: save the game again"));
    };
    let board = board(&format!("{size}:{description}")).map_err(|cause| ReadError::at(number, cause))?;
    let mut draft = Draft::new(board, first);
    if played {
        draft.warn("the save file holds moves, which were left out: this is the board before the first one");
    }
    Ok(draft)
}
