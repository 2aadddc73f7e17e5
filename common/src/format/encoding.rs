//! Unpacks gzip and turns UTF-16 into UTF-8, as a stream.

use std::io::{self, Cursor, ErrorKind, Read};

use flate2::read::MultiGzDecoder;

pub(super) type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// The text in `source`, by what its first bytes say.
pub(super) fn decode(source: Bytes<'_>) -> io::Result<Bytes<'_>> {
    let (mut start, mut source) = first_two(source)?;
    if start == [0x1f, 0x8b] {
        (start, source) = first_two(Box::new(Gzip(MultiGzDecoder::new(source))))?;
    }
    let unit = match start[..] {
        [0xff, 0xfe] | [b'\t'..=b'~', 0] => u16::from_le_bytes,
        [0xfe, 0xff] | [0, b'\t'..=b'~'] => u16::from_be_bytes,
        _ => return Ok(source),
    };
    Ok(Box::new(Utf16 { source, unit, undecoded: Vec::new(), decoded: Cursor::default() }))
}

/// Looks at two bytes and puts them back.
fn first_two(mut source: Bytes<'_>) -> io::Result<(Vec<u8>, Bytes<'_>)> {
    let mut start = Vec::new();
    source.by_ref().take(2).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(source))))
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

struct Utf16<'a> {
    source: Bytes<'a>,
    unit: fn([u8; 2]) -> u16,
    /// Half a unit, or half a surrogate pair, left by the last read.
    undecoded: Vec<u8>,
    decoded: Cursor<Vec<u8>>,
}

impl Read for Utf16<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = || io::Error::other("the UTF-16 text is damaged or cut short: save the file as UTF-8");
        while self.decoded.position() == self.decoded.get_ref().len() as u64 {
            let mut chunk = [0; 8192];
            let count = self.source.read(&mut chunk)?;
            if count == 0 {
                // Appending a line end with an 8-bit tool leaves one stray byte.
                return if self.undecoded.trim_ascii().is_empty() { Ok(0) } else { Err(damaged()) };
            }
            self.undecoded.extend_from_slice(&chunk[..count]);
            let mut units: Vec<u16> = self.undecoded.as_chunks().0.iter().copied().map(self.unit).collect();
            units.pop_if(|unit| (0xd800..0xdc00).contains(unit));
            self.undecoded.drain(..2 * units.len());
            self.decoded = Cursor::new(String::from_utf16(&units).map_err(|_| damaged())?.into_bytes());
        }
        self.decoded.read(buffer)
    }
}
