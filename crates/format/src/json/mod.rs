//! Job messages, `board` objects, and lists of rows or of cells, in JSON or as a programming language writes them.

mod levels;
mod lists;
mod literal;
mod node_link;
mod object;
mod opening;
mod splitter;

use serde_json::Value;

pub(super) use self::splitter::Splitter;
use super::ReadError;
use super::formats::Parsed;
use super::lines::Lines;
use super::text::Text;
use floodq_common::limits::MAX_CELLS;

pub(super) fn is_opening(line: &str) -> bool {
    opening::opening(line).is_some()
}

/// Reads the next value, which is one board or a collection of them.
pub(super) fn parse(text: &mut Text) -> Parsed {
    let Text { splitter, lines, .. } = text;
    // A file of jobs has one a line, which need not be searched for its end.
    let mut tried = None;
    if !splitter.is_midway()
        && let Some(line) = lines.peek(0).filter(|line| line.text.starts_with("{\""))
    {
        if let Some(draft) = object::parse_strictly(&line.text, line.number) {
            lines.next_text();
            return Ok(Some(draft));
        }
        tried = Some(line.text.len());
    }
    let Some((line, source)) = splitter.next(lines)? else { return Ok(None) };
    // The brackets that close a call or a function around the value.
    while !splitter.is_midway()
        && lines.is_ready(0)
        && lines.next_if(|line| line.text.starts_with([')', '}']) && splitter::ends_statement(&line.text)).is_some()
    {
    }
    if literal::is_object(&source) {
        if let Some(draft) = (tried != Some(source.len())).then(|| object::parse_strictly(&source, line)).flatten() {
            return Ok(Some(draft));
        }
        text.further_boards = Some(levels::parse(&source, line)?);
        return Ok(None);
    }
    let value = literal::parse(&source).map_err(|cause| ReadError::at(line, cause))?;
    let Value::Array(mut list) = value else { return Ok(None) };
    let is_one_of_several = list.len() == 1
        && list[0].is_string()
        && lines.is_ready(0)
        && splitter.upcoming(lines).is_some_and(opening::is_row);
    if is_one_of_several || lists::is_row_of_cells(&list) {
        list = further_rows(list, splitter, lines)?;
    }
    let board = move |list: Value| lists::board(&list, lists::Shape::default(), line);
    if !lists::is_list_of_boards(&list) {
        return board(list.into()).map(Some);
    }
    text.further_boards = Some(Box::new(list.into_iter().map(board)));
    Ok(None)
}

/// Printing a grid row by row gives one list for each.
fn further_rows(first: Vec<Value>, splitter: &mut Splitter, lines: &mut Lines) -> Result<Vec<Value>, ReadError> {
    let mut cells = first.len();
    let mut rows = vec![first.into()];
    while splitter.upcoming(lines).is_some_and(opening::is_row) {
        let Some((line, text)) = splitter.next(lines)? else { break };
        let row = literal::parse(&text).map_err(|cause| ReadError::at(line, cause))?;
        cells += row.as_array().map_or(0, Vec::len).max(1);
        if cells <= 2 * MAX_CELLS {
            rows.push(row);
        }
    }
    lines.check()?;
    Ok(rows)
}
