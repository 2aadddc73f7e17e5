//! A job, an outcome or a bare board, as floodq writes it or as people and games do.

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::lists::{self, Shape};
use super::node_link;
use crate::cells::{is_invisible, is_plain};
use crate::draft::Draft;
use crate::error::quote;
use crate::header::{Header, whole_number};
use crate::keys::{self, Key};
use crate::{ReadError, graph, graph_fields, slips};
use floodq_common::colors::{code_shade, is_color_name};
use floodq_common::limits::MAX_JOB_BYTES;
use floodq_common::{Assumption, Board, Job, Outcome, Start, Swatch};

const MAX_DOUBTS: usize = 8;

pub(super) type Fields = Map<String, Value>;

/// The job or board, if `text` is just as floodq would write it.
pub(super) fn parse_strictly(text: &str, line: u64) -> Option<Draft> {
    let text = Some(text).filter(|text| text.len() <= MAX_JOB_BYTES)?;
    let mut draft = match text.starts_with("{\"rows\"") {
        true => Draft::new(strict_board(text)?, line),
        false => match Job::decode(text.as_bytes()) {
            Ok((job, unknown_keys)) if unknown_keys.is_empty() => Draft::of_job(job, line),
            _ => return None,
        },
    };
    draft.is_exact = true;
    let is_clean =
        |row: &String| is_plain(row) || !row.contains(|cell: char| is_invisible(cell) || " \t,;|".contains(cell));
    draft.job.board.rows.iter().all(is_clean).then_some(draft)
}

/// The board, if `text` has no key that it lacks.
fn strict_board(text: &str) -> Option<Board> {
    let mut is_all_read = true;
    let mut json = serde_json::Deserializer::from_str(text);
    let board = serde_ignored::deserialize(&mut json, |_| is_all_read = false);
    board.ok().filter(|_| is_all_read && json.end().is_ok())
}

pub(super) fn holds_cells(key: &str, value: &Value) -> bool {
    let is_cells = |text: &str| ["board", "grid", "cells"].contains(&key) || text.contains('\n');
    Key::of(key) == Some(Key::Rows) && (value.is_array() || value.is_object() || value.as_str().is_some_and(is_cells))
}

/// Takes the field that best has this meaning: the one in our own spelling, or else the first.
fn take(fields: &mut Fields, meaning: Key, is_wanted: impl Fn(&str, &Value) -> bool) -> Option<Value> {
    let found = fields.iter().filter(|(key, value)| Key::of(key) == Some(meaning) && is_wanted(key, value));
    let key = found
        .min_by_key(|(key, _)| {
            ["rows", "board", "grid", meaning.name()].iter().position(|own| own == key).unwrap_or(usize::MAX)
        })?
        .0
        .clone();
    fields.remove(&key)
}

/// Takes what people write in place of a message: other names for keys, lists of cells for rows, numbers as strings.
pub(super) fn read(mut fields: Fields, line: u64) -> Result<Draft, ReadError> {
    let refuse = |cause: String| ReadError::at(line, cause);
    fields.retain(|key, value| !value.is_null() || key == "meta");
    let claims: Fields = ["length", "stars"].into_iter().filter_map(|key| fields.remove_entry(key)).collect();
    let is_job = fields.get("board").is_some_and(Value::is_object);
    let wants_best = fields.get("best_start") == Some(&true.into());
    let answered = take_outcome(&mut fields);
    for nested in [take(&mut fields, Key::Rows, |_, value| value.is_object()), fields.remove("graph")] {
        let Some(Value::Object(nested)) = nested else { continue };
        merge(&mut fields, nested).map_err(refuse)?;
    }
    if fields.remove("directed") == Some(true.into()) {
        return Err(refuse(graph::DIRECTED.into()));
    }
    let mut draft = cells(&mut fields, line)?;
    draft.claims = (!claims.is_empty()).then(|| Box::new(claims.into()));
    slips::blank_minus_one(&mut draft);
    palette(&mut fields, &mut draft.job.board).map_err(refuse)?;
    let mut header = Header::default();
    for key in [Key::Name, Key::Rules, Key::Lattice, Key::Start, Key::Opponent, Key::Target, Key::Quota] {
        let moves = |fields: &mut Fields| {
            take(fields, Key::Moves, |_, value| key == Key::Quota && value.as_u64().is_some_and(|moves| moves > 0))
        };
        if let Some(value) = take(&mut fields, key, |_, _| true).or_else(|| moves(&mut fields)) {
            header.set(line, key, &setting(key, &value, &draft.job.board))?;
        }
    }
    header.apply(&mut draft)?;
    // An outcome's board has the start that was found, if its job asked for the best.
    if wants_best {
        draft.job.board.set_start(Start::Best);
    }
    let (job, unknown_keys) = job(fields, is_job).map_err(refuse)?;
    *draft.job = Job { board: std::mem::take(&mut draft.job.board), ..answered.unwrap_or(job) };
    draft
        .doubts
        .extend(unknown_keys.iter().take(MAX_DOUBTS).map(|key| keys::unknown(&format!("the key {}", quote(key)), key)));
    Ok(draft)
}

/// The job that `fields` answer, if they are an outcome. They keep the board, and the keys that no outcome has.
fn take_outcome(fields: &mut Fields) -> Option<Job> {
    fields.get("status")?;
    let mut kept = vec!["board".to_owned()];
    let outcome: Outcome =
        serde_ignored::deserialize(Value::from(fields.clone()), |key| kept.push(key.to_string())).ok()?;
    let job = outcome.to_job()?;
    let kept: HashSet<String> = kept.into_iter().collect();
    fields.retain(|key, _| kept.contains(key));
    Some(job)
}

/// A key means the same inside the board as beside it, so a setting must not have two values.
fn merge(fields: &mut Fields, nested: Fields) -> Result<(), String> {
    for (key, value) in nested.into_iter().filter(|(_, value)| !value.is_null()) {
        let is_setting = Key::of(&key).is_some_and(|key| key != Key::Name);
        if is_setting && fields.get(&key).is_some_and(|beside| *beside != value) {
            return Err(format!("{} has one value in the board and another beside it: remove one", quote(&key)));
        }
        fields.insert(key, value);
    }
    Ok(())
}

/// The job in the `fields` that the board has left, and the keys that are neither the job's nor remarks.
fn job(mut fields: Fields, is_job: bool) -> Result<(Job, Vec<String>), String> {
    let are_rules_guessed = fields.remove("rules_guessed") == Some(true.into());
    // Beside a game's bare level, a seed or an index is the game's own.
    let is_kept = |key: &str| key == "id" || (is_job && ["seed", "batch", "batch_size", "index"].contains(&key));
    fields.retain(|key, _| is_kept(key) || !keys::is_remark(key));
    if let Some(id) = fields.get_mut("id").filter(|id| !id.is_string()) {
        *id = id.to_string().into();
    }
    let other_board = fields.insert("board".into(), json!({"rows": []}));
    let (mut job, mut unknown_keys) = Job::decode(Value::from(fields).to_string().as_bytes())
        .map_err(|error| format!("the job is malformed: {error}"))?;
    unknown_keys.extend(other_board.map(|_| "board".to_owned()));
    if are_rules_guessed && !job.assumed.contains(&Assumption::Rules) {
        job.assumed.push(Assumption::Rules);
    }
    Ok((job, unknown_keys))
}

/// The board's cells, and a graph's edges.
fn cells(fields: &mut Fields, line: u64) -> Result<Draft, ReadError> {
    let refuse = |cause: String| ReadError::at(line, cause);
    let (edges, nodes) =
        (take(fields, Key::Edges, |_, _| true), take(fields, Key::Nodes, |_, value| !value.is_number()));
    let own_rows: Option<Vec<String>> = fields.get("rows").and_then(|rows| serde_json::from_value(rows.clone()).ok());
    let Some(rows) = take(fields, Key::Rows, holds_cells) else {
        let nodes = nodes
            .filter(|nodes| !fields.contains_key("colors") || nodes[0].is_object())
            .or_else(|| fields.remove("colors"));
        let no_rows = || {
            refuse(
                r#"the object has no rows: write {"board": {"rows": ["ab", "ba"]}}, or a graph's "nodes" and "edges""#
                    .into(),
            )
        };
        let (nodes, edges) = nodes.zip(edges).ok_or_else(no_rows)?;
        let mut draft = Draft::new(node_link::board(&nodes, &edges).map_err(refuse)?, line);
        draft.doubts.extend(node_link::doubt(&nodes, &edges));
        return Ok(draft);
    };
    let number = |value: Value| whole_number(&node_link::name(&value)).map(|number| number as usize);
    let mut length = |key| take(fields, key, |_, value| number(value.clone()).is_some()).and_then(number);
    let (side, height, cols) = (length(Key::Size), length(Key::Height), length(Key::Width));
    let counted_rows = fields.get("rows").cloned().and_then(number).inspect(|_| drop(fields.remove("rows")));
    // A list that holds one list is plainly one row.
    let listed_rows = (rows[0].is_array() && rows.get(1).is_none() && cols.is_none()).then_some(1);
    let shape = Shape { rows: height.or(counted_rows).or(side).or(listed_rows), cols: cols.or(side) };
    let mut draft = match own_rows {
        Some(rows) if shape.rows.or(shape.cols).is_none() => {
            lists::own_rows(&Vec::from_iter(rows.iter().map(String::as_str)), line)?
        }
        _ => lists::board(&rows, shape, line)?,
    };
    let board = &mut draft.job.board;
    board.edges = match edges {
        Some(Value::String(pairs)) => graph_fields::edges(&pairs).map_err(refuse)?,
        edges => typed("edges", edges).map_err(refuse)?,
    };
    board.nodes = typed("nodes", nodes).map_err(refuse)?;
    board.outlines = typed("outlines", take(fields, Key::Outlines, |_, _| true)).map_err(refuse)?;
    Ok(draft)
}

fn typed<T: DeserializeOwned + Default>(key: &str, value: Option<Value>) -> Result<T, String> {
    value
        .map_or_else(|| Ok(T::default()), serde_json::from_value)
        .map_err(|error| format!("\"{key}\" is malformed: {error}"))
}

/// Our own palette, or a game's list of the colors that its cells number from 0.
fn palette(fields: &mut Fields, board: &mut Board) -> Result<(), String> {
    let own = fields.contains_key("palette")
        && fields["palette"].as_object().is_some_and(|own| own.values().all(Value::is_object));
    if own {
        board.palette.append(&mut typed("palette", fields.remove("palette"))?);
    }
    for key in ["palette", "colors", "colours"] {
        let entries: Vec<(String, &Value)> = match fields.get(key) {
            Some(Value::Array(list)) => {
                list.iter().enumerate().map(|(number, color)| (number.to_string(), color)).collect()
            }
            Some(Value::Object(map)) => map.iter().map(|(label, color)| (label.clone(), color)).collect(),
            _ => continue,
        };
        let symbols = board.cell_colors();
        let meaning = |&symbol: &char| {
            Some((symbol, lists::label(entries.iter().take(256).find(|entry| entry.0 == board.label(symbol))?.1)?))
        };
        // Cells that do not all index the list may number its colors from 1, or not refer to it at all.
        let Some(meanings) = symbols.iter().map(meaning).collect::<Option<Vec<_>>>() else { continue };
        for (symbol, meaning) in
            meanings.into_iter().filter(|(_, meaning)| is_color_name(meaning) || slips::means_blank(meaning))
        {
            let swatch = board.palette.entry(symbol).or_default();
            match code_shade(&meaning) {
                Some(shade) => swatch.rgb = Swatch::new(None, Some(shade)).rgb,
                None if swatch.name.is_none() => swatch.name = Some(meaning.into_owned()),
                None => {}
            }
        }
    }
    Ok(())
}

/// A setting's value as a header line would write it.
fn setting(key: Key, value: &Value, board: &Board) -> String {
    let text = node_link::name(value);
    let part = |names: &[&str]| names.iter().find_map(|&name| value.get(name)).map(node_link::name);
    match key {
        Key::Start | Key::Opponent if value.is_object() => part(&["row", "r", "y"])
            .zip(part(&["col", "column", "c", "x"]))
            .map_or(text, |(row, col)| format!("{row},{col}")),
        Key::Target if value.is_array() => lists::label(value).map_or(text, Into::into),
        Key::Target => whole_number(&text)
            .filter(|_| !board.rows.concat().contains(&text))
            .map_or(text, |number| number.to_string()),
        _ => text,
    }
}
