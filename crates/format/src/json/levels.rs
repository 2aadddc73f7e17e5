//! The boards in an object: itself, or the levels that it lists or names.

use std::collections::HashMap;

use serde_json::Value;

use super::object::{self, Fields, holds_cells};
use super::{lists, literal};
use crate::ReadError;
use crate::keys::{self, Key};
use crate::text::Boards;
use floodq_common::limits::MAX_JOB_BYTES;
use floodq_common::{Board, Job};

const MAX_SHARED_BYTES: usize = 4096;

pub(super) fn parse(text: &str, line: u64) -> Result<Boards, ReadError> {
    let error = match (text.len() <= MAX_JOB_BYTES).then(|| boards(text, line)) {
        Some(Ok(boards)) => return Ok(boards),
        error => error.and_then(Result::err),
    };
    // The decoder of messages salvages the job's address, and words the limit on its size.
    let mut address = Job::default();
    let mut cause = String::new();
    if let Err(outcome) = Job::from_json(text.as_bytes()) {
        address.id = Some(outcome.id).filter(|id| *id != Job::id_of_body(text.as_bytes()));
        address.batch = outcome.batch;
        address.index = outcome.index;
        cause = outcome.error.unwrap_or_default();
    }
    Err(error.unwrap_or_else(|| ReadError::at(line, cause)).with_job(address))
}

fn boards(text: &str, line: u64) -> Result<Boards, ReadError> {
    let value = literal::parse(text).map_err(|cause| ReadError::at(line, cause))?;
    let fields = if let Value::Object(fields) = value { fields } else { Fields::new() };
    let is_level_field = |(key, value): (&String, &Value)| {
        let is_name = Key::of(key).is_none() && !keys::is_remark(key) && Board::fields_hinted_by(key).is_empty();
        is_name && holds_levels(value)
    };
    if has_board(&fields) || !fields.iter().any(is_level_field) {
        return Ok(Box::new(std::iter::once(Ok(object::read(fields, line)?))));
    }
    let (named, mut shared): (Fields, Fields) =
        fields.into_iter().partition(|(key, value)| is_level_field((key, value)));
    // Each level gets a copy of these, so their size is bounded.
    if shared.iter().map(|(key, value)| key.len() + value.to_string().len()).sum::<usize>() > MAX_SHARED_BYTES {
        let cause = format!("the keys beside the levels take more than {MAX_SHARED_BYTES} bytes, which is the limit");
        return Err(ReadError::at(line, cause));
    }
    shared.remove("id");
    let mut levels = Vec::new();
    collect_named(named, &literal::key_order(text), &mut levels);
    Ok(Box::new(levels.into_iter().map(move |own| object::read(shared.clone().into_iter().chain(own).collect(), line))))
}

fn has_board(fields: &Fields) -> bool {
    fields.iter().any(|(key, value)| holds_cells(key, value) || Key::of(key) == Some(Key::Nodes))
}

fn is_level(value: &Value) -> bool {
    value.as_object().is_some_and(has_board) || lists::is_grid(value)
}

/// Whether `value` is a level, or a list or an object of them.
fn holds_levels(value: &Value) -> bool {
    match value {
        _ if is_level(value) => true,
        Value::Array(members) => members.first().is_some_and(is_level),
        Value::Object(members) => !members.is_empty() && members.values().all(holds_levels),
        _ => false,
    }
}

/// Adds the levels in `named`, in the `order` that the text has their names.
fn collect_named(named: Fields, order: &HashMap<String, usize>, levels: &mut Vec<Fields>) {
    let as_fields = |level: Value| match level {
        Value::Object(fields) => fields,
        grid => Fields::from_iter([("grid".into(), grid)]),
    };
    let mut named = Vec::from_iter(named);
    named.sort_by_key(|(name, _)| order.get(name));
    for (name, value) in named {
        match value {
            level if is_level(&level) => {
                let mut fields = as_fields(level);
                fields.entry("name").or_insert(name.into());
                levels.push(fields);
            }
            Value::Object(members) => collect_named(members, order, levels),
            Value::Array(members) => levels.extend(members.into_iter().map(as_fields)),
            _ => {}
        }
    }
}
