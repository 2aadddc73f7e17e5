//! What was seen in a picture.

use floodq_common::puzzle::BLANK;
use floodq_common::{Assumption, Board, Cell, Cure, Doubt, Job, Printable, Rules, Start, Swatch};

use crate::candidate::Candidate;
use crate::colors::cell_color::{BoardColor, CellColor};
use crate::colors::thresholds::{DISTINCT, HIGHLIGHT, SAME_COLOR};
use crate::colors::{lab, names};
use crate::games::Game;
use crate::geometry::Geometry;
use crate::hints::Hints;
use crate::picture::Picture;
use crate::point::Point;
use crate::transform::Transform;
use crate::{flaw, stats};

/// A board as it was seen in a picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The board, with its lattice, its rules and start, and a name and shade for each color.
    pub board: Board,
    /// From 0 to 1. It is below 0.8 exactly when there are warnings.
    pub confidence: f32,
    /// The cells that may have been misread. A warning names them too.
    pub doubtful: Vec<Cell>,
    /// What may have been misread.
    pub doubts: Vec<Doubt>,
    /// The settings that neither the picture nor a hint gave.
    pub assumed: Vec<Assumption>,
    /// Where the cells lie in the picture.
    pub geometry: Geometry,
    colors: Vec<(char, BoardColor)>,
    separation: f32,
}

/// A color was named that the board does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the board has no color \"{}\": its colors are {known}", Printable(.name))]
pub struct UnknownColor {
    name: String,
    known: String,
}

impl Reading {
    pub(crate) fn new(candidate: Candidate, game: Game, to_picture: Transform, hints: &Hints) -> Self {
        let Candidate { grid, cells, colors, doubtful, flaws, separation, graph, .. } = candidate;
        let shades: Vec<_> = colors.iter().map(|color| color.shade.median).chain(game.absent_colors).collect();
        let names = game.names.unwrap_or_else(|| names::names(&shades));
        let symbols = names::symbols(&names);
        let text = |row: &[Option<usize>]| row.iter().map(|cell| cell.map_or(BLANK, |color| symbols[color])).collect();
        let mut board = Board::new(cells.chunks(grid.size.cols).map(text).collect::<Vec<String>>());
        board.lattice = hints.lattice.or(Some(grid.lattice));
        board.rules = Some(game.rules);
        board.start = game.start.map(Start::from);
        board.opponent = game.opponent.map(Start::from);
        board.quota = game.quota;
        board.target = game.target.map(|color| symbols[color]);
        let mut geometry = Geometry::new(grid, to_picture);
        if let Some(graph) = graph {
            let corner = |&at: &Point| to_picture.apply(at);
            let polygon =
                |outline: &Vec<Point>| outline.iter().map(corner).map(|at| [at.x as i32, at.y as i32]).collect();
            board.outlines = graph.outlines.iter().map(polygon).collect();
            board.edges = graph.edges;
            geometry = geometry.with_nodes(graph.centers, graph.radius);
        }
        for ((&symbol, name), shade) in symbols.iter().zip(&names).zip(shades) {
            board.palette.insert(symbol, Swatch::new(Some(name.clone()), Some(lab::to_bytes(shade))));
        }
        let mut reading = Self {
            board,
            confidence: 0.0,
            doubtful: doubtful.into_iter().collect(),
            doubts: flaws.into_iter().map(|flaw| flaw.to_doubt(grid.size, &names[..colors.len()])).collect(),
            assumed: game.assumed,
            geometry,
            colors: symbols.into_iter().zip(colors).collect(),
            separation,
        };
        reading.start_on_a_color();
        reading.state_doubts();
        reading
    }

    /// A job for the board that carries the warnings along.
    pub fn to_job(&self) -> Job {
        let mut job = Job::new(self.board.clone());
        job.doubts.clone_from(&self.doubts);
        job.assumed.clone_from(&self.assumed);
        job.word_doubts(Cure::to_string);
        job
    }

    /// Makes every cell of one color blank. `color` is its row character, its name, or a shade such as `#333333`.
    pub fn make_blank(&mut self, color: &str) -> Result<(), UnknownColor> {
        let symbol = self.symbol_of(color).ok_or_else(|| UnknownColor {
            name: color.to_owned(),
            known: self.colors.iter().map(|&(symbol, _)| self.name_of(symbol)).collect::<Vec<_>>().join(", "),
        })?;
        let settled = [Cure::set("blank", self.name_of(symbol))];
        self.doubts.retain(|doubt| doubt.cures != settled && doubt.kind != flaw::CELLS);
        self.board.rows.iter_mut().for_each(|row| *row = row.replace(symbol, &BLANK.to_string()));
        self.board.palette.remove(&symbol);
        self.board.target.take_if(|target| *target == symbol);
        self.colors.retain(|&(own, _)| own != symbol);
        self.start_on_a_color();
        self.state_doubts();
        Ok(())
    }

    /// The board's color that is nearest to `rgb`, and its distance in CIELAB: under 10 is a match, over 25 is none.
    pub fn nearest_color(&self, rgb: [u8; 3]) -> Option<(char, f32)> {
        let lab = lab::from_bytes(rgb);
        self.nearest(CellColor { mean: lab, median: lab }).map(|(symbol, _, distance)| (symbol, distance))
    }

    /// The same cells in a later picture of the same game, row by row, in this reading's characters.
    ///
    /// Unlike a new reading, this works down to a board of one color. A cell that shows none of the board's colors,
    /// because it is blank, covered or still fading, is `None`.
    pub fn look_again(&self, picture: &Picture) -> Vec<Option<char>> {
        let color = |cell: Cell| {
            let shade = CellColor::of(&picture.pixels_at(self.geometry.sample_points(cell)))?;
            let (symbol, color, distance) = self.nearest(shade)?;
            (distance <= SAME_COLOR + 3.0 * color.spread).then_some(symbol)
        };
        let first = self.board.rows.iter().flat_map(|row| row.chars());
        self.geometry.cells().zip(first).map(|(cell, first)| color(cell).filter(|_| first != BLANK)).collect()
    }

    fn nearest(&self, shade: CellColor) -> Option<(char, BoardColor, f32)> {
        let distances = self.colors.iter().map(|&(symbol, color)| (symbol, color, color.shade.distance(shade)));
        stats::best(distances, |&(.., distance)| -distance)
    }

    /// If the start of fixed rules is blank, they start at the first cell that is not.
    fn start_on_a_color(&mut self) {
        let symbols = self.board.rows.iter().flat_map(|row| row.chars());
        let colored: Vec<_> =
            self.geometry.cells().zip(symbols).filter(|pair| pair.1 != BLANK).map(|pair| pair.0).collect();
        if self.board.rules == Some(Rules::Fixed) && !colored.contains(&self.board.start_cell().unwrap_or_default()) {
            self.board.start = colored.first().map(|&cell| cell.into());
        }
    }

    fn name_of(&self, symbol: char) -> String {
        let name = self.board.palette.get(&symbol).and_then(|swatch| swatch.name.clone());
        name.unwrap_or_else(|| if symbol == BLANK { "blank".into() } else { symbol.into() })
    }

    fn symbol_of(&self, color: &str) -> Option<char> {
        let color = color.trim();
        let is_named = |&symbol: &char| color.chars().eq([symbol]) || self.name_of(symbol).eq_ignore_ascii_case(color);
        self.colors.iter().map(|&(symbol, _)| symbol).find(is_named).or_else(|| {
            let mut swatch = Swatch::new(None, None);
            swatch.rgb = Some(color.to_owned());
            let (symbol, distance) = self.nearest_color(swatch.shade()?)?;
            (distance < HIGHLIGHT).then_some(symbol)
        })
    }

    /// Adds the doubt about single cells, and derives the warnings and the confidence.
    ///
    /// Confidence runs from 0.8 to 1 by how distinct the colors are, and is less for each doubt.
    fn state_doubts(&mut self) {
        let clarity = 1.0 - 0.19 * (DISTINCT / self.separation).min(1.0).powi(2);
        let (doubts, cells) = (self.doubts.len(), self.doubtful.len() as f32);
        let exact = clarity * 0.6f32.powi(doubts as i32) / (1.0 + 0.3 * cells.sqrt());
        self.confidence = (exact * 100.0).round() / 100.0;
        let symbol = |cell: Cell| self.board.rows.get(cell.row).and_then(|row| row.chars().nth(cell.col));
        let about_cells = flaw::about_cells(&self.doubtful, |cell| self.name_of(symbol(cell).unwrap_or(BLANK)));
        self.doubts.extend(about_cells);
    }
}
