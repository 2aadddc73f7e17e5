//! Tells text from a zip file. Unpacks gzip and turns UTF-16 into UTF-8, as a stream.

use std::io::{self, Cursor, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytes;
use flate2::read::MultiGzDecoder;

pub(crate) type Bytes<'a> = Box<dyn Read + Send + 'a>;

pub(crate) enum Content<'a> {
    /// Unpacked if it was gzipped, and decoded as its byte-order mark says.
    Text(Bytes<'a>),
    Zip(Bytes<'a>),
}

pub(crate) fn decode(mut source: Bytes<'_>) -> io::Result<Content<'_>> {
    let mut start = Vec::new();
    source.by_ref().take(2).read_to_end(&mut start)?;
    if start == b"PK" {
        source.by_ref().take(2).read_to_end(&mut start)?;
    }
    let source = Cursor::new(start.clone()).chain(source);
    Ok(match &start[..] {
        b"PK\x03\x04" => Content::Zip(Box::new(source)),
        [0x1f, 0x8b] => Content::Text(Box::new(DecodeReaderBytes::new(Gzip(MultiGzDecoder::new(source))))),
        _ => Content::Text(Box::new(DecodeReaderBytes::new(source))),
    })
}

/// Says that an error came from unpacking, which flate2's messages leave out.
struct Gzip<R>(R);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof | ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                io::Error::other(format!("the gzip data is damaged or cut short ({error})"))
            }
            _ => error,
        })
    }
}
