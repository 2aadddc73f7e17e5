//! The stream of boards in a text: finds each one's format and hands it to that format's parser.

use std::io::Read;

use super::cells::{self, is_plain};
use super::draft::Draft;
use super::header::Header;
use super::json::splitter::{self, Splitter};
use super::lines::{Kind, Line, Lines};
use super::one_per_line::{self, Shape};
use super::preamble::Preamble;
use super::{Doubt, Format, ReadError, ReadOptions, block, game_id, grid, json, sized, title};
use crate::Job;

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
    values: Splitter,
    parsed: json::Boards,
    /// What was found above the board being read.
    header: Header,
    notes: Vec<Doubt>,
    /// The tables with no header so far.
    tables: u64,
    /// The last id's line, and how many boards have started on it. `None` before the first board.
    last_place: Option<(u64, u64)>,
}

/// What the lines since the last empty one have been.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Run {
    None,
    OnePerLine,
    GameIds,
    Json,
}

impl Run {
    /// The kind of run that a line shows by itself.
    fn of(text: &str) -> Self {
        match text {
            _ if is_plain(text) => Self::None,
            _ if game_id::is_game_id(text) => Self::GameIds,
            _ if splitter::opening(text).is_some() => Self::Json,
            _ => Self::None,
        }
    }
}

impl<'a> Reader<'a> {
    /// Reads from `source`, which needs no buffer of its own.
    pub fn new(source: impl Read + Send + 'a, options: ReadOptions) -> Self {
        Self {
            lines: Lines::new(Box::new(source)),
            options,
            run: Run::None,
            shape: None,
            values: Splitter::default(),
            parsed: json::Boards::default(),
            header: Header::default(),
            notes: Vec::new(),
            tables: 0,
            last_place: None,
        }
    }

    fn format(&self) -> Option<Format> {
        self.options.format.or(self.header.format)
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
            let mut mistake = None;
            if !self.run_goes_on() {
                self.run = Run::None;
                let above = Preamble::read(&mut self.lines, self.options.format)?;
                if self.lines.peek(0).is_none() {
                    return Ok(None);
                }
                self.notes.extend(above.titles.iter().map(title::skipped));
                (self.header, mistake) = (above.header, above.mistake);
            }
            match (self.read_board(), mistake) {
                (_, Some(mistake)) => return Err(mistake),
                (Ok(None), None) => {}
                (draft, None) => return draft,
            }
        }
    }

    /// Whether the next line is one more of a kind. A stray line is a bad one of that kind, and no new board.
    fn run_goes_on(&mut self) -> bool {
        let run = self.run;
        run != Run::None
            && self.lines.peek(0).is_some_and(|line| {
                line.kind == Kind::Text
                    && (line.is_plain || Run::of(&line.text) == run || !block::opens_board(&line.text))
            })
    }

    /// Reads the board that starts on the next line. JSON's boards are left in `parsed`.
    fn read_board(&mut self) -> Result<Option<Draft>, ReadError> {
        let format = self.format();
        if self.run == Run::None {
            let text = self.lines.text(0).unwrap_or_default();
            self.run = match format {
                None | Some(Format::Tatham) if game_id::is_save_file(text) => {
                    return game_id::parse_save_file(&mut self.lines).map(Some);
                }
                None => Run::of(text),
                Some(Format::Lines) => Run::OnePerLine,
                Some(Format::Tatham | Format::Shuunen) => Run::GameIds,
                Some(Format::Json) => Run::Json,
                Some(_) => Run::None,
            };
        }
        if self.run == Run::None && !matches!(format, Some(Format::Native | Format::Table)) {
            if let Some(size) = sized::detect(&mut self.lines, format) {
                return sized::parse(&mut self.lines, size).map(Some);
            }
            if let Some(format) = format {
                return Err(sized::missing(&block::read(&mut self.lines, false)?[0], format));
            }
            if self.header.line.is_none()
                && let Some((shape, note)) = one_per_line::decide(&mut self.lines, self.shape)
            {
                self.shape = Some(shape);
                self.notes.extend(note);
                self.run = if shape.is_one_per_line { Run::OnePerLine } else { Run::None };
            }
        }
        let guessed = self.shape.as_mut().filter(|_| format.is_none());
        match self.run {
            Run::OnePerLine => self.lines.next_if(|_| true).map(|line| one_per_line::parse(&line, guessed)).transpose(),
            Run::GameIds => self.lines.next_if(|_| true).map(|line| game_id::parse(&line)).transpose(),
            Run::Json => {
                self.parsed = json::parse(&mut self.values, &mut self.lines)?;
                Ok(None)
            }
            Run::None => self.read_rows().map(Some),
        }
    }

    fn read_rows(&mut self) -> Result<Draft, ReadError> {
        let rows = block::read(&mut self.lines, self.header.format == Some(Format::Native))?;
        if self.header.line.is_none() && self.format().is_none() {
            self.note_gap(&rows);
        }
        grid::parse(rows, self.format())
    }

    /// An empty line separates boards, but a chat or a spreadsheet may have put it inside one.
    fn note_gap(&mut self, rows: &[Line]) {
        let (first, is_later) = (&rows[0], self.last_place.is_some());
        if rows.len() == 1 {
            if self.notes.is_empty() && (is_later || self.lines.peek(1).is_some() || cells::count(&first.text) > 24) {
                self.notes.push(Doubt::new(format!(
                    "line {} stands alone, so it was read as a board of one row",
                    first.number
                )));
            }
        } else if !first.is_plain && first.text.contains([',', ';', '\t']) {
            self.tables += 1;
            if self.tables == 2 {
                self.notes
                    .push(Doubt::new(format!("line {} follows an empty row, so it starts a new board", first.number)));
            }
        }
    }

    fn finish(&mut self, mut draft: Draft) -> Result<(Job, Vec<Doubt>), ReadError> {
        if self.header.line.is_some() {
            draft.line = if self.run == Run::None { self.header.line.unwrap_or(draft.line) } else { draft.line };
            // The header of an archive holds for each of its lines.
            let header = if self.run == Run::None { std::mem::take(&mut self.header) } else { self.header.clone() };
            header.apply(&mut draft.job.board);
        }
        self.options
            .apply(&mut draft.job.board)
            .map_err(|error| ReadError::at(draft.line, format!("the target {error}")))?;
        draft.doubts.append(&mut self.notes);
        if self.run != Run::Json {
            draft.warn_of_mixed_case();
            draft.warn_of_misspelling();
        }
        let id = self.id(draft.line);
        draft.job.id = draft.job.id.or(id);
        draft.check()
    }

    /// `NAME:LINE`, then `NAME:LINE.2` and so on for more boards on that line.
    fn id(&mut self, line: u64) -> Option<String> {
        let count = self.last_place.filter(|place| place.0 == line).map_or(1, |place| place.1 + 1);
        self.last_place = Some((line, count));
        let name = self.options.name.as_deref().unwrap_or("line");
        let mut digits = itoa::Buffer::new();
        (!self.options.without_ids).then(|| match (line, count) {
            (0, _) => name.to_owned(),
            (_, 1) => [name, ":", digits.format(line)].concat(),
            _ => format!("{name}:{line}.{count}"),
        })
    }

    /// The next board, with the doubts about it as values. The job's `warnings` are only those that the text carried.
    pub fn next_with_doubts(&mut self) -> Option<Result<(Job, Vec<Doubt>), ReadError>> {
        self.lines.start_board();
        let mut error = match self.next_draft() {
            Ok(Some(draft)) => match self.finish(draft) {
                Ok(read) => return Some(Ok(read)),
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

impl Iterator for Reader<'_> {
    type Item = Result<Job, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_with_doubts()?.map(|(mut job, doubts)| {
            job.warnings.extend(doubts.iter().map(Doubt::to_string));
            job
        }))
    }
}
