//! Writes boards in the board format, as JSON, one a line, and as Tatham's game IDs.

use std::fmt::Write as _;
use std::io::{self, ErrorKind, Write};

use super::cells::{CAPITALS, DIGITS, SMALL_LETTERS, Symbols, is_plain, mask, unquote};
use super::draft::Draft;
use super::graph_fields::{json_string, spell_name};
use super::one_per_line::{self, MARK};
use super::{Format, ReadOptions, Reader, WriteError, misreading, slips};
use floodq_common::colors::{TATHAM_PALETTE, hex};
use floodq_common::puzzle::BLANK;
use floodq_common::{Board, Cell, Cure, Job, Lattice, Printable, Puzzle, Rules};

/// Edges or names on one header line.
const PER_LINE: usize = 16;

/// `board` in `format`, with a line end after it. [`Writer`] writes several, and a job's doubts.
///
/// `lines` and `tatham` drop the name and palette, and refuse a board whose rules, lattice, start or target they cannot
/// hold. Where a line could be taken for something else, `format: lines` stands above it.
pub fn write(board: &Board, format: Format) -> Result<String, WriteError> {
    Writer::new(io::sink(), format).text(board)
}

/// The job's board in the board format, under its doubts and assumptions. A blocking doubt still blocks when the text
/// is read again, until a person deletes its line.
pub fn job_to_native(job: &Job) -> String {
    doubt_lines(job) + &to_native(&job.board)
}

fn doubt_lines(job: &Job) -> String {
    let mut text = String::new();
    if job.blocking_doubt().is_some() {
        text.push_str("# Check the board, mend it if need be, and delete each doubt line.\n");
    }
    for doubt in &job.doubts {
        let spell = |cure: &Cure| {
            spell_name(
                &cure.value.as_ref().map_or_else(|| cure.option.clone(), |value| format!("{}={value}", cure.option)),
            )
        };
        let words: Vec<String> = [spell_name(&doubt.kind)].into_iter().chain(doubt.cures.iter().map(spell)).collect();
        _ = writeln!(
            text,
            "{}: {} {}",
            if doubt.blocking { "doubt" } else { "note" },
            words.join(" "),
            json_string(&doubt.message)
        );
    }
    if job.accept_doubts {
        text.push_str("accept_doubts: true\n");
    }
    if !job.assumed.is_empty() {
        _ = writeln!(text, "assumed: {}", Vec::from_iter(job.assumed.iter().map(|setting| setting.name())).join(" "));
    }
    text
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
    let needs_header =
        board.rows.len() == 1 || one_per_line::could_be_board(width) || (width >= 8 && width == 2 * board.rows.len());
    header("name", board.name.clone());
    header("rules", (board.rules.is_some() || needs_header).then(|| board.rules_or_default().to_string()));
    header("lattice", board.lattice.map(|lattice| lattice.to_string()));
    let is_name = |start: &String| board.nodes.contains(start);
    // A node's name would come first, so these are spelled in a way that no name is.
    let spell = |start: String| {
        std::iter::successors(Some(start), |start| Some(format!("({start})"))).find(|start| !is_name(start))
    };
    header("start", board.start.and_then(|start| spell(start.to_string())));
    header("opponent", board.opponent.and_then(|opponent| spell(opponent.to_string())));
    header("target", board.target.map(String::from));
    header("quota", board.quota.map(|quota| quota.to_string()));
    // In a game for two, a color that no cell has left can still be played.
    let is_for_two = board.rules_or_default() == Rules::TwoPlayer;
    let is_used = |symbol: char| board.target == Some(symbol) || board.rows.iter().any(|row| row.contains(symbol));
    for (&symbol, swatch) in board.palette.iter().filter(|(symbol, _)| is_for_two || is_used(**symbol)) {
        let shade = swatch.shade().map(hex);
        let name = swatch.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
        // Quotes keep a name from being taken for a shade.
        let is_bare = |name: &str| {
            (shade.is_some() || !name.contains('#')) && unquote(name) == name && !name.starts_with([':', '=', '-'])
        };
        let name = name.map(|name| if is_bare(name) { name.to_owned() } else { format!("\"{name}\"") });
        let parts: Vec<String> = name.into_iter().chain(shade).collect();
        header(
            "color",
            (is_for_two || !parts.is_empty()).then(|| format!("{symbol} {}", parts.join(" ")).trim_end().to_owned()),
        );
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
    let has_header = !text.is_empty();
    for row in &board.rows {
        if is_plain(row) {
            text.push_str(row);
        } else {
            _ = write!(text, "{}", Printable(row));
        }
        text.push('\n');
    }
    // Colors such as ',' and '[' can make the rows look like another format, or like a slip.
    if !board.rows.is_empty() && !is_ordinary(board, has_header) && !reads_back(&text, board, None) {
        text.insert_str(0, "format: native\n");
    }
    text
}

/// A quick test that spares most boards the cost of reading them back.
fn is_ordinary(board: &Board, has_header: bool) -> bool {
    let (symbols, width) = (Symbols::of(&board.rows), board.rows[0].len());
    let is_uniform = [DIGITS, SMALL_LETTERS, CAPITALS].iter().any(|alphabet| symbols.are_within(alphabet | mask(b".")));
    if !is_uniform || !(3..25).contains(&width) || board.rows.iter().any(|row| row.len() != width) {
        return false;
    }
    let bare = Draft::new(Board::new(&board.rows), 0);
    slips::doubt(&bare.job.board, symbols, &board.palette).is_none()
        && misreading::doubt(&bare, symbols, has_header).is_none()
}

fn reads_back(text: &str, board: &Board, format: Option<Format>) -> bool {
    let mut reader = Reader::new(text.as_bytes(), ReadOptions { format, ..ReadOptions::default() });
    let is_same = |job: Job| job.board.rows == board.rows && job.doubts.is_empty();
    reader.next().is_some_and(|job| job.is_ok_and(is_same)) && reader.next().is_none()
}

fn to_json(value: &impl serde::Serialize) -> Result<String, WriteError> {
    let json = serde_json::to_vec(value).map_err(|error| WriteError(error.to_string()))?;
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
        (Lattice::Squares, rules, _) => Err(cannot_hold(format, &format!("{rules} rules"))),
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

/// Writes boards one after another, so that they read back the same. Call [`finish`](Self::finish) after the last.
#[derive(Debug)]
pub struct Writer<W> {
    output: W,
    format: Format,
    count: usize,
    /// In the `lines` format: the cells of the first board, and whether the format has been named.
    width: usize,
    is_marked: bool,
}

impl<W: Write> Writer<W> {
    /// Writes to `output`, which should be buffered.
    pub fn new(output: W, format: Format) -> Self {
        Self { output, format, count: 0, width: 0, is_marked: false }
    }

    /// Writes one board. One that the format cannot hold is a [`WriteError`] of kind `InvalidInput`, and nothing is
    /// written for it.
    pub fn write(&mut self, board: &Board) -> io::Result<()> {
        let text = self.text(board);
        self.put(text)
    }

    /// Writes a job's board with its doubts and assumptions. `lines` and `tatham` refuse one that a doubt blocks.
    pub fn write_job(&mut self, job: &Job) -> io::Result<()> {
        #[derive(serde::Serialize)]
        struct Doubted<'a> {
            #[serde(flatten)]
            board: &'a Board,
            doubts: &'a [floodq_common::Doubt],
            assumed: &'a [floodq_common::Assumption],
            accept_doubts: bool,
        }
        let Job { board, doubts, assumed, accept_doubts, .. } = job;
        let text = match self.format {
            Format::Native => Ok(job_to_native(job)),
            Format::Json if !(doubts.is_empty() && assumed.is_empty()) => {
                to_json(&Doubted { board, doubts, assumed, accept_doubts: *accept_doubts })
            }
            format if job.blocking_doubt().is_some() => Err(cannot_hold(format, "the doubts about this board")),
            _ => self.text(board),
        };
        self.put(text)
    }

    fn text(&mut self, board: &Board) -> Result<String, WriteError> {
        match self.format {
            Format::Native => Ok(to_native(board)),
            Format::Json => to_json(board),
            Format::Tatham => to_tatham(board),
            Format::Lines => to_line(board).map(|line| self.marked(line, board)),
            format => Err(WriteError(format!("the {format} format is only read: write native, json, lines or tatham"))),
        }
    }

    /// `line`, under the name of the format if the lines could otherwise be taken for something else.
    fn marked(&mut self, line: String, board: &Board) -> String {
        let cells = board.rows.len().pow(2);
        if self.count == 0 {
            self.width = cells;
        }
        let is_clear = || {
            let has_slip =
                slips::doubt(&Board::new([line.trim_end()]), Symbols::of(&board.rows), &Default::default()).is_some();
            cells >= 25 && cells == self.width && is_plain(line.trim_end()) && !has_slip
        };
        if self.is_marked || is_clear() {
            return line;
        }
        self.is_marked = true;
        format!("{MARK}\n{line}")
    }

    fn put(&mut self, text: Result<String, WriteError>) -> io::Result<()> {
        let text = text.map_err(|error| io::Error::new(ErrorKind::InvalidInput, error))?;
        if self.count > 0 && self.format == Format::Native {
            self.output.write_all(b"\n")?;
        }
        self.count += 1;
        self.output.write_all(text.as_bytes())
    }

    /// Flushes the output.
    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    /// What the boards are written to.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.output
    }

    /// Ends the text and flushes it. Lines that are as many as the rows of one board get `format: lines` under them.
    pub fn finish(&mut self) -> io::Result<()> {
        let could_be_rows = self.width > 0 && one_per_line::board_heights(self.width).contains(&self.count);
        if could_be_rows && !std::mem::replace(&mut self.is_marked, true) {
            writeln!(self.output, "{MARK}")?;
        }
        self.flush()
    }
}
