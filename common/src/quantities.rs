//! Lengths of time and amounts of memory, as flags and parameters give them.

use std::time::Duration;

/// Text that is no length of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write a time such as 500ms, 10s or 5m")]
pub struct BadDuration;

/// A time such as `500ms` or `1m 30s`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, BadDuration> {
    match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|_| BadDuration),
        Err(_) => humantime::parse_duration(text).map_err(|_| BadDuration),
    }
}

/// A memory limit in bytes. A bare `500` was surely not meant as bytes, so small sizes are refused.
pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    const MIN_BYTES: u64 = 1_000_000;
    let bytes = text.parse().ok().map(|bytesize::ByteSize(bytes)| bytes).filter(|&bytes| bytes >= MIN_BYTES);
    bytes.ok_or("write a size of at least 1MB with its unit, such as 500MB or 2GiB")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_number_is_seconds() {
        let millis = |text| parse_duration(text).ok().map(|time| time.as_millis());
        assert_eq!(["10", " 0.5 ", "1m 30s", "2d"].map(millis), [10_000, 500, 90_000, 172_800_000].map(Some));
        assert_eq!(["", "-1", "NaN", "inf", "soon"].map(millis), [None; 5]);
    }
}
