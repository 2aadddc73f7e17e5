//! A board's settings, as `key: value` lines above or below its rows. JSON and DOT give theirs through here too.

use std::collections::BTreeMap;

use super::cells::{trim_separators, unquote, visible};
use super::draft::Draft;
use super::error::quote;
use super::graph_fields;
use super::keys::Key;
use super::labels::single;
use super::lines::Line;
use super::{Doubt, Format, ReadError, Setting};
use floodq_common::colors::{is_color_name, is_hex_color};
use floodq_common::limits::MAX_COLORS;
use floodq_common::{Board, Cell, Lattice, Rules, Start, Swatch};

/// More skipped labels than this above one board get no further doubts.
const MAX_DOUBTS: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Header {
    /// The line of the first setting, if there is one.
    pub line: Option<u64>,
    pub format: Option<Format>,
    pub doubts: Vec<Doubt>,
    name: Option<String>,
    rules: Option<Rules>,
    lattice: Option<Lattice>,
    /// These two may name a node or a color, so they wait for the board. Each is kept with its line.
    start: Option<(u64, String)>,
    target: Option<(u64, String)>,
    quota: Option<u32>,
    /// What a line such as `Moves: 0/25` allows. A stated quota comes first.
    moves: Option<u32>,
    palette: BTreeMap<char, Swatch>,
    edges: Vec<[usize; 2]>,
    nodes: Vec<String>,
    outlines: Vec<Vec<[i32; 2]>>,
}

/// The key and value of a line that has the shape of a header, whether or not the key is known.
pub(crate) fn split(line: &str) -> Option<(&str, &str)> {
    // A spreadsheet quotes a header that holds a comma.
    let line = if line.starts_with(['"', ',', ';']) { unquote(trim_separators(line)) } else { line };
    let at = line.bytes().take(40).position(|byte| byte == b':' || byte == b'=')?;
    let (key, value) = (line[..at].trim_end(), line[at + 1..].trim());
    // A legend, such as `R = red`.
    if single(key).is_some() && is_color_name(value) && !value.contains([':', ' ']) {
        return Some(("color", line));
    }
    match Key::of(key) {
        Some(Key::Rows) if line.as_bytes()[at] == b'=' => None,
        Some(_) if key.len() > 1 => Some((key, value)),
        _ => (line.as_bytes()[at] == b':' && is_label(key, value, line)).then_some((key, value)),
    }
}

/// Whether an unknown `key: value` is a label, and no title, numbered row, or row with a colon in it.
fn is_label(key: &str, value: &str, line: &str) -> bool {
    let is_word = key.chars().count() > 1 && key.chars().all(|letter| letter.is_alphabetic() || "_-".contains(letter));
    let is_title = value.starts_with("//") || trim_separators(value).is_empty();
    let is_row = !line.contains(' ') && (line.len() >= 25 || value.contains(':'));
    is_word && key.starts_with(char::is_alphabetic) && !is_title && !is_row && !is_color_name(key)
}

/// Whether `line` can only be cells. Where every character is one, `=` and `-` are colors, but `:` and spaces are none.
pub(crate) fn is_surely_a_row(line: &Line, format: Option<Format>) -> bool {
    line.is_plain || (format == Some(Format::Native) && !line.text.contains([':', ' ']))
}

/// Whether `line` sets something for a board.
pub(crate) fn is_setting(line: &str) -> bool {
    split(line).and_then(|(key, _)| Key::of(key)).is_some_and(Key::is_setting)
}

/// A whole number, however a spreadsheet or a program wrote it.
pub(crate) fn whole_number(text: &str) -> Option<u32> {
    let number: f64 = text.parse().ok()?;
    (f64::from(number as u32) == number).then_some(number as u32)
}

impl Header {
    /// Takes one `key: value` line. A misspelled setting is an error, and any other label is skipped with a doubt.
    pub fn read(&mut self, line: u64, key: &str, text: &str) -> Result<(), ReadError> {
        let doubt = match Key::of(key) {
            Some(key) if key.is_setting() => return self.set(line, key, text),
            Some(Key::Moves) => self.read_moves(line, text),
            _ => match Key::nearest(key).filter(|near| !matches!(near, Key::Name | Key::Color)) {
                Some(near) => {
                    self.line.get_or_insert(line);
                    let cause = format!("{} is not a header key: did you mean \"{}\"?", quote(key), near.name());
                    return Err(ReadError::at(line, cause));
                }
                None => Some(format!("line {line} was skipped, since {} is not a header key", quote(key))),
            },
        };
        self.doubts.extend(doubt.filter(|_| self.doubts.len() < MAX_DOUBTS).map(Doubt::new));
        Ok(())
    }

    /// A game's counter, such as `0/25` or `25`. The result is the doubt about it.
    fn read_moves(&mut self, line: u64, text: &str) -> Option<String> {
        let numbers: Option<Vec<u32>> =
            trim_separators(text).split('/').map(|part| whole_number(part.trim())).collect();
        match numbers.as_deref() {
            Some([0]) => None,
            Some(&[0, quota]) => self.moves.replace(quota).and(None),
            Some(&[quota]) => {
                self.moves = Some(quota);
                Some(format!(
                    "the {quota} moves on line {line} were taken as the quota: write \"quota: {quota}\" to say so"
                ))
            }
            _ => Some(format!("line {line} was skipped: to limit the moves, write a line such as \"quota: 25\"")),
        }
    }

    pub fn set(&mut self, line: u64, key: Key, text: &str) -> Result<(), ReadError> {
        self.line.get_or_insert(line);
        self.parse(line, key, text).map_err(|cause| ReadError::at(line, cause))
    }

    fn parse(&mut self, line: u64, key: Key, text: &str) -> Result<(), String> {
        fn once<T, E: ToString>(slot: &mut Option<T>, key: Key, value: Result<T, E>) -> Result<(), String> {
            match slot.replace(value.map_err(|error| error.to_string())?) {
                Some(_) => Err(format!("\"{}\" is set twice for one board: remove one", key.name())),
                None => Ok(()),
            }
        }
        let uncommented = text.split(" #").next().unwrap_or_default();
        // A target may be a comma.
        let value = if single(uncommented).is_some() { uncommented } else { unquote(trim_separators(uncommented)) };
        let for_later = || Ok::<_, String>((line, value.to_owned()));
        match key {
            Key::Name => once(&mut self.name, key, Ok::<_, String>(text.to_owned())),
            Key::Rules => once(&mut self.rules, key, value.parse()),
            Key::Lattice => once(&mut self.lattice, key, value.parse()),
            Key::Format => once(&mut self.format, key, value.parse()),
            Key::Start => once(&mut self.start, key, for_later()),
            Key::Target => once(&mut self.target, key, for_later()),
            Key::Quota => {
                let refusal = || format!("the quota {} is not a number of moves, such as 25", quote(value));
                once(&mut self.quota, key, whole_number(value).ok_or_else(refusal))
            }
            Key::Edges => graph_fields::edges(value).map(|edges| self.edges.extend(edges)),
            Key::Nodes => graph_fields::names(text).map(|names| self.nodes.extend(names)),
            Key::Outlines => graph_fields::outline(value).map(|corners| self.outlines.push(corners)),
            Key::Color => self.parse_color(text),
            Key::Moves | Key::Rows | Key::Width | Key::Height => Ok(()),
        }
    }

    /// `t teal #5bbfba`, with the name or the shade left out at will, or a legend's `t = teal`.
    fn parse_color(&mut self, text: &str) -> Result<(), String> {
        let usage =
            || format!("{} is not a color: write its character, name and shade, as in \"t teal #5bbfba\"", quote(text));
        let end = text.char_indices().skip(1).find(|&(_, symbol)| symbol.is_whitespace() || ":=".contains(symbol));
        let (symbol, rest) = text.split_at(end.ok_or_else(usage)?.0);
        let symbol = single(&visible(symbol)).ok_or_else(usage)?;
        let rest = rest.trim_start();
        let rest =
            rest.strip_prefix([':', '=']).map(str::trim_start).filter(|name| is_color_name(name)).unwrap_or(rest);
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

    pub fn is_graph(&self) -> bool {
        self.lattice == Some(Lattice::Graph) || !self.edges.is_empty()
    }

    /// Whether it says anything, about the board or about itself.
    pub fn is_empty(&self) -> bool {
        self.line.is_none() && self.moves.is_none() && self.doubts.is_empty()
    }

    /// Gives the board what the header sets, in place of what its own format said.
    pub fn apply(mut self, draft: &mut Draft) -> Result<(), ReadError> {
        if self.lattice.is_some() {
            draft.doubts.retain(|doubt| !matches!(doubt.cure(), Some(Setting::Lattice(_))));
        }
        draft.doubts.append(&mut self.doubts);
        let board = &mut draft.job.board;
        board.name = self.name.filter(|name| !name.is_empty()).or(board.name.take());
        board.rules = self.rules.or(board.rules);
        board.lattice = self.lattice.or(board.lattice);
        board.quota = self.quota.or(board.quota).or(self.moves);
        board.palette.append(&mut self.palette);
        board.edges.append(&mut self.edges);
        board.nodes.append(&mut self.nodes);
        board.outlines.append(&mut self.outlines);
        if let Some((line, text)) = self.start {
            board.set_start(start(board, &text).map_err(|cause| ReadError::at(line, cause))?);
        }
        if let Some((line, label)) = self.target {
            board.set_written_target(&label).map_err(|error| ReadError::at(line, format!("the target {error}")))?;
        }
        Ok(())
    }
}

/// A start as anywhere else, or a node of a graph by its name or its column.
fn start(board: &Board, text: &str) -> Result<Start, String> {
    let named = board.nodes.iter().position(|name| name == text);
    let is_numbered = board.nodes.is_empty() && board.lattice_or_default() == Lattice::Graph;
    match named.or(text.parse().ok().filter(|_| is_numbered)) {
        Some(col) => Ok(Start::At(Cell::new(0, col))),
        None => text.trim_matches(['(', ')', '[', ']']).parse::<Start>().map_err(|error| error.to_string()),
    }
}
