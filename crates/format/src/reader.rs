//! The stream of boards in a text: finds each one's format and hands it to that format's parser.

use std::io::Read;

use super::cells::is_plain;
use super::draft::Draft;
use super::graph::{dot, edge_list};
use super::header::{self, Header};
use super::json::{self, Splitter};
use super::lines::{Kind, Line, Lines};
use super::one_per_line::{self, Shape};
use super::preamble::{self, Preamble};
use super::sized::{self, Series};
use super::{Doubt, Format, ReadError, ReadOptions, block, game_id, misreading, rows, slips, spacing, title};
use floodq_common::{Job, Lattice};

/// The boards in a text of any [`Format`], gzipped or not, read as they are asked for.
///
/// Each job's board is playable. Unless the text gives an id, it is `NAME:LINE`. Where the text has two readings, the
/// job's warnings say which was taken. A bad board is an error in its place, and reading goes on after it. A text
/// with no board gives one error.
///
/// ```
/// use floodq_format::{ReadOptions, Reader};
///
/// let text = "aab\nbcb\n\nab\nabc\nabc\n";
/// let mut boards = Reader::new(text.as_bytes(), ReadOptions::default().named("two.txt"));
/// assert_eq!(boards.next().unwrap().unwrap().board.rows, ["aab", "bcb"]);
/// let error = boards.next().unwrap().unwrap_err();
/// assert_eq!(error.to_string(), r#"two.txt:4: the row "ab" has 2 cells, the others have 3"#);
/// ```
pub struct Reader<'a> {
    lines: Lines<'a>,
    options: ReadOptions,
    run: Run,
    /// What the last lines that could each have been a board were taken for.
    shape: Option<Shape>,
    series: Series,
    splitter: Splitter,
    parsed: json::Boards,
    /// What was found above the board being read.
    header: Header,
    doubts: Vec<Doubt>,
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
            _ if json::opening(text).is_some() => Self::Json,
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
            series: Series::default(),
            splitter: Splitter::default(),
            parsed: json::Boards::default(),
            header: Header::default(),
            doubts: Vec::new(),
            tables: 0,
            last_place: None,
        }
    }

    /// The next board, with its doubts not yet put into words in its `warnings`.
    pub fn next_unworded(&mut self) -> Option<Result<Job, ReadError>> {
        self.lines.start_board();
        let mut error = match self.next_draft() {
            Ok(Some(mut draft)) => match self.finish(&mut draft) {
                Ok(()) => {
                    draft.doubts.into_iter().for_each(|doubt| draft.job.add_doubt(doubt.into()));
                    return Some(Ok(*draft.job));
                }
                Err(error) => draft.refuse(error),
            },
            Ok(None) if self.last_place.is_some() => return None,
            Ok(None) => self.lines.nothing(),
            Err(error) => error,
        };
        self.doubts.clear();
        if !error.has_id() {
            let id = self.id(error.line().unwrap_or(0));
            error.set_id(id);
        }
        self.last_place.get_or_insert((0, 0));
        Some(Err(error.in_file(self.options.name.as_deref())))
    }

    fn format(&self) -> Option<Format> {
        self.options.format.or(self.header.format)
    }

    fn next_draft(&mut self) -> Result<Option<Draft>, ReadError> {
        loop {
            if let Some(draft) = self.parsed.next() {
                return draft.map(Some);
            }
            if self.splitter.is_midway() {
                self.parsed = json::parse(&mut self.splitter, &mut self.lines)?;
                continue;
            }
            let mut mistake = None;
            if !self.run_goes_on() {
                self.run = Run::None;
                let preamble = Preamble::read(&mut self.lines, self.options.format)?;
                if self.lines.peek(0).is_none() {
                    return self.series.finish().map(|()| None);
                }
                self.doubts.extend(preamble.titles.iter().map(title::skipped));
                (self.header, mistake) = (preamble.header, preamble.mistake);
                self.doubts.append(&mut self.header.doubts);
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
        let is_other = |text: &str| block::opens_board(text) || header::split(text).is_some();
        run != Run::None
            && self.lines.peek(0).is_some_and(|line| {
                line.kind == Kind::Text && (line.is_plain || Run::of(&line.text) == run || !is_other(&line.text))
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
                None if dot::is_opening(text) => return dot::parse(&mut self.lines).map(Some),
                Some(Format::Dot) => return dot::parse(&mut self.lines).map(Some),
                None => Run::of(text),
                Some(Format::Lines) => Run::OnePerLine,
                Some(Format::Tatham | Format::Shuunen | Format::ColorFill) => Run::GameIds,
                Some(Format::Json) => Run::Json,
                Some(_) => Run::None,
            };
        }
        if self.run == Run::None
            && let Some(draft) = self.read_block(format)
        {
            let footer = preamble::read_footer(&mut self.lines, &mut self.header);
            return draft.and_then(|draft| footer.map(|()| Some(draft)));
        }
        let guessed = self.shape.as_mut().filter(|_| format.is_none());
        match self.run {
            Run::OnePerLine => self.lines.next_if(|_| true).map(|line| one_per_line::parse(&line, guessed)).transpose(),
            Run::GameIds => self.lines.next_if(|_| true).map(|line| game_id::parse(&line)).transpose(),
            _ => {
                self.parsed = json::parse(&mut self.splitter, &mut self.lines)?;
                Ok(None)
            }
        }
    }

    /// Reads a board that takes several lines. `None` if each of these lines is a board of its own.
    fn read_block(&mut self, format: Option<Format>) -> Option<Result<Draft, ReadError>> {
        let is_one_row =
            self.header.is_graph() || self.options.edges.is_some() || self.options.lattice == Some(Lattice::Graph);
        if format != Some(Format::Native) && !is_one_row {
            self.doubts.extend(spacing::mend(&mut self.lines));
        }
        if matches!(format, Some(Format::Native | Format::Table)) || is_one_row {
            return Some(self.read_rows());
        }
        if matches!(format, None | Some(Format::Edges))
            && let Some(graph) = edge_list::read(&mut self.lines, format.is_some())
        {
            return Some(graph);
        }
        if format != Some(Format::Edges)
            && let Some(draft) = self.series.read(&mut self.lines, format)
        {
            return Some(draft);
        }
        if let Some(format) = format {
            let missing = |line: &Line| {
                if format == Format::Edges {
                    edge_list::missing(line.number, &line.text)
                } else {
                    sized::missing(line, format)
                }
            };
            return Some(block::read(&mut self.lines, None, false).and_then(|lines| Err(missing(&lines[0]))));
        }
        if self.header.line.is_none()
            && let Some((shape, doubt)) = one_per_line::decide(&mut self.lines, self.shape)
        {
            self.shape = Some(shape);
            self.doubts.extend(doubt);
            if shape.is_one_per_line {
                self.run = Run::OnePerLine;
                return None;
            }
        }
        Some(self.read_rows())
    }

    fn read_rows(&mut self) -> Result<Draft, ReadError> {
        let format = self.format();
        let rows = block::read(&mut self.lines, format, self.header.format == Some(Format::Native))?;
        if self.header.line.is_none() && format.is_none() {
            self.note_gap(&rows);
        }
        self.doubts.extend(block::row_among_comments(&self.lines, &rows));
        rows::parse(rows, format)
    }

    /// An empty line separates boards, but a chat or a spreadsheet may have put it inside one.
    fn note_gap(&mut self, rows: &[Line]) {
        let (first, is_later) = (&rows[0], self.last_place.is_some());
        let finding = if rows.len() == 1 {
            (self.doubts.is_empty() && (is_later || self.lines.peek(1).is_some()))
                .then_some("stands alone, so it was read as a board of one row")
        } else if !first.is_plain && first.text.contains([',', ';', '\t']) {
            self.tables += 1;
            (self.tables == 2).then_some("follows an empty row, so it starts a new board")
        } else {
            None
        };
        self.doubts.extend(finding.map(|finding| Doubt::new(format!("line {} {finding}", first.number))));
    }

    /// Gives the board its settings and its id, and checks it.
    fn finish(&mut self, draft: &mut Draft) -> Result<(), ReadError> {
        let (format, has_header, is_block) = (self.format(), self.header.line.is_some(), self.run == Run::None);
        if is_block {
            draft.line = self.header.line.unwrap_or(draft.line).min(draft.line);
        }
        let id = self.id(draft.line);
        draft.job.id = draft.job.id.take().or(id);
        draft.doubts.append(&mut self.doubts);
        let is_as_written = draft.is_exact || format == Some(Format::Native);
        if !is_as_written {
            slips::blank_minus_one(draft);
        }
        if self.run != Run::Json {
            slips::mixed_case(draft, !is_as_written && !has_header);
        }
        if !draft.is_exact {
            draft.doubts.extend(slips::misspelling(&draft.job.board));
        }
        if !self.header.is_empty() {
            // The header above boards that take a line each holds for all of them.
            let header = if is_block { std::mem::take(&mut self.header) } else { self.header.clone() };
            header.apply(draft)?;
        }
        let board = &mut draft.job.board;
        self.options.apply(board).map_err(|error| ReadError::at(draft.line, format!("the target {error}")))?;
        draft.check()?;
        draft.doubts.retain(|doubt| !doubt.cure().is_some_and(|cure| self.options.settles(cure)));
        if !is_as_written && draft.job.board.lattice_or_default() != Lattice::Graph {
            draft.doubts.extend(misreading::doubt(draft, has_header));
        }
        Ok(())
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
}

impl Iterator for Reader<'_> {
    type Item = Result<Job, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_unworded()?.map(|mut job| {
            job.word_doubts(super::setting::as_header);
            job
        }))
    }
}
