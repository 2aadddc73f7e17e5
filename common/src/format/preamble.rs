//! What stands above a board: empty lines, titles and the header.

use super::cells::is_plain;
use super::header::{self, Header};
use super::lines::{Kind, Line, Lines};
use super::{Format, ReadError, block, game_id, one_per_line, sized, title};

#[derive(Debug, Default)]
pub(super) struct Preamble {
    pub header: Header,
    pub titles: Vec<Line>,
    /// The first mistake in the header. The board under it is still to be read, so that it goes with it.
    pub mistake: Option<ReadError>,
}

impl Preamble {
    /// Reads up to a board's first line, or to the end of the text. `format` is the one that the user gave.
    pub fn read(lines: &mut Lines, format: Option<Format>) -> Result<Self, ReadError> {
        let mut preamble = Self::default();
        let mut after_gap = false;
        while let Some(line) = lines.next_if(|_| true) {
            if line.kind == Kind::Empty || (line.kind == Kind::Filler && !preamble.is_first_row(&line, lines, format)) {
                after_gap = preamble.header.line.is_some();
            } else if let Some((key, value)) = header::split(&line.text).filter(|_| !game_id::is_save_file(&line.text))
            {
                if after_gap {
                    lines.put_back(line);
                    return preamble.without_board();
                }
                preamble.mistake = preamble.mistake.or(preamble.header.set(line.number, key, value).err());
            } else if preamble.is_title(&line.text, lines, format) {
                preamble.titles.push(line);
            } else {
                lines.put_back(line);
                return Ok(preamble);
            }
        }
        lines.check()?;
        preamble.without_board()
    }

    /// An error, unless there was nothing above either.
    fn without_board(self) -> Result<Self, ReadError> {
        let lone_header =
            |line| ReadError::at(line, "this header has no board under it: put it directly above the rows");
        let error = self.mistake.or(self.header.line.map(lone_header)).or(self.titles.first().map(title::refuse_prose));
        error.map_or_else(|| Ok(Self::default()), Err)
    }

    /// Whether a line of commas or the like is a board's first row.
    fn is_first_row(&self, filler: &Line, lines: &mut Lines, format: Option<Format>) -> bool {
        let below = (0..64).find(|&at| lines.peek(at).is_none_or(|line| line.kind != Kind::Filler));
        let is_row = below.and_then(|at| lines.text(at)).is_some_and(|row| block::is_row_beside(filler, row));
        self.header.format == Some(Format::Native)
            || (is_row && matches!(format.or(self.header.format), None | Some(Format::Native)))
    }

    /// Whether `text` is a title that stands apart. One directly above rows is judged with them.
    fn is_title(&self, text: &str, lines: &mut Lines, format: Option<Format>) -> bool {
        let has_header = self.header.line.is_some();
        let is_surely_cells = self.header.format.is_some()
            || (is_plain(text) && (has_header || !text.starts_with(char::is_uppercase)))
            || (format.is_some() && !text.contains(' '));
        if is_surely_cells
            || self.titles.len() == title::MAX_TITLE_LINES
            || block::opens_board(text)
            || !title::is_prose(text)
        {
            return false;
        }
        match lines.text(0) {
            Some(next) if is_plain(next) => {
                format.is_some() || (next.len() >= 25 && one_per_line::could_be_board(next.len()))
            }
            Some(next) => {
                block::opens_board(next) || header::split(next).is_some() || sized::detect(lines, None).is_some()
            }
            None => !has_header && lines.peek(0).is_some(),
        }
    }
}
