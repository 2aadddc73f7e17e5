//! Moves as a sheet of panels. Each shows the board before its move, with the region to touch outlined and a disc of the
//! new color on it.

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Board, Cell, Game, Move, Outcome, Printable, Puzzle, shades};

use super::geometry::Frame;
use super::{Align, BLACK, GRAY, Picture, Point, WHITE, shortened, text_width};
use crate::output::drawing::{Shade, ink};
use crate::output::{quota, report, words};

const MARGIN: f32 = 28.0;
const HEADING: f32 = 104.0;
const CAPTION: f32 = 44.0;
/// Room for a caption, however narrow the board.
const NARROWEST_PANEL: f32 = 220.0;
const NARROWEST_SHEET: f32 = 660.0;
const WIDEST_SHEET: f32 = 1900.0;
/// Panels beyond these limits are left out, and the heading says so.
const MOST_PIXELS: f32 = 40e6;
const MOST_CELLS: usize = 600_000;

/// The moves of a solved board, one after another.
pub fn solution(outcome: &Outcome) -> Option<Picture> {
    let (board, moves) = (outcome.board.as_ref()?, outcome.moves.as_ref()?);
    let puzzle = Puzzle::new(board).ok()?;
    let mut summary = report::length(moves.len(), outcome.lower_bound?);
    summary.extend(quota::verdict(outcome).map(|verdict| format!(". Quota {verdict}")));
    let mut sheet = Sheet::new(board, &puzzle, moves.len(), words::title(outcome), &summary);
    let mut game = Game::new(&puzzle);
    for (index, &step) in moves.iter().enumerate().take(sheet.panels) {
        sheet.panel(index, &game.position(), Some((&(index + 1).to_string(), step)));
        game.play(step).ok()?;
    }
    Some(sheet.picture)
}

/// Moves to choose from in one position.
pub fn choices(board: &Board, position: &Puzzle, moves: &[Move], title: &str, summary: &str) -> Picture {
    let mut sheet = Sheet::new(board, position, moves.len(), title, summary);
    for (index, &step) in moves.iter().enumerate().take(sheet.panels) {
        sheet.panel(index, position, Some((if index == 0 { "play" } else { "or" }, step)));
    }
    sheet.picture
}

struct Sheet<'a> {
    picture: Picture,
    board: &'a Board,
    shades: Vec<Shade>,
    frame: Frame,
    /// From one panel to the next.
    pitch: Point,
    columns: usize,
    panels: usize,
}

impl<'a> Sheet<'a> {
    fn new(board: &'a Board, puzzle: &Puzzle, moves: usize, title: &str, summary: &str) -> Self {
        let mut frame = Frame::new(puzzle);
        let [across, down] = frame.size();
        let longest = across.max(down);
        frame.side = (400.0 / (across * down).sqrt()).clamp(8.0, 64.0).min(1800.0 / longest);
        let [width, height] = frame.size();
        let pitch = [width.max(NARROWEST_PANEL) + MARGIN, CAPTION + height + MARGIN];

        let room = ((MOST_PIXELS / (pitch[0] * pitch[1])) as usize).min(MOST_CELLS / (puzzle.rows() * puzzle.cols()));
        let panels = moves.min(room).max(1);
        let rows = panels.div_ceil(((WIDEST_SHEET / pitch[0]) as usize).clamp(1, 5));
        let columns = panels.div_ceil(rows);
        let width =
            (MARGIN + columns as f32 * pitch[0]).max(NARROWEST_SHEET).max(text_width(summary, 15.0) + 2.0 * MARGIN);
        let mut picture = Picture::new([width, HEADING + rows as f32 * pitch[1]]);

        let guide = match moves {
            0 => String::new(),
            _ if panels < moves => format!("Only the first {panels} of {moves} moves fit in one picture."),
            _ => "Give the outlined region the color of the disc.".into(),
        };
        let title = shortened(&Printable(title).to_string(), 22.0, width - 2.0 * MARGIN);
        picture.text([MARGIN, 32.0], Align::Left, 22.0, BLACK, &title);
        picture.text([MARGIN, 62.0], Align::Left, 15.0, BLACK, summary);
        picture.text([MARGIN, 84.0], Align::Left, 15.0, GRAY, &guide);
        let mut sheet = Self { picture, board, shades: shades(puzzle), frame, pitch, columns, panels };
        if moves == 0 {
            sheet.panel(0, puzzle, None);
        }
        sheet
    }

    fn panel(&mut self, index: usize, position: &Puzzle, step: Option<(&str, Move)>) {
        let left = MARGIN + (index % self.columns) as f32 * self.pitch[0];
        let top = HEADING + (index / self.columns) as f32 * self.pitch[1];
        self.frame.origin = [left, top + CAPTION];
        let (frame, graph) = (self.frame, RegionGraph::new(position));
        let mut regions = vec![Vec::new(); graph.region_count()];
        for cell in (0..position.rows()).flat_map(|row| (0..position.cols()).map(move |col| Cell::new(row, col))) {
            graph.region_at(cell).into_iter().for_each(|region| regions[region].push(cell));
        }
        let touched = step.and_then(|(_, step)| graph.region_at(step.cell()));
        self.paint(position, &graph, &regions, touched);

        let Some(((caption, step), region)) = step.zip(touched) else { return };
        let color = position.colors().iter().position(|&color| color == step.color);
        let Some(shade) = color.map(|color| self.shades[color]) else { return };
        let (outline, weight) = (frame.outline(&regions[region]), (frame.side / 10.0).clamp(1.5, 3.5));
        self.picture.lines(outline.clone(), WHITE, 2.2 * weight, 1.0);
        self.picture.lines(outline, BLACK, weight, 1.0);
        self.token(frame.heart(&regions[region]), (0.72 * frame.inradius()).max(6.0), step.color, shade);

        let (middle, indent) = (top + CAPTION / 2.0 - 3.0, text_width(caption, 24.0) + 26.0);
        self.picture.text([left, middle], Align::Left, 24.0, BLACK, caption);
        self.token([left + indent, middle], 14.0, step.color, shade);
        let label = shortened(&words::label(self.board, step.color), 17.0, self.pitch[0] - MARGIN - indent - 24.0);
        if label != step.color.to_string() {
            self.picture.text([left + indent + 24.0, middle], Align::Left, 17.0, BLACK, &label);
        }
    }

    /// The regions in their shades. Each but the `touched` one shows its character, for color-blind eyes.
    fn paint(&mut self, position: &Puzzle, graph: &RegionGraph, regions: &[Vec<Cell>], touched: Option<usize>) {
        let frame = self.frame;
        let mut by_color = vec![Vec::new(); self.shades.len()];
        for (cells, &color) in regions.iter().zip(graph.colors()) {
            by_color[usize::from(color)].extend(frame.outline(cells));
        }
        for (loops, &shade) in by_color.iter().zip(&self.shades).filter(|(loops, _)| !loops.is_empty()) {
            self.picture.fill(loops.clone(), shade);
        }
        if frame.inradius() < 7.0 {
            return;
        }
        self.picture.lines(frame.mesh(&regions.concat()), WHITE, 1.0, 0.2);
        self.picture.lines(by_color.concat(), BLACK, 1.0, 0.35);
        for (region, cells) in regions.iter().enumerate().filter(|&(region, _)| Some(region) != touched) {
            let color = usize::from(graph.colors()[region]);
            let size = (1.1 * frame.inradius()).min(20.0);
            self.symbol(frame.heart(cells), size, position.colors()[color], self.shades[color]);
        }
    }

    /// A disc of a color, ringed so that it shows on any other.
    fn token(&mut self, at: Point, radius: f32, color: char, shade: Shade) {
        self.picture.disc(at, radius + 2.6, BLACK);
        self.picture.disc(at, radius + 1.4, WHITE);
        self.picture.disc(at, radius, shade);
        self.symbol(at, 1.45 * radius, color, shade);
    }

    /// Emoji would only repeat the shade.
    fn symbol(&mut self, at: Point, size: f32, color: char, shade: Shade) {
        if color.is_ascii() || color.is_alphanumeric() {
            self.picture.text(at, Align::Center, size, ink(shade), &color.to_string());
        }
    }
}
