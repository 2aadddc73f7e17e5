//! Lists and objects as Python, NumPy and JavaScript print them: JSON, give or take quotes and commas.

use serde_json::{Map, Value};

use crate::format::error::quote;
use crate::format::labels::too_many_cells;
use crate::limits::{MAX_CELLS, MAX_NESTING};

pub(super) fn too_deep() -> String {
    format!("lists and objects are nested more than {MAX_NESTING} deep, which is the limit")
}

/// The value that `text` starts with.
pub(super) fn parse(text: &str) -> Result<Value, String> {
    // A board one cell wide has a list for each cell.
    Parser { rest: text, values_left: 2 * MAX_CELLS + 1000 }.value(0)
}

struct Parser<'a> {
    rest: &'a str,
    values_left: usize,
}

impl Parser<'_> {
    fn take(&mut self, symbol: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.rest.lines().next() {
            Some(found) => format!("expected {wanted} before {}", quote(found)),
            None => format!("expected {wanted}, and the text ends"),
        }
    }

    fn value(&mut self, depth: usize) -> Result<Value, String> {
        self.values_left = self.values_left.checked_sub(1).ok_or_else(too_many_cells)?;
        if depth > MAX_NESTING {
            return Err(too_deep());
        }
        if self.take('{') {
            let mut object = Map::new();
            while !self.take('}') {
                let key = self.scalar()?;
                if !self.take(':') {
                    return Err(self.unexpected("a colon"));
                }
                object.insert(key.as_str().map_or_else(|| key.to_string(), str::to_owned), self.value(depth + 1)?);
                self.take(',');
            }
            return Ok(Value::Object(object));
        }
        let Some((_, closing)) = [('[', ']'), ('(', ')')].into_iter().find(|&(opening, _)| self.take(opening)) else {
            return self.scalar();
        };
        let mut list = Vec::new();
        while !self.take(closing) {
            list.push(self.value(depth + 1)?);
            self.take(',');
        }
        Ok(Value::Array(list))
    }

    fn scalar(&mut self) -> Result<Value, String> {
        if let Some(mark) = ['"', '\''].into_iter().find(|&mark| self.take(mark)) {
            let end = string_end(self.rest, mark as u8).ok_or_else(|| format!("a string lacks its closing {mark}"))?;
            let text = &self.rest[..end];
            self.rest = &self.rest[end + 1..];
            return match text.contains('\\') {
                true => serde_json::from_str(&format!("\"{}\"", text.replace("\\'", "'")))
                    .map_err(|_| format!("the string {} has an escape that JSON lacks", quote(text))),
                false => Ok(text.into()),
            };
        }
        let end = self.rest.find(|symbol: char| symbol.is_whitespace() || ",:[](){}\"'".contains(symbol));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        let value = match word {
            "" => return Err(self.unexpected("a value")),
            "..." => return Err("the list was shortened with \"...\": print all of it".into()),
            "null" | "None" => Value::Null,
            "true" | "True" => true.into(),
            "false" | "False" => false.into(),
            _ => word.parse::<u64>().map_or_else(|_| word.into(), Value::from),
        };
        self.rest = rest;
        Ok(value)
    }
}

/// Where the string that `text` is the inside of closes, on this line.
pub(super) fn string_end(text: &str, mark: u8) -> Option<usize> {
    let mut escaped = false;
    text.bytes().take_while(|&byte| byte != b'\n').position(|byte| {
        let closes = byte == mark && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })
}
