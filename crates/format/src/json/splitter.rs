//! Finds where each JSON or Python value ends, so that a file of them streams and one bad value spoils no other.

use super::literal::{is_object, string_end, too_deep};
use super::opening::opening;
use crate::ReadError;
use crate::lines::{Kind, Lines};
use floodq_common::limits::MAX_NESTING;

/// Cuts values out of lines.
#[derive(Debug, Default)]
pub(crate) struct Splitter {
    /// The line that the last value ended in, and how much of it has been used.
    unfinished: Option<(u64, String, usize)>,
    /// The line where a list of objects opened. Its members are read one by one.
    open_list: Option<u64>,
}

impl Splitter {
    /// Whether a value, or the end of a list, is still to come before the next line can be anything else.
    pub fn is_midway(&self) -> bool {
        self.unfinished.is_some() || self.open_list.is_some()
    }

    /// The text that the next value would be cut from, unless that is a member of a list of objects.
    pub fn upcoming<'a>(&'a self, lines: &'a mut Lines) -> Option<&'a str> {
        match &self.unfinished {
            _ if self.open_list.is_some() => None,
            Some((_, text, used)) => Some(text[*used..].trim_start_matches([' ', '\t', ','])),
            None => lines.text(0),
        }
    }

    /// The next value's line and text. `None` if only the end of a list was left.
    pub fn next(&mut self, lines: &mut Lines) -> Result<Option<(u64, String)>, ReadError> {
        let mut value = String::new();
        let (mut first_line, mut depth) = (0, 0);
        loop {
            let (number, text, mut from) = match self.unfinished.take() {
                Some(unfinished) => unfinished,
                None if depth == 0 && self.open_list.is_none() && first_line > 0 => return Ok(None),
                None => match lines.next_if(|line| depth == 0 || !starts_another(&value, &line.text)) {
                    Some(line) if line.kind == Kind::Empty => continue,
                    Some(line) => {
                        let from = if depth == 0 && self.open_list.is_none() { opening(&line.text) } else { None };
                        (line.number, line.text, from.unwrap_or(0))
                    }
                    None => {
                        let open_list = self.open_list.take_if(|_| lines.text(0).is_none());
                        lines.check()?;
                        let line = if depth > 0 { first_line } else { open_list.unwrap_or(first_line) };
                        return Err(ReadError::at(
                            line,
                            "a bracket that opens here is never closed: is the text cut short?",
                        ));
                    }
                },
            };
            if depth == 0 {
                first_line = number;
                from = self.skip_to_value(lines, number, &text, from)?;
            }
            let mut at = from;
            while let Some(&byte) = text.as_bytes().get(at) {
                at += 1;
                match byte {
                    b'"' | b'\'' => at = string_end(&text[at..], byte).map_or(text.len(), |end| at + end + 1),
                    b'[' | b'{' | b'(' if depth == MAX_NESTING => return Err(ReadError::at(number, too_deep())),
                    b'[' | b'{' | b'(' => depth += 1,
                    b']' | b'}' | b')' if depth == 1 => {
                        if value.is_empty() && (from, at) == (0, text.len()) {
                            return Ok(Some((first_line, text)));
                        }
                        value.push_str(&text[from..at]);
                        // What follows a value on its line is more values, or the end of a statement.
                        let rest = text[at..].trim_start_matches([' ', '\t', ',']);
                        if rest.starts_with(['[', '{', '(']) && !rest.starts_with("[:")
                            || (self.open_list.is_some() && !rest.is_empty())
                        {
                            self.unfinished = Some((number, text, at));
                        } else if !ends_statement(rest) {
                            let cause = format!(
                                "{} follows the board, and may change it: remove it",
                                crate::error::quote(rest)
                            );
                            return Err(ReadError::at(number, cause));
                        }
                        return Ok(Some((first_line, value)));
                    }
                    b']' | b'}' | b')' => depth = depth.saturating_sub(1),
                    b'#' | b'%' | b'/'
                        if text[..at - 1].ends_with(' ')
                            && text[at..].starts_with(if byte == b'/' { '/' } else { ' ' }) =>
                    {
                        at -= 1;
                        break;
                    }
                    _ => {}
                }
            }
            if depth > 0 {
                value.push_str(&text[from..at]);
                value.push('\n');
            }
        }
    }

    /// Steps over the brackets and commas of a list of objects.
    fn skip_to_value(&mut self, lines: &mut Lines, number: u64, text: &str, from: usize) -> Result<usize, ReadError> {
        let mut rest = text[from..].trim_start_matches([' ', '\t', ',']);
        if self.open_list.is_some() && rest.starts_with(']') {
            self.open_list = None;
            rest = "";
        } else if let Some(inside) = rest.strip_prefix('[').map(str::trim_start).filter(|_| self.open_list.is_none()) {
            let member = if inside.is_empty() { lines.text(0).unwrap_or_default() } else { inside };
            if is_object(member) {
                self.open_list = Some(number);
                rest = inside;
            }
        }
        if rest.is_empty() || rest.starts_with(['[', '{', '(']) {
            return Ok(text.len() - rest.len());
        }
        Err(ReadError::at(number, format!("{} is not a JSON object or list", crate::error::quote(rest))))
    }
}

/// Whether `text` only closes a statement, perhaps with a type or a comment.
pub(super) fn ends_statement(text: &str) -> bool {
    let rest = text.trim_start_matches([')', '}', ';', ',', ' ', '\t']);
    let is_type = ["dtype", "device", "as ", ".astype(", ".tolist("].iter().any(|start| rest.starts_with(start));
    rest.is_empty() || rest.starts_with(['#', '%']) || rest.starts_with("//") || (is_type && !rest.contains(")."))
}

/// Whether `line` is a whole value like the one that `value` began, which must then have been cut short.
fn starts_another(value: &str, line: &str) -> bool {
    let is_one_line = || value.trim_end_matches('\n').rfind('\n').is_none();
    let alike = |opening: &str, closing: &str| {
        value.starts_with(opening) && line.starts_with(opening) && line.ends_with(closing)
    };
    let closes_more = || line.matches(['}', ']']).count() > line.matches(['{', '[']).count();
    (alike("{", "}") && line.contains(':') || alike("[[", "]]") && !value.starts_with("[[["))
        && is_one_line()
        && !closes_more()
}
