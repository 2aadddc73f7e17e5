//! Moves as a sheet of panels. Each shows the board before its move, with the region to touch outlined and a disc of the
//! new color on it.

use floodq_common::{Board, Game, Move, Outcome, Printable, Puzzle};

use crate::panel::Painter;
use crate::picture::{Align, BLACK, GRAY, Picture, Point, shortened, text_width};
use crate::{quota, words};

const MARGIN: f32 = 28.0;
/// The height of the title, and of each line under it.
const TITLE: f32 = 60.0;
const LINE: f32 = 22.0;
const CAPTION: f32 = 44.0;
/// Room for a caption, however narrow the board.
const MIN_PANEL_WIDTH: f32 = 220.0;
const MIN_SHEET_WIDTH: f32 = 660.0;
const MAX_SHEET_WIDTH: f32 = 1900.0;
/// The lines of a summary. A job may bring any number of doubts.
const MAX_SUMMARY_LINES: usize = 8;
/// Panels beyond these limits are left out, and the heading says so. They bound the time and the memory of a picture.
const MAX_PIXELS: f32 = 40e6;
const MAX_CELLS: usize = 600_000;

/// The moves of a solved board, one after another.
pub fn solution(outcome: &Outcome) -> Option<Picture> {
    let (board, moves) = (outcome.board.as_ref()?, outcome.moves.as_ref()?);
    let puzzle = Puzzle::new(board).ok()?;
    let mut summary = words::answer(outcome)?;
    summary.extend(puzzle.target().map(|target| format!(". Target {}", words::label(board, target))));
    summary.extend(quota::verdict(outcome).map(|verdict| format!(". Quota {verdict}")));
    summary.extend(words::caveats(board, &outcome.doubts, &outcome.assumed).iter().flat_map(|line| ["\n", line]));
    let mut sheet = Sheet::new(board, &puzzle, moves.len(), words::title(outcome), &summary);
    let mut game = Game::new(&puzzle);
    for (index, &step) in moves.iter().enumerate().take(sheet.panels) {
        let caption = match puzzle.opponent() {
            Some(_) => format!("{} {}", index + 1, ["you", "other"][index % 2]),
            None => (index + 1).to_string(),
        };
        sheet.panel(index, &game.position(), Some((&caption, step)));
        game.play(step).ok()?;
    }
    Some(sheet.picture)
}

/// Moves to choose from in one position. The `summary` must be safe to print, and may have several lines.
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
    painter: Painter,
    /// The height of the heading.
    top: f32,
    /// From one panel to the next.
    pitch: Point,
    columns: usize,
    panels: usize,
}

impl<'a> Sheet<'a> {
    fn new(board: &'a Board, puzzle: &Puzzle, moves: usize, title: &str, summary: &str) -> Self {
        let painter = Painter::new(puzzle);
        let [width, height] = painter.frame.size().map(f32::ceil);
        let pitch = [width.max(MIN_PANEL_WIDTH) + MARGIN, CAPTION + height + MARGIN];
        let room = ((MAX_PIXELS / (pitch[0] * pitch[1])) as usize).min(MAX_CELLS / painter.weight(puzzle));
        let panels = moves.min(room).max(1);
        let rows = panels.div_ceil(((MAX_SHEET_WIDTH / pitch[0]) as usize).clamp(1, 5));
        let columns = panels.div_ceil(rows);

        let mut guide = match moves {
            0 => String::new(),
            _ if panels < moves => format!("Only the first {panels} of {moves} moves fit in one picture."),
            _ => "Give the outlined region the color of the disc.".into(),
        };
        guide.extend(painter.omits_links.then_some(" The edges are too many to draw."));
        let lines = summary.lines().take(MAX_SUMMARY_LINES).map(|line| (shortened(line, 15.0, MAX_SHEET_WIDTH), BLACK));
        let lines: Vec<_> = lines.chain([(guide, GRAY)]).collect();
        let width = lines.iter().map(|(line, _)| text_width(line, 15.0) + 2.0 * MARGIN).fold(MIN_SHEET_WIDTH, f32::max);
        let width = width.max(MARGIN + columns as f32 * pitch[0]);
        let top = TITLE + LINE * lines.len() as f32;

        let mut picture = Picture::new([width, top + rows as f32 * pitch[1]]);
        picture.stamp = painter.stamp(puzzle).map(Box::new);
        let title = shortened(&Printable(title).to_string(), 22.0, width - 2.0 * MARGIN);
        picture.text([MARGIN, 32.0], Align::Left, 22.0, BLACK, &title);
        for (place, (line, shade)) in lines.iter().enumerate() {
            picture.text([MARGIN, TITLE + 2.0 + LINE * place as f32], Align::Left, 15.0, *shade, line);
        }
        let mut sheet = Self { picture, board, painter, top, pitch, columns, panels };
        if moves == 0 {
            sheet.panel(0, puzzle, None);
        }
        sheet
    }

    fn panel(&mut self, index: usize, position: &Puzzle, step: Option<(&str, Move)>) {
        let left = MARGIN + (index % self.columns) as f32 * self.pitch[0];
        let top = self.top + (index / self.columns) as f32 * self.pitch[1];
        self.painter.frame.origin = [left, top + CAPTION];
        self.painter.paint(&mut self.picture, position, step.map(|(_, step)| step));

        let Some((caption, step)) = step else { return };
        let (middle, indent) = (top + CAPTION / 2.0 - 3.0, text_width(caption, 24.0) + 26.0);
        self.picture.text([left, middle], Align::Left, 24.0, BLACK, caption);
        self.painter.disc(&mut self.picture, [left + indent, middle], 14.0, step.color);
        let label = shortened(&words::label(self.board, step.color), 17.0, self.pitch[0] - MARGIN - indent - 24.0);
        if label != step.color.to_string() {
            self.picture.text([left + indent + 24.0, middle], Align::Left, 17.0, BLACK, &label);
        }
    }
}
