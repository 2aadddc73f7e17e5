//! One square board a line, and the rule that tells such lines from the rows of one board.

use std::ops::RangeInclusive;

use super::cells::{self, Separator, is_plain};
use super::draft::Draft;
use super::error::{counted, quote};
use super::formats::Parsed;
use super::keys::{self, Key};
use super::labels::{self, single};
use super::lines::{Kind, Line, Lines};
use super::text::Text;
use super::{Format, ReadError, caption, header, size};
use floodq_common::colors::is_color_name;
use floodq_common::limits::MAX_CELLS;
use floodq_common::{Board, Doubt};

/// The line that settles the question, above the boards or under the last one.
pub(crate) const MARK: &str = "format: lines";

/// What a run of lines turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    is_one_per_line: bool,
    width: usize,
}

/// Whether a line of `width` cells could be a whole board. Nobody keeps a file of 2x2 boards.
pub(crate) fn could_be_board(width: usize) -> bool {
    width >= 9 && width.isqrt().pow(2) == width
}

/// Whether `text`, taken alone, is a whole board.
pub(crate) fn is_board_line(text: &str) -> bool {
    let width = width_of(text);
    (width >= 25 && could_be_board(width)) || Named::of(text).is_some_and(|line| !line.may_be_row())
}

/// The numbers of lines that make one board of this square width. Any other number is one board a line.
pub(crate) fn board_heights(width: usize) -> RangeInclusive<usize> {
    match width {
        ..25 => 1..=4 * width,
        25..81 => width / 3..=2 * width,
        _ => width..=width,
    }
}

/// A board's line with other fields on it, such as a name, a date or its optimum.
pub(crate) struct Named<'a> {
    before: Vec<&'a str>,
    cells: &'a str,
    after: Vec<&'a str>,
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    let fields = line.split(|symbol: char| symbol.is_whitespace() || ",;:|=\"'".contains(symbol));
    fields.filter(|field| field.contains(char::is_alphanumeric))
}

impl<'a> Named<'a> {
    pub fn of(line: &'a str) -> Option<Self> {
        if line.len() < 18 || is_plain(line) { None } else { Self::packed(line).or_else(|| Self::apart(line)) }
    }

    /// A name, and then cells of one character that are written apart.
    fn apart(line: &'a str) -> Option<Self> {
        let (name, cells) = line.split_once(':').or_else(|| line.split_once([',', ';', '\t', ' ']))?;
        let is_name = name.len() > 1 && cells.len() >= 49 && (caption::is_word(name) || caption::is_date(name));
        let cells = is_name.then(|| cells::unquote(cells.trim()))?;
        let split = Separator::of(cells).split(cells);
        let is_board =
            split.len() >= 25 && could_be_board(split.len()) && split.iter().all(|cell| single(cell).is_some());
        is_board.then(|| Self { before: vec![name], cells, after: Vec::new() })
    }

    fn packed(line: &'a str) -> Option<Self> {
        const MAX_FIELDS: usize = 16;
        let is_long = |run: &[u8]| run.len() >= 16;
        if !line.as_bytes().split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'.').any(is_long) {
            return None;
        }
        let fields: Vec<&str> = fields(line).take(MAX_FIELDS).collect();
        let is_cells = |field: &&str| {
            let has_few_colors = || field.len() > 16 || cells::mask(field.as_bytes()).count_ones() <= 8;
            field.len() >= 16 && could_be_board(field.len()) && is_plain(field) && has_few_colors()
        };
        let at = fields.iter().position(is_cells).filter(|&at| Some(at) == fields.iter().rposition(is_cells))?;
        let (before, after) = (fields[..at].to_vec(), fields[at + 1..].to_vec());
        (2..MAX_FIELDS).contains(&fields.len()).then_some(Self { before, cells: fields[at], after })
    }

    /// Whether the other fields may only number the rows of one board.
    fn may_be_row(&self) -> bool {
        let is_row_label = |field: &&str| {
            let word = field.trim_end_matches(|symbol: char| !symbol.is_alphabetic()).to_lowercase();
            (word.len() < 2 || word == "row" || word == "line") && !caption::is_date(field)
        };
        let has_result = self.cells.len() >= 25 && !self.after.is_empty() && self.after != self.before;
        !has_result && self.before.iter().chain(&self.after).all(is_row_label)
    }

    /// The doubt about a field that may be a size, a start or a target, where no heading says what it is.
    fn doubt(&self, line: u64) -> Option<Doubt> {
        let cells = cells::count(self.cells);
        let is_size_or_cell = |pair: &[usize]| match *pair {
            [one, other] => (one != other && one.checked_mul(other) == Some(cells)) || one.max(other) < cells.isqrt(),
            _ => false,
        };
        let is_color = |field: &str| {
            is_color_name(field) || (field.parse::<u8>().is_err() && field.len() == 1 && self.cells.contains(field))
        };
        let is_setting = |fields: &[&str], at: usize| {
            let numbers = size::numbers(fields[at])
                .filter(|numbers| numbers.len() == 2)
                .or_else(|| size::numbers(&fields.get(at..at + 2)?.join(" ")));
            numbers.is_some_and(|numbers| is_size_or_cell(&numbers))
                || (at + 1 == fields.len() && is_color(fields[at]))
                || !Board::fields_hinted_by(fields[at]).is_empty()
        };
        let sides = [&self.before, &self.after].into_iter();
        let field = sides
            .flat_map(|fields| (0..fields.len()).filter(|&at| is_setting(fields, at)).map(|at| fields[at]))
            .next()?;
        let message = format!("{} on line {line} was skipped, and may be about the game: remove it", quote(field));
        Some(Doubt::blocking("instruction", message))
    }
}

/// If `line` holds the headings of the columns on the next one, the doubts about those that floodq does not know.
pub(crate) fn read_columns(line: &Line, lines: &mut Lines) -> Option<Vec<Doubt>> {
    let is_list = !line.is_plain && line.text.contains([',', ';', '\t', '|']) && caption::may_be_caption(line, line);
    if !is_list || super::formats::opens_board(&line.text) || Named::of(&line.text).is_some() {
        return None;
    }
    let at = usize::from(lines.text(0).is_some_and(super::rows::is_rule));
    let next = lines.text(at).filter(|next| Named::of(next).is_some())?;
    let separator = Separator::of(next);
    let headings = separator.split(&line.text);
    if headings.len() < separator.split(next).len() {
        return None;
    }
    lines.next_if(|_| at == 1);
    let is_known = |heading: &str| {
        let key = Key::of(heading);
        heading.is_empty()
            || keys::is_remark(heading)
            || matches!(key, Some(Key::Name | Key::Rows | Key::Moves | Key::Quota | Key::Size))
    };
    let unknown = headings.iter().find(|heading| !is_known(heading));
    Some(Vec::from_iter(unknown.map(|heading| keys::unknown(&format!("the column {}", quote(heading)), heading))))
}

fn width_of(text: &str) -> usize {
    cells::count(Named::of(text).map_or(text, |line| line.cells))
}

/// Whether each of the lines ahead is a board. Where they could also be the rows of one, that is a doubt.
pub(crate) fn recognize(text: &mut Text) -> bool {
    let has_header = text.header.line.is_some();
    if text.header.has_size() || text.header.names_columns {
        text.shape = None;
        return text.header.names_columns;
    }
    let Some((shape, doubt)) = decide(&mut text.lines, text.shape.filter(|_| !has_header)) else { return false };
    if has_header {
        if shape.is_one_per_line && shape.width >= 25 {
            text.doubts.push(either_shape("the lines under the header", shape.width));
        }
        return false;
    }
    text.shape = Some(shape).filter(|_| doubt.as_ref().is_none_or(|doubt| !doubt.blocking));
    text.doubts.extend(doubt);
    shape.is_one_per_line
}

fn either_shape(lines: &str, width: usize) -> Doubt {
    let side = width.isqrt();
    let message = format!("{lines} were read as one board, but each could be a {side}x{side} board");
    Doubt::blocking("board_or_lines", message)
        .with_cures("say which with the format native, or with", Format::Lines.cure())
}

/// Decides what the lines ahead are, if each could be a board. `earlier` is what the last such run was.
fn decide(lines: &mut Lines, earlier: Option<Shape>) -> Option<(Shape, Option<Doubt>)> {
    // The first line may be the damaged one.
    let width = (0..2).map_while(|at| lines.text(at).map(width_of)).find(|&width| could_be_board(width));
    let Some(width) = width else {
        return earlier.filter(|shape| shape.is_one_per_line && lines.text(1).is_none()).map(|shape| (shape, None));
    };
    let one_per_line = Shape { is_one_per_line: true, width };
    if (0..2)
        .map_while(|at| lines.text(at).map(|text| Named::of(text).is_some_and(|line| !line.may_be_row())))
        .any(|is| is)
    {
        return Some((one_per_line, None));
    }
    if let Some(shape) = earlier.filter(|shape| shape.width == width) {
        return Some((shape, None));
    }
    let heights = board_heights(width);
    let window = if width.saturating_mul(width) > MAX_CELLS { 3 } else { heights.end() + 1 };
    let widths = run_widths(lines, 0, window);
    if widths.len() < window && lines.text(widths.len()) == Some(MARK) {
        return Some((one_per_line, None));
    }
    let squares = widths.iter().filter(|&&width| could_be_board(width)).count();
    let alike = widths.iter().filter(|&&other| other == width).count();
    if 2 * squares < widths.len() || (2 * squares == widths.len() && width < 81) {
        return None;
    }
    let is_even = alike == widths.len();
    // An empty line and a second run of the same shape show a file of boards that are written as rows.
    let has_twin = is_even
        && (2..window).contains(&alike)
        && lines.text(alike).is_none()
        && run_widths(lines, alike + 1, window) == widths;
    let is_one_per_line = match 2 * alike > widths.len() {
        _ if has_twin || (is_even && is_one_drawing(lines, alike, width)) => false,
        // A damaged row does not turn each row into a board.
        true => {
            !heights.contains(&widths.len())
                && (alike != width || widths.len() == window && lines.text(window).is_some())
        }
        false => width >= 25,
    };
    // Small squares and Kami's 10 by 16 are the usual shapes, and so is a square table.
    let is_usual = (width <= 16 && (width / 4..=16).contains(&alike))
        || (alike == width && lines.text(0).is_some_and(|row| !is_plain(row) && Named::of(row).is_none()));
    let side = width.isqrt();
    let doubt = match is_one_per_line {
        _ if !is_even || alike == 1 || has_twin || width.saturating_mul(width) > MAX_CELLS => None,
        true => Some(
            Doubt::note("one_per_line", format!("each line was read as a {side}x{side} board"))
                .with_cures("for one board of these rows, use", Format::Native.cure()),
        ),
        false => (!is_usual).then(|| either_shape(&format!("{alike} lines of {width} cells"), width)),
    };
    Some((Shape { is_one_per_line, width }, doubt))
}

/// Whether the first of these `count` lines show patches that run on from line to line. In a board a line, a cell would be as
/// like the cell a side later as the next one, and no more like the cell in the next line.
fn is_one_drawing(lines: &mut Lines, count: usize, width: usize) -> bool {
    let mut plain = |at| lines.text(at).filter(|text| is_plain(text)).map(|text| text.as_bytes().to_vec());
    let rows = Vec::from_iter((0..count.min(64)).map_while(&mut plain));
    let (side, mut cells, mut equal) = (width.isqrt(), 0usize, [0; 3]);
    for pair in rows.windows(2) {
        for (run, &below) in pair[0].windows(side + 1).zip(&pair[1]) {
            let others = [run[1], below, run[side]];
            equal.iter_mut().zip(others).for_each(|(equal, other)| *equal += usize::from(other == run[0]));
            cells += 1;
        }
    }
    let [next, below, side_later] = equal;
    // The margin is far beyond what chance gives.
    next.min(below) > side_later + 3 * cells.isqrt() + cells / 10
}

/// The widths of up to `count` lines from `from` on, as far as anything that could end a board.
fn run_widths(lines: &mut Lines, from: usize, count: usize) -> Vec<usize> {
    let (mut widths, mut bytes) = (Vec::new(), 0);
    while widths.len() < count && bytes < 2 << 20 {
        let Some(line) = lines.peek(from + widths.len()).filter(|line| line.kind == Kind::Text) else { break };
        let (text, width) = (&line.text, width_of(&line.text));
        let is_text = || header::split(text).is_some() || caption::is_break(text);
        let is_odd = widths.first().is_some_and(|&first| first != width)
            || caption::is_heading(text)
            || caption::ruled_with(text).is_some();
        if !widths.is_empty() && (!line.comments.is_empty() && widths.len() > 1 || is_odd && is_text()) {
            break;
        }
        bytes += text.len();
        widths.push(width);
    }
    widths
}

pub(crate) fn parse(text: &mut Text) -> Parsed {
    let Some(line) = text.lines.next_if(|_| true) else { return Ok(None) };
    let named = if line.is_plain { None } else { Named::of(&line.text) };
    let cells = named.as_ref().map_or_else(|| cells::in_ascii(&line.text), |named| named.cells.into());
    let mut draft = Draft::new(board(&cells).map_err(|cause| ReadError::at(line.number, cause))?, line.number);
    draft.has_stated_size = true;
    if let Some(named) = named {
        draft.job.board.name = Some(named.before.join(" ")).filter(|name| !name.is_empty());
        draft.doubts.extend(named.doubt(line.number).filter(|_| !text.header.names_columns));
    }
    draft.is_exact = text.format().is_some();
    let Some(shape) = text.shape.as_mut().filter(|_| !draft.is_exact) else { return Ok(Some(draft)) };
    let cells = draft.job.board.rows.len().pow(2);
    if !could_be_board(cells) {
        let cause = format!("the line has {}, and the others have {}", counted(cells, "cell"), shape.width);
        return Err(ReadError::at(line.number, cause));
    }
    // A text that was cut short ends in part of a line, which may happen to be a square.
    if cells < std::mem::replace(&mut shape.width, cells) && line.is_plain && text.lines.text(0).is_none() {
        let doubt =
            Doubt::blocking("cut_short", "the last board is smaller than the one before it, so it may be cut short");
        draft.doubts.push(doubt.with_cures("if it is whole, use", Format::Lines.cure()));
    }
    Ok(Some(draft))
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
