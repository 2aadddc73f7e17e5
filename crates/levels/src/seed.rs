//! A seed as people write it.

use crate::span::SyntaxError;

/// Reads a number, or a date such as `2026-03-01`, which is the seed 20260301.
pub fn parse_seed(text: &str) -> Result<u64, SyntaxError> {
    let text = text.trim();
    text.parse().ok().or_else(|| date(text)).ok_or(SyntaxError("a whole number, or a date such as 2026-03-01"))
}

fn date(text: &str) -> Option<u64> {
    let parts: Vec<u64> = text.split('-').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let [year @ 1000..=9999, month @ 1..=12, day @ 1..=31] = parts[..] else { return None };
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (day <= days).then(|| 10_000 * year + 100 * month + day)
}
