//! A board's settings, as `key: value` lines above or below its rows. JSON and DOT give theirs through here too.

use std::collections::BTreeMap;

use super::cells::{trim_separators, unquote, visible};
use super::draft::Draft;
use super::error::{counted, quote};
use super::keys::{self, Key};
use super::labels::single;
use super::lines::Line;
use super::{Format, ReadError, caption, game_id, graph_fields, one_per_line, size};
use floodq_common::colors::{is_color_name, is_hex_color};
use floodq_common::limits::MAX_COLORS;
use floodq_common::{Assumption, Board, Cell, Cure, Doubt, Lattice, Rules, Start, Swatch};

/// More skipped lines than this around one board get no further doubts.
const MAX_DOUBTS: usize = 8;

/// The most `doubt` and `note` lines in one header.
const MAX_STATED_DOUBTS: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct Header {
    /// The line of the first setting, if there is one.
    pub line: Option<u64>,
    pub format: Option<Format>,
    pub doubts: Vec<Doubt>,
    /// Those of the doubts that are about a caption which may hold for the boards after this one too.
    pub instructions: Vec<Doubt>,
    pub first_caption: Option<String>,
    /// Whether a line gave the headings of the columns beside each board.
    pub names_columns: bool,
    /// The key of the first line, as it was spelled. The next board's header is likely to start with it too.
    pub first_key: Option<String>,
    name: Option<String>,
    rules: Option<Rules>,
    lattice: Option<Lattice>,
    /// These three may name a node or a color, so they wait for the board. Each is kept with its line.
    start: Option<(u64, String)>,
    opponent: Option<(u64, String)>,
    target: Option<(u64, String)>,
    quota: Option<u32>,
    /// What a line such as `Moves: 0/25` allows. A stated quota comes first.
    moves: Option<u32>,
    width: Option<usize>,
    height: Option<usize>,
    /// A size such as `6x4`, which does not say which is the width.
    sides: Option<[usize; 2]>,
    /// What `doubt` and `note` lines say.
    stated_doubts: Vec<Doubt>,
    assumed: Vec<Assumption>,
    accept_doubts: Option<bool>,
    pub palette: BTreeMap<char, Swatch>,
    edges: Vec<[usize; 2]>,
    nodes: Vec<String>,
    outlines: Vec<Vec<[i32; 2]>>,
}

/// The key and value of a line that has the shape of a header, whether or not the key is known.
pub(crate) fn split(line: &str) -> Option<(&str, &str)> {
    // A spreadsheet quotes a header that holds a comma.
    let line = if line.starts_with(['"', ',', ';']) { unquote(trim_separators(line)) } else { line };
    if line.len() < 2000 && line.split([',', ';']).all(is_legend) {
        return Some(("color", line));
    }
    let at = line.bytes().take(40).position(|byte| byte == b':' || byte == b'=')?;
    let (key, value) = (line[..at].trim_end(), line[at + 1..].trim());
    let is_assignment = line.as_bytes()[at] == b'=';
    let is_header = match Key::of(key).filter(|_| key.len() > 1) {
        Some(key) if key.is_setting() || key == Key::Moves => true,
        // Its message may quote a board.
        Some(Key::Note) if stated_doubt(value, false).is_some() => true,
        _ if game_id::is_save_file(line) || one_per_line::Named::of(line).is_some() => false,
        // A program may give its board any name.
        Some(Key::Rows) if is_assignment => whole_number(trim_separators(value)).is_some(),
        None if value == "[" || value.starts_with("[[") => {
            !is_assignment && is_label(key, value, line) && !keys::is_remark(key)
        }
        Some(_) => true,
        None => keys::is_remark(key) || (!is_assignment && is_label(key, value, line)),
    };
    is_header.then_some((key, value))
}

/// Whether `text` is like `R = red` or `1 - teal`.
fn is_legend(text: &str) -> bool {
    let mut symbols = text.trim_start().chars();
    let name = symbols.next().and_then(|_| symbols.as_str().trim_start().strip_prefix([':', '=', '-']));
    name.is_some_and(|name| !name.contains(':') && is_color_name(name.trim()))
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

/// A whole number, however a spreadsheet or a program wrote it.
pub(crate) fn whole_number(text: &str) -> Option<u32> {
    let number: f64 = text.parse().ok()?;
    (f64::from(number as u32) == number).then_some(number as u32)
}

impl Header {
    pub fn add_doubt(&mut self, doubt: Doubt) {
        if self.doubts.len() < MAX_DOUBTS || !self.doubts.iter().any(|doubt| doubt.blocking) {
            self.doubts.push(doubt);
        }
    }

    pub fn add_caption(&mut self, line: &Line) {
        let doubt = caption::doubt(line);
        if doubt.blocking && !caption::is_heading(&line.text) {
            self.instructions.push(doubt.clone());
        }
        self.first_caption.get_or_insert_with(|| line.text.clone());
        self.add_doubt(doubt);
    }

    /// Takes one `key: value` line. A misspelled setting is an error, and a key that is no known remark is a doubt.
    pub fn read(&mut self, line: &Line, key: &str, text: &str) -> Result<(), ReadError> {
        self.first_key.get_or_insert_with(|| key.to_owned());
        let meaning = Key::of(key);
        if let Some(setting) = meaning.filter(|meaning| meaning.is_setting()) {
            return self.set(line.number, setting, text);
        }
        let number = whole_number(trim_separators(text)).map(|number| number as usize);
        let is_free_text = ["note", "notes", "comment", "description"].contains(&keys::normalize(key).as_str());
        match (meaning, size::numbers(trim_separators(text)).as_deref()) {
            (Some(Key::Note), _) if stated_doubt(text, false).is_some() => {
                return self.state(text, false).map_err(|cause| ReadError::at(line.number, cause));
            }
            (Some(Key::Moves), _) => self.read_moves(line.number, text),
            (Some(Key::Width), _) if number.is_some() => self.width = number,
            (Some(Key::Height), _) if number.is_some() => self.height = number,
            (Some(Key::Rows), _) if number.is_some() && keys::normalize(key) == "rows" => self.height = number,
            (Some(Key::Size), Some(&[side])) => self.sides = Some([side; 2]),
            (Some(Key::Size), Some(&[one, other])) => self.sides = Some([one, other]),
            // `Puzzle: 12` numbers the board.
            (Some(Key::Rows), Some([_])) => {}
            _ if is_free_text => self
                .doubts
                .extend(Some(caption::doubt(line)).filter(|doubt| doubt.blocking && self.doubts.len() < MAX_DOUBTS)),
            _ if keys::is_remark(key) => {}
            _ => match Key::nearest(key).filter(|near| !matches!(near, Key::Name | Key::Color)) {
                Some(near) => {
                    self.line.get_or_insert(line.number);
                    let cause = format!("{} is not a header key: did you mean \"{}\"?", quote(key), near.name());
                    return Err(ReadError::at(line.number, cause));
                }
                None => self.add_doubt(keys::unknown(&format!("the key {} on line {}", quote(key), line.number), key)),
            },
        }
        Ok(())
    }

    /// A game's counter, such as `0/25` or `25`. It cannot change the shortest solution.
    fn read_moves(&mut self, line: u64, text: &str) {
        let numbers: Option<Vec<u32>> =
            trim_separators(text).split('/').map(|part| whole_number(part.trim())).collect();
        match numbers.as_deref() {
            Some(&[0, quota]) => self.moves = Some(quota),
            Some(&[quota]) if quota > 0 => {
                self.moves = Some(quota);
                let message = format!(
                    "the {quota} moves on line {line} were taken as the quota: write \"quota: {quota}\" to say so"
                );
                self.add_doubt(Doubt::note("quota", message));
            }
            _ => {}
        }
    }

    /// Takes a `doubt` or `note` line. One that a person wrote freely is all message.
    fn state(&mut self, text: &str, blocking: bool) -> Result<(), String> {
        if self.stated_doubts.len() == MAX_STATED_DOUBTS {
            return Err(format!("the header has more than {MAX_STATED_DOUBTS} doubts, which is the limit"));
        }
        self.stated_doubts.push(stated_doubt(text, blocking).unwrap_or_else(|| Doubt::blocking("stated", text)));
        Ok(())
    }

    pub fn has_size(&self) -> bool {
        self.width.is_some() || self.height.is_some() || self.sides.is_some_and(|[one, other]| one != other)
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
            Key::Opponent => once(&mut self.opponent, key, for_later()),
            Key::Target => once(&mut self.target, key, for_later()),
            Key::Quota => {
                let refusal = || format!("the quota {} is not a number of moves, such as 25", quote(value));
                once(&mut self.quota, key, whole_number(value).ok_or_else(refusal))
            }
            Key::Edges => graph_fields::edges(value).map(|edges| self.edges.extend(edges)),
            Key::Nodes => graph_fields::names(text).map(|names| self.nodes.extend(names)),
            Key::Outlines => graph_fields::outline(value).map(|corners| self.outlines.push(corners)),
            Key::Color if text.split([',', ';']).all(is_legend) => {
                text.split([',', ';']).try_for_each(|entry| self.parse_color(entry.trim()))
            }
            Key::Color => self.parse_color(text),
            Key::Doubt => self.state(text, true),
            Key::Assumed => value.split([' ', ',']).filter(|word| !word.is_empty()).try_for_each(|word| {
                word.parse().map(|assumption| self.assumed.push(assumption)).map_err(|error| error.to_string())
            }),
            Key::AcceptDoubts => {
                once(&mut self.accept_doubts, key, value.parse().map_err(|_| "accept_doubts is true or false"))
            }
            Key::Moves | Key::Rows | Key::Width | Key::Height | Key::Size | Key::Note => Ok(()),
        }
    }

    /// `t teal #5bbfba`, with the name or the shade left out at will, or a legend's `t = teal`.
    fn parse_color(&mut self, text: &str) -> Result<(), String> {
        let usage =
            || format!("{} is not a color: write its character, name and shade, as in \"t teal #5bbfba\"", quote(text));
        let end = text.char_indices().skip(1).find(|&(_, symbol)| symbol.is_whitespace() || ":=-".contains(symbol));
        let (symbol, rest) = text.split_at(end.map_or(text.len(), |end| end.0));
        let symbol = single(&visible(symbol)).ok_or_else(usage)?;
        let rest = rest.trim_start();
        let rest =
            rest.strip_prefix([':', '=', '-']).map(str::trim_start).filter(|name| is_color_name(name)).unwrap_or(rest);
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
        self.line.is_none() && self.first_key.is_none() && self.doubts.is_empty()
    }

    /// Gives the board what the header sets, in place of what its own format said.
    pub fn apply(mut self, draft: &mut Draft) -> Result<(), ReadError> {
        self.apply_size(draft);
        draft.doubts.append(&mut self.doubts);
        self.stated_doubts.into_iter().for_each(|doubt| draft.job.add_doubt(doubt));
        draft.job.assumed.append(&mut self.assumed);
        draft.job.accept_doubts |= self.accept_doubts == Some(true);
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
        if let Some((line, text)) = self.opponent {
            board.opponent = Some(start(board, &text).map_err(|cause| ReadError::at(line, cause))?);
        }
        if let Some((line, label)) = self.target {
            board.set_written_target(&label).map_err(|error| ReadError::at(line, format!("the target {error}")))?;
        }
        Ok(())
    }

    /// Cuts a line of all cells into rows of the stated width. Any other board must have the stated size.
    fn apply_size(&self, draft: &mut Draft) {
        if !self.has_size() && self.sides.is_none() {
            return;
        }
        let rows = &mut draft.job.board.rows;
        let fits = |height: usize, width: usize| {
            self.height.is_none_or(|stated| stated == height)
                && self.width.is_none_or(|stated| stated == width)
                && self.sides.is_none_or(|sides| sides == [height, width] || sides == [width, height])
        };
        if let [row] = &rows[..] {
            let cells: Vec<char> = row.chars().collect();
            let side = self.sides.filter(|[one, other]| one == other).map(|sides| sides[0]);
            let width = self.width.or(side).or_else(|| cells.len().checked_div(self.height?)).unwrap_or(0);
            if width > 0 && cells.len().is_multiple_of(width) && fits(cells.len() / width, width) {
                *rows = cells.chunks(width).map(String::from_iter).collect();
                draft.row_lines.clear();
            }
        }
        let (height, width) = (rows.len(), rows.first().map_or(0, |row| row.chars().count()));
        draft.has_stated_size = true;
        if !fits(height, width) {
            draft.doubts.push(size_doubt(height, width));
        }
    }
}

/// The doubt about cells of this shape, where another size is stated.
pub(crate) fn size_doubt(rows: usize, cols: usize) -> Doubt {
    let read = format!("the cells were read as {} of {cols}", counted(rows, "row"));
    Doubt::blocking(
        "size",
        format!("{read}, which is not the stated size: give the width and the height of the rows as written"),
    )
}

/// `KIND CURE... "MESSAGE"`, where a cure is `OPTION` or `OPTION=VALUE`.
fn stated_doubt(text: &str, blocking: bool) -> Option<Doubt> {
    let words = graph_fields::names(text).ok().filter(|_| text.ends_with('"'))?;
    let [kind, cures @ .., message] = &words[..] else { return None };
    let is_name =
        |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_');
    let mut doubt = Doubt::note(kind, message);
    doubt.blocking = blocking;
    doubt.cures = cures
        .iter()
        .map(|cure| cure.split_once('=').map_or_else(|| Cure::ask(cure), |(option, value)| Cure::set(option, value)))
        .collect();
    is_name(kind).then_some(doubt)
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
