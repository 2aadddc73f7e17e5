//! A board written one row a line: packed as in the board format, or as a table.

mod decoration;
mod headings;
mod table;

pub(crate) use self::decoration::is_rule;
pub(crate) use self::headings::counts;
use self::table::Table;
use super::cells::{is_invisible, visible};
use super::draft::Draft;
use super::formats::Parsed;
use super::lines::Line;
use super::text::Text;
use super::{Format, ReadError, block, caption};
use floodq_common::{Board, Cure, Doubt, Lattice};

pub(super) fn parse(text: &mut Text) -> Parsed {
    read(block::read(text)?, text.format()).map(Some)
}

/// Reads `rows`, of which there is at least one.
pub(super) fn read(rows: Vec<Line>, format: Option<Format>) -> Result<Draft, ReadError> {
    let staggering = staggering(&rows);
    let width = rows[0].text.len();
    let mut draft = if format != Some(Format::Table) && rows.iter().all(|row| row.text.len() == width && row.is_plain) {
        literal(rows)
    } else if format == Some(Format::Native) {
        literal(rows.iter().map(|row| row.with_text(&visible(&row.text))).collect())
    } else {
        table(rows, format)?
    };
    draft.doubts.extend(staggering);
    Ok(draft)
}

fn table(rows: Vec<Line>, format: Option<Format>) -> Result<Draft, ReadError> {
    let bare = decoration::strip(&rows);
    let error = match Table::read(&bare, format) {
        Ok(table) => return table.into_draft(format, bare.doubt.clone()),
        Err(error) => error,
    };
    let width = rows[0].text.chars().count();
    let is_literal = |row: &Line| {
        row.text.chars().count() == width && !row.text.contains(|cell: char| cell.is_whitespace() || is_invisible(cell))
    };
    // The letters of color names are no cells, even if the lines are equally long.
    let has_names = rows[0].text.split([',', ';', '|']).any(floodq_common::colors::is_color_name);
    if format.is_none() && !error.is_foreign() && rows.iter().all(is_literal) && !has_names {
        return Ok(literal(rows));
    }
    let words: Vec<&str> = rows.iter().flat_map(|row| row.text.split([' ', '\t', ',', ';'])).take(100).collect();
    let is_prose = words.len() > 2 * rows.len().min(40) && caption::are_prose(&words);
    Err(if is_prose { caption::refuse(rows[0].number, &rows[0].text) } else { error })
}

/// Each character is a cell.
fn literal(rows: Vec<Line>) -> Draft {
    let mut draft = Draft::new(Board::default(), rows[0].number);
    draft.row_lines = rows.iter().map(|row| row.number).collect();
    draft.job.board.rows = rows.into_iter().map(|row| row.text).collect();
    draft
}

/// Rows that are each shifted against the last are how people type hexagons.
fn staggering(rows: &[Line]) -> Option<Doubt> {
    // Numbers that are aligned to the right end at one place.
    let is_shifted = |pair: &[Line]| {
        pair[0].indent != pair[1].indent && pair[0].indent + pair[0].text.len() != pair[1].indent + pair[1].text.len()
    };
    if rows.len() < 3 || !rows.windows(2).all(is_shifted) {
        return None;
    }
    let doubt = Doubt::blocking("staggered", "the rows are staggered, as hexagons are");
    let is_ours = rows[0].indent < rows[1].indent && rows.windows(3).all(|three| three[0].indent == three[2].indent);
    Some(match is_ours {
        true => doubt.with_cures("say hexagons or squares with", [Cure::ask("lattice")]),
        false => doubt.with_cures(
            "for hexagons, shift only the odd rows, to the right; for squares, use",
            [Cure::set("lattice", Lattice::Squares)],
        ),
    })
}
