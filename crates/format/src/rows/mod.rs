//! A board written one row a line: packed as in the board format, or as a table.

mod decoration;
mod headings;
mod table;

use self::decoration::Bare;
use self::table::Table;
use super::cells::{self, is_invisible, visible};
use super::draft::Draft;
use super::lines::Line;
use super::title::{self, MAX_TITLE_LINES};
use super::{Doubt, Format, ReadError, Setting};
use floodq_common::{Board, Lattice};

/// Reads `rows`, of which there is at least one.
pub(super) fn parse(rows: Vec<Line>, format: Option<Format>) -> Result<Draft, ReadError> {
    let width = rows[0].text.len();
    if format != Some(Format::Table) && rows.iter().all(|row| row.text.len() == width && row.is_plain) {
        return Ok(literal(rows));
    }
    if format == Some(Format::Native) {
        return Ok(literal(rows.iter().map(|row| row.with_text(&visible(&row.text))).collect()));
    }
    let bare = decoration::strip(&rows);
    let error = match Table::read(&bare, format).map(|table| into_draft(table, &bare, &rows, format)) {
        Ok(Err(error)) if error.is_foreign() => error,
        Ok(draft) => return draft,
        Err(error) => error,
    };
    let width = rows[0].text.chars().count();
    let is_literal = |row: &Line| {
        row.text.chars().count() == width && !row.text.contains(|cell: char| cell.is_whitespace() || is_invisible(cell))
    };
    // Only lines of an unusual width can be a title or a footer.
    let usual = cells::count(&rows[rows.len() / 2].text);
    let odd_lines = |end: &mut dyn Iterator<Item = &Line>| {
        end.take(MAX_TITLE_LINES)
            .enumerate()
            .filter(|(_, row)| cells::count(&row.text) != usual)
            .last()
            .map_or(1, |odd| odd.0 + 1)
    };
    let (titles, footers) = (odd_lines(&mut rows.iter()), odd_lines(&mut rows.iter().rev()));
    if format.is_none() && !error.is_foreign() && rows.iter().all(is_literal) && !has_labels_in_words(&rows) {
        return Ok(literal(rows));
    }
    let mut cuts = (0..=footers).flat_map(|below| (0..=titles).map(move |above| (above, below))).skip(1);
    if let Some(draft) = cuts.find_map(|(above, below)| read_between(&rows, above, below, format)) {
        return draft.map_err(|error| if error.is_foreign() { title::refuse_prose(&rows[0]) } else { error });
    }
    let words: Vec<&str> = rows.iter().flat_map(|row| row.text.split([' ', '\t', ',', ';'])).take(100).collect();
    Err(if words.len() > 2 * rows.len().min(40) && title::are_prose(&words) {
        title::refuse_prose(&rows[0])
    } else {
        error
    })
}

/// Whether the rows hold color names, whose letters are no cells even if the lines are equally long.
fn has_labels_in_words(rows: &[Line]) -> bool {
    rows[0].text.split([',', ';', '|']).any(floodq_common::colors::is_color_name)
}

/// The table without its first `above` and last `below` lines, unless one of those looks like a row of it.
fn read_between(rows: &[Line], above: usize, below: usize, format: Option<Format>) -> Option<Result<Draft, ReadError>> {
    let end = rows.len().checked_sub(below).filter(|&end| end > above + usize::from(below > 0))?;
    let bare = decoration::strip(&rows[above..end]);
    let table = Table::read(&bare, format).ok()?;
    let (titles, footers) = (&rows[..above], &rows[end..]);
    if !titles.iter().chain(footers).all(|line| title::is_title(&line.text, &table.cells, table.separator)) {
        return None;
    }
    Some(into_draft(table, &bare, &rows[above..end], format).map(|mut draft| {
        draft.doubts.splice(..0, titles.iter().map(title::skipped).chain(footers.iter().map(title::skipped_footer)));
        draft
    }))
}

fn into_draft(table: Table, bare: &Bare, rows: &[Line], format: Option<Format>) -> Result<Draft, ReadError> {
    let mut draft = table.into_draft(format)?;
    draft.doubts.extend(bare.doubt.clone());
    note_staggering(rows, &mut draft);
    Ok(draft)
}

/// Each character is a cell.
fn literal(rows: Vec<Line>) -> Draft {
    let mut draft = Draft::new(Board::default(), rows[0].number);
    draft.row_lines = rows.iter().map(|row| row.number).collect();
    note_staggering(&rows, &mut draft);
    draft.job.board.rows = rows.into_iter().map(|row| row.text).collect();
    draft
}

/// Rows that are shifted by turns are how people type hexagons.
fn note_staggering(rows: &[Line], draft: &mut Draft) {
    let [first, second, third, ..] = rows else { return };
    // Numbers that are aligned to the right end at one place.
    if first.indent == second.indent || first.indent + first.text.len() == second.indent + second.text.len() {
        return;
    }
    let alternates = first.indent == third.indent && rows.windows(3).all(|three| three[0].indent == three[2].indent);
    if alternates && first.indent < second.indent {
        draft.job.board.lattice = Some(Lattice::Hexagons);
        let doubt = Doubt::new("the rows are staggered, so they were read as hexagons");
        draft.doubts.push(doubt.with_cure("if they are squares", Setting::Lattice(Lattice::Squares)));
    } else if alternates || rows.windows(2).all(|pair| pair[0].indent != pair[1].indent) {
        let doubt = Doubt::new("the rows are staggered, but were read as squares");
        draft
            .doubts
            .push(doubt.with_cure("for hexagons whose odd rows lie to the right", Setting::Lattice(Lattice::Hexagons)));
    }
}
