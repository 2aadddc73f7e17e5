//! The stream of boards in a text: finds each one's format and hands it to that format's parser.

use std::io::Read;

use super::archive::{self, Shape};
use super::cells::is_plain;
use super::draft::Draft;
use super::header::{self, Header};
use super::lines::{Kind, Line, Lines};
use super::values::{self, Values};
use super::{Format, ReadError, game_id, grid, json, labels, sized, title};
use crate::limits::MAX_CELLS;
use crate::{Job, Rules, Start};

/// How to read a text, and what to put in place of its own settings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What errors and ids call the text, such as its path.
    pub name: Option<String>,
    /// By default, each board's format is found from its content.
    pub format: Option<Format>,
    /// Overrides every board's rules.
    pub rules: Option<Rules>,
    /// Overrides every board's start.
    pub start: Option<Start>,
}

impl ReadOptions {
    /// Sets what errors and ids call the text.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }
}

/// The boards in a text of any [`Format`], gzipped or not, read as they are asked for.
///
/// Each job's board is playable. Unless the text gives an id, it is `NAME:LINE`. Where the text has two readings, the
/// job's warnings say which was taken. A bad board is an error in its place, and reading goes on after it. A text
/// with no board gives one error.
///
/// ```
/// use floodq_common::format::{ReadOptions, Reader};
///
/// let text = "aab\nbcb\n\nab\nabc\nabc\n";
/// let mut boards = Reader::new(text.as_bytes(), ReadOptions::default().named("two.txt"));
/// assert_eq!(boards.next().unwrap().unwrap().board.rows, ["aab", "bcb"]);
/// assert_eq!(boards.next().unwrap().unwrap_err().to_string(), "two.txt:4: row 0 has 2 cells, the others have 3");
/// ```
pub struct Reader<'a> {
    lines: Lines<'a>,
    options: ReadOptions,
    run: Run,
    /// What the last lines that could have been an archive were taken for.
    shape: Option<Shape>,
    values: Values,
    parsed: json::Boards,
    /// What was found above the board being read.
    header: Header,
    notes: Vec<String>,
    /// The last id's line, and how many boards have started on it. `None` before the first board.
    last_place: Option<(u64, u64)>,
}

/// What the lines since the last empty one have been.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Run {
    None,
    Archive,
    GameIds,
    Json,
}

impl<'a> Reader<'a> {
    /// Reads from `source`, which needs no buffer of its own.
    pub fn new(source: impl Read + Send + 'a, options: ReadOptions) -> Self {
        Self {
            lines: Lines::new(Box::new(source)),
            options,
            run: Run::None,
            shape: None,
            values: Values::default(),
            parsed: json::Boards::default(),
            header: Header::default(),
            notes: Vec::new(),
            last_place: None,
        }
    }

    fn next_draft(&mut self) -> Result<Option<Draft>, ReadError> {
        loop {
            if let Some(draft) = self.parsed.next() {
                return draft.map(Some);
            }
            if self.values.is_midway() {
                self.parsed = json::parse(&mut self.values, &mut self.lines)?;
                continue;
            }
            let mut bad_header = None;
            if self.run == Run::None
                || self.lines.text(0).is_none_or(|text| !is_plain(text) && starts_anew(text, self.run))
            {
                self.run = Run::None;
                bad_header = self.read_above()?;
                if self.lines.peek(0).is_none() {
                    return bad_header.map_or(Ok(None), Err);
                }
            }
            // The board under a bad header is read all the same, so that it goes with it.
            match (self.read_board(), bad_header) {
                (_, Some(error)) => return Err(error),
                (Ok(None), None) => {}
                (draft, None) => return draft,
            }
        }
    }

    /// Reads the empty lines, titles and header above a board. Gives the first mistake in the header.
    fn read_above(&mut self) -> Result<Option<ReadError>, ReadError> {
        self.header = Header::default();
        let (mut mistake, mut titles, mut after_gap) = (None, Vec::new(), false);
        while let Some(line) = self.lines.next_if(|_| true) {
            let format = self.options.format.or(self.header.format);
            if line.kind == Kind::Empty || (line.kind == Kind::Filler && !self.is_row_above(&line, format)) {
                after_gap = self.header.line.is_some();
            } else if let Some((key, value)) = header::split(&line.text).filter(|_| !game_id::is_save_file(&line.text))
            {
                if after_gap {
                    self.lines.put_back(line);
                    return Err(mistake.unwrap_or_else(|| self.header_without_rows()));
                }
                mistake = mistake.or(self.header.set(line.number, key, value).err());
            } else if titles.len() < title::MAX_TITLE_LINES && self.is_title(&line, format) {
                titles.push(line);
            } else {
                self.lines.put_back(line);
                self.notes.extend(titles.iter().map(title::skipped));
                return Ok(mistake);
            }
        }
        self.lines.check()?;
        Ok(mistake
            .or_else(|| self.header.line.map(|_| self.header_without_rows()))
            .or_else(|| titles.first().map(grid::prose)))
    }

    fn header_without_rows(&self) -> ReadError {
        ReadError::at(
            self.header.line.unwrap_or(0),
            "this header has no board under it: put it directly above the rows",
        )
    }

    /// Whether a line of commas or the like is a board's first row.
    fn is_row_above(&mut self, line: &Line, format: Option<Format>) -> bool {
        let below = (0..64).find(|&at| self.lines.peek(at).is_none_or(|line| line.kind != Kind::Filler));
        let below = below.and_then(|at| self.lines.text(at));
        self.header.format == Some(Format::Native)
            || matches!(format, None | Some(Format::Native)) && below.is_some_and(|row| is_row_beside(line, row))
    }

    /// Whether `line` is a title that stands apart. One directly above rows is judged with them.
    fn is_title(&mut self, line: &Line, format: Option<Format>) -> bool {
        if is_plain(&line.text) && (self.header.line.is_some() || !line.text.starts_with(char::is_uppercase)) {
            return false;
        }
        if self.header.format.is_some()
            || (format.is_some() && !line.text.contains(' '))
            || starts_anew(&line.text, Run::Archive)
            || !title::is_prose(&line.text)
        {
            return false;
        }
        match self.lines.text(0) {
            Some(next) if is_plain(next) => next.len() >= 25 && archive::could_be_board(next.len()) || format.is_some(),
            Some(next) => {
                starts_anew(next, Run::Archive)
                    || header::split(next).is_some()
                    || sized::detect(&mut self.lines, None).is_some()
            }
            None => self.header.line.is_none() && self.lines.peek(0).is_some(),
        }
    }

    /// Reads the board that starts on the next line. JSON's boards are left in `parsed`.
    fn read_board(&mut self) -> Result<Option<Draft>, ReadError> {
        let format = self.options.format.or(self.header.format);
        if self.run == Run::None {
            let text = self.lines.text(0).unwrap_or_default();
            self.run = match format {
                None | Some(Format::Tatham) if game_id::is_save_file(text) => {
                    return game_id::parse_save_file(&mut self.lines).map(Some);
                }
                Some(Format::Lines) => Run::Archive,
                Some(Format::Tatham | Format::Shuunen) => Run::GameIds,
                Some(Format::Json) => Run::Json,
                Some(_) => Run::None,
                None if is_plain(text) => Run::None,
                None if game_id::is_id(text) => Run::GameIds,
                None if values::opening(text).is_some() => Run::Json,
                None => Run::None,
            };
        }
        if self.run == Run::None && !matches!(format, Some(Format::Native | Format::Table)) {
            if let Some(size) = sized::detect(&mut self.lines, format) {
                return sized::parse(&mut self.lines, size).map(Some);
            }
            if let Some(format) = format {
                return Err(sized::missing(&self.read_rows()?[0], format));
            }
            if let Some((shape, note)) =
                self.header.line.is_none().then(|| archive::decide(&mut self.lines, self.shape)).flatten()
            {
                self.shape = Some(shape);
                self.notes.extend(note);
                self.run = if shape.is_archive { Run::Archive } else { Run::None };
            }
        }
        match self.run {
            Run::Archive => self
                .lines
                .next_if(|_| true)
                .map(|line| archive::parse(&line, self.shape.as_mut().filter(|_| format.is_none())))
                .transpose(),
            Run::GameIds => self.lines.next_if(|_| true).map(|line| game_id::parse(&line)).transpose(),
            Run::Json => {
                json::parse(&mut self.values, &mut self.lines).map(|boards| self.parsed = boards).map(|()| None)
            }
            Run::None => {
                let rows = self.read_rows()?;
                let is_lone = rows.len() == 1 && self.header.line.is_none() && format.is_none();
                let is_among_others = is_lone && (self.last_place.is_some() || self.lines.peek(1).is_some());
                if is_lone && self.notes.is_empty() && (is_among_others || super::cells::count(&rows[0].text) > 24) {
                    self.notes
                        .push(format!("line {} stands alone, so it was read as a board of one row", rows[0].number));
                }
                grid::parse(rows, format).map(Some)
            }
        }
    }

    /// The lines up to the next empty one: at least one.
    fn read_rows(&mut self) -> Result<Vec<Line>, ReadError> {
        let is_literal = self.header.format == Some(Format::Native);
        let mut rows: Vec<Line> = Vec::with_capacity(32);
        let mut mistake = None;
        while let Some(line) = self.lines.next_if(|line| match (line.kind, rows.last()) {
            (Kind::Empty, _) => false,
            (_, None) => true,
            (Kind::Filler, Some(above)) => is_literal || is_row_beside(line, &above.text),
            _ => is_literal || is_plain(&line.text) || !starts_one_line_value(&line.text),
        }) {
            if !is_plain(&line.text) && header::is_known(&line.text) {
                let cause = "a header is among the rows: put it above them, and an empty line between boards";
                mistake.get_or_insert_with(|| ReadError::at(line.number, cause));
            }
            if rows.len() < MAX_CELLS {
                rows.push(line);
            } else {
                mistake.get_or_insert_with(|| ReadError::at(rows[0].number, labels::too_many_cells()));
            }
        }
        self.lines.check()?;
        let first = rows.first().ok_or_else(ReadError::nothing)?;
        if rows.len() == 1 && self.lines.text(0).is_some() {
            let cause = format!("{} is not a board like the one on the next line", super::error::quote(&first.text));
            return Err(ReadError::at(first.number, cause));
        }
        mistake.map_or(Ok(rows), Err)
    }

    fn finish(&mut self, mut draft: Draft) -> Result<Job, ReadError> {
        if self.header.line.is_some() {
            draft.line = if self.run == Run::None { self.header.line.unwrap_or(draft.line) } else { draft.line };
            // The header of an archive holds for each of its lines.
            let header = if self.run == Run::None { std::mem::take(&mut self.header) } else { self.header.clone() };
            header.apply(&mut draft.job.board);
        }
        draft.job.board.rules = self.options.rules.or(draft.job.board.rules);
        if let Some(start) = self.options.start {
            draft.job.board.set_start(start);
        }
        draft.job.warnings.append(&mut self.notes);
        if let Some(line) =
            self.lines.first_latin1.take_if(|line| *line <= draft.row_lines.last().copied().unwrap_or(draft.line))
        {
            draft.warn(format!("line {line} is not UTF-8, and was read as Latin-1"));
        }
        if self.run != Run::Json {
            draft.warn_of_mixed_case();
        }
        let id = self.id(draft.line);
        draft.job.id.get_or_insert(id);
        draft.check()
    }

    /// `NAME:LINE`, then `NAME:LINE.2` and so on for more boards on that line.
    fn id(&mut self, line: u64) -> String {
        let count = self.last_place.filter(|place| place.0 == line).map_or(1, |place| place.1 + 1);
        self.last_place = Some((line, count));
        let name = self.options.name.as_deref().unwrap_or("line");
        let mut digits = itoa::Buffer::new();
        match (line, count) {
            (0, _) => name.to_owned(),
            (_, 1) => [name, ":", digits.format(line)].concat(),
            _ => format!("{name}:{line}.{count}"),
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Job, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.lines.start_board();
        let mut error = match self.next_draft() {
            Ok(Some(draft)) => match self.finish(draft) {
                Ok(job) => return Some(Ok(job)),
                Err(error) => error,
            },
            Ok(None) if self.last_place.is_some() => return None,
            Ok(None) => ReadError::nothing(),
            Err(error) => error,
        };
        self.notes.clear();
        if !error.has_id() {
            let id = self.id(error.line().unwrap_or(0));
            error.set_id(id);
        }
        self.last_place.get_or_insert((0, 0));
        Some(Err(error.in_file(self.options.name.as_deref())))
    }
}

/// Whether a line of separators is as long as a row next to it, which no spreadsheet's empty row is.
fn is_row_beside(filler: &Line, row: &str) -> bool {
    let is_code_fence = filler.text.starts_with('`') && !row.contains('`');
    filler.text.len() == row.chars().count() && !is_code_fence && !filler.text.contains(' ') && !row.contains(' ')
}

fn starts_one_line_value(text: &str) -> bool {
    text.starts_with("{\"") && text.contains(':') || text.contains(':') && game_id::is_id(text)
}

/// Whether `text` ends a `run`, by plainly being something else. Any other stray line is a bad member of the run.
fn starts_anew(text: &str, run: Run) -> bool {
    match run {
        Run::GameIds if game_id::is_id(text) => false,
        Run::Json if values::opening(text).is_some() => false,
        _ => {
            game_id::is_id(text)
                || values::opening(text).is_some()
                || game_id::is_save_file(text)
                || header::is_known(text)
        }
    }
}
