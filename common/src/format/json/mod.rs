//! Job messages, `board` objects, and lists of rows or of cells.

mod literal;
pub(super) mod splitter;

use std::borrow::Cow;

use serde_json::{Value, json};

use self::splitter::Splitter;
use super::cells::{Separator, is_invisible};
use super::draft::Draft;
use super::lines::Lines;
use super::{ReadError, grid, labels};
use crate::limits::{MAX_CELLS, MAX_JOB_BYTES};
use crate::{Board, Job, Start};

/// The boards of the next value: one, but for a list of boards.
pub(super) fn parse(values: &mut Splitter, lines: &mut Lines) -> Result<Boards, ReadError> {
    let Some((line, text)) = values.next(lines)? else { return Ok(Boards::default()) };
    let refuse = |cause: String| ReadError::at(line, cause);
    if text.starts_with('{') {
        return Ok(Boards { first: Some(object(&text, line)?), ..Boards::default() });
    }
    let Value::Array(mut list) = literal::parse(&text).map_err(refuse)? else { return Ok(Boards::default()) };
    if is_row_of_cells(&list) {
        // Printing a grid row by row gives one list a line.
        let mut cells = list.len();
        list = vec![list.into()];
        let is_next_row = |text: &str| splitter::opening(text) == Some(0) && text.rfind(['[', '{']) == Some(0);
        while !values.is_midway() && lines.text(0).is_some_and(is_next_row) {
            let Some((line, text)) = values.next(lines)? else { break };
            let row = literal::parse(&text).map_err(|cause| ReadError::at(line, cause))?;
            cells += row.as_array().map_or(0, Vec::len).max(1);
            if cells <= 2 * MAX_CELLS {
                list.push(row);
            }
        }
        lines.check()?;
    }
    let is_board = |member: &Value| member.as_array().is_some_and(|rows| rows.first().is_some_and(Value::is_array));
    let rest = if list.first().is_some_and(is_board) { list } else { vec![list.into()] };
    Ok(Boards { first: None, rest: rest.into_iter(), line })
}

/// Boards that have been parsed and not yet handed on.
#[derive(Debug, Default)]
pub(super) struct Boards {
    first: Option<Draft>,
    rest: std::vec::IntoIter<Value>,
    line: u64,
}

impl Iterator for Boards {
    type Item = Result<Draft, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.first.take().map(Ok).or_else(|| {
            let board = list(&self.rest.next()?).map_err(|cause| ReadError::at(self.line, cause));
            Some(board.map(|board| Draft::new(board, self.line)))
        })
    }
}

/// Whether a list's members are cells, and not rows such as `"aab"`.
fn is_row_of_cells(list: &[Value]) -> bool {
    let is_cell = |member: &Value| match member {
        Value::String(text) => super::cells::count(text) == 1 || crate::colors::is_color_name(text),
        other => !other.is_array() && !other.is_object(),
    };
    !list.is_empty() && list.iter().all(is_cell)
}

/// A board from a list of rows, each a list of cells or a string.
fn list(value: &Value) -> Result<Board, String> {
    let usage = || r#"the list is not a board such as [[1, 2], [2, 3]] or ["ab", "bc"]"#.to_owned();
    let members = value.as_array().filter(|members| !members.is_empty()).ok_or_else(usage)?;
    if let Some(rows) = members.iter().map(Value::as_str).collect::<Option<Vec<&str>>>() {
        return strings(&rows);
    }
    let label = |cell| match cell {
        &Value::Null => Some(Cow::from(".")),
        Value::String(text) => Some(if text.trim().is_empty() { ".".into() } else { text.into() }),
        Value::Number(_) | Value::Bool(_) => Some(cell.to_string().into()),
        _ => None,
    };
    let rows: Option<Vec<Vec<Cow<str>>>> =
        members.iter().map(|row| row.as_array()?.iter().map(label).collect()).collect();
    let rows = rows.ok_or_else(usage)?;
    if let Some((_, error)) = grid::ragged(&rows) {
        return Err(error.to_string());
    }
    let cells: Vec<&str> = rows.iter().flatten().map(AsRef::as_ref).collect();
    let is_whole_board = rows.len() == 1 && cells.len() >= 25 && super::one_per_line::could_be_board(cells.len());
    labels::board(&cells, if is_whole_board { cells.len().isqrt() } else { rows[0].len() })
}

/// Rows as strings. Emoji get the same care as in a text file.
fn strings(rows: &[&str]) -> Result<Board, String> {
    if !rows.iter().any(|row| row.contains(is_invisible)) {
        return Ok(Board::new(rows.iter().copied()));
    }
    let rows: Vec<_> = rows.iter().map(|row| Separator::Packed.split(row)).collect();
    grid::ragged(&rows).map_or_else(|| grid::packed(&rows), |(_, error)| Err(error.to_string()))
}

/// A job, an outcome or a bare board. The fast, strict reading comes first.
fn object(text: &str, line: u64) -> Result<Draft, ReadError> {
    let draft = |job: Job| Draft { job, ..Draft::new(Board::default(), line) };
    let is_clean = |job: &Job| !job.board.rows.iter().any(|row| !row.is_ascii() && row.contains(is_invisible));
    let mut cause = None;
    if text.len() <= MAX_JOB_BYTES {
        let strict = serde_json::from_str(text).or_else(|_| serde_json::from_str(text).map(Job::new));
        match strict.ok().filter(is_clean).map_or_else(|| lenient(text), Ok) {
            Ok(job) => return Ok(draft(job)),
            Err(error) => cause = Some(error),
        }
    }
    // The decoder of messages salvages the job's address.
    let mut address = Job::default();
    if let Err(outcome) = Job::from_json(text.as_bytes()) {
        address.id = Some(outcome.id).filter(|id| *id != Job::id_of_body(text.as_bytes()));
        (address.batch, address.index) = (outcome.batch, outcome.index);
        cause = cause.or(outcome.error);
    }
    Err(ReadError::at(line, cause.unwrap_or_default()).with_job(address))
}

/// Takes what people write in place of a message: Python's quotes, lists of cells for rows, `"start": "center"`.
fn lenient(text: &str) -> Result<Job, String> {
    let mut job = literal::parse(text)?;
    if !job["board"].is_object() {
        job = json!({"id": job["id"], "board": job});
    }
    let board = &mut job["board"];
    let rows =
        ["rows", "board", "grid", "cells"].into_iter().find_map(|key| board.get(key).filter(|rows| rows.is_array()));
    let cells = list(rows.ok_or(r#"the object has no rows: write {"board": {"rows": ["ab", "ba"]}}"#)?)?;
    board["rows"] = json!(cells.rows);
    let start = board["start"].as_str().map(str::parse::<Start>).transpose().map_err(|error| error.to_string())?;
    if start.is_some() {
        board["start"] = Value::Null;
    }
    if job["id"].is_number() {
        job["id"] = job["id"].to_string().into();
    }
    let mut job: Job = serde_json::from_value(job).map_err(|error| format!("the job is malformed: {error}"))?;
    job.board.palette.extend(cells.palette);
    if let Some(start) = start {
        job.board.set_start(start);
    }
    Ok(job)
}
