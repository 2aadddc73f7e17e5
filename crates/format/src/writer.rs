//! Writes boards in the board format, as JSON, one a line, and as Tatham's game IDs.

use std::fmt::Write as _;
use std::io::{self, ErrorKind, Write};

use super::cells::{is_plain, unquote};
use super::graph_fields::spell_name;
use super::{Format, ReadOptions, Reader, WriteError, one_per_line};
use floodq_common::colors::TATHAM_PALETTE;
use floodq_common::colors::hex;
use floodq_common::puzzle::BLANK;
use floodq_common::{Board, Cell, Lattice, Printable, Puzzle, Rules};

/// Edges or names on one header line.
const PER_LINE: usize = 16;

/// `board` in `format`, with a line end after it.
///
/// `lines` and `tatham` drop the name and palette, and refuse a board whose rules, lattice, start or target they cannot hold.
pub fn write(board: &Board, format: Format) -> Result<String, WriteError> {
    match format {
        Format::Native => Ok(to_native(board)),
        Format::Json => to_json(board),
        Format::Lines => to_line(board),
        Format::Tatham => to_tatham(board),
        _ => Err(WriteError(format!("the {format} format is only read: write native, json, lines or tatham"))),
    }
}

/// `board` in the board format. Control characters in its name and labels are written as escapes.
pub fn to_native(board: &Board) -> String {
    let mut text = String::new();
    let mut header = |key: &str, value: Option<String>| {
        if let Some(value) = value {
            _ = writeln!(text, "{key}: {}", Printable(&value));
        }
    };
    // Any header settles that these rows are one board, and neither an archive nor a title.
    let width = board.rows.first().map_or(0, |row| row.chars().count());
    let needs_header = board.rows.len() == 1 || one_per_line::could_be_board(width);
    header("name", board.name.clone());
    header("rules", (board.rules.is_some() || needs_header).then(|| board.rules_or_default().to_string()));
    header("lattice", board.lattice.map(|lattice| lattice.to_string()));
    let is_name = |start: &String| board.nodes.contains(start);
    // A node's name would come first, so these are spelled in a way that no name is.
    let start = board.start.map(|start| start.to_string());
    let start = std::iter::successors(start, |start| Some(format!("({start})"))).find(|start| !is_name(start));
    header("start", start);
    header("target", board.target.map(String::from));
    header("quota", board.quota.map(|quota| quota.to_string()));
    for (&symbol, swatch) in board
        .palette
        .iter()
        .filter(|(symbol, _)| board.target == Some(**symbol) || board.rows.iter().any(|row| row.contains(**symbol)))
    {
        let shade = swatch.shade().map(hex);
        let name = swatch.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
        // Quotes keep a name from being taken for a shade.
        let is_bare = |name: &str| {
            (shade.is_some() || !name.contains('#')) && unquote(name) == name && !name.starts_with([':', '='])
        };
        let name = name.map(|name| if is_bare(name) { name.to_owned() } else { format!("\"{name}\"") });
        let parts: Vec<String> = name.into_iter().chain(shade).collect();
        header("color", (!parts.is_empty()).then(|| format!("{symbol} {}", parts.join(" "))));
    }
    for names in board.nodes.chunks(PER_LINE) {
        header("nodes", Some(names.iter().map(|name| spell_name(name)).collect::<Vec<_>>().join(" ")));
    }
    for edges in board.edges.chunks(PER_LINE) {
        header("edges", Some(edges.iter().map(|[from, to]| format!("{from}-{to}")).collect::<Vec<_>>().join(" ")));
    }
    for corners in &board.outlines {
        header("outline", Some(corners.iter().map(|[x, y]| format!("{x},{y}")).collect::<Vec<_>>().join(" ")));
    }
    let mut is_simple = true;
    for row in &board.rows {
        if is_plain(row) {
            text.push_str(row);
        } else {
            is_simple = false;
            _ = write!(text, "{}", Printable(row));
        }
        text.push('\n');
    }
    // Colors such as ',' and '[' can make the rows look like another format.
    let has_capitals = || {
        board.rows.iter().all(|row| row.starts_with(|cell: char| cell.is_ascii_uppercase()))
            && board.rows[0].contains(char::is_lowercase)
    };
    if !board.rows.is_empty() && (!is_simple || has_capitals()) && !reads_back(&text, board, None) {
        text.insert_str(0, "format: native\n");
    }
    text
}

fn reads_back(text: &str, board: &Board, format: Option<Format>) -> bool {
    let mut reader = Reader::new(text.as_bytes(), ReadOptions { format, ..ReadOptions::default() });
    reader.next().is_some_and(|job| job.is_ok_and(|job| job.board.rows == board.rows)) && reader.next().is_none()
}

fn to_json(board: &Board) -> Result<String, WriteError> {
    let json = serde_json::to_vec(board).map_err(|error| WriteError(error.to_string()))?;
    Ok(String::from_utf8_lossy(&floodq_common::escape_json(&json)).into_owned() + "\n")
}

/// The puzzle, if a format with no header can say what game it is.
fn classic(board: &Board, format: Format) -> Result<Puzzle, WriteError> {
    let puzzle = Puzzle::new(board).map_err(|error| WriteError(error.to_string()))?;
    match (puzzle.lattice(), puzzle.rules(), puzzle.start()) {
        _ if puzzle.target().is_some() => Err(cannot_hold(format, "a target")),
        _ if puzzle.has_best_start() => Err(cannot_hold(format, "the best start")),
        (Lattice::Squares, Rules::Fixed, Some(Cell { row: 0, col: 0 })) => Ok(puzzle),
        (Lattice::Squares, Rules::Fixed, _) => Err(cannot_hold(format, "a start other than 0,0")),
        (Lattice::Squares, ..) => Err(cannot_hold(format, "free rules")),
        (lattice, ..) => Err(cannot_hold(format, &format!("the lattice \"{lattice}\""))),
    }
}

fn cannot_hold(format: Format, what: &str) -> WriteError {
    WriteError(format!("the {format} format cannot hold {what}: write native or json"))
}

fn to_line(board: &Board) -> Result<String, WriteError> {
    let puzzle = classic(board, Format::Lines)?;
    if puzzle.rows() != puzzle.cols() {
        let shape = format!("a board of {} rows and {} columns, which is not square", puzzle.rows(), puzzle.cols());
        return Err(cannot_hold(Format::Lines, &shape));
    }
    let line = board.rows.concat() + "\n";
    match is_plain(line.trim_end()) || reads_back(&line, board, Some(Format::Lines)) {
        true => Ok(line),
        false => Err(cannot_hold(Format::Lines, "colors that look like separators")),
    }
}

fn to_tatham(board: &Board) -> Result<String, WriteError> {
    let puzzle = classic(board, Format::Tatham)?;
    let (mut cells, colors) = (board.rows.concat(), puzzle.colors());
    if cells.contains(BLANK) {
        return Err(cannot_hold(Format::Tatham, "blank cells"));
    }
    if colors.len() > TATHAM_PALETTE.len() {
        return Err(cannot_hold(Format::Tatham, &format!("more than {} colors", TATHAM_PALETTE.len())));
    }
    // The game refuses a digit that is not below its number of colors. Those of one of its own IDs stay as they are.
    let is_its_own =
        |color: &char| color.to_digit(10).is_some_and(|digit| board.label(*color) == TATHAM_PALETTE[digit as usize].0);
    if !colors.iter().all(is_its_own) {
        let mut order = colors.to_vec();
        if order.iter().all(char::is_ascii_digit) {
            order.sort_unstable();
        }
        let digit = |cell: char| order.iter().zip('0'..).find(|&(&color, _)| color == cell).map(|(_, digit)| digit);
        cells = cells.chars().filter_map(digit).collect();
    }
    // The game insists on a limit. One move a cell is always enough.
    let limit = board.quota.map_or(cells.len(), |quota| quota as usize);
    Ok(format!("{}x{}:{cells},{limit}\n", puzzle.cols(), puzzle.rows()))
}

/// Writes boards one after another, with an empty line between them where the format needs one.
#[derive(Debug)]
pub struct Writer<W> {
    output: W,
    format: Format,
    has_written: bool,
}

impl<W: Write> Writer<W> {
    /// Writes to `output`, which should be buffered.
    pub fn new(output: W, format: Format) -> Self {
        Self { output, format, has_written: false }
    }

    /// Writes one board. One that the format cannot hold is a [`WriteError`] of kind `InvalidInput`, and nothing is
    /// written for it.
    pub fn write(&mut self, board: &Board) -> io::Result<()> {
        let text = write(board, self.format).map_err(|error| io::Error::new(ErrorKind::InvalidInput, error))?;
        if std::mem::replace(&mut self.has_written, true) && self.format == Format::Native {
            self.output.write_all(b"\n")?;
        }
        self.output.write_all(text.as_bytes())
    }

    /// Flushes the output.
    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
