//! A graph's edges, node names and outlines, as header lines write them.

use super::ReadError;
use super::error::quote;

/// Reads edges such as `0-1 1-2`, which spaces or commas separate.
pub fn parse_edges(text: &str) -> Result<Vec<[usize; 2]>, ReadError> {
    edges(text).map_err(ReadError::whole)
}

pub(crate) fn edges(text: &str) -> Result<Vec<[usize; 2]>, String> {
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

/// Names that spaces separate. One with a space or a quote in it is a JSON string.
pub(crate) fn names(mut text: &str) -> Result<Vec<String>, String> {
    let mut names = Vec::new();
    while !text.is_empty() {
        let length = if text.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(text).into_iter();
            names.push(
                strings
                    .next()
                    .and_then(Result::ok)
                    .ok_or_else(|| format!("the name {} lacks its closing quote", quote(text)))?,
            );
            strings.byte_offset()
        } else {
            let word = text.split(char::is_whitespace).next().unwrap_or(text);
            names.push(word.trim_end_matches(',').to_owned());
            word.len()
        };
        text = text[length..].trim_start();
    }
    Ok(names)
}

/// A node's name, as [`names`] reads it back.
pub(crate) fn spell_name(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|symbol| symbol.is_alphanumeric() || "_-.=".contains(symbol));
    if is_bare { name.to_owned() } else { json_string(name) }
}

pub(crate) fn json_string(text: &str) -> String {
    String::from_utf8_lossy(&floodq_common::escape_json(serde_json::Value::from(text).to_string().as_bytes()))
        .into_owned()
}

/// One node's corners, such as `0,0 10,0 5,8`.
pub(crate) fn outline(text: &str) -> Result<Vec<[i32; 2]>, String> {
    let corner = |pair: &str| {
        let corner = pair.split_once(',').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
        corner.ok_or_else(|| format!("{} is not a corner: write two whole numbers, as in 10,25", quote(pair)))
    };
    text.split_whitespace().map(corner).collect()
}
