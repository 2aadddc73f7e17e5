//! Reads boards that start with their size, alone or in the series of a contest's file.

use std::collections::HashSet;

use super::cells::{self, Separator};
use super::draft::Draft;
use super::error::{counted, quote};
use super::lines::{Kind, Line, Lines};
use super::size::{self, Size};
use super::{Doubt, Format, ReadError, Setting, header, labels, title};
use floodq_common::limits::MAX_CELLS;
use floodq_common::puzzle::BLANK;
use floodq_common::{Cell, Lattice, PuzzleError};

/// What the sized boards so far say about the next.
#[derive(Debug, Default)]
pub(crate) struct Series {
    /// The line that gave a number of boards, and that number.
    announced: Option<(u64, usize)>,
    seen: usize,
    /// Whether the last board was followed directly by what looks like a size.
    goes_on: bool,
}

impl Series {
    /// Reads the next board, if it starts with a size.
    pub fn read(&mut self, lines: &mut Lines, format: Option<Format>) -> Option<Result<Draft, ReadError>> {
        let in_series = std::mem::take(&mut self.goes_on) || self.announced.is_some();
        let mut size = size::detect(lines, format, in_series);
        if size.is_none() && !in_series {
            let count = size::board_count(lines)?;
            (self.announced, self.seen) = (lines.next_text().map(|line| (line.number, count)), 0);
            lines.next_if(|line| line.kind == Kind::Empty);
            size = size::detect(lines, format, true);
        }
        let size = size?;
        self.seen += 1;
        Some(self.parse(lines, size, format).map(|mut draft| {
            if let Some((line, count)) = self.announced.filter(|&(_, count)| self.seen - 1 == count) {
                draft.warn(format!("line {line} announces {}, and this is one more", counted(count, "board")));
            }
            draft
        }))
    }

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
        let (extra_rows, notes): (Vec<Line>, Vec<Line>) = below.into_iter().partition(|line| {
            width == 1
                || cells::count(&line.text) > 1
                    && !title::is_prose(&line.text)
                    && !floodq_common::colors::is_color_name(&line.text)
        });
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
        (draft.job.board.quota, draft.job.board.lattice) = (size.quota, size.wraps.then_some(Lattice::Torus));
        // A further size shows that this one was no row.
        draft.doubts.extend(size.doubt.filter(|_| !self.goes_on));
        notes.iter().for_each(|note| read_note(&mut draft, note));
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
            let Some(text) = lines.text(0).filter(|text| header::split(text).is_none()) else { return below };
            if size.is_flat || size::is_head(text) && size::detect(lines, None, true).is_some() {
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
        draft.warn(cause);
        return Ok(());
    }
    let cause = format!(
        "this line is neither a row nor a size: as a row it has 3 cells where the others have {}; as a size, it gives {} where the board has {}",
        size.cols,
        counted(stated, "color"),
        colors.len()
    );
    Err(ReadError::at(draft.line, cause).with_cure("if it is a size", Setting::Format(Format::Ufpr)))
}

/// A color alone under the rows is the target. Anything else there is skipped.
fn read_note(draft: &mut Draft, note: &Line) {
    let (line, text) = (note.number, quote(&note.text));
    let is_color = floodq_common::colors::is_color_name(&note.text)
        || cells::count(&note.text) == 1 && note.text.parse::<u32>().is_err();
    if is_color && draft.job.board.target.is_none() && draft.job.board.set_target(&note.text).is_ok() {
        draft.warn(format!(
            "line {line}, {text}, was taken as the target, the color to end on: write \"target:\" before it to say so"
        ));
    } else if draft.doubts.len() < 8 {
        draft.doubts.push(Doubt::new(format!("line {line}, {text}, is under the last row and was skipped: if it is a target or a quota, write \"target:\" or \"quota:\" before it")));
    }
}

/// The error for a line that should have been a size in `format`.
pub(crate) fn missing(line: &Line, format: Format) -> ReadError {
    let size = match format {
        Format::Puchert => "ROWS COLUMNS",
        Format::Recolor => "WIDTH HEIGHT QUOTA and S or N",
        _ => "ROWS COLUMNS COLORS",
    };
    let cause = format!("the {format} format starts with {size} and then cells, not with {}", quote(&line.text));
    ReadError::at(line.number, cause)
}
