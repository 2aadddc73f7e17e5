//! The last check on a reading. It looks at the board alone, for the marks that headings, a list or a lost shape leave
//! when they are taken for a grid. A board of random cells must all but never have them.

use std::collections::{BTreeSet, HashSet};

use super::Format;
use super::cells::{Alphabet, Symbols, mask};
use super::draft::Draft;
use super::error::quote;
use floodq_common::colors::is_color_name;
use floodq_common::puzzle::BLANK;
use floodq_common::{Board, Doubt};

/// So many cells that count up are no accident anywhere.
const SURE_COUNT: usize = 7;

/// The doubt about a board that looks misread. Under a header, it may well be a designed level with plain patterns.
pub(crate) fn doubt(draft: &Draft, symbols: Symbols, has_header: bool) -> Option<Doubt> {
    let board = &draft.job.board;
    let recoded = (symbols.all & mask(&[0]) != 0).then(|| in_ascii(board));
    let grid = match &recoded {
        Some((rows, originals)) => Grid { rows, originals, symbols: Symbols::of(rows), draft, has_header },
        None => Grid { rows: &board.rows, originals: &[], symbols, draft, has_header },
    };
    grid.long_row()
        .or_else(|| grid.boards_as_rows())
        .or_else(|| grid.label_row())
        .or_else(|| grid.label_column())
        .or_else(|| grid.frame())
        .or_else(|| grid.records())
        .or_else(|| grouped_cells(board))
}

/// The rows with one byte a cell, and the colors that those bytes stand for. A playable board has few enough.
fn in_ascii(board: &Board) -> (Vec<String>, Vec<(char, char)>) {
    let colors = board.cell_colors();
    let spare =
        ('\0'..='\x7f').filter(|symbol| !symbol.is_alphanumeric() && !colors.contains(symbol) && *symbol != BLANK);
    let originals: Vec<(char, char)> = spare.zip(colors.iter().copied().filter(|color| !color.is_ascii())).collect();
    let recode = |cell: char| originals.iter().find(|pair| pair.1 == cell).map_or(cell, |pair| pair.0);
    (board.rows.iter().map(|row| row.chars().map(recode).collect()).collect(), originals)
}

/// Labels that seldom repeat, or that pair a number with a letter, are more likely groups or runs of cells.
fn grouped_cells(board: &Board) -> Option<Doubt> {
    board.palette.first_key_value()?;
    let names = board.palette.values().filter_map(|swatch| swatch.name.as_deref());
    let words: Vec<&str> =
        names.filter(|name| !is_color_name(name) && (name.len() > 2 || name.parse::<i32>().is_err())).collect();
    let letters: BTreeSet<&str> =
        words.iter().map(|word| word.trim_matches(|digit: char| digit.is_ascii_digit())).collect();
    let are_runs = letters.len() > 1
        && words.len() > letters.len()
        && letters.iter().all(|letter| (1..=2).contains(&letter.len()));
    let are_rare = words.len() >= 3 && 2 * board.palette.len() > board.rows.len() * board.rows[0].chars().count();
    let word = words.first().filter(|_| are_runs || are_rare)?;
    let message = "were each read as one cell: if they are several, write every cell and separate all cells alike";
    Some(Doubt::blocking("grouped_cells", format!("labels such as {} {message}", quote(word))))
}

struct Grid<'a> {
    /// ASCII, and all of one length.
    rows: &'a [String],
    originals: &'a [(char, char)],
    symbols: Symbols,
    draft: &'a Draft,
    has_header: bool,
}

impl Grid<'_> {
    fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.rows[0].len())
    }

    fn alphabet(&self, cell: u8) -> Alphabet {
        let color =
            self.originals.iter().find(|pair| pair.0 == char::from(cell)).map_or(char::from(cell), |pair| pair.1);
        Alphabet::of(&self.draft.job.board.label(color))
    }

    /// How many of the colors `own` are written in another alphabet than all of the colors `others`.
    fn foreign(&self, own: u128, others: u128) -> usize {
        let alphabets = |colors: u128| {
            (0..128).filter(move |&cell| colors >> cell & 1 == 1 && cell != BLANK as u8).map(|cell| self.alphabet(cell))
        };
        let usual: Vec<Alphabet> = alphabets(others).collect();
        alphabets(own).filter(|alphabet| !usual.is_empty() && !usual.contains(alphabet)).count()
    }

    /// One row or column whose cells would also fill a grid.
    fn long_row(&self) -> Option<Doubt> {
        let (rows, cols) = self.size();
        let cells = rows * cols;
        let fills_a_grid = || cells >= 25 || (3..=cells / 3).any(|side| cells % side == 0);
        if rows.min(cols) > 1 || self.has_header || !fills_a_grid() {
            return None;
        }
        let shape = if rows == 1 { "row" } else { "column" };
        let doubt = Doubt::blocking("long_row", format!("the {cells} cells were read as a board of one {shape}"));
        Some(doubt.with_cures("write a grid one row a line, or use", Format::Native.cure()))
    }

    /// A board far wider or taller than any game's, whose rows would each fill a grid. Square grids are told earlier.
    fn boards_as_rows(&self) -> Option<Doubt> {
        let (rows, cols) = self.size();
        // People do write strips of two or three rows, but not with the cells of a Kami or Kami 2 level.
        let is_lopsided = (cols >= 8 * rows && (rows > 3 || cols == 160 || cols == 290)) || rows >= 8 * cols;
        if !is_lopsided || cols < 30 || self.has_header || cols.isqrt().pow(2) == cols {
            return None;
        }
        let side = (1..=cols.isqrt()).rfind(|side| cols % side == 0).filter(|side| 3 * side * side >= cols)?;
        let message = format!("{rows} lines were read as one board, but each could be a {side}x{} board", cols / side);
        let doubt = Doubt::blocking("board_or_lines", message);
        Some(doubt.with_cures("write each such board one row a line, or use", Format::Native.cure()))
    }

    /// Whether the `edge` of the board counts up, too far for chance. `inner` is the row or column beside it.
    fn is_numbering(&self, edge: &[u8], inner: &[u8], own: u128, is_first: bool) -> bool {
        let counts = b"01aA".contains(&edge[0]) && edge.iter().take(9).zip(edge[0]..).all(|(&cell, next)| cell == next);
        // In a Latin square every row counts.
        if !counts || mask(inner).count_ones() as usize == inner.len() && own == 0 {
            return false;
        }
        let is_heading =
            is_first && self.draft.is_table && !self.draft.row_lines.is_empty() && !self.has_header && edge[0] != b'a';
        let enough = match own.count_ones() {
            0 if is_heading => 5,
            1 if is_heading => 4,
            2.. if is_heading => 3,
            2.. if edge[0].is_ascii_digit() && !self.has_header => 5,
            _ => SURE_COUNT,
        };
        edge.len() >= enough
    }

    fn label_row(&self) -> Option<Doubt> {
        let (rows, cols) = self.size();
        let Symbols { all, shared } = self.symbols;
        let may_count = |row: &String| row.as_bytes()[1] == row.as_bytes()[0] + 1;
        // Nearly every board has no color in just one row, and no edge that starts to count.
        if rows < 3 || cols < 2 || (all == shared && !may_count(&self.rows[0]) && !may_count(&self.rows[rows - 1])) {
            return None;
        }
        let is_label = |&row: &usize| {
            let cells = self.rows[row].as_bytes();
            let own = if all == shared { 0 } else { mask(cells) & !shared };
            let (count, others) = (own.count_ones() as usize, (all & !own).count_ones() as usize);
            let cells_a_color = (rows - 1) * cols / others.max(1);
            let is_foreign =
                count >= 2 && cells_a_color >= 2 && self.foreign(own, all & !own) + usize::from(count > 2) >= 2;
            let is_word = row == 0 && count >= 4 && cells_a_color >= 4 && !self.has_header && cells[1] != cells[0] + 1;
            let are_totals =
                row == rows - 1 && self.draft.is_table && count >= 3 && cells_a_color >= 4 && own == mask(cells);
            let inner = self.rows[if row == 0 { 1 } else { row - 1 }].as_bytes();
            // A data frame numbers its columns from 0.
            let is_frame = row == 0
                && cells == b"0123"
                && self.draft.is_table
                && !self.draft.row_lines.is_empty()
                && !self.has_header;
            is_foreign
                || are_totals
                || is_word
                || is_frame
                || ((row == 0 || row == rows - 1) && self.is_numbering(cells, inner, own, row == 0))
        };
        let row = (0..rows).filter(|&row| all != shared || row == 0 || row == rows - 1).find(is_label)?;
        let place = match self.draft.row_lines.get(row) {
            Some(line) => format!("line {line}"),
            None => format!("the {} row", super::error::ordinal(row)),
        };
        let message =
            format!("{place} was read as cells: if it is a title or holds headings, remove it or start it with #");
        Some(Doubt::blocking("headings", message))
    }

    fn label_column(&self) -> Option<Doubt> {
        let (rows, cols) = self.size();
        let is_label = |&col: &usize| {
            let column = |col: usize| self.rows.iter().map(move |row| row.as_bytes()[col]);
            let others = |row: &String| mask(&row.as_bytes()[if col == 0 { 1..cols } else { 0..col }]);
            let may_count = column(col).zip(column(col).skip(1)).take(2).all(|(cell, next)| next == cell + 1);
            // Nearly every column is cleared by the cells beside its first one.
            if !may_count
                && self.rows.iter().take(3).any(|row| others(row) & mask(&self.rows[0].as_bytes()[col..=col]) != 0)
            {
                return false;
            }
            let colors = mask(&Vec::from_iter(column(col)));
            let inside = self.rows.iter().fold(0, |inside, row| inside | others(row));
            // Totals or answers are numbers too, but others than the colors.
            let are_results = || {
                let is_sparse = rows * (cols - 1) >= 4 * inside.count_ones() as usize;
                self.draft.is_table && is_sparse && (colors.count_ones() >= 3 || cols > 25)
            };
            let is_foreign = colors & inside == 0 && (self.foreign(colors, inside) > 0 || are_results());
            let inner = if col == 0 { 1 } else { col - 1 };
            is_foreign
                || (may_count
                    && self.is_numbering(
                        &Vec::from_iter(column(col)),
                        &Vec::from_iter(column(inner)),
                        colors & !inside,
                        col == 0,
                    ))
        };
        let col = [0, cols - 1].into_iter().filter(|_| rows > 2 - usize::from(cols > 25) && cols > 1).find(is_label)?;
        let side = if col == 0 { "first" } else { "last" };
        Some(Doubt::blocking(
            "headings",
            format!("the {side} column was read as cells: if it labels the rows, remove it"),
        ))
    }

    /// A color that fills just the border, around cells that are no further ring.
    fn frame(&self) -> Option<Doubt> {
        let ((rows, cols), color) = (self.size(), self.rows[0].as_bytes()[0]);
        let is_as_in_a_frame = |(row, cells): (usize, &String)| {
            let is_border = |col: usize| row == 0 || row == rows - 1 || col == 0 || col == cols - 1;
            cells.bytes().enumerate().all(|(col, cell)| (cell == color) == is_border(col))
        };
        let is_framed =
            rows.min(cols) > 4 && color != BLANK as u8 && self.rows.iter().enumerate().all(is_as_in_a_frame);
        let message = "one color fills just the border, as a frame or a wall does";
        (is_framed && !self.has_header && mask(self.rows[1].as_bytes()).count_ones() > 2).then(|| {
            Doubt::blocking("frame", message).with_cures("remove it, or if it is a color, use", Format::Native.cure())
        })
    }

    /// A narrow table in which no pair of numbers comes twice lists cells by their place, or edges.
    fn records(&self) -> Option<Doubt> {
        let (rows, cols) = self.size();
        if !self.draft.is_table || !(2..=3).contains(&cols) || rows < 6 {
            return None;
        }
        let is_key = |first: usize| {
            let values = |col: usize| self.rows.iter().map(|row| row.as_bytes()[col]).collect::<HashSet<u8>>().len();
            let pairs = || self.rows.iter().map(|row| (row.as_bytes()[first], row.as_bytes()[first + 1]));
            let is_in_order = pairs().is_sorted() || pairs().map(|(one, other)| (other, one)).is_sorted();
            let is_telling = is_in_order
                || values(first) * values(first + 1) == rows
                || (cols == 2 && values(0).max(values(1)) >= 7);
            is_telling && pairs().collect::<HashSet<_>>().len() == rows
        };
        let message =
            "the lines were read as rows, but look like a list of places or edges: write the board one row a line";
        (0..cols - 1).any(is_key).then(|| Doubt::blocking("records", message))
    }
}
