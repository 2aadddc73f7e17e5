//! Boards in a terminal. Every cell shows its character too, for color-blind eyes and `NO_COLOR`.

use std::collections::HashSet;
use std::fmt::Write;

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, Color, RgbColor, Style};
use floodq_common::puzzle::BLANK;
use floodq_common::{Board, Cell, Lattice, Puzzle, shades};
use unicode_width::UnicodeWidthChar;

use super::words;

pub type Shade = [u8; 3];

const TALLEST: usize = 120;

/// Black or white, whichever reads better on `shade`.
pub fn ink([red, green, blue]: Shade) -> Shade {
    let lightness = 299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue);
    if lightness > 130_000 { [0; 3] } else { [255; 3] }
}

pub fn hex([red, green, blue]: Shade) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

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

    fn style(self, foreground: Option<Shade>, background: Option<Shade>) -> Style {
        let color = |shade: Option<Shade>| shade.filter(|_| self.colored).map(|shade| self.color(shade));
        Style::new().fg_color(color(foreground)).bg_color(color(background))
    }

    fn color(self, shade: Shade) -> Color {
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
    colors: Vec<(char, Shade)>,
    /// The columns of the widest character: 2 with emoji.
    symbol_width: usize,
}

impl<'a> Artist<'a> {
    pub fn new(terminal: Terminal, board: &'a Board, puzzle: &Puzzle) -> Self {
        let symbol_width = puzzle.colors().iter().filter_map(|color| color.width()).fold(1, usize::max);
        Self { terminal, board, colors: puzzle.colors().iter().copied().zip(shades(puzzle)).collect(), symbol_width }
    }

    fn shade(&self, color: Option<char>) -> Option<Shade> {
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

    /// The position with rulers, and with brackets on the `marked` cells. `None` if it does not fit.
    pub fn draw(&self, position: &Puzzle, marked: &[Cell]) -> Option<String> {
        let marked: HashSet<Cell> = marked.iter().copied().collect();
        let triangles = position.lattice() == Lattice::Triangles;
        let (rows, cols, margin) = (position.rows(), position.cols(), (position.rows() - 1).to_string().len());
        let pitch = self.symbol_width + if triangles { 3 } else { 2 };
        if rows > TALLEST || margin + 1 + cols * pitch > self.terminal.columns {
            return None;
        }
        let mut out = " ".repeat(margin + 1);
        for col in 0..cols {
            let indent = usize::from(triangles);
            let _ = write!(out, "{:<pitch$}", format!("{:>1$}", col % 100, 2 + indent));
        }
        for row in 0..rows {
            out.truncate(out.trim_end().len());
            let _ = write!(out, "\n{row:>margin$} ");
            for cell in (0..cols).map(|col| Cell::new(row, col)) {
                match triangles {
                    true => self.triangle(&mut out, position, cell, marked.contains(&cell)),
                    false => self.face(&mut out, position.color_at(cell), brackets(marked.contains(&cell), [' '; 2])),
                }
            }
        }
        out.truncate(out.trim_end().len());
        Some(out + "\n")
    }

    fn face(&self, out: &mut String, color: Option<char>, [before, after]: [char; 2]) {
        let (symbol, shade) = (color.unwrap_or(BLANK), self.shade(color));
        let style = self.terminal.style(shade.map(ink), shade);
        let padding = self.symbol_width - symbol.width().unwrap_or(0);
        let _ = write!(out, "{style}{before}{symbol}{:padding$}{after}{style:#}", "");
    }

    /// A triangle is two lines high. Its corners reach into the lines above and below, beside their triangles' tips.
    fn triangle(&self, out: &mut String, position: &Puzzle, cell: Cell, marked: bool) {
        let (color, points_right) = (position.color_at(cell), Lattice::Triangles.touches_left(cell));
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
