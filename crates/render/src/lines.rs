//! JSON lines and CSV rows, for programs.

use std::borrow::Cow;
use std::fmt::Write;

use floodq_common::{Outcome, escape_json};
use serde::Serialize;

use crate::words;

/// The first line of a CSV file of outcomes.
pub const CSV_HEADER: &str =
    "index,id,name,status,length,lower_bound,quota,quota_met,regions,edges,colors,expanded,seconds,moves,error\n";

/// Appends `value` as one line of JSON that is safe in a terminal.
pub fn json_line(out: &mut Vec<u8>, value: &impl Serialize) {
    let start = out.len();
    serde_json::to_writer(&mut *out, value).expect("floodq's messages have only text keys");
    if let Cow::Owned(escaped) = escape_json(&out[start..]) {
        out.splice(start.., escaped);
    }
    out.push(b'\n');
}

/// Appends the row under [`CSV_HEADER`].
pub fn csv_row(out: &mut String, outcome: &Outcome) {
    let number = |out: &mut String, number: Option<u64>| {
        number.into_iter().for_each(|number| words::push_number(out, number));
        out.push(',');
    };
    let text = |out: &mut String, text: Option<&str>| {
        csv_field(out, |out| words::push_printable(out, text.unwrap_or_default()));
        out.push(',');
    };
    let (board, stats) = (outcome.board.as_ref(), outcome.stats);
    number(out, outcome.index);
    text(out, Some(&outcome.id));
    text(out, board.and_then(|board| board.name.as_deref()));
    text(out, Some(outcome.status.name()));
    number(out, outcome.length.map(|length| length as u64));
    number(out, outcome.lower_bound.map(|bound| bound as u64));
    number(out, board.and_then(|board| board.quota).map(u64::from));
    text(out, outcome.meets_quota().map(|met| if met { "true" } else { "false" }));
    number(out, stats.map(|stats| stats.regions as u64));
    number(out, stats.map(|stats| stats.edges as u64));
    number(out, stats.map(|stats| stats.colors as u64));
    number(out, stats.map(|stats| stats.expanded));
    if let Some(stats) = stats {
        let _ = write!(out, "{}", stats.seconds);
    }
    out.push(',');
    csv_field(out, |out| words::push_solution(out, outcome));
    out.push(',');
    text(out, outcome.error.as_deref());
    out.pop();
    out.push('\n');
}

/// Quotes what `write` appends if it needs that, and keeps a spreadsheet from taking it for a formula.
pub fn csv_field(out: &mut String, write: impl FnOnce(&mut String)) {
    let start = out.len();
    write(out);
    if out[start..].trim_start().starts_with(['=', '+', '-', '@']) {
        out.insert(start, '\'');
    }
    // Spreadsheets in many countries split at semicolons. The csv crate cannot be told to quote those as well.
    if out[start..].bytes().any(|byte| matches!(byte, b',' | b';' | b'"')) {
        let field = out.split_off(start).replace('"', "\"\"");
        out.extend(["\"", &field, "\""]);
    }
}
