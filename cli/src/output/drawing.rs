//! Boards in a terminal. Every cell shows its character too, for color-blind eyes and `NO_COLOR`.

use std::collections::HashSet;
use std::fmt::Write;

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, Color, RgbColor, Style};
use floodq_common::colors::shades;
use floodq_common::puzzle::BLANK;
use floodq_common::{Board, Cell, Outlines, Puzzle};
use floodq_render::rgb::{Rgb, ink};
use unicode_width::UnicodeWidthChar;

use super::words;

/// A drawing of more rows, or a list of more nodes, is left out.
const TALLEST: usize = 120;

/// What standard output can show.
#[derive(Clone, Copy)]
pub struct Terminal {
    colored: bool,
    true_color: bool,
    columns: usize,
}

impl Terminal {
    pub fn stdout() -> Self {
        let stdout = std::io::stdout();
        Self {
            colored: AutoStream::choice(&stdout) != ColorChoice::Never,
            true_color: anstyle_query::truecolor(),
            columns: terminal_size::terminal_size_of(&stdout).map_or(132, |(width, _)| width.0.into()),
        }
    }

    pub fn bold(self, text: &str) -> String {
        let style = if self.colored { Style::new().bold() } else { Style::new() };
        format!("{style}{text}{style:#}")
    }

    fn style(self, foreground: Option<Rgb>, background: Option<Rgb>) -> Style {
        let color = |shade: Option<Rgb>| shade.filter(|_| self.colored).map(|shade| self.color(shade));
        Style::new().fg_color(color(foreground)).bg_color(color(background))
    }

    fn color(self, shade: Rgb) -> Color {
        if self.true_color {
            return RgbColor(shade[0], shade[1], shade[2]).into();
        }
        // The levels of the 6x6x6 cube are 0, 95, 135, 175, 215 and 255.
        let [red, green, blue] = shade.map(|value| if value < 48 { 0 } else { (value.max(75) - 35) / 40 });
        Ansi256Color(16 + 36 * red + 6 * green + blue).into()
    }
}

/// Draws one board, at any point of its game.
pub struct Artist<'a> {
    pub terminal: Terminal,
    pub board: &'a Board,
    colors: Vec<(char, Rgb)>,
    /// The columns of the widest character: 2 with emoji.
    symbol_width: usize,
}

impl<'a> Artist<'a> {
    pub fn new(terminal: Terminal, board: &'a Board, puzzle: &Puzzle) -> Self {
        let symbol_width = puzzle.colors().iter().filter_map(|color| color.width()).fold(1, usize::max);
        Self { terminal, board, colors: puzzle.colors().iter().copied().zip(shades(puzzle)).collect(), symbol_width }
    }

    fn shade(&self, color: Option<char>) -> Option<Rgb> {
        self.colors.iter().find(|&&(known, _)| Some(known) == color).map(|&(_, shade)| shade)
    }

    /// The user's label for `color`, on its shade.
    pub fn chip(&self, color: char) -> String {
        let (label, shade) = (words::label(self.board, color), self.shade(Some(color)));
        let style = self.terminal.style(shade.map(ink), shade);
        if self.terminal.colored { format!("{style} {label} {style:#}") } else { label }
    }

    /// Which character is which color, if any has a label of its own.
    pub fn legend(&self) -> Vec<String> {
        let mut colors: Vec<char> = self.colors.iter().map(|&(color, _)| color).collect();
        colors.retain(|&color| self.board.label(color) != color.to_string());
        colors.sort_unstable();
        colors.into_iter().map(|color| format!("{color}={}", self.chip(color))).collect()
    }

    /// The position, with brackets on the `marked` cells. `None` if it does not fit.
    pub fn draw(&self, position: &Puzzle, marked: &[Cell]) -> Option<String> {
        if position.rows() > TALLEST || position.cols() > self.terminal.columns.max(TALLEST) {
            return None;
        }
        let (marked, outlines) = (marked.iter().copied().collect(), position.topology().outlines());
        if outlines.is_tiling() {
            self.draw_lattice(position, &outlines, &marked)
        } else {
            self.list_nodes(position, &marked)
        }
    }

    /// The cells in their places, with rulers.
    fn draw_lattice(&self, position: &Puzzle, outlines: &Outlines, marked: &HashSet<Cell>) -> Option<String> {
        let first = Cell::new(0, 0);
        let triangles = outlines.corners(first).len() == 3;
        let is_shifted =
            |cell, axis: usize| !triangles && outlines.center(cell)[axis] > outlines.center(first)[axis] + 0.25;
        let (rows_shift, columns_shift) = (is_shifted(Cell::new(1, 0), 0), is_shifted(Cell::new(0, 1), 1));

        let (rows, cols, margin) = (position.rows(), position.cols(), (position.rows() - 1).to_string().len());
        let face = self.symbol_width + 2;
        let pitch = if rows_shift { face.next_multiple_of(2) } else { face + usize::from(triangles) };
        let shift = if rows_shift { pitch / 2 } else { 0 };
        if margin + 1 + cols * pitch + shift > self.terminal.columns {
            return None;
        }
        let ruler =
            (0..cols).map(|col| format!("{:<pitch$}", format!("{:>1$}", col % 100, 2 + usize::from(triangles))));
        let mut lines = vec![" ".repeat(margin + 1) + &ruler.collect::<String>()];
        for row in 0..rows {
            // Columns that lie half a cell lower get a line of their own.
            let mut line = format!("{row:>margin$} {}", " ".repeat(row % 2 * shift));
            let mut lower = " ".repeat(margin + 1);
            for cell in (0..cols).map(|col| Cell::new(row, col)) {
                let (own, other) =
                    if columns_shift && cell.col % 2 == 1 { (&mut lower, &mut line) } else { (&mut line, &mut lower) };
                other.push_str(&" ".repeat(pitch));
                if triangles {
                    self.triangle(own, position, cell, marked.contains(&cell));
                } else {
                    self.face(own, position.color_at(cell), brackets(marked.contains(&cell), [' '; 2]));
                    own.push_str(&" ".repeat(pitch - face));
                }
            }
            lines.push(line);
            lines.extend(columns_shift.then_some(lower));
        }
        Some(lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect())
    }

    /// A line for each node of a graph: its name, its color and its neighbors.
    fn list_nodes(&self, position: &Puzzle, marked: &HashSet<Cell>) -> Option<String> {
        let names: Vec<String> = position.topology().cells().map(|cell| words::cell(self.board, cell)).collect();
        let widest = names.iter().map(|name| words::width(name)).max().filter(|_| names.len() <= TALLEST)?;
        let mut out = String::new();
        for (cell, name) in position.topology().cells().zip(&names) {
            let _ = write!(out, "{:1$}{name} ", "", widest - words::width(name));
            self.face(&mut out, position.color_at(cell), brackets(marked.contains(&cell), [' '; 2]));
            let around: Vec<&str> = position.neighbors(cell).map(|next| &*names[next.col]).collect();
            let _ = writeln!(out, " touches {}", if around.is_empty() { "nothing".into() } else { around.join(" ") });
        }
        Some(out)
    }

    fn face(&self, out: &mut String, color: Option<char>, [before, after]: [char; 2]) {
        let (symbol, shade) = (color.unwrap_or(BLANK), self.shade(color));
        let style = self.terminal.style(shade.map(ink), shade);
        let padding = self.symbol_width - symbol.width().unwrap_or(0);
        let _ = write!(out, "{style}{before}{symbol}{:padding$}{after}{style:#}", "");
    }

    /// A triangle is two lines high. Its corners reach into the lines above and below, beside their triangles' tips.
    fn triangle(&self, out: &mut String, position: &Puzzle, cell: Cell, marked: bool) {
        let (color, points_right) = (position.color_at(cell), position.lattice().touches_left(cell));
        let (outline, tip) = if self.terminal.colored {
            let shade = |row: Option<usize>| self.shade(position.color_at(Cell::new(row?, cell.col)));
            let (style, block) = match (shade(cell.row.checked_sub(1)), shade(Some(cell.row + 1))) {
                (None, None) => (Style::new(), ' '),
                (None, below) => (self.terminal.style(below, None), '▄'),
                (above, below) => (self.terminal.style(above, below), '▀'),
            };
            ([' '; 2], format!("{style}{block}{style:#}"))
        } else {
            let outline = if points_right { ['|', '>'] } else { ['<', '|'] };
            (if color.is_some() { outline } else { [' '; 2] }, " ".into())
        };
        out.push_str(if points_right { "" } else { &tip });
        self.face(out, color, brackets(marked, outline));
        out.push_str(if points_right { &tip } else { "" });
    }
}

fn brackets(marked: bool, otherwise: [char; 2]) -> [char; 2] {
    if marked { ['[', ']'] } else { otherwise }
}
