//! A job, an outcome or a bare board, as floodq writes it or as people and games do.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::lists::{self, Shape};
use super::{literal, node_link};
use crate::cells::is_invisible;
use crate::draft::Draft;
use crate::error::quote;
use crate::header::{Header, whole_number};
use crate::keys::{self, Key};
use crate::{ReadError, slips};
use floodq_common::colors::code_shade;
use floodq_common::limits::MAX_JOB_BYTES;
use floodq_common::{Board, Job, Lattice, Swatch};

const MAX_SHARED_BYTES: usize = 4096;

pub(super) type Fields = Map<String, Value>;

/// The fields of a job beside its board.
const JOB_KEYS: [&str; 11] = [
    "id",
    "algorithm",
    "time_limit_ms",
    "memory_limit_bytes",
    "beam_width",
    "warnings",
    "meta",
    "seed",
    "batch",
    "batch_size",
    "index",
];

/// How many of those a bare board may have too. A game's level may mean something else by the rest.
const BARE_JOB_KEYS: usize = 7;

/// What floodq, networkx and most games write beside a board, and which changes nothing about it.
const REMARKS: &str = "area author confidence corners description difficulty doubtful doubts index length lowerbound multigraph \
    optimum rating rulesguessed seed solution solutions solutionsexact stars thumbnail version";

pub(super) enum Content {
    Board(Draft),
    /// The members of an object such as `{"levels": [...]}`, and its other fields, which hold for each.
    Levels {
        levels: Vec<Value>,
        shared: Fields,
    },
}

/// The fast, strict reading comes first.
pub(super) fn parse(text: &str, line: u64) -> Result<Content, ReadError> {
    let error = if text.len() > MAX_JOB_BYTES {
        None
    } else if let Some(draft) = parse_strictly(text, line) {
        return Ok(Content::Board(draft));
    } else {
        let value = serde_json::from_str(text).or_else(|_| literal::parse(text));
        match value.map_err(|cause| ReadError::at(line, cause)).and_then(|value| content(value, line)) {
            Ok(content) => return Ok(content),
            Err(error) => Some(error),
        }
    };
    // The decoder of messages salvages the job's address, and words the limit on its size.
    let mut address = Job::default();
    let mut cause = String::new();
    if let Err(outcome) = Job::from_json(text.as_bytes()) {
        address.id = Some(outcome.id).filter(|id| *id != Job::id_of_body(text.as_bytes()));
        (address.batch, address.index, cause) = (outcome.batch, outcome.index, outcome.error.unwrap_or_default());
    }
    Err(error.unwrap_or_else(|| ReadError::at(line, cause)).with_job(address))
}

/// The job or board, if `text` is just as floodq would write it.
pub(super) fn parse_strictly(text: &str, line: u64) -> Option<Draft> {
    let text = Some(text).filter(|text| text.len() <= MAX_JOB_BYTES)?;
    let job = strict(text).or_else(|| strict(text).map(Job::new)).filter(is_clean)?;
    Some(Draft { is_exact: true, ..Draft::of_job(job, line) })
}

/// The value, if `text` has no key that it lacks.
fn strict<T: DeserializeOwned>(text: &str) -> Option<T> {
    let mut is_all_read = true;
    let mut json = serde_json::Deserializer::from_str(text);
    let value = serde_ignored::deserialize(&mut json, |_| is_all_read = false);
    value.ok().filter(|_| is_all_read && json.end().is_ok())
}

fn is_clean(job: &Job) -> bool {
    !job.board.rows.iter().any(|row| !row.is_ascii() && row.contains(is_invisible))
}

fn content(value: Value, line: u64) -> Result<Content, ReadError> {
    let mut fields = if let Value::Object(fields) = value { fields } else { Fields::new() };
    let has_board =
        |fields: &Fields| fields.iter().any(|(key, value)| holds_cells(key, value) || Key::of(key) == Some(Key::Nodes));
    let is_level = |member: &Value| member.as_object().is_some_and(has_board) || member[0].is_array();
    let levels = fields.iter().find(|(_, value)| value.get(0).is_some_and(is_level)).map(|field| field.0.clone());
    let Some(Value::Array(levels)) = levels.filter(|_| !has_board(&fields)).and_then(|key| fields.remove(&key)) else {
        return lenient(fields, line).map(Content::Board);
    };
    // Each level gets a copy of these, so their size is bounded.
    if fields.iter().map(|(key, value)| key.len() + value.to_string().len()).sum::<usize>() > MAX_SHARED_BYTES {
        let cause =
            format!("the keys beside the list of levels take more than {MAX_SHARED_BYTES} bytes, which is the limit");
        return Err(ReadError::at(line, cause));
    }
    fields.remove("id");
    Ok(Content::Levels { levels, shared: fields })
}

fn holds_cells(key: &str, value: &Value) -> bool {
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
pub(super) fn lenient(mut fields: Fields, line: u64) -> Result<Draft, ReadError> {
    let refuse = |cause: String| ReadError::at(line, cause);
    fields.retain(|key, value| !value.is_null() || key == "meta");
    let inner = take(&mut fields, Key::Rows, |_, value| value.is_object());
    let keys = if inner.is_some() { &JOB_KEYS[..] } else { &JOB_KEYS[..BARE_JOB_KEYS] };
    let mut job: Fields = keys.iter().filter_map(|&key| fields.remove_entry(key)).collect();
    if let Some(id) = job.get_mut("id").filter(|id| !id.is_string()) {
        *id = id.to_string().into();
    }
    // An outcome's other fields are its answer. Its board has the start that was found, if the job asked for the best.
    let mut wants_best = false;
    if inner.is_some() && fields.contains_key("status") {
        wants_best = std::mem::take(&mut fields).get("best_start") == Some(&true.into());
    }
    for nested in inner.into_iter().chain(fields.remove("graph")) {
        fields.extend(
            nested
                .as_object()
                .into_iter()
                .flatten()
                .filter(|field| !field.1.is_null())
                .map(|(key, value)| (key.clone(), value.clone())),
        );
    }
    job.insert("board".into(), json!({"rows": []}));
    let job: Job =
        serde_json::from_value(job.into()).map_err(|error| refuse(format!("the job is malformed: {error}")))?;

    let mut draft = cells(&mut fields, line)?;
    *draft.job = Job { board: std::mem::take(&mut draft.job.board), ..job };
    slips::blank_minus_one(&mut draft);
    palette(&mut fields, &mut draft.job.board).map_err(refuse)?;
    let mut header = Header::default();
    for key in [Key::Name, Key::Rules, Key::Lattice, Key::Start, Key::Target, Key::Quota] {
        let moves = |fields: &mut Fields| {
            take(fields, Key::Moves, |_, value| key == Key::Quota && value.as_u64().is_some_and(|moves| moves > 0))
        };
        if let Some(value) = take(&mut fields, key, |_, _| true).or_else(|| moves(&mut fields)) {
            header.set(line, key, &setting(key, &value, &draft.job.board))?;
        }
    }
    header.apply(&mut draft)?;
    if wants_best {
        draft.job.board.set_start(floodq_common::Start::Best);
    }
    note_the_rest(&fields, &mut draft);
    Ok(draft)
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
        return Ok(Draft::exact(node_link::board(&nodes, &edges).map_err(refuse)?, line));
    };
    let number = |value: Value| whole_number(&node_link::name(&value)).map(|number| number as usize);
    let side = fields.get("size").cloned().and_then(number).inspect(|_| drop(fields.remove("size")));
    let mut length = |key| take(fields, key, |_, value| number(value.clone()).is_some()).and_then(number);
    let height = length(Key::Height);
    let (cols, counted_rows) = (length(Key::Width), fields.remove("rows").and_then(number));
    let shape = Shape { rows: height.or(counted_rows).or(side), cols: cols.or(side) };
    let mut draft = match own_rows {
        Some(rows) => lists::own_rows(&rows.iter().map(String::as_str).collect::<Vec<_>>(), line)?,
        None => lists::board(&rows, shape, line)?,
    };
    let board = &mut draft.job.board;
    (board.edges, board.nodes) = (typed("edges", edges).map_err(refuse)?, typed("nodes", nodes).map_err(refuse)?);
    board.outlines = typed("outlines", take(fields, Key::Outlines, |_, _| true)).map_err(refuse)?;
    draft.is_exact |= board.lattice_or_default() == Lattice::Graph;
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
        let symbols: std::collections::BTreeSet<char> = board
            .rows
            .iter()
            .flat_map(|row| row.chars())
            .filter(|&cell| cell != '.')
            .take(floodq_common::limits::MAX_CELLS)
            .collect();
        let meaning = |&symbol: &char| {
            Some((symbol, lists::label(entries.iter().take(256).find(|entry| entry.0 == board.label(symbol))?.1)?))
        };
        // Cells that do not all index the list may number its colors from 1, or not refer to it at all.
        let Some(meanings) = symbols.iter().map(meaning).collect::<Option<Vec<_>>>() else { continue };
        for (symbol, meaning) in
            meanings.into_iter().filter(|(_, meaning)| floodq_common::colors::is_color_name(meaning))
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
        Key::Start if value.is_object() => part(&["row", "r", "y"])
            .zip(part(&["col", "column", "c", "x"]))
            .map_or(text, |(row, col)| format!("{row},{col}")),
        Key::Target if value.is_array() => lists::label(value).map_or(text, Into::into),
        Key::Target => whole_number(&text)
            .filter(|_| !board.rows.concat().contains(&text))
            .map_or(text, |number| number.to_string()),
        _ => text,
    }
}

/// Warns of each key that was not read.
fn note_the_rest(fields: &Fields, draft: &mut Draft) {
    const MAX_DOUBTS: usize = 8;
    let is_remark = |key: &str| {
        let key = keys::normalize(key);
        REMARKS
            .split_whitespace()
            .chain(["palette", "colors", "numcolors", "ncolors", "colorcount", "moves", "level", "directed"])
            .any(|remark| remark == key)
    };
    for key in fields.keys().filter(|key| !is_remark(key)).take(MAX_DOUBTS) {
        let meant = Key::nearest(key)
            .map(Key::name)
            .or_else(|| keys::nearest(key, JOB_KEYS.into_iter().map(|known| (known, known))));
        draft.warn(match meant.filter(|&meant| meant != key) {
            Some(meant) => format!("the key {} is not known, and was skipped: did you mean \"{meant}\"?", quote(key)),
            None => format!("the key {} is not known, and was skipped", quote(key)),
        });
    }
    if fields.get("directed") == Some(&true.into()) {
        draft.warn("the graph is directed, and each of its edges was read as running both ways");
    }
}
