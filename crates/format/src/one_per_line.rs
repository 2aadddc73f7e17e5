//! One square board a line, and the rule that tells such lines from the rows of one board.

use super::cells::{self, Separator, is_plain};
use super::draft::Draft;
use super::error::counted;
use super::lines::{Line, Lines};
use super::{Doubt, Format, ReadError, Setting, labels};
use floodq_common::Board;
use floodq_common::limits::MAX_CELLS;

/// What a run of lines turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub is_one_per_line: bool,
    pub width: usize,
}

/// Whether a line of `width` cells could be a whole board. Nobody keeps a file of 2x2 boards.
pub(crate) fn could_be_board(width: usize) -> bool {
    width >= 9 && width.isqrt().pow(2) == width
}

/// The numbers of lines that make one board of this square width. Any other number is one board a line.
fn board_heights(width: usize) -> std::ops::RangeInclusive<usize> {
    match width {
        ..25 => 1..=4 * width,
        25..81 => width / 3..=2 * width,
        _ => width..=width,
    }
}

/// Decides what the lines ahead are, if each could be a board. `earlier` is what the last such run was.
///
/// The doubt says which reading was taken, where both are possible.
pub(crate) fn decide(lines: &mut Lines, earlier: Option<Shape>) -> Option<(Shape, Option<Doubt>)> {
    // The first line may be the damaged one.
    let width = (0..2).map_while(|at| lines.text(at).map(cells::count)).find(|&width| could_be_board(width));
    let Some(width) = width else {
        return earlier.filter(|shape| shape.is_one_per_line && lines.text(1).is_none()).map(|shape| (shape, None));
    };
    if let Some(shape) = earlier.filter(|shape| shape.width == width) {
        return Some((shape, None));
    }
    let heights = board_heights(width);
    let window = if width.saturating_mul(width) > MAX_CELLS { 3 } else { heights.end() + 1 };
    let mut bytes = 0;
    let widths: Vec<usize> = (0..window)
        .map_while(|at| {
            let text = if bytes < 2 << 20 { lines.text(at)? } else { return None };
            bytes += text.len();
            Some(cells::count(text))
        })
        .collect();
    let squares = widths.iter().filter(|&&width| could_be_board(width)).count();
    let alike = widths.iter().filter(|&&other| other == width).count();
    if 2 * squares < widths.len() || (2 * squares == widths.len() && width < 81) {
        return None;
    }
    let is_one_per_line = match 2 * alike > widths.len() {
        // A title or a damaged row does not turn each row into a board.
        true => {
            !heights.contains(&widths.len())
                && (alike != width || widths.len() == window && lines.text(window).is_some())
        }
        false => width >= 25,
    };
    let is_one_per_line =
        is_one_per_line && !(alike == widths.len() && alike < window && has_twin(lines, alike, width));
    let side = width.isqrt();
    let doubt = match is_one_per_line {
        _ if alike < widths.len() || width.saturating_mul(width) > MAX_CELLS => None,
        true if alike == 1 => None,
        // Squares and Kami's 10 by 16 are the usual shapes, and one long row gets a doubt of its own.
        false if (alike == width && width < 81) || alike == 1 || (width <= 16 && (width / 4..=16).contains(&alike)) => {
            None
        }
        true => Some(
            Doubt::new(format!("each line was read as a {side}x{side} board"))
                .with_cure("for one board of these rows", Setting::Format(Format::Native)),
        ),
        false => Some(
            Doubt::new(format!("{alike} lines of {width} cells were read as one board"))
                .with_cure(&format!("for a {side}x{side} board a line"), Setting::Format(Format::Lines)),
        ),
    };
    Some((Shape { is_one_per_line, width }, doubt))
}

/// Whether an empty line and a second run of the same shape follow, as in a file of boards that are written as rows.
fn has_twin(lines: &mut Lines, height: usize, width: usize) -> bool {
    let is_row = |lines: &mut Lines, at: usize| lines.text(at).is_some_and(|text| cells::count(text) == width);
    height > 1
        && lines.text(height).is_none()
        && (height + 1..=2 * height).all(|at| is_row(lines, at))
        && lines.text(2 * height + 1).is_none()
}

/// The board on one line. `guessed` is the shape of the lines before, unless the user gave the format.
pub(crate) fn parse(line: &Line, guessed: Option<&mut Shape>) -> Result<Draft, ReadError> {
    let board = board(&if line.is_plain { line.text.as_str().into() } else { cells::in_ascii(&line.text) })
        .map_err(|cause| ReadError::at(line.number, cause))?;
    let mut draft = Draft { is_exact: line.is_plain, ..Draft::new(board, line.number) };
    let Some(shape) = guessed else { return Ok(draft) };
    let cells = draft.job.board.rows.len().pow(2);
    if !could_be_board(cells) {
        let cause = format!("the line has {}, and the others have {}", counted(cells, "cell"), shape.width);
        return Err(ReadError::at(line.number, cause));
    }
    if cells < std::mem::replace(&mut shape.width, cells) {
        draft.warn("this board is smaller than the one before it: check that its line is whole");
    }
    Ok(draft)
}

fn board(text: &str) -> Result<Board, String> {
    let side = |cells: usize| match cells.isqrt() {
        _ if cells > MAX_CELLS => Err(labels::too_many_cells()),
        side if side * side == cells => Ok(side),
        side => Err(format!(
            "the line has {}, which make no square board: {side}x{side} takes {}, and {next}x{next} takes {}",
            counted(cells, "cell"),
            side * side,
            (side + 1) * (side + 1),
            next = side + 1,
        )),
    };

    let packed = |side: usize| Board::new((0..side).map(|row| &text[row * side..][..side]));
    match Separator::of(text) {
        Separator::Packed if is_plain(text) => side(text.len()).map(packed),
        separator => {
            let cells = separator.split(text);
            match side(cells.len()) {
                Ok(_) if cells.contains(&"".into()) => Err("a cell is empty: write . for a blank cell".to_owned()),
                Ok(side) if separator == Separator::Packed && text.is_ascii() => {
                    Ok(Board::new(cells.chunks(side.max(1)).map(<[_]>::concat)))
                }
                Ok(side) => labels::board(&cells, side).map_err(ReadError::into_cause),
                // The separators may be colors.
                Err(error) if text.is_ascii() => side(text.len()).map(packed).map_err(|_| error),
                Err(error) => Err(error),
            }
        }
    }
}
