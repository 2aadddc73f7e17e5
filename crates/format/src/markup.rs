//! Markup and code that floodq does not read. It is refused by name, since parts of it would pass for rows.

use super::ReadError;
use super::formats::Parsed;
use super::text::Text;

/// Whether `line` starts with an XML or HTML tag. `<R>` may be a marked cell.
pub(crate) fn is_xml(line: &str) -> bool {
    let Some(tag) = line.strip_prefix('<') else { return false };
    let name = tag.bytes().take_while(u8::is_ascii_alphabetic).count();
    let is_element = name > 1 && !floodq_common::colors::is_color_name(&tag[..name]);
    ["?xml", "!--", "!DOCTYPE", "!doctype"].iter().any(|start| tag.starts_with(start))
        || (is_element && (name > 3 && name == tag.len() || tag[name..].starts_with([' ', '>', ':'])))
}

fn name(line: &str) -> Option<&'static str> {
    let mut words = line.split_whitespace();
    Some(match (words.next()?, words.next()) {
        (first, _) if first.starts_with("{\\rtf") => "RTF",
        (first, _) if first.starts_with("%PDF-") => "a PDF file",
        (first, _) if first.starts_with("\\begin{") || first.starts_with("\\documentclass") => "LaTeX",
        ("graph", Some("[")) | ("graph[", _) => "GML",
        ("graph" | "flowchart", Some("LR" | "RL" | "TB" | "TD" | "BT")) if !line.contains('{') => "Mermaid",
        ("p", Some("edge" | "edges" | "col" | "cnf" | "tw")) => "DIMACS",
        ("*Vertices" | "*vertices", _) => "Pajek",
        _ => return None,
    })
}

pub(crate) fn is_markup(line: &str) -> bool {
    name(line).is_some()
}

pub(crate) fn refusal(line: u64, name: &str) -> ReadError {
    let advice = "save a grid as plain text or CSV, and a graph as DOT or node-link JSON";
    ReadError::at(line, format!("this is {name}, which floodq does not read: {advice}")).foreign()
}

/// Refuses the rest of the text.
pub(crate) fn refuse(text: &mut Text) -> Parsed {
    let Some(line) = text.lines.next_text() else { return Ok(None) };
    text.lines.stop();
    Err(refusal(line.number, name(&line.text).unwrap_or("markup")))
}
