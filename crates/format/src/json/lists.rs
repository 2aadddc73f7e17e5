//! A board from a list: of rows, of strings, or of all its cells.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::Value;

use crate::cells::{self, Separator, is_invisible, is_plain};
use crate::draft::Draft;
use crate::error::{counted, ordinal, quote};
use crate::keys::{self, normalize};
use crate::lines::Line;
use crate::{ReadError, caption, header, labels, one_per_line, rows};
use floodq_common::colors::is_color_name;
use floodq_common::{Board, Doubt, Swatch};

/// The size that an object gives beside its cells.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shape {
    pub rows: Option<usize>,
    pub cols: Option<usize>,
}

/// Whether a list's members are cells, and not rows such as `"aab"`.
pub(super) fn is_row_of_cells(list: &[Value]) -> bool {
    let is_cell = |member: &Value| match member {
        Value::String(text) => {
            cells::count(text) <= 1
                || is_color_name(text)
                || text.contains(['.', '-']) && text.parse::<f64>().is_ok() && text.len() < 5
        }
        other => !other.is_array() && !other.is_object(),
    };
    let is_ragged = || list.windows(2).any(|pair| pair[0].as_str().map(str::len) != pair[1].as_str().map(str::len));
    // Labels repeat, and rows are equally long.
    let are_labels = || {
        list.len() > 3
            && is_ragged()
            && list.iter().all(Value::is_string)
            && 2 * list.iter().map(Value::as_str).collect::<BTreeSet<_>>().len() <= list.len()
    };
    !list.is_empty() && (list.iter().all(is_cell) || are_labels())
}

/// Whether `value` is a list of rows, where nothing else says that it is a board.
pub(super) fn is_grid(value: &Value) -> bool {
    let Some(rows) = value.as_array().filter(|rows| !rows.is_empty()) else { return false };
    let width = |row: &Value| row.as_str().map(cells::count);
    rows.iter()
        .all(|row| row.as_array().is_some_and(|cells| cells.iter().all(|cell| !cell.is_array())) && !is_grid(row))
        || (rows.len() > 1
            && !is_row_of_cells(rows)
            && width(&rows[0]) > Some(2)
            && rows.iter().all(|row| width(row) == width(&rows[0])))
}

pub(super) fn is_list_of_boards(list: &[Value]) -> bool {
    let is_strings = |rows: &Vec<Value>| {
        list.len() > 1
            && rows.len() > 1
            && rows.iter().all(|row| {
                row.as_str().is_some_and(|row| {
                    row.len() > 3
                        && row.len() == rows[0].as_str().map_or(0, str::len)
                        && is_plain(row)
                        && !is_color_name(row)
                        && row.bytes().collect::<BTreeSet<_>>().len() * 2 <= row.len()
                })
            })
    };
    match list.first().and_then(Value::as_array) {
        Some(rows) if rows.first().is_some_and(Value::is_array) => !is_picture(list),
        Some(_) => list.iter().all(|board| board.as_array().is_some_and(is_strings)),
        None => false,
    }
}

/// Whether the innermost lists are shades. A board three cells wide would have smaller numbers.
fn is_picture(rows: &[Value]) -> bool {
    let pixels = || rows.iter().filter_map(Value::as_array).flatten();
    let is_level = |level: &Value| level.as_u64().is_some_and(|level| level > floodq_common::limits::MAX_COLORS as u64);
    pixels().all(|pixel| shade(pixel).is_some()) && pixels().filter_map(Value::as_array).flatten().any(is_level)
}

/// `[red, green, blue]`, with or without alpha.
fn shade(pixel: &Value) -> Option<[u8; 3]> {
    let levels = pixel.as_array().filter(|levels| (3..=4).contains(&levels.len()))?;
    let level = |at: usize| u8::try_from(levels[at].as_u64()?).ok();
    Some([level(0)?, level(1)?, level(2)?])
}

/// The color of one cell or node: a scalar, a shade, or an object with a color. `null` is a blank.
pub(super) fn label(cell: &Value) -> Option<Cow<'_, str>> {
    match cell {
        Value::Null => Some(".".into()),
        Value::String(text) => Some(if text.trim().is_empty() { ".".into() } else { text.into() }),
        Value::Number(number) => Some(match number.as_u64() {
            Some(digit @ ..10) => "0123456789"[digit as usize..][..1].into(),
            _ => number.to_string().into(),
        }),
        Value::Bool(_) => Some(cell.to_string().into()),
        Value::Array(_) => Swatch::new(None, shade(cell)).rgb.map(Cow::from),
        Value::Object(fields) => {
            let field = |wanted: &str| fields.iter().find(|(key, _)| normalize(key) == wanted).map(|field| field.1);
            label(COLOR_KEYS.into_iter().find_map(field)?)
        }
    }
}

const COLOR_KEYS: [&str; 7] = ["color", "colorindex", "colorid", "fillcolor", "fill", "value", "c"];

pub(super) fn board(value: &Value, shape: Shape, line: u64) -> Result<Draft, ReadError> {
    let refuse = |cause: String| ReadError::at(line, cause);
    let usage = || refuse(r#"the list is not a board such as [[1, 2], [2, 3]] or ["ab", "bc"]"#.to_owned());
    let is_sized = shape.rows.or(shape.cols).is_some();
    let mut draft = match value {
        Value::String(text) if text.contains(['\n', '/']) => {
            strings(&text.split(['\n', '/']).map(str::trim).filter(|row| !row.is_empty()).collect::<Vec<_>>(), line)?
        }
        Value::String(text) => flat(&Separator::of(text).split(text), shape, line)?,
        Value::Array(members) if !members.is_empty() => {
            let texts: Option<Vec<&str>> = members.iter().map(Value::as_str).collect();
            let is_flat = !members[0].is_array()
                && (texts.is_none()
                    || is_row_of_cells(members) && (is_sized || members.len() > 8)
                    || shape
                        .rows
                        .zip(shape.cols)
                        .is_some_and(|(rows, cols)| rows.checked_mul(cols) == Some(members.len())));
            match texts {
                _ if is_flat => {
                    flat(&members.iter().map(label).collect::<Option<Vec<_>>>().ok_or_else(usage)?, shape, line)?
                }
                Some(rows) => strings(&rows, line)?,
                None => {
                    let rows: Option<Vec<Vec<Cow<str>>>> =
                        members.iter().map(|row| row.as_array()?.iter().map(label).collect()).collect();
                    grid(rows.ok_or_else(usage)?, shape, line)?
                }
            }
        }
        _ => return Err(usage()),
    };
    let found = (draft.job.board.rows.len(), draft.job.board.rows.first().map_or(0, |row| row.chars().count()));
    let is_size =
        |(rows, cols)| shape.rows.is_none_or(|stated| stated == rows) && shape.cols.is_none_or(|stated| stated == cols);
    draft.has_stated_size |= is_sized;
    if !is_size(found) {
        draft.doubts.push(header::size_doubt(found.0, found.1));
    }
    draft.doubts.extend(cell_doubt(value, found.1));
    Ok(draft)
}

/// The doubt about a cell that is an object, and says more than its color or gives another place than its own.
fn cell_doubt(list: &Value, cols: usize) -> Option<Doubt> {
    let members = list.as_array().filter(|_| list[0].is_object() || list[0][0].is_object())?;
    let cells = members.iter().flat_map(|member| member.as_array().map_or(std::slice::from_ref(member), Vec::as_slice));
    let first = cells.clone().next()?;
    cells.enumerate().find_map(|(at, cell)| {
        cell.as_object()?.iter().find_map(|(key, value)| {
            let place = match normalize(key).as_str() {
                "x" | "col" | "column" => at % cols.max(1),
                "y" | "row" => at / cols.max(1),
                name if COLOR_KEYS.contains(&name) || keys::is_remark(name) => return None,
                _ => return Some(keys::unknown(&format!("the cells' key {}", quote(key)), "")),
            };
            let is_in_place = value.as_u64()?.checked_sub(first[key].as_u64()?) == Some(place as u64);
            let message =
                format!("the cells were read row by row, and their {} says otherwise: list them in rows", quote(key));
            (!is_in_place).then(|| Doubt::blocking("records", message))
        })
    })
}

fn grid(rows: Vec<Vec<Cow<str>>>, shape: Shape, line: u64) -> Result<Draft, ReadError> {
    if let Some((row, expected)) = labels::odd_row(&rows) {
        let found = counted(rows[row].len(), "cell");
        return Err(ReadError::at(
            line,
            format!("the list's {} row has {found}, the others have {expected}", ordinal(row)),
        ));
    }
    let (height, cols) = (rows.len(), rows[0].len());
    let mut cells = Vec::with_capacity(height * cols);
    rows.into_iter().for_each(|row| cells.extend(row));
    if height == 1 && shape.rows.or(shape.cols).is_none() {
        return flat(&cells, shape, line);
    }
    Ok(Draft { is_table: true, ..Draft::new(labels::board(&cells, cols).map_err(|error| error.or_at(line))?, line) })
}

/// All cells in one list. With no size given, a square number of 25 or more is a square board.
fn flat(cells: &[Cow<str>], shape: Shape, line: u64) -> Result<Draft, ReadError> {
    let count = cells.len();
    if count > 3 && caption::are_prose(&cells.iter().take(100).map(AsRef::as_ref).collect::<Vec<_>>()) {
        return Err(caption::refuse(line, &cells[..count.min(20)].join(" ")));
    }
    let is_square = count >= 25 && one_per_line::could_be_board(count);
    let cols = shape.cols.or(shape.rows.map(|rows| count / rows.max(1))).unwrap_or(if is_square {
        count.isqrt()
    } else {
        count
    });
    let rows = shape.rows.unwrap_or(count / cols.max(1));
    if rows.checked_mul(cols) != Some(count) {
        let cause =
            format!("the list has {}, which do not make {} of {cols}", counted(count, "cell"), counted(rows, "row"));
        return Err(ReadError::at(line, cause));
    }
    Ok(Draft::new(labels::board(cells, cols).map_err(|error| error.or_at(line))?, line))
}

/// Rows as strings get the same care as the lines of a text file.
fn strings(texts: &[&str], line: u64) -> Result<Draft, ReadError> {
    if texts.iter().all(|row| is_plain(row)) {
        let mut draft = Draft::new(Board::new(texts.iter().copied()), line);
        let width = texts.first().map_or(0, |row| row.len());
        if width >= 25
            && one_per_line::could_be_board(width)
            && !one_per_line::board_heights(width).contains(&texts.len())
        {
            let message = "each string was read as a row, but could be a square board: write each board as its rows";
            draft.doubts.push(Doubt::blocking("board_or_lines", message));
        }
        draft.has_stated_size = texts.len() == 1;
        return Ok(draft);
    }
    let rows = texts.iter().map(|text| Line::new(line, text.trim().to_owned())).collect();
    Ok(Draft { row_lines: Vec::new(), ..rows::read(rows, None)? })
}

/// The `rows` of a job, where each character as a person sees it is a cell.
pub(super) fn own_rows(rows: &[&str], line: u64) -> Result<Draft, ReadError> {
    // A space is never a cell, so there it parts them.
    if rows.iter().any(|row| row.contains([' ', '\t'])) {
        return strings(rows, line);
    }
    if !rows.iter().any(|row| row.contains(is_invisible)) {
        let mut draft = Draft::exact(Board::new(rows.iter().copied()), line);
        let is_cell = |cell: &str| labels::single(cell).is_some() || is_color_name(cell) || cell.parse::<u8>().is_ok();
        let parts_cells = |mark: &u8| {
            let mark = char::from(*mark);
            let marks = |row: &str| row.matches(mark).count();
            rows.iter().all(|row| marks(row) == marks(rows[0]).max(1) && row.split(mark).take(200).all(is_cell))
        };
        if let Some(&mark) = b",;|".iter().find(|mark| rows.len() > 1 && parts_cells(mark)) {
            let message = format!(
                "'{}' was read as a color, as every character in \"rows\" is: if it parts the cells, remove it",
                mark as char
            );
            draft.doubts.push(Doubt::blocking("odd_color", message));
        }
        return Ok(draft);
    }
    grid(
        rows.iter().map(|row| Separator::Packed.split(row)).collect(),
        Shape { rows: Some(rows.len()), cols: None },
        line,
    )
}
