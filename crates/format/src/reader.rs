//! The stream of boards in a text or a workbook: hands each to its parser, then gives it its settings and checks it.

use std::io::{self, Cursor, Read};

use super::cells::Symbols;
use super::draft::Draft;
use super::encoding::{self, Bytes, Content};
use super::error::as_header;
use super::formats::{Parsed, Parser, opens_board};
use super::lines::{Kind, Line};
use super::text::Text;
use super::workbook::{self, Sheet};
use super::{Format, ReadError, ReadOptions, caption, header, misreading, slips, surroundings};
use floodq_common::{Board, Cure, Doubt, Job, Lattice};

/// The boards in a workbook, or in a text of any [`Format`], gzipped or not. They are read as they are asked for.
///
/// Each job's board is playable. Unless the text gives an id, it is `NAME:LINE`. Whatever the reading cannot account
/// for is a blocking doubt of the job. A bad board is an error in its place, and reading goes on after it. A text with
/// no board gives one error.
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
    unopened: Option<Bytes<'a>>,
    text: Text<'a>,
    /// The parser of the last board, if more of its kind may follow directly.
    run: Option<&'static Parser>,
    /// The doubts about text that may be an instruction for all the boards after it.
    instructions: Vec<Doubt>,
    /// The last id's line, and how many boards have started on it. `None` before the first board.
    last_place: Option<(u64, u64)>,
    sheets: std::vec::IntoIter<Sheet>,
    sheet_name: Option<String>,
    file_name: Option<String>,
}

impl<'a> Reader<'a> {
    /// Reads from `source`, which needs no buffer of its own.
    pub fn new(source: impl Read + Send + 'a, options: ReadOptions) -> Self {
        Self {
            unopened: Some(Box::new(source)),
            file_name: options.name.clone(),
            text: Text::new(Box::new(io::empty()), options),
            run: None,
            instructions: Vec::new(),
            last_place: None,
            sheets: Vec::new().into_iter(),
            sheet_name: None,
        }
    }

    /// The next board, with its doubts not yet put into words in its `warnings`.
    pub fn next_unworded(&mut self) -> Option<Result<Job, ReadError>> {
        self.text.lines.start_board();
        let mut error = match self.next_draft() {
            Ok(Some(mut draft)) => match self.finish(&mut draft) {
                Ok(()) => {
                    self.text.is_first = false;
                    return Some(Ok(*draft.job));
                }
                Err(error) => draft.refuse(error),
            },
            Ok(None) if self.last_place.is_some() => return None,
            Ok(None) => self.text.lines.nothing(),
            Err(error) => error,
        };
        self.text.is_first = false;
        self.text.doubts.clear();
        if let Some(line) = error.line().filter(|_| error.is_foreign() && self.instructions.is_empty()) {
            let message = format!("the text on line {line} may be about the game: remove it, or start it with #");
            self.instructions.push(Doubt::blocking("instruction", message));
        }
        if !error.has_id() {
            let id = self.id(error.line().unwrap_or(0));
            error.set_id(id);
        }
        self.last_place.get_or_insert((0, 0));
        Some(Err(error.in_file(self.text.options.name.as_deref())))
    }

    fn open(&mut self, source: Bytes<'a>) -> Result<(), ReadError> {
        match encoding::decode(source).map_err(ReadError::whole)? {
            Content::Text(text) => self.text = Text::new(text, self.text.options.clone()),
            Content::Zip(zip) => self.sheets = workbook::sheets(zip)?.into_iter(),
        }
        Ok(())
    }

    /// A sheet is read as a text of its own, called `FILE[SHEET]`, whose lines are its rows.
    fn open_sheet(&mut self, sheet: Sheet) {
        let name = format!("{}[{}]", self.file_name.as_deref().unwrap_or("sheet"), sheet.name);
        self.text = Text::new(Box::new(Cursor::new(sheet.csv)), self.text.options.clone().named(name));
        self.instructions = Vec::from_iter(sheet.doubt);
        self.sheet_name = Some(sheet.name);
        self.last_place = self.last_place.map(|_| (0, 0));
        self.run = None;
    }

    fn next_draft(&mut self) -> Parsed {
        if let Some(source) = self.unopened.take() {
            self.open(source)?;
        }
        loop {
            if let Some(draft) = self.text.further_boards.as_mut().and_then(Iterator::next) {
                return draft.map(Some);
            }
            self.text.further_boards = None;
            let mut mistake = None;
            if !self.run_goes_on() {
                self.run = None;
                mistake = surroundings::read_above(&mut self.text)?;
                if self.text.lines.peek(0).is_none() {
                    self.text.series.finish()?;
                    let Some(sheet) = self.sheets.next() else { return Ok(None) };
                    self.open_sheet(sheet);
                    continue;
                }
            }
            if let Some(doubt) = self.text.shared_doubt.take() {
                self.text.doubts.push(doubt);
            }
            let parser = self.run.unwrap_or_else(|| Parser::choose(&mut self.text));
            self.run = parser.repeats.then_some(parser);
            let draft = (parser.parse)(&mut self.text);
            if !parser.repeats
                || (self.text.is_first && self.text.format().is_none() && !self.text.splitter.is_midway())
            {
                mistake = mistake.or(surroundings::read_below(&mut self.text, &[]).err());
            }
            match (draft, mistake) {
                (_, Some(mistake)) => {
                    self.text.further_boards = None;
                    return Err(mistake);
                }
                (Ok(None), None) => {}
                (draft, None) => return draft,
            }
        }
    }

    /// Whether the next line is one more of a kind. A stray line is a bad one of that kind, and no new board.
    fn run_goes_on(&mut self) -> bool {
        let Some(parser) = self.run else { return false };
        let is_guessed = self.text.format().is_none();
        let is_other =
            |line: &str| opens_board(line) || header::split(line).is_some() || (is_guessed && caption::is_break(line));
        let goes_on = |line: &Line| {
            (line.is_plain && line.text.len() > 16) || parser.is_opened_by(&line.text) || !is_other(&line.text)
        };
        self.text.splitter.is_midway()
            || self.text.lines.peek(0).is_some_and(|line| line.kind == Kind::Text && goes_on(line))
    }

    /// Gives the board its settings, its id and its doubts, and checks it.
    fn finish(&mut self, draft: &mut Draft) -> Result<(), ReadError> {
        if self.run.is_none() {
            draft.line = self.text.header.line.unwrap_or(draft.line).min(draft.line);
        }
        let id = self.id(draft.line);
        draft.job.id = draft.job.id.take().or(id);
        let text = &mut self.text;
        let has_header = text.header.line.is_some();
        let is_as_written = draft.is_exact || text.format() == Some(Format::Native);
        draft.doubts.append(&mut text.doubts);
        draft.doubts.extend_from_slice(&self.instructions);
        if !is_as_written {
            slips::blank_minus_one(draft);
        }
        let symbols = Symbols::of(&draft.job.board.rows);
        if !is_as_written && let Some(doubt) = slips::doubt(&draft.job.board, symbols, &text.header.palette) {
            draft.doubts.push(doubt);
        }
        if text.is_first {
            self.instructions.append(&mut text.header.instructions);
        }
        if !text.header.is_empty() {
            // The header above boards that follow one another directly holds for all of them.
            let holds_on = self.run.is_some() || text.further_boards.is_some();
            let header = if holds_on { text.header.clone() } else { std::mem::take(&mut text.header) };
            text.header.doubts.retain(|doubt| doubt.blocking);
            header.apply(draft)?;
        }
        let board = &mut draft.job.board;
        board.name = board.name.take().or_else(|| self.sheet_name.clone());
        text.options.apply(board).map_err(|error| ReadError::at(draft.line, format!("the target {error}")))?;
        draft.check(symbols)?;
        if !is_as_written && !draft.has_stated_size && draft.job.board.lattice_or_default() != Lattice::Graph {
            draft.doubts.extend(misreading::doubt(draft, symbols, has_header));
        }
        for doubt in std::mem::take(&mut draft.doubts) {
            if doubt.cures.is_empty() || !doubt.cures.iter().all(|cure| is_given(cure, &draft.job.board)) {
                draft.job.add_doubt(doubt);
            }
        }
        if text.options.keep_claims {
            draft.job.meta = draft.claims.take().map(|claims| *claims);
        }
        Ok(())
    }

    /// `NAME:LINE`, then `NAME:LINE.2` and so on for more boards on that line.
    fn id(&mut self, line: u64) -> Option<String> {
        let count = self.last_place.filter(|place| place.0 == line).map_or(1, |place| place.1 + 1);
        self.last_place = Some((line, count));
        let name = self.text.options.name.as_deref().unwrap_or("line");
        let mut digits = itoa::Buffer::new();
        (!self.text.options.without_ids).then(|| match (line, count) {
            (0, _) => name.to_owned(),
            (_, 1) => [name, ":", digits.format(line)].concat(),
            _ => format!("{name}:{line}.{count}"),
        })
    }
}

/// Whether the header or the options have given `board` the setting that `cure` asks for.
fn is_given(cure: &Cure, board: &Board) -> bool {
    let given = match cure.option.as_str() {
        "rules" => board.rules.map(|rules| rules.to_string()),
        "lattice" => board.lattice.map(|lattice| lattice.to_string()),
        "start" => board.start.map(|start| start.to_string()),
        "target" => board.target.map(String::from),
        _ => None,
    };
    given.is_some() && (cure.value.is_none() || cure.value == given)
}

impl Iterator for Reader<'_> {
    type Item = Result<Job, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_unworded()?.map(|mut job| {
            job.word_doubts(as_header);
            job
        }))
    }
}
