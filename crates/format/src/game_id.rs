//! Boards that a game packs into one line: Simon Tatham's IDs and save files, Shuunen's seeds, ColorFill's IDs.

use super::ReadError;
use super::cells::{is_plain, trim_separators, unquote};
use super::draft::Draft;
use super::error::{counted, quote};
use super::formats::Parsed;
use super::lines::Kind;
use super::text::Text;
use floodq_common::colors::TATHAM_PALETTE;
use floodq_common::limits::MAX_CELLS;
use floodq_common::{Board, Cell, Doubt, PuzzleError, Start, Swatch};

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
    colorfill_fields(text).is_some() || split(text).is_some()
}

pub(crate) fn is_save_file(text: &str) -> bool {
    text.starts_with("SAVEFILE:")
}

pub(crate) fn parse(text: &mut Text) -> Parsed {
    let Some(line) = text.lines.next_if(|_| true) else { return Ok(None) };
    let draft = match colorfill_fields(&line.text) {
        Some(fields) => colorfill(fields, line.number),
        None => tatham_or_shuunen(&line.text, line.number),
    };
    draft.map(Some).map_err(|cause| ReadError::at(line.number, cause))
}

fn moves_played() -> Doubt {
    Doubt::blocking(
        "moves_played",
        "the saved game holds moves, which were left out: this is the board before the first one",
    )
}

fn colorfill_fields(text: &str) -> Option<&str> {
    unquote(text).trim_start_matches(';').strip_prefix("ColorFill;")
}

/// `WIDTH;HEIGHT;COLORS;START;CELLS;MOVES PLAYED;THEIR COLORS;`
fn colorfill(fields: &str, line: u64) -> Result<Draft, String> {
    let usage =
        || "the ID is not ;ColorFill;WIDTH;HEIGHT;COLORS;START;CELLS;...: copy all of it, on one line".to_owned();
    let fields: Vec<&str> = fields.split(';').map(str::trim).take(7).collect();
    let [cols, rows, _, start, cells, ..] = fields[..] else { return Err(usage()) };
    let (cols, rows) = cols.parse().ok().zip(rows.parse().ok()).ok_or_else(usage)?;
    let mut draft = Draft::exact(grid(cells, rows, cols, "the ID")?, line);
    let start = match start {
        "-1" => Start::TopLeft,
        "-2" => Start::TopRight,
        "-3" => Start::BottomLeft,
        "-4" => Start::BottomRight,
        "-5" => Start::Center,
        index => {
            index.parse().map(|index: usize| Start::At(Cell::new(index / cols, index % cols))).map_err(|_| usage())?
        }
    };
    if start != Start::TopLeft {
        draft.job.board.set_start(start);
    }
    if fields.get(5).is_some_and(|played| !["", "0"].contains(played)) {
        draft.doubts.push(moves_played());
    }
    Ok(draft)
}

fn tatham_or_shuunen(text: &str, line: u64) -> Result<Draft, String> {
    let GameId { cols, rows, mark, rest } = split(text)
        .ok_or_else(|| format!("{} is not a game ID such as 3x2:011020,4 or a seed such as 3x2_011020", quote(text)))?;
    if mark == '#' {
        return Err(
            "this Tatham ID holds a seed and no board: copy the game ID, which has a colon after the size".into()
        );
    }
    let (cells, limit) = rest.split_once(',').or_else(|| rest.split_once("%2C")).unwrap_or((rest, ""));
    let (cells, limit) = (cells.trim(), limit.trim());
    let mut draft = Draft::exact(grid(cells, rows, cols, "the ID")?, line);
    if !limit.is_empty() {
        let refusal = |_| format!("the ID's move limit {} is not a number", quote(limit));
        draft.job.board.quota = Some(limit.parse().map_err(refusal)?);
    }
    if mark == '_' {
        let message = "since June 2025 Shuunen's game skips the first digit of a seed, so this one has two readings: \
            write : for its _, and for the board that the game now shows, also drop that digit and add a 0 at the end";
        draft.doubts.push(Doubt::blocking("shuunen_seed", message));
    } else {
        let digits = cells.bytes().fold(0u32, |digits, cell| digits | 1 << cell.wrapping_sub(b'0').min(31));
        let used = ('0'..).zip(TATHAM_PALETTE).enumerate().filter(|(place, _)| digits >> place & 1 == 1);
        for (_, (digit, (name, rgb))) in used {
            draft.job.board.palette.insert(digit, Swatch { name: Some(name.into()), rgb: Some(rgb.into()) });
        }
    }
    Ok(draft)
}

/// A board of `cells`, row by row. `subject` is what messages call the text.
pub(crate) fn grid(cells: &str, rows: usize, cols: usize, subject: &str) -> Result<Board, String> {
    if rows.saturating_mul(cols) > MAX_CELLS {
        return Err(PuzzleError::TooManyCells { rows, cols }.to_string());
    }
    // The first test is only there to be quick.
    if (!is_plain(cells) || cells.contains('.'))
        && let Some(symbol) = cells.chars().find(|symbol| !symbol.is_ascii_alphanumeric())
    {
        return Err(format!("{subject} has {symbol:?} among its cells, which are digits and letters"));
    }
    if cells.len() != rows * cols {
        let found = counted(cells.len(), "cell");
        return Err(format!(
            "{subject} has {found}, and {cols}x{rows} calls for {}: copy all of it, on one line",
            rows * cols
        ));
    }
    if cells.is_empty() {
        return Err(PuzzleError::Empty.to_string());
    }
    Ok(Board::new((0..rows).map(|row| &cells[row * cols..][..cols])))
}

/// Reads the `KEY:LENGTH:VALUE` lines of a save file.
pub(crate) fn parse_save_file(text: &mut Text) -> Parsed {
    let lines = &mut text.lines;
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
    let mut draft =
        tatham_or_shuunen(&format!("{size}:{description}"), first).map_err(|cause| ReadError::at(number, cause))?;
    if played {
        draft.doubts.push(moves_played());
    }
    Ok(Some(draft))
}
