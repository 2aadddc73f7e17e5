//! What was seen in a picture.

use floodq_common::puzzle::BLANK;
use floodq_common::{Board, Cell, Job, Lattice, Rules, Swatch};

use super::cluster::DISTINCT;
use super::color::Lab;
use super::sample::{self, Shade};
use super::sight::{Color, Sight};
use super::squares::KAMI_1;
use super::{Geometry, Picture, doubt, names, overlay, stats};

/// A shade this close to a color is that color, however exact its cells were.
const SAME_COLOR: f32 = 6.0;

/// A board as it was seen in a picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The board, with its lattice, the rules that were assumed, and a name and shade for each color.
    pub board: Board,
    /// From 0 to 1. It is below 0.8 exactly when there are warnings.
    pub confidence: f32,
    /// The cells that may have been misread. A warning names them too.
    pub doubtful: Vec<Cell>,
    /// Every doubt, as a sentence for the user.
    pub warnings: Vec<String>,
    /// Where the cells lie in the picture.
    pub geometry: Geometry,
    colors: Vec<(char, Color)>,
}

impl Reading {
    pub(super) fn new(sight: Sight) -> Self {
        let Sight { geometry, cells, colors, .. } = &sight;
        let names = names::names(&colors.iter().map(|color| color.shade.median).collect::<Vec<_>>());
        let symbols = names::symbols(&names);
        let text = |row: &[Option<usize>]| row.iter().map(|cell| cell.map_or(BLANK, |color| symbols[color])).collect();
        let mut board = Board::new(cells.chunks(geometry.size.cols).map(text).collect::<Vec<String>>());
        let free = geometry.lattice == Lattice::Triangles || geometry.size == KAMI_1;
        board.lattice = Some(geometry.lattice);
        board.rules = Some(if free { Rules::Free } else { Rules::Fixed });
        for ((&symbol, name), color) in symbols.iter().zip(&names).zip(colors) {
            board.palette.insert(symbol, Swatch::new(Some(name.clone()), Some(color.shade.median.to_bytes())));
        }

        let doubtful: Vec<_> = sight.doubtful.iter().copied().collect();
        let name = |cell: Cell| cells[cell.row * geometry.size.cols + cell.col].map_or("blank", |color| &names[color]);
        let mut warnings: Vec<_> = sight.doubts.iter().map(|doubt| doubt.warning(geometry.size, &names)).collect();
        warnings.extend(doubt::about_cells(&doubtful, |cell| name(cell).to_owned()));
        let colors = symbols.into_iter().zip(colors.iter().copied()).collect();
        Self { board, confidence: confidence(&sight), doubtful, warnings, geometry: *geometry, colors }
    }

    /// A job for the board that carries the warnings along.
    pub fn to_job(&self) -> Job {
        let mut job = Job::new(self.board.clone());
        job.warnings.clone_from(&self.warnings);
        job
    }

    /// The picture that was read, with each cell outlined and dotted in the color seen. Doubtful cells are crossed.
    pub fn overlay(&self, picture: &Picture) -> Picture {
        overlay::draw(self, picture)
    }

    /// The board's color that is nearest to `rgb`, and its distance in CIELAB: under 10 is a match, over 25 is none.
    pub fn nearest_color(&self, rgb: [u8; 3]) -> Option<(char, f32)> {
        let lab = Lab::from_bytes(rgb);
        self.nearest(Shade { mean: lab, median: lab }).map(|(symbol, _, distance)| (symbol, distance))
    }

    /// The same cells in a later picture of the same game, row by row, in this reading's characters.
    ///
    /// Unlike a new reading, this works down to a board of one color. A cell that shows none of the board's colors,
    /// because it is blank, covered or still fading, is `None`.
    pub fn look_again(&self, picture: &Picture) -> Vec<Option<char>> {
        let color = |cell: Cell| {
            let shade = Shade::of(&sample::cell_pixels(picture, &self.geometry, cell))?;
            let (symbol, color, distance) = self.nearest(shade)?;
            (distance <= SAME_COLOR + 3.0 * color.spread).then_some(symbol)
        };
        let first = self.board.rows.iter().flat_map(|row| row.chars());
        self.geometry.cells().zip(first).map(|(cell, first)| color(cell).filter(|_| first != BLANK)).collect()
    }

    fn nearest(&self, shade: Shade) -> Option<(char, Color, f32)> {
        let distances = self.colors.iter().map(|&(symbol, color)| (symbol, color, color.shade.distance(shade)));
        stats::best(distances, |&(.., distance)| -distance)
    }
}

/// From 0.8 to 1 by how distinct the colors are, and less for each doubt. It ranks readings, and is no probability.
fn confidence(sight: &Sight) -> f32 {
    let clarity = 1.0 - 0.19 * (DISTINCT / sight.separation).min(1.0).powi(2);
    let cells = sight.doubtful.len() as f32;
    let exact = clarity * 0.6f32.powi(sight.doubts.len() as i32) / (1.0 + 0.3 * cells.sqrt());
    (exact * 100.0).round() / 100.0
}
