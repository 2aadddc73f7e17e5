//! JSON lines and CSV rows, for programs.

use std::borrow::Cow;
use std::fmt::Write;
use std::str::FromStr;

use floodq_common::{Outcome, UnknownName, escape_json};
use serde::Serialize;

use crate::words;

/// The first line of a CSV file of outcomes.
pub const CSV_HEADER: &str = "index,id,name,status,length,lower_bound,quota,quota_met,regions,edges,colors,expanded,\
                              seconds,moves,error,rows,columns,lattice,rules,score,least_score,most_score,doubts,assumed\n";

/// One column of the CSV. It is parsed from its name.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    name: &'static str,
    value: Value,
}

#[derive(Clone, Copy, Debug)]
enum Value {
    Number(fn(&Outcome) -> Option<i128>),
    /// One of floodq's own words, which needs no quotes.
    Word(fn(&Outcome) -> Option<&'static str>),
    Text(fn(&Outcome) -> Option<&str>),
    /// Text that is put together, and is safe to print.
    Written(fn(&mut String, &Outcome)),
}

const fn field(name: &'static str, value: Value) -> Field {
    Field { name, value }
}

/// Programs find columns by their place, so a new one goes at the end.
const FIELDS: [Field; 24] = {
    use Value::{Number, Text, Word, Written};
    [
        field("index", Number(|outcome| Some(outcome.index?.into()))),
        field("id", Text(|outcome| Some(&outcome.id))),
        field("name", Text(|outcome| outcome.board.as_ref()?.name.as_deref())),
        field("status", Word(|outcome| Some(outcome.status.name()))),
        field("length", Number(|outcome| Some(outcome.length? as i128))),
        field("lower_bound", Number(|outcome| Some(outcome.lower_bound? as i128))),
        field("quota", Number(|outcome| Some(outcome.board.as_ref()?.quota?.into()))),
        field("quota_met", Word(|outcome| Some(if outcome.meets_quota()? { "true" } else { "false" }))),
        field("regions", Number(|outcome| Some(outcome.stats?.regions as i128))),
        field("edges", Number(|outcome| Some(outcome.stats?.edges as i128))),
        field("colors", Number(|outcome| Some(outcome.stats?.colors as i128))),
        field("expanded", Number(|outcome| Some(outcome.stats?.expanded.into()))),
        field("seconds", Written(push_seconds)),
        field("moves", Written(words::push_solution)),
        field("error", Text(|outcome| outcome.error.as_deref())),
        field("rows", Number(|outcome| Some(outcome.board.as_ref()?.rows.len() as i128))),
        field("columns", Number(|outcome| Some(outcome.board.as_ref()?.rows.first()?.chars().count() as i128))),
        field("lattice", Word(|outcome| Some(outcome.board.as_ref()?.lattice_or_default().name()))),
        field("rules", Word(|outcome| Some(outcome.board.as_ref()?.rules_or_default().name()))),
        field("score", Number(|outcome| Some(outcome.score?.into()))),
        field("least_score", Number(|outcome| score_bound(outcome, 0))),
        field("most_score", Number(|outcome| score_bound(outcome, 1))),
        field("doubts", Written(push_doubts)),
        field("assumed", Written(push_assumed)),
    ]
};

fn push_seconds(out: &mut String, outcome: &Outcome) {
    if let Some(stats) = outcome.stats {
        let _ = write!(out, "{}", stats.seconds);
    }
}

fn score_bound(outcome: &Outcome, side: usize) -> Option<i128> {
    Some(outcome.score_bounds.map(|bounds| bounds[side]).or(outcome.score)?.into())
}

fn push_doubts(out: &mut String, outcome: &Outcome) {
    if outcome.status.is_solved() && outcome.is_in_doubt() {
        out.push_str("if read right: ");
    }
    for (place, doubt) in outcome.doubts.iter().enumerate() {
        let _ = write!(out, "{}{doubt}", if place > 0 { " | " } else { "" });
    }
}

fn push_assumed(out: &mut String, outcome: &Outcome) {
    for (place, assumption) in outcome.assumed.iter().enumerate() {
        out.extend([if place > 0 { " " } else { "" }, assumption.name()]);
    }
}

impl Field {
    /// Appends the field of `outcome`, if it has one: safe in a terminal, but not quoted for CSV.
    pub fn push(self, out: &mut String, outcome: &Outcome) {
        let buffer = &mut itoa::Buffer::new();
        match self.value {
            Value::Number(number) => out.extend(number(outcome).map(|number| buffer.format(number))),
            Value::Word(word) => out.push_str(word(outcome).unwrap_or_default()),
            Value::Text(text) => words::push_printable(out, text(outcome).unwrap_or_default()),
            Value::Written(write) => write(out, outcome),
        }
    }
}

impl FromStr for Field {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let found = FIELDS.into_iter().find(|field| field.name == name);
        found.ok_or_else(|| UnknownName::new("field", name, &FIELDS.map(|field| field.name)))
    }
}

/// Appends `value` as one line of JSON that is safe in a terminal.
pub fn json_line(out: &mut Vec<u8>, value: &impl Serialize) {
    let start = out.len();
    serde_json::to_writer(&mut *out, value).expect("floodq's messages have only text keys");
    if let Cow::Owned(escaped) = escape_json(&out[start..]) {
        out.splice(start.., escaped);
    }
    out.push(b'\n');
}

/// [`json_line`] for an outcome. It runs once a board, so it is compiled here, with this crate's optimization.
pub fn outcome_line(out: &mut Vec<u8>, outcome: &Outcome) {
    json_line(out, outcome);
}

/// Appends the row under [`CSV_HEADER`].
pub fn csv_row(out: &mut String, outcome: &Outcome) {
    for field in &FIELDS {
        match field.value {
            Value::Number(_) | Value::Word(_) => field.push(out, outcome),
            Value::Text(_) | Value::Written(_) => csv_field(out, |out| field.push(out, outcome)),
        }
        out.push(',');
    }
    out.pop();
    out.push('\n');
}

/// Quotes what `write` appends if it needs that, and keeps a spreadsheet from taking any of it for a formula.
pub fn csv_field(out: &mut String, write: impl FnOnce(&mut String)) {
    let start = out.len();
    write(out);
    let needs_quotes = out[start..].bytes().any(|byte| matches!(byte, b',' | b';' | b'"'));
    if !needs_quotes && !is_formula(&out[start..]) {
        return;
    }
    let field = out.split_off(start).replace('"', "\"\"");
    let quote = if needs_quotes { "\"" } else { "" };
    out.push_str(quote);
    // Spreadsheets in many countries split at semicolons, and then do not see these quotes. So each part may be a cell.
    for part in field.split_inclusive(';') {
        out.extend([if is_formula(part) { "'" } else { "" }, part]);
    }
    out.push_str(quote);
}

fn is_formula(cell: &str) -> bool {
    let cell = cell.trim_start_matches(|next: char| next.is_whitespace() || next == '"');
    cell.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}
