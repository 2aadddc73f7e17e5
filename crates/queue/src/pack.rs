//! Packs: many jobs or outcomes in one message, one JSON object a line.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use flate2::write::GzEncoder;

/// The most text that a compressed pack may hold.
pub const MAX_PACK_BYTES: usize = 32 << 20;
/// The most lines that a pack may hold. Each gets an outcome, however short it is.
pub const MAX_PACK_JOBS: usize = 100_000;

/// The lines of `text` that are not blank, without the white space around them.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let rest = text.trim_ascii_start();
        let line;
        (line, text) = rest.split_at(memchr::memchr(b'\n', rest).unwrap_or(rest.len()));
        Some(line.trim_ascii_end()).filter(|line| !line.is_empty())
    })
}

/// The text of a message with this `content_encoding`, or why it cannot be had.
pub(crate) fn decompress(body: &[u8], encoding: Option<&str>, max_bytes: usize) -> Result<Vec<u8>, String> {
    let encoding = encoding.unwrap_or_default().to_ascii_lowercase();
    let decoder: Box<dyn Read> = match encoding.as_str() {
        // Many clients put the character set here.
        "" | "identity" | "utf-8" | "utf8" => return Ok(body.into()),
        "gzip" => Box::new(MultiGzDecoder::new(body)),
        "deflate" => Box::new(ZlibDecoder::new(body)),
        _ => return Err(format!("the pack's content_encoding is {encoding:?}: use gzip, deflate or none")),
    };
    let mut text = Vec::with_capacity((8 * body.len()).min(max_bytes));
    match decoder.take(max_bytes as u64 + 1).read_to_end(&mut text) {
        Ok(bytes) if bytes <= max_bytes => Ok(text),
        Ok(_) => Err(format!("the pack is too large: the limit is {max_bytes} bytes once decompressed")),
        Err(error) => Err(format!("the pack is not valid {encoding}: {error}")),
    }
}

/// The text of a pack of jobs, or why it is refused.
pub(crate) fn open(body: &[u8], encoding: Option<&str>) -> Result<Vec<u8>, String> {
    let text = decompress(body, encoding, MAX_PACK_BYTES)?;
    if lines(&text).nth(MAX_PACK_JOBS).is_some() {
        return Err(format!("the pack has too many lines: the limit is {MAX_PACK_JOBS}"));
    }
    Ok(text)
}

pub(crate) fn gzip(text: &[u8]) -> Vec<u8> {
    // Level 1 uses fixed codes, which suit boards badly.
    let mut encoder = GzEncoder::new(Vec::with_capacity(text.len() / 4), Compression::new(2));
    encoder.write_all(text).and_then(|()| encoder.finish()).expect("a Vec takes any write")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blank_lines_and_line_ends_are_left_out() {
        assert_eq!(Vec::from_iter(lines(b"\r\n one\r\n\ntwo \n\n")), [b"one", b"two"]);
    }

    #[test]
    fn a_pack_has_limits() {
        assert_eq!(open(&gzip(&[b'\n'; 9]), Some("GZIP")), Ok(vec![b'\n'; 9]));
        let bomb = gzip(&vec![b'\n'; 1 << 20]).repeat((MAX_PACK_BYTES >> 20) + 1);
        assert!(open(&bomb, Some("gzip")).unwrap_err().contains("the limit is 33554432"));
        assert!(open(&b"x\n".repeat(MAX_PACK_JOBS), None).is_ok());
        assert!(open(&b"x\n".repeat(MAX_PACK_JOBS + 1), None).unwrap_err().contains("the limit is 100000"));
        assert!(open(b"{}", Some("gzip")).unwrap_err().contains("not valid gzip"));
        assert!(open(b"{}", Some("zstd")).unwrap_err().contains("use gzip"));
    }
}
