//! What was seen in a picture.

use floodq_common::puzzle::BLANK;
use floodq_common::{Board, Cell, Job, Lattice, Rules, Swatch};

use super::color::Lab;
use super::sample::{self, Shade};
use super::{Geometry, Picture, Size, names, overlay};

/// The board of Kami 1, the only one of squares whose game has free rules.
const KAMI_1: Size = Size::new(10, 16);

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
    colors: Vec<KnownColor>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct KnownColor {
    symbol: char,
    shade: Shade,
    /// How far from `shade` a cell of this color may be.
    reach: f32,
}

impl Reading {
    /// A reading with no doubts. Each cell is an index into `colors`, or blank. Each color is a shade and its spread.
    pub(super) fn new(geometry: Geometry, cells: &[Option<usize>], colors: &[(Shade, f32)]) -> Self {
        let names = names::names(&colors.iter().map(|(shade, _)| shade.median).collect::<Vec<_>>());
        let symbols = names::symbols(&names);
        let text = |row: &[Option<usize>]| row.iter().map(|cell| cell.map_or(BLANK, |color| symbols[color])).collect();
        let mut board = Board::new(cells.chunks(geometry.size.cols).map(text).collect::<Vec<String>>());
        let free = geometry.lattice == Lattice::Triangles || geometry.size == KAMI_1;
        board.lattice = Some(geometry.lattice);
        board.rules = Some(if free { Rules::Free } else { Rules::Fixed });
        let mut known = Vec::new();
        for ((symbol, name), &(shade, spread)) in symbols.iter().copied().zip(names).zip(colors) {
            board.palette.insert(symbol, Swatch::new(Some(name), Some(shade.median.to_bytes())));
            known.push(KnownColor { symbol, shade, reach: SAME_COLOR + 3.0 * spread });
        }
        Self { board, confidence: 1.0, doubtful: Vec::new(), warnings: Vec::new(), geometry, colors: known }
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
        self.nearest(Shade { mean: lab, median: lab }).map(|(color, distance)| (color.symbol, distance))
    }

    /// The same cells in a later picture of the same game, row by row, in this reading's characters.
    ///
    /// Unlike a new reading, this works down to a board of one color. A cell that shows none of the board's colors,
    /// because it is blank, covered or still fading, is `None`.
    pub fn look_again(&self, picture: &Picture) -> Vec<Option<char>> {
        let color = |cell: Cell| {
            let (color, distance) = self.nearest(Shade::of(&sample::cell_pixels(picture, &self.geometry, cell))?)?;
            (distance <= color.reach).then_some(color.symbol)
        };
        let first = self.board.rows.iter().flat_map(|row| row.chars());
        self.geometry.cells().zip(first).map(|(cell, first)| color(cell).filter(|_| first != BLANK)).collect()
    }

    fn nearest(&self, shade: Shade) -> Option<(&KnownColor, f32)> {
        let distances = self.colors.iter().map(|color| (color, color.shade.distance(shade)));
        distances.min_by(|one, other| one.1.total_cmp(&other.1))
    }
}
