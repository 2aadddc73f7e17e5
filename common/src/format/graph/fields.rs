//! A graph's edges, node names and outlines, as header lines write them.

use crate::format::ReadError;
use crate::format::error::quote;

/// Reads edges such as `0-1 1-2`, which spaces or commas separate.
pub fn parse_edges(text: &str) -> Result<Vec<[usize; 2]>, ReadError> {
    edges(text).map_err(ReadError::whole)
}

pub(in crate::format) fn edges(text: &str) -> Result<Vec<[usize; 2]>, String> {
    // People also write `0 - 1` and `0--1`, and paste JSON's `[[0, 1]]`.
    if text.starts_with('[')
        && let Ok(edges) = serde_json::from_str(text)
    {
        return Ok(edges);
    }
    let text = text.replace('–', "-").replace("--", "-").replace(" - ", "-");
    let edge = |pair: &str| {
        let ends = pair.split_once('-').and_then(|(from, to)| Some([from.parse().ok()?, to.parse().ok()?]));
        ends.ok_or_else(|| format!("{} is not an edge: write two columns, counted from 0, as in 0-1", quote(pair)))
    };
    text.split(|symbol: char| symbol.is_whitespace() || ",;".contains(symbol))
        .filter(|pair| !pair.is_empty())
        .map(edge)
        .collect()
}
