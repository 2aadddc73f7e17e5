//! Job messages, `board` objects, and lists of rows or of cells, in JSON or as a programming language writes them.

mod lists;
mod literal;
mod node_link;
mod object;
mod opening;
mod splitter;

use serde_json::Value;

pub(super) use self::opening::opening;
pub(super) use self::splitter::Splitter;
use super::ReadError;
use super::draft::Draft;
use super::lines::Lines;
use floodq_common::limits::MAX_CELLS;

/// The boards of the next value: one, but for a list of boards.
pub(super) fn parse(splitter: &mut Splitter, lines: &mut Lines) -> Result<Boards, ReadError> {
    // A file of jobs has one a line, which need not be searched for its end.
    if !splitter.is_midway()
        && let Some(line) = lines.peek(0).filter(|line| line.text.starts_with("{\""))
        && let Some(draft) = object::parse_strictly(&line.text, line.number)
    {
        lines.next_text();
        return Ok(Boards { first: Some(draft), ..Boards::default() });
    }
    let Some((line, text)) = splitter.next(lines)? else { return Ok(Boards::default()) };
    if literal::is_object(&text) {
        return Ok(match object::parse(&text, line)? {
            object::Content::Board(draft) => Boards { first: Some(draft), ..Boards::default() },
            object::Content::Levels { levels, shared } => {
                Boards { first: None, rest: levels.into_iter(), shared, line }
            }
        });
    }
    let value = literal::parse(&text).map_err(|cause| ReadError::at(line, cause))?;
    let Value::Array(mut list) = value else { return Ok(Boards::default()) };
    if lists::is_row_of_cells(&list) {
        list = further_rows(list, splitter, lines)?;
    }
    let rest = if lists::is_list_of_boards(&list) { list } else { vec![list.into()] };
    Ok(Boards { rest: rest.into_iter(), line, ..Boards::default() })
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

/// Boards that have been parsed and not yet handed on.
#[derive(Debug, Default)]
pub(super) struct Boards {
    first: Option<Draft>,
    rest: std::vec::IntoIter<Value>,
    /// The fields that each of the rest has, unless it has its own.
    shared: object::Fields,
    line: u64,
}

impl Iterator for Boards {
    type Item = Result<Draft, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.first.take().map(Ok).or_else(|| {
            Some(match self.rest.next()? {
                Value::Object(own) => object::lenient(self.shared.clone().into_iter().chain(own).collect(), self.line),
                list if self.shared.is_empty() => lists::board(&list, lists::Shape::default(), self.line),
                list => {
                    object::lenient(self.shared.clone().into_iter().chain([("grid".into(), list)]).collect(), self.line)
                }
            })
        })
    }
}
