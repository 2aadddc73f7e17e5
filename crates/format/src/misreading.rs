//! The last check on a reading. It looks at the board alone, for the marks that a frame, a label or a separator leaves
//! when it is taken for cells.

use std::collections::HashMap;

use super::draft::Draft;
use super::error::quote;
use super::{Doubt, Format, Setting};
use floodq_common::Board;
use floodq_common::colors::is_color_name;
use floodq_common::puzzle::BLANK;

/// A board of one row or column that is this long is more likely a grid that lost its shape.
const LONG_ROW: usize = 9;

/// So many cells that count up are no accident anywhere. Fewer are suspect only where headings usually stand.
const SURE_COUNT: usize = 7;

/// The doubt about a board that looks misread. Under a header, it may well be a designed level with plain patterns.
pub(crate) fn doubt(draft: &Draft, has_header: bool) -> Option<Doubt> {
    let board = &draft.job.board;
    let check = |rows: &[&[u8]]| Cells::new(rows, draft, has_header).doubt();
    let label = if board.palette.is_empty() { None } else { odd_label(board) };
    label.or_else(|| match board.rows.iter().all(|row| row.is_ascii()) {
        true => check(&board.rows.iter().map(String::as_bytes).collect::<Vec<_>>()),
        false => check(&as_bytes(board).iter().map(Vec::as_slice).collect::<Vec<_>>()),
    })
}

/// The rows with one byte a cell. A playable board has fewer colors than there are bytes beyond ASCII.
fn as_bytes(board: &Board) -> Vec<Vec<u8>> {
    let mut bytes = HashMap::new();
    let mut byte = |cell: char| {
        let next = 0x80 + bytes.len() as u8;
        if cell.is_ascii() { cell as u8 } else { *bytes.entry(cell).or_insert(next) }
    };
    board.rows.iter().map(|row| row.chars().map(&mut byte).collect()).collect()
}

fn odd_label(board: &Board) -> Option<Doubt> {
    let labels = || board.palette.values().filter_map(|swatch| swatch.name.as_deref());
    let has_syntax =
        |label: &&str| label.contains(['[', ']', '{', '}', '(', ')', '<', '>', '|', '"', '*']) && !is_color_name(label);
    if let Some(label) = labels().find(has_syntax) {
        return Some(Doubt::new(format!(
            "{} was read as a color of its own, with its brackets or marks: if they mark the start, remove them and write \"start: ROW,COL\" above the board",
            quote(label)
        )));
    }
    let means_blank = |label: &&str| {
        ["blank", "blocked", "empty", "nil", "none", "null", "wall"].iter().any(|word| word.eq_ignore_ascii_case(label))
    };
    if let Some(label) = labels().find(means_blank) {
        return Some(Doubt::new(format!("{} was read as a color: write . for a blank cell", quote(label))));
    }
    let cells = board.rows.len() * board.rows[0].chars().count();
    let words =
        if 2 * board.palette.len() > cells { labels().filter(|label| !is_color_name(label)).count() } else { 0 };
    let label = labels().max_by_key(|label| label.len()).filter(|label| words >= 4 && label.len() > 2)?;
    Some(Doubt::new(format!(
        "labels such as {} seldom repeat, and each was read as one cell: if they are several cells, separate all cells alike",
        quote(label)
    )))
}

struct Cells<'a> {
    rows: &'a [&'a [u8]],
    draft: &'a Draft,
    has_header: bool,
    /// The colors of a few cells that lie on no edge. They spare most searches of the whole board.
    inner: [bool; 256],
}

impl<'a> Cells<'a> {
    fn new(rows: &'a [&'a [u8]], draft: &'a Draft, has_header: bool) -> Self {
        let mut inner = [false; 256];
        for row in rows[..rows.len() - 1].iter().skip(1).take(3) {
            row[..row.len() - 1].iter().skip(1).take(16).for_each(|&cell| inner[usize::from(cell)] = true);
        }
        Self { rows, draft, has_header, inner }
    }

    fn doubt(&self) -> Option<Doubt> {
        self.long_row().or_else(|| self.label_row()).or_else(|| self.label_column()).or_else(|| self.syntax_as_color())
    }

    fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.rows[0].len())
    }

    fn long_row(&self) -> Option<Doubt> {
        let (rows, cols) = self.size();
        if rows.min(cols) > 1 || rows.max(cols) < LONG_ROW || self.has_header || self.draft.has_stated_size {
            return None;
        }
        let (cells, shape) = if rows == 1 { (cols, "row") } else { (rows, "column") };
        let doubt = Doubt::new(format!("the {cells} cells were read as a board of one {shape}"));
        Some(match cells.isqrt() {
            side if side * side == cells && rows == 1 => {
                doubt.with_cure(&format!("for a {side}x{side} board"), Setting::Format(Format::Lines))
            }
            _ => doubt,
        })
    }

    /// Whether the cells at one edge look like labels: they count up, or they are mostly colors of their own.
    fn are_labels(
        &self,
        edge: impl Iterator<Item = u8> + Clone,
        is_inside: impl Fn(u8) -> bool,
        shortest_count: usize,
    ) -> bool {
        let length = edge.clone().count();
        let is_inside = |cell: u8| self.inner[usize::from(cell)] || is_inside(cell);
        let counts = || {
            let mut cells = edge.clone().take(9);
            cells.next().is_some_and(|first| {
                b"01aA".contains(&first) && cells.zip(first + 1..).all(|(cell, next)| cell == next)
            })
        };
        let shortest_count = if self.has_header || self.draft.has_stated_size { SURE_COUNT } else { shortest_count };
        if length >= shortest_count && counts() {
            return true;
        }
        // Most edges are ruled out by their first few cells.
        let known = edge.clone().take(24).filter(|&cell| is_inside(cell)).nth((length.min(24) - 1) / 2);
        if known.is_some() || self.draft.has_stated_size {
            return false;
        }
        let distinct = |cells: &mut dyn Iterator<Item = u8>| {
            cells
                .fold([false; 256], |mut seen, cell| {
                    seen[usize::from(cell)] = true;
                    seen
                })
                .iter()
                .filter(|&&seen| seen)
                .count()
        };
        let foreign = distinct(&mut edge.clone().filter(|&cell| !is_inside(cell)));
        let (rows, cols) = self.size();
        // On a board of many colors and few cells, colors of their own are usual.
        let inner_colors = distinct(&mut self.rows.iter().flat_map(|row| row.iter().copied())) - foreign;
        foreign >= 3 && 2 * inner_colors <= rows * cols - length
    }

    fn label_row(&self) -> Option<Doubt> {
        let (rows, _) = self.size();
        let is_label = |&row: &usize| {
            let others = if row == 0 { &self.rows[1..] } else { &self.rows[..row] };
            self.are_labels(
                self.rows[row].iter().copied(),
                |cell| others.iter().any(|row| row.contains(&cell)),
                if row == 0 { 4 } else { SURE_COUNT },
            )
        };
        let row = [0, rows - 1].into_iter().filter(|_| rows > 2).find(is_label)?;
        let place = match self.draft.row_lines.get(row) {
            Some(line) => format!("line {line} was read as a row"),
            None => format!("the {} row was read as cells", if row == 0 { "first" } else { "last" }),
        };
        Some(Doubt::new(format!("{place}: if it is a title or holds column headings, remove it or start it with #")))
    }

    fn label_column(&self) -> Option<Doubt> {
        let (_, cols) = self.size();
        let is_label = |&col: &usize| {
            let others = if col == 0 { 1..cols } else { 0..col };
            let is_inside = |cell| self.rows.iter().any(|row| row[others.clone()].contains(&cell));
            self.are_labels(self.rows.iter().map(|row| row[col]), is_inside, if col == 0 { 5 } else { SURE_COUNT })
        };
        let col = [0, cols - 1].into_iter().filter(|_| cols > 2).find(is_label)?;
        let side = if col == 0 { "first" } else { "last" };
        Some(Doubt::new(format!("the {side} column was read as cells: if it numbers the rows, remove it")))
    }

    /// A color that fills the border or every second column and nothing else, or that is a bracket or a separator.
    fn syntax_as_color(&self) -> Option<Doubt> {
        let (rows, cols) = self.size();
        let fills_just = |color: u8, is_place: &dyn Fn(usize, usize) -> bool| {
            let is_as_expected = |(row, cells): (usize, &&[u8])| {
                cells.iter().enumerate().all(|(col, &cell)| (cell == color) == is_place(row, col))
            };
            self.rows.iter().enumerate().all(is_as_expected)
        };
        let is_suspect = |color: u8| color != BLANK as u8 && !(self.has_header && color.is_ascii_alphanumeric());
        let (first, corner) = (self.rows[0], self.rows[0][0]);
        let is_border = |row, col| row == 0 || row == rows - 1 || col == 0 || col == cols - 1;
        let separator = |col: usize| {
            first.get(col).copied().filter(|&color| {
                cols >= 5 && rows > 1 && is_suspect(color) && fills_just(color, &|_, at| at % 2 == col)
            })
        };
        let (color, finding) = if rows > 3 && cols > 3 && is_suspect(corner) && fills_just(corner, &is_border) {
            (corner, "fills only the border, as a frame does")
        } else if let Some(color) = separator(1).xor(separator(0)) {
            (color, "fills only every second column, as a separator does")
        } else if self.draft.is_plain() {
            return None;
        } else {
            let mut symbols = self.rows.iter().flat_map(|row| row.iter().copied());
            let fills_columns = |color: u8| rows > 2 && fills_just(color, &|_, col| first[col] == color);
            let is_wall = |color: &u8| color.is_ascii_punctuation() && is_suspect(*color) && fills_columns(*color);
            match symbols.find(|symbol| b"[]{}()|,;\"'".contains(symbol)) {
                Some(color) => (color, "is more often syntax"),
                None => {
                    (first.iter().copied().take(64).find(is_wall)?, "fills only whole columns, as a separator does")
                }
            }
        };
        let place = self
            .rows
            .iter()
            .enumerate()
            .find_map(|(row, cells)| Some((row, cells.iter().position(|&cell| cell == color)?)))?;
        let board = &self.draft.job.board;
        let label = board.label(board.rows[place.0].chars().nth(place.1)?);
        let doubt = Doubt::new(format!("{} was read as a color, though it {finding}", quote(&label)));
        Some(doubt.with_cure("to say that it is one", Setting::Format(Format::Native)))
    }
}
