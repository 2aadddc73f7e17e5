//! Lists and objects as Python, NumPy, JavaScript, C and MATLAB write them: JSON, give or take its punctuation.

use std::collections::HashMap;

use serde_json::{Map, Value};

use crate::error::quote;
use crate::labels::too_many_cells;
use floodq_common::limits::{MAX_CELLS, MAX_NESTING};

pub(super) fn too_deep() -> String {
    format!("lists and objects are nested more than {MAX_NESTING} deep, which is the limit")
}

/// The value that `text` starts with.
pub(super) fn parse(text: &str) -> Result<Value, String> {
    Parser::new(text).value(0)
}

/// The place of each key in `text`, by its first use. An object itself keeps its keys sorted.
pub(super) fn key_order(text: &str) -> HashMap<String, usize> {
    let mut parser = Parser { key_order: Some(HashMap::new()), ..Parser::new(text) };
    _ = parser.value(0);
    parser.key_order.unwrap_or_default()
}

/// Whether `text` starts with an object, and not with a list in braces.
pub(super) fn is_object(text: &str) -> bool {
    // Nearly every object starts so, and this is asked several times for each.
    if let Some(key) = text.strip_prefix("{\"")
        && let Some(end) = string_end(key, b'"')
        && key[end + 1..].starts_with(':')
    {
        return true;
    }
    let mut parser = Parser::new(text);
    parser.take('{') && (parser.take('}') || parser.rest.is_empty() || parser.scalar().is_ok() && parser.take(':'))
}

struct Parser<'a> {
    rest: &'a str,
    values_left: usize,
    key_order: Option<HashMap<String, usize>>,
}

impl<'a> Parser<'a> {
    fn new(rest: &'a str) -> Self {
        // A cell may be a list of red, green, blue and alpha.
        Self { rest, values_left: 5 * MAX_CELLS + 1000, key_order: None }
    }

    /// Steps over spaces and comments, and says whether a line ended there.
    fn skip(&mut self) -> bool {
        if !matches!(self.rest.as_bytes().first(), Some(..=b' ' | b'/' | 0x80..)) {
            return false;
        }
        if let [b' ', b'0'..=b'~' | b'"', ..] = self.rest.as_bytes() {
            self.rest = &self.rest[1..];
            return false;
        }
        let before = self.rest;
        self.rest = self.rest.trim_start();
        while let Some(comment) = self.rest.strip_prefix("/*") {
            self.rest = comment.split_once("*/").map_or("", |(_, rest)| rest.trim_start());
        }
        before.as_bytes()[..before.len() - self.rest.len()].contains(&b'\n')
    }

    fn take(&mut self, symbol: char) -> bool {
        self.skip();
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
        self.skip();
        let closing = match self.rest.as_bytes().first() {
            Some(b'{') if is_object(self.rest) => return self.object(depth),
            Some(b'{') => '}',
            Some(b'[') => ']',
            Some(b'(') => ')',
            _ => return self.scalar_or_call(depth),
        };
        self.rest = &self.rest[1..];
        self.list(closing, depth)
    }

    fn object(&mut self, depth: usize) -> Result<Value, String> {
        let mut object = Map::new();
        self.take('{');
        while !self.take('}') {
            let key = self.scalar()?;
            if !self.take(':') {
                return Err(self.unexpected("a colon"));
            }
            let key = if let Value::String(key) = key { key } else { key.to_string() };
            if let Some(order) = &mut self.key_order {
                let place = order.len();
                order.entry(key.clone()).or_insert(place);
            }
            if object.contains_key(&key) {
                return Err(format!("the key {} is given twice: remove one", quote(&key)));
            }
            object.insert(key, self.value(depth + 1)?);
            self.take(',');
        }
        Ok(Value::Object(object))
    }

    /// The members up to `closing`. Semicolons divide them into rows, and so may the line ends of an outermost list.
    fn list(&mut self, closing: char, depth: usize) -> Result<Value, String> {
        let (mut members, mut row_ends, mut has_semicolons) = (Vec::with_capacity(16), Vec::new(), false);
        while !self.take(closing) {
            let member = self.value(depth + 1)?;
            let mut ends_row = self.skip();
            if closing == ')' && self.rest.starts_with('=') && (member == "dtype" || member == "device") {
                self.take('=');
                self.value(depth + 1)?;
            } else {
                members.push(member);
            }
            match self.rest.as_bytes().first() {
                Some(b';') => {
                    ends_row = self.take(';');
                    has_semicolons = true;
                }
                Some(b',') => ends_row |= self.take(',') & self.skip(),
                _ => {}
            }
            if ends_row && (depth == 0 || has_semicolons) {
                row_ends.push(members.len());
            }
        }
        if row_ends.is_empty() || members.iter().any(|member| member.is_array() || member.is_object()) {
            return Ok(members.into());
        }
        row_ends.push(members.len());
        row_ends.dedup();
        let (cols, is_square) = (row_ends[0], members.len() >= 25 && members.len().isqrt().pow(2) == members.len());
        let is_even = row_ends.iter().zip(1..).all(|(&end, rows)| end == rows * cols);
        let are_strings = members.iter().all(|member| {
            member.as_str().is_some_and(|text| text.len() > 1 && !floodq_common::colors::is_color_name(text))
        });
        if !has_semicolons && (cols < 2 || !is_even || is_square || are_strings) {
            return Ok(members.into());
        }
        let (mut members, mut start) = (members.into_iter(), 0);
        Ok(row_ends
            .into_iter()
            .map(|end| members.by_ref().take(end - std::mem::replace(&mut start, end)).collect::<Value>())
            .collect())
    }

    /// A scalar, or what a call such as `np.int64(3)`, `vec![...]` or `new int[]{...}` wraps.
    fn scalar_or_call(&mut self, depth: usize) -> Result<Value, String> {
        let start = self.rest;
        if let [b'"', cell, b'"', ..] = start.as_bytes()
            && cell.is_ascii_alphanumeric()
        {
            // Most cells of a large list are like this.
            self.rest = &start[3..];
            return Ok(start[1..2].into());
        }
        // Python prints a member of an enum as `<Color.RED: 1>`.
        if let Some(end) =
            start.starts_with('<').then(|| start.bytes().take(100).position(|byte| byte == b'>')).flatten()
        {
            self.rest = &start[end + 1..];
            return Ok(start[1..end].split(':').next().unwrap_or_default().into());
        }
        let word = self.scalar()?;
        if !word.is_string() || !start.starts_with(char::is_alphabetic) {
            return Ok(word);
        }
        if let Some(brace) =
            start.starts_with("new ").then(|| start.bytes().take(100).position(|byte| byte == b'{')).flatten()
        {
            self.rest = &start[brace..];
            return self.value(depth + 1);
        }
        if self.rest.starts_with('[') && start[..start.len() - self.rest.len()].ends_with('!') {
            return self.value(depth + 1);
        }
        if !self.rest.starts_with('(') {
            return Ok(word);
        }
        let arguments = self.value(depth + 1)?;
        let call = &start[..start.len() - self.rest.len()];
        Ok(match arguments {
            _ if call.len() < 40 && floodq_common::colors::code_shade(call).is_some() => call.into(),
            Value::Array(mut arguments) if arguments.len() == 1 => arguments.remove(0),
            arguments => arguments,
        })
    }

    fn scalar(&mut self) -> Result<Value, String> {
        self.skip();
        if let Some(mark) = self.rest.bytes().next().filter(|mark| b"\"'".contains(mark)) {
            let inside = &self.rest[1..];
            let end = string_end(inside, mark).ok_or_else(|| format!("a string lacks its closing {}", mark as char))?;
            let text = &inside[..end];
            self.rest = &inside[end + 1..];
            return match text.contains('\\') {
                true => serde_json::from_str(&format!("\"{}\"", text.replace("\\'", "'")))
                    .map_err(|_| format!("the string {} has an escape that JSON lacks", quote(text))),
                false => Ok(text.into()),
            };
        }
        let is_end = |symbol: char| {
            symbol.is_whitespace()
                || matches!(symbol, ',' | ';' | ':' | '=' | '[' | ']' | '(' | ')' | '{' | '}' | '"' | '\'')
        };
        let mut end = self.rest.find(is_end).unwrap_or(self.rest.len());
        // A path such as `Color::Red` is one word.
        while end > 0
            && let Some(rest) = self.rest[end..].strip_prefix("::")
        {
            end += 2 + rest.find(is_end).unwrap_or(rest.len());
        }
        let (word, rest) = self.rest.split_at(end);
        let value = match word {
            "" => return Err(self.unexpected("a value")),
            "..." => return Err("the list was shortened with \"...\": print all of it".into()),
            "null" | "None" | "nil" | "undefined" => Value::Null,
            "true" | "True" => true.into(),
            "false" | "False" => false.into(),
            _ => match word.parse::<u64>() {
                Ok(number) => number.into(),
                Err(_) => word.parse().map_or_else(|_| crate::cells::unquote(word).into(), Value::Number),
            },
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
