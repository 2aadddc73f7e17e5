//! Reads boards that start with their size, alone or in the series of a contest's file.

use std::collections::HashSet;

use super::cells::{self, Separator};
use super::draft::Draft;
use super::error::{counted, quote};
use super::formats::Parsed;
use super::lines::{Kind, Line, Lines};
use super::size::{self, Size};
use super::surroundings::is_no_row;
use super::text::Text;
use super::{Format, ReadError, labels};
use floodq_common::limits::MAX_CELLS;
use floodq_common::puzzle::BLANK;
use floodq_common::{Cell, Doubt, Lattice, PuzzleError};

/// What the sized boards so far say about the next.
#[derive(Debug, Default)]
pub(crate) struct Series {
    /// The line that gave a number of boards, and that number.
    announced: Option<(u64, usize)>,
    seen: usize,
    /// Whether the last board was followed directly by what looks like a size.
    goes_on: bool,
    /// The size that was found for the next board.
    next: Option<Size>,
}

/// Whether the next board starts with a size. A line before it that counts the boards is taken.
pub(crate) fn recognize(text: &mut Text) -> bool {
    let (format, series, lines) = (text.format(), &mut text.series, &mut text.lines);
    let in_series = std::mem::take(&mut series.goes_on) || series.announced.is_some();
    series.next = size::detect(lines, format, in_series);
    if series.next.is_none()
        && !in_series
        && let Some(count) = size::board_count(lines)
    {
        series.announced = lines.next_text().map(|line| (line.number, count));
        series.seen = 0;
        lines.next_if(|line| line.kind == Kind::Empty);
        series.next = size::detect(lines, format, true);
    }
    series.next.is_some()
}

pub(crate) fn parse(text: &mut Text) -> Parsed {
    let format = text.format();
    if format.is_some() {
        recognize(text);
    }
    let Some(size) = text.series.next.take() else { return Err(missing(&super::block::read(text)?[0], format)) };
    let series = &mut text.series;
    series.seen += 1;
    let mut draft = series.parse(&mut text.lines, size, format)?;
    if let Some((line, count)) = series.announced.filter(|&(_, count)| series.seen > count) {
        let message = format!("line {line} announces {}, and this one comes after them", counted(count, "board"));
        draft.doubts.push(Doubt::blocking("size", message));
    }
    Ok(Some(draft))
}

impl Series {
    /// At the end of the text: fails, once, if boards that were announced never came.
    pub fn finish(&mut self) -> Result<(), ReadError> {
        match self.announced.take().filter(|&(_, count)| self.seen < count) {
            Some((line, count)) => {
                let cause = format!("this line announces {}, and the text has {}", counted(count, "board"), self.seen);
                Err(ReadError::at(line, cause))
            }
            None => Ok(()),
        }
    }

    fn parse(&mut self, lines: &mut Lines, size: Size, format: Option<Format>) -> Result<Draft, ReadError> {
        let Size { rows, cols, .. } = size;
        let above: Vec<Line> = (0..size.skip).filter_map(|_| lines.next_if(|_| true)).collect();
        let line = above.first().map_or(0, |line| line.number);
        let (height, width) = if size.is_flat { (1, rows.saturating_mul(cols)) } else { (rows, cols) };
        let mut body: Vec<Line> = std::iter::from_fn(|| lines.next_text()).take(height.min(MAX_CELLS + 1)).collect();
        let below = self.read_below(lines, &size);
        if !size.is_flat {
            lines.check()?;
        }
        if rows.saturating_mul(cols) > MAX_CELLS {
            return Err(ReadError::at(line, PuzzleError::TooManyCells { rows, cols }));
        }
        let (extra_rows, strays): (Vec<Line>, Vec<Line>) =
            below.into_iter().partition(|line| cells::count(&line.text) == width);
        body.extend(extra_rows);
        for row in body.iter_mut().filter(|row| !row.text.is_ascii()) {
            row.text = cells::in_ascii(&row.text).into_owned();
        }
        let mut cells = Vec::new();
        for row in body.iter().take(height) {
            let separator = if width == 1 { Separator::Spaces } else { Separator::of(&row.text) };
            let found = separator.split(&row.text);
            if found.len() != width || found.contains(&"".into()) {
                let found = counted(found.iter().filter(|cell| !cell.is_empty()).count(), "cell");
                let size = format!("the size on line {line} ({rows} rows, {cols} columns)");
                return Err(ReadError::at(row.number, format!("this line has {found}, and {size} calls for {width}")));
            }
            cells.extend(found);
        }
        if body.len() != height {
            let cause = format!("the size calls for {}, and the board has {}", counted(height, "row"), body.len());
            return Err(ReadError::at(line, cause));
        }
        let row_lines: Vec<u64> = body.iter().map(|row| row.number).collect();
        let board = labels::board(&cells, cols)
            .map_err(|error| error.on_lines(if size.is_flat { &[] } else { &row_lines }).or_at(line))?;
        let mut draft = Draft::new(board, line);
        draft.row_lines = if size.is_flat { Vec::new() } else { row_lines };
        draft.has_stated_size = true;
        check_colors(&mut draft, &size, format)?;
        draft.job.board.start = size.start.filter(|&start| start != Cell::default()).map(Into::into);
        draft.job.board.quota = size.quota;
        draft.job.board.lattice = size.wraps.then_some(Lattice::Torus);
        // A further size shows that this one was no row.
        draft.doubts.extend(size.doubt.filter(|_| !self.goes_on || size.is_flat));
        if let Some(stray) = strays.first() {
            let skipped =
                format!("line {}, {}, is under the last row and was skipped", stray.number, quote(&stray.text));
            let advice = "remove it, or write \"target:\" or \"quota:\" before it";
            draft.doubts.push(Doubt::blocking("instruction", format!("{skipped}: {advice}")));
        }
        Ok(draft)
    }

    /// Takes the lines under the rows that open no further board.
    fn read_below(&mut self, lines: &mut Lines, size: &Size) -> Vec<Line> {
        let is_number = |line: &Line| size::numbers(&line.text).is_some_and(|numbers| numbers.len() == 1);
        // The line after von Manteuffel's cells is their optimum.
        if size.is_flat && size.colors.is_some() {
            lines.next_if(is_number);
        }
        let mut below = Vec::new();
        loop {
            let at = size::after_gap(lines, 0);
            let is_end =
                |text: &str| size::numbers(text).is_some_and(|numbers| numbers.iter().all(|&number| number == 0));
            // A row of zeros that is as wide as the board ends only a series.
            let may_end = |text: &str| self.seen > 1 || cells::count(text) != size.cols;
            if at == 0 && lines.text(0).is_some_and(|text| is_end(text) && may_end(text)) {
                lines.next_text();
                return below;
            }
            let Some(text) = lines.text(0).filter(|text| {
                !is_no_row(text, &[])
                    || cells::count(text) == size.cols && !super::caption::is_heading(text) && !text.contains(':')
            }) else {
                return below;
            };
            // After one board, a number may also count the moves of its solution.
            let is_series = self.seen > 1 || self.announced.is_some();
            let is_next_size = |lines: &mut Lines| {
                size::detect(lines, None, true)
                    .is_some_and(|next| is_series || next.is_flat || size::has_rows(lines, &next))
            };
            if size::is_head(text) && is_next_size(lines) {
                self.goes_on = true;
                return below;
            }
            let line = lines.next_text();
            below.extend(line.filter(|_| below.len() <= MAX_CELLS));
        }
    }
}

/// A size that gives too few colors is most likely a row with a cell missing.
fn check_colors(draft: &mut Draft, size: &Size, format: Option<Format>) -> Result<(), ReadError> {
    let Some(stated) = size.colors else { return Ok(()) };
    let colors: HashSet<char> =
        draft.job.board.rows.iter().flat_map(|row| row.chars()).filter(|&cell| cell != BLANK).collect();
    if colors.len() <= stated {
        return Ok(());
    }
    let cause = format!("the size gives {}, and the board has {}", counted(stated, "color"), colors.len());
    if format.is_some() || size.is_flat {
        draft.doubts.push(Doubt::blocking("size", cause));
        return Ok(());
    }
    let cause = format!(
        "this line is neither a row nor a size: as a row it has 3 cells where the others have {}; \
         as a size, it gives {} where the board has {}",
        size.cols,
        counted(stated, "color"),
        colors.len()
    );
    Err(ReadError::at(draft.line, cause).with_cure("if it is a size", Format::Ufpr.cure()))
}

/// The error for a line that should have been a size in `format`.
fn missing(line: &Line, format: Option<Format>) -> ReadError {
    let format = format.unwrap_or(Format::Ufpr);
    let size = match format {
        Format::Puchert => "ROWS COLUMNS",
        Format::Recolor => "WIDTH HEIGHT QUOTA and S or N",
        _ => "ROWS COLUMNS COLORS",
    };
    let cause = format!("the {format} format starts with {size} and then cells, not with {}", quote(&line.text));
    ReadError::at(line.number, cause)
}
