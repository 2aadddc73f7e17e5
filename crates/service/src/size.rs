//! Amounts of memory, as flags give them.

use bytesize::ByteSize;

/// A memory limit in bytes. A bare `500` was surely not meant as bytes, so small sizes are refused.
pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    const LEAST: u64 = 1_000_000;
    let bytes = text.parse().ok().map(|ByteSize(bytes)| bytes).filter(|&bytes| bytes >= LEAST);
    bytes.ok_or("write a size of at least 1MB with its unit, such as 500MB or 2GiB")
}
