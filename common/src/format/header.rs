//! The `key: value` lines above a board.

use std::collections::BTreeMap;

use super::cells::{trim_separators, unquote, visible};
use super::error::quote;
use super::labels::single;
use super::{Format, ReadError};
use crate::colors::is_hex_color;
use crate::limits::MAX_COLORS;
use crate::{Board, Lattice, Rules, Start, Swatch};

const KEYS: [&str; 7] = ["name", "rules", "lattice", "start", "quota", "color", "format"];

#[derive(Clone, Debug, Default)]
pub(super) struct Header {
    /// Where the header starts, if there is one.
    pub line: Option<u64>,
    pub format: Option<Format>,
    name: Option<String>,
    rules: Option<Rules>,
    lattice: Option<Lattice>,
    start: Option<Start>,
    quota: Option<u32>,
    palette: BTreeMap<char, Swatch>,
}

/// The key and value of a line that has the shape of a header, whether or not the key is known.
pub(super) fn split(line: &str) -> Option<(&str, &str)> {
    // A spreadsheet quotes a header that holds a comma.
    let line = if line.starts_with(['"', ',', ';']) { unquote(trim_separators(line)) } else { line };
    let (key, value) = line.split_once(':')?;
    let (key, value) = (key.trim_end(), value.trim());
    let is_word = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    let is_title = value.starts_with("//") || (trim_separators(value).is_empty() && nearest_key(key).is_none());
    // A colon that strayed into a line that holds a whole board.
    let is_cells = line.len() >= 25 && !line.contains(' ') && nearest_key(key).is_none();
    (is_word && !is_title && !is_cells).then_some((key, value))
}

/// Whether `line` sets a key that we know.
pub(super) fn is_known(line: &str) -> bool {
    split(line).is_some_and(|(key, _)| KEYS.iter().any(|known| known.eq_ignore_ascii_case(key)))
}

fn nearest_key(key: &str) -> Option<&'static str> {
    let key = key.get(..key.len().min(16))?.to_lowercase();
    KEYS.into_iter()
        .map(|known| (strsim::osa_distance(known, &key), known))
        .min()
        .filter(|best| best.0 <= 2)
        .map(|best| best.1)
}

impl Header {
    pub fn set(&mut self, line: u64, key: &str, text: &str) -> Result<(), ReadError> {
        self.line.get_or_insert(line);
        self.parse(key, text).map_err(|cause| ReadError::at(line, cause))
    }

    fn parse(&mut self, key: &str, text: &str) -> Result<(), String> {
        fn once<T, E: ToString>(slot: &mut Option<T>, key: &str, value: Result<T, E>) -> Result<(), String> {
            match slot.replace(value.map_err(|error| error.to_string())?) {
                Some(_) => Err(format!("{} is set twice for one board: remove one", quote(key))),
                None => Ok(()),
            }
        }
        let value = unquote(trim_separators(text.split(" #").next().unwrap_or_default()));
        match key.to_ascii_lowercase().as_str() {
            "name" => once(&mut self.name, key, Ok::<_, String>(text.to_owned())),
            "rules" => once(&mut self.rules, key, value.parse()),
            "lattice" => once(&mut self.lattice, key, value.parse()),
            "start" => once(&mut self.start, key, value.trim_matches(['(', ')', '[', ']']).parse()),
            "format" => once(&mut self.format, key, value.parse()),
            "quota" => {
                let refusal = |_| format!("the quota {} is not a number of moves, such as 25", quote(value));
                once(&mut self.quota, key, value.parse().map_err(refusal))
            }
            "color" => self.parse_color(text),
            _ => Err(match nearest_key(key) {
                Some(known) => format!("{} is not a header key: did you mean \"{known}\"?", quote(key)),
                None => {
                    format!("{} is not a header key: use {}, or start a comment with #", quote(key), KEYS.join(", "))
                }
            }),
        }
    }

    /// `t teal #5bbfba`, with the name or the shade left out at will.
    fn parse_color(&mut self, text: &str) -> Result<(), String> {
        let usage =
            || format!("{} is not a color: write its character, name and shade, as in \"t teal #5bbfba\"", quote(text));
        let (symbol, rest) = text.split_once(char::is_whitespace).ok_or_else(usage)?;
        let symbol = single(&visible(symbol)).ok_or_else(usage)?;
        let rest = rest.trim_start();
        let (name, rgb) = match rest.rsplit_once(char::is_whitespace).unwrap_or(("", rest)) {
            (name, rgb) if is_hex_color(rgb) => (name.trim_end(), Some(rgb.chars().take(7).collect())),
            (_, rgb) if rgb.starts_with('#') && unquote(rest) == rest => return Err(usage()),
            _ => (rest, None),
        };

        let name = unquote(name);
        if self.palette.len() == MAX_COLORS {
            return Err(format!("the header has more than {MAX_COLORS} colors, which is the limit"));
        }
        match self.palette.insert(symbol, Swatch { name: (!name.is_empty()).then(|| name.to_owned()), rgb }) {
            Some(_) => Err(format!("the color '{symbol}' is set twice for one board: remove one")),
            None => Ok(()),
        }
    }

    /// Gives `board` what the header sets, in place of what its own format said.
    pub fn apply(self, board: &mut Board) {
        board.name = self.name.filter(|name| !name.is_empty()).or(board.name.take());
        board.rules = self.rules.or(board.rules);
        board.lattice = self.lattice.or(board.lattice);
        board.quota = self.quota.or(board.quota);
        board.palette.extend(self.palette);
        if let Some(start) = self.start {
            board.set_start(start);
        }
    }
}
