//! Numbered, trimmed lines with lookahead. The limits on a line and on one board's text are enforced here.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, ErrorKind};

use super::ReadError;
use super::cells::{is_invisible, is_plain, is_row_despite_hash};
use super::encoding::Bytes;
use super::markup;
use floodq_common::colors::is_color_name;
use floodq_common::limits::{MAX_BOARD_BYTES, MAX_LINE_BYTES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    /// One or more lines with nothing on them.
    Empty,
    /// A spreadsheet's empty row or a chat's code fence, unless these symbols are colors.
    Filler,
    /// The input cannot be read past here. [`Lines::check`] says why.
    Unreadable,
}

#[derive(Debug)]
pub(crate) struct Line {
    pub number: u64,
    pub text: String,
    pub kind: Kind,
    /// Whether each byte is a cell, as on nearly every line of a large file.
    pub is_plain: bool,
    /// The bytes that were trimmed from its start.
    pub indent: usize,
    /// The last few comments directly above it.
    pub comments: Vec<Line>,
}

impl Line {
    pub fn new(number: u64, text: String) -> Self {
        Self { number, is_plain: is_plain(&text), text, kind: Kind::Text, indent: 0, comments: Vec::new() }
    }

    /// Other text in this line's place.
    pub fn with_text(&self, text: &str) -> Self {
        Self::new(self.number, text.to_owned())
    }
}

const KEPT_COMMENTS: usize = 4;

/// The lines of a text, without its comments.
pub(crate) struct Lines<'a> {
    /// `None` once the text has ended.
    source: Option<BufReader<Bytes<'a>>>,
    ahead: VecDeque<Line>,
    /// The comments since the last line.
    comments: Vec<Line>,
    /// How many comments also ended with `#`, as the rows of a framed board do.
    framed_comments: usize,
    number: u64,
    after_return: bool,
    after_empty: bool,
    board_bytes: usize,
    fault: Option<ReadError>,
    /// Whether some line so far was not UTF-8.
    has_undecoded: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: Bytes<'a>) -> Self {
        Self {
            source: Some(BufReader::with_capacity(1 << 16, source)),
            ahead: VecDeque::new(),
            comments: Vec::new(),
            framed_comments: 0,
            number: 0,
            after_return: false,
            after_empty: false,
            board_bytes: 0,
            fault: None,
            has_undecoded: false,
        }
    }

    /// The line `distance` after the next one.
    pub fn peek(&mut self, distance: usize) -> Option<&Line> {
        while self.ahead.len() <= distance {
            let line = self.pull_plain().or_else(|| self.pull())?;
            self.ahead.push_back(line);
        }
        self.ahead.get(distance)
    }

    /// Whether that line, or the end of the text, can be looked at without waiting for a pipe.
    pub fn is_ready(&self, distance: usize) -> bool {
        self.ahead.len() > distance
            || self.source.as_ref().is_none_or(|source| !source.buffer().trim_ascii_start().is_empty())
    }

    /// Ends the text here.
    pub fn stop(&mut self) {
        self.source = None;
        self.ahead.clear();
        self.comments.clear();
    }

    /// What that line says, if it is text.
    pub fn text(&mut self, distance: usize) -> Option<&str> {
        self.peek(distance).filter(|line| line.kind == Kind::Text).map(|line| line.text.as_str())
    }

    /// Takes the next line if it is `wanted`. A fault is never taken.
    pub fn next_if(&mut self, wanted: impl FnOnce(&Line) -> bool) -> Option<Line> {
        self.peek(0)?;
        self.ahead.pop_front_if(|line| line.kind != Kind::Unreadable && wanted(line))
    }

    pub fn next_text(&mut self) -> Option<Line> {
        self.next_if(|line| line.kind == Kind::Text)
    }

    pub fn put_back(&mut self, line: Line) {
        self.ahead.push_front(line);
    }

    /// Fails, once, if the input breaks off here. A board that ends at a fault may be only part of one.
    pub fn check(&mut self) -> Result<(), ReadError> {
        self.peek(0);
        self.ahead
            .pop_front_if(|line| line.kind == Kind::Unreadable)
            .and_then(|_| self.fault.take())
            .map_or(Ok(()), Err)
    }

    /// The error for a text that ended with no board.
    pub fn nothing(&self) -> ReadError {
        match self.framed_comments > 2 {
            true => ReadError::whole(
                "there is no board here, since a line that starts with # is a comment: \
                 remove the frame, and write . for a wall",
            ),
            false => ReadError::nothing(),
        }
    }

    /// Starts the count of one board's bytes again.
    pub fn start_board(&mut self) {
        self.board_bytes = 0;
    }

    /// The next line, if it is all in the buffer and needs no cleaning, as nearly every line of a large file.
    fn pull_plain(&mut self) -> Option<Line> {
        let source = self.source.as_mut().filter(|_| !self.after_return)?;
        let end = memchr::memchr(b'\n', source.buffer())?;
        let text = str::from_utf8(&source.buffer()[..end]).ok().filter(|text| end > 0 && is_plain(text))?.to_owned();
        self.board_bytes = Some(self.board_bytes + end + 1).filter(|&bytes| bytes <= MAX_BOARD_BYTES)?;
        source.consume(end + 1);
        self.number += 1;
        self.after_empty = false;
        let comments = std::mem::take(&mut self.comments);
        Some(Line { number: self.number, text, kind: Kind::Text, is_plain: true, indent: 0, comments })
    }

    fn pull(&mut self) -> Option<Line> {
        loop {
            let bytes = match self.read_line() {
                Ok(Some(bytes)) => bytes,
                // The last comments need a line to stand above.
                Ok(None) if !self.comments.is_empty() => Vec::new(),
                Ok(None) => return None,
                Err(fault) => {
                    self.stop_at(fault);
                    return Some(Line {
                        kind: Kind::Unreadable,
                        is_plain: false,
                        ..Line::new(self.number + 1, String::new())
                    });
                }
            };
            let (text, indent) = self.clean(bytes);
            let kind = match text.as_bytes() {
                [] if self.after_empty => {
                    self.comments.clear();
                    continue;
                }
                [] => Kind::Empty,
                [b'#', ..] | [b'/', b'/', b' ', ..] if !is_row_despite_hash(&text) => {
                    self.framed_comments += usize::from(text.ends_with('#'));
                    self.comments.truncate(KEPT_COMMENTS - 1);
                    self.comments.insert(0, Line::new(self.number, text));
                    continue;
                }
                [b'>'] => Kind::Filler,
                [b'`', b'`', b'`', language @ ..] if language.iter().all(u8::is_ascii_lowercase) => Kind::Filler,
                [b',' | b';' | b'"', ..] if text.bytes().all(|byte| b",;\" \t".contains(&byte)) => Kind::Filler,
                _ => Kind::Text,
            };
            self.after_empty = kind == Kind::Empty;
            let comments = std::mem::take(&mut self.comments);
            return Some(Line { kind, indent, comments, ..Line::new(self.number, without_comment(text)) });
        }
    }

    fn stop_at(&mut self, fault: ReadError) {
        self.source = None;
        self.comments.clear();
        self.fault = Some(fault);
    }

    fn clean(&mut self, bytes: Vec<u8>) -> (String, usize) {
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            self.has_undecoded = true;
            String::from_utf8_lossy(error.as_bytes()).into_owned()
        });
        if let [b'0'..=b'9' | b'A'..=b'z', .., b'!'..=b'~'] = text.as_bytes() {
            return (text, 0);
        }
        // DOS ends a file with Ctrl-Z.
        let padding = |symbol: char| symbol.is_whitespace() || symbol == '\x1a' || is_invisible(symbol);
        // A page break before a row may part two boards, so it is left to be refused.
        let mut rest = text.trim_start_matches(|symbol| padding(symbol) && symbol != '\x0c');
        // Mail and Markdown quote with `> `, and Python's prompt is `>>> `.
        if rest.starts_with('>') {
            let quoted = rest.trim_start_matches(['>', ' ']);
            if rest[..rest.len() - quoted.len()].ends_with(' ') && !quoted.contains('>') && !quoted.is_empty() {
                rest = quoted;
            }
        }
        let indent = text[..text.len() - rest.len()].trim_start_matches('\u{feff}').len();
        let trimmed = rest.trim_end_matches(padding);
        (if trimmed.len() == text.len() { text } else { trimmed.to_owned() }, indent)
    }

    /// The bytes up to LF, CRLF or CR. It never waits for the byte after a line, so that pipes stream.
    fn read_line(&mut self) -> Result<Option<Vec<u8>>, ReadError> {
        let number = self.number + 1;
        let stop = |cause: String| ReadError::at(number, format!("{cause}; reading stops here"));
        let mut line = Vec::new();
        let mut second_return = false;
        while let Some(source) = &mut self.source {
            let buffer = match source.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => result.map_err(|error| stop(error.to_string()))?,
            };
            match (buffer.first(), std::mem::take(&mut self.after_return)) {
                (None, _) => {
                    self.source = None;
                    break;
                }
                // Text mode on Windows turns CRLF into CR CR LF, which is still one line end.
                (Some(b'\n'), true) => {
                    source.consume(1);
                    second_return = false;
                    continue;
                }
                (Some(b'\r'), true) if !second_return => {
                    source.consume(1);
                    second_return = true;
                    self.after_return = true;
                    continue;
                }
                _ if second_return => {
                    self.after_return = true;
                    return self.count(line);
                }
                _ => {}
            }
            // After clean text, a NUL is damage to one board, and is left for its parser to refuse.
            let binary = if number == 1 || self.has_undecoded { 0 } else { b'\n' };
            let end = memchr::memchr3(b'\n', b'\r', binary, buffer);
            let (length, ending) = end.map_or((buffer.len(), None), |end| (end, Some(buffer[end])));
            if ending == Some(0) {
                let cause = "this is binary data, with a NUL byte: save text as UTF-8 \
                    and a spreadsheet as .xlsx, .ods or CSV, and unpack a tar file";
                return Err(ReadError::at(number, cause).foreign());
            }
            if line.len() + length > MAX_LINE_BYTES {
                return Err(stop(format!("the line is over the limit of {} MiB", MAX_LINE_BYTES >> 20)));
            }
            line.extend_from_slice(&buffer[..length]);
            source.consume(length + usize::from(end.is_some()));
            if let Some(ending) = ending {
                self.after_return = ending == b'\r';
                return self.count(line);
            }
        }
        if line.is_empty() { Ok(None) } else { self.count(line) }
    }

    fn count(&mut self, line: Vec<u8>) -> Result<Option<Vec<u8>>, ReadError> {
        self.number += 1;
        self.board_bytes += line.len() + 1;
        if self.board_bytes > MAX_BOARD_BYTES {
            let cause =
                format!("the text of one board is over the limit of {} MiB; reading stops here", MAX_BOARD_BYTES >> 20);
            return Err(ReadError::at(self.number, cause));
        }
        if memchr::memchr_iter(0x1b, &line).any(|at| line.get(at + 1) == Some(&b'[')) {
            return Err(markup::refusal(self.number, "a terminal's output with escape codes"));
        }
        Ok(Some(line))
    }
}

/// A row without the comment after it. Headers and code have comments of their own, and `#` may also be a wall.
fn without_comment(mut text: String) -> String {
    let is_comment = |&at: &usize| {
        let (before, after) = text.split_at(at);
        let word = after[1..].trim_start().split(|symbol: char| !symbol.is_alphanumeric()).next().unwrap_or_default();
        let is_remark =
            after.starts_with("# ") && word.len() > 1 && word.chars().all(char::is_alphabetic) && !is_color_name(word);
        before.ends_with([' ', '\t']) && (after.starts_with("//") || is_remark)
    };
    if let Some(at) = memchr::memchr2_iter(b'#', b'/', text.as_bytes()).take(8).find(is_comment)
        && !text[..at].contains([':', '=', '"', '\'', '[', '{', '<'])
    {
        text.truncate(text[..at].trim_end().len());
    }
    text
}
