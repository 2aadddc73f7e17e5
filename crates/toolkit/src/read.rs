//! Bytes to boards: tells a picture from text by its content, and hands it to its reader.

use std::io::{self, Cursor, Read};

use floodq_common::Doubt;
use floodq_format::Reader;
use floodq_vision::{MAX_PICTURE_BYTES, Picture, SNIFF_BYTES, is_picture};

use crate::reading::SEVERAL_BOARDS;
use crate::{Error, ErrorKind, Input, Options, Reading};

const UNREADABLE: &str = "unreadable";

/// The boards in `source`: text of any format, gzipped or not, or a picture. Nothing is read until one is asked for.
pub fn read<'a>(source: impl Read + Send + 'a, options: &Options) -> Inputs<'a> {
    Inputs { unopened: Some(Box::new(source)), text: None, options: options.clone() }
}

/// The first playable board in `bytes`, with a doubt if there are others. If there is none, it is the first error.
pub fn read_first(bytes: &[u8], options: &Options) -> Result<Input, Error> {
    /// Bounds the work on a large text that holds no board.
    const MAX_TRIED: usize = 100;
    let mut inputs = read(bytes, options).take(MAX_TRIED);
    let nothing =
        || Error::of_source(ErrorKind::NotABoard, Doubt::blocking(UNREADABLE, "there is no board here"), options);
    let even_in_doubt = |input: Result<Input, Error>| match input {
        Err(error) if error.kind() == ErrorKind::InDoubt => error.into_input(),
        other => other,
    };
    let (mut input, is_alone) = match even_in_doubt(inputs.next().ok_or_else(nothing)?) {
        Ok(input) => (input, inputs.next().is_none()),
        Err(error) => (inputs.find_map(|input| even_in_doubt(input).ok()).ok_or(error)?, false),
    };
    if !is_alone {
        let message = "the text holds several boards, and this is the first that can be played";
        input.job.add_doubt(Doubt::blocking(SEVERAL_BOARDS, message));
    }
    input.admitted(options)
}

/// [`read_first`], for showing and editing. It gives a board in doubt, and a picture's board that cannot be played.
pub fn reading(bytes: &[u8], options: &Options) -> Result<Reading, Error> {
    read_first(bytes, options).or_else(Error::into_input).map(|input| input.to_reading())
}

/// The boards of one source, in order. A bad board is an error in its place, and reading goes on after it.
pub struct Inputs<'a> {
    unopened: Option<Box<dyn Read + Send + 'a>>,
    text: Option<Reader<'a>>,
    options: Options,
}

impl<'a> Inputs<'a> {
    /// The bytes of a picture. Text is left in `self.text`.
    fn open(&mut self, mut source: Box<dyn Read + Send + 'a>) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = first_bytes(&mut source)?;
        if self.options.format.is_none() && is_picture(&bytes) {
            // Going past the limit at all is enough for the decoder to refuse.
            source.take(MAX_PICTURE_BYTES as u64).read_to_end(&mut bytes)?;
            return Ok(Some(bytes));
        }
        self.text = Some(Reader::new(Cursor::new(bytes).chain(source), self.options.for_text()));
        Ok(None)
    }

    fn picture(&self, bytes: &[u8]) -> Result<Input, Error> {
        let picture = Picture::decode(bytes).map_err(|error| Error::of_picture(&error, &self.options))?;
        Input::from_picture(picture, &self.options)
    }
}

impl Iterator for Inputs<'_> {
    type Item = Result<Input, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.unopened.take().map(|source| self.open(source)) {
            Some(Ok(Some(bytes))) => Some(self.picture(&bytes)),
            Some(Err(error)) => {
                Some(Err(Error::of_source(ErrorKind::Io, Doubt::blocking(UNREADABLE, error), &self.options)))
            }
            Some(Ok(None)) | None => Some(match self.text.as_mut()?.next_unworded()? {
                // The text reader has applied the overrides and checked the board.
                Ok(job) => Input::from(job).admitted(&self.options),
                Err(error) => Err(Error::of_text(error, &self.options)),
            }),
        }
    }
}

/// Enough bytes to tell a picture by. A line of text is enough, so that a short board in a pipe need not wait for more.
fn first_bytes(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    while start.len() < SNIFF_BYTES && !(start.ends_with(b"\n") && is_text(&start)) {
        if source.take(1).read_to_end(&mut start)? == 0 {
            break;
        }
    }
    Ok(start)
}

/// WebP and BMP files start with letters, and then a size that may look like a line end.
fn is_text(start: &[u8]) -> bool {
    start.is_ascii() && !start.contains(&0) && ![&b"RIFF"[..], b"BM", b"GIF8"].iter().any(|tag| start.starts_with(tag))
}
