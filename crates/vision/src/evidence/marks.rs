//! Compares what is drawn on the cells.
//!
//! A flood game draws the same on every cell of a color, and may mark the start or the flood. Anything else is a symbol
//! that tells two colors apart, or a clue of another kind of puzzle.

use floodq_common::{Cell, Lattice};

use super::thresholds::{
    FLAT, GLOSSY_SHARE, INK, INK_REACH, MARK_SAMPLES, MIN_INKED_PITCH, MIN_SYMBOL_CELLS, MIN_SYMBOL_SHARE,
    PATTERN_EDGES, TEXTURED_BOARD,
};
use crate::candidate::Candidate;
use crate::colors::cell_color;
use crate::colors::lab::contrast;
use crate::picture::Picture;
use crate::sampler::Sampler;
use crate::stats;

/// Samples along each side of a cell. Their square fits the bits of a `u128`.
const SIDE: usize = 11;
/// The usual mark of a color is chosen among so many of its cells.
const MAX_MODELS: usize = 24;

/// The ink on one cell, with a bit for each sample.
#[derive(Clone, Copy, Default)]
struct Mark {
    ink: u128,
    /// Where there may be ink, or some lies one sample away.
    near_ink: u128,
    /// Whether the cell has a gloss or a pattern, in which ink means nothing.
    is_textured: bool,
}

impl Mark {
    fn of(sampler: Sampler, candidate: &Candidate, cell: Cell) -> Self {
        let (center, width) = (candidate.grid.center(cell), INK_REACH * candidate.grid.cell_width());
        let offset = |step: usize| width * ((step as f32 + 0.5) / SIDE as f32 - 0.5);
        let pixels = sampler.pixels_at((0..SIDE * SIDE).map(|bit| center.plus(offset(bit % SIDE), offset(bit / SIDE))));
        let Some((_, ground)) = cell_color::summarize(&pixels).filter(|_| pixels.len() == SIDE * SIDE) else {
            return Self::default();
        };
        let (mut ink, mut faint) = (0, 0);
        for (bit, pixel) in pixels.iter().enumerate() {
            let contrast = contrast(pixel.map(f32::from), ground);
            ink |= u128::from(contrast > INK) << bit;
            faint |= u128::from(contrast > INK / 2.0) << bit;
        }
        let is_shaded = |pixel: &[u8; 3]| (FLAT..INK).contains(&contrast(pixel.map(f32::from), ground));
        let edges = (ink ^ ink >> 1).count_ones() + (ink ^ ink >> SIDE).count_ones();
        let is_patterned = 3 * ink.count_ones() as usize > SIDE * SIDE && edges > PATTERN_EDGES;
        let is_textured = is_patterned || stats::share(&pixels, is_shaded) > GLOSSY_SHARE;
        let wider = faint | faint << 1 | faint >> 1;
        Self { ink, near_ink: wider | wider << SIDE | wider >> SIDE, is_textured }
    }

    fn is_like(self, other: Self) -> bool {
        (self.ink & !other.near_ink).count_ones() + (other.ink & !self.near_ink).count_ones() < MARK_SAMPLES
    }

    fn is_plain(self) -> bool {
        self.is_like(Self::default())
    }

    /// Whether it is the same when mirrored or turned over, as a dot or a star is and a pointer is not.
    fn is_centered(self) -> bool {
        let bits = || (0..SIDE * SIDE).filter(|bit| self.ink >> bit & 1 == 1);
        let mirrored = bits().all(|bit| self.near_ink >> (bit + SIDE - 1 - 2 * (bit % SIDE)) & 1 == 1);
        let turned = bits().all(|bit| self.near_ink >> (SIDE * SIDE - 1 - bit) & 1 == 1);
        mirrored || turned
    }
}

/// The marks of a board's cells, row by row. It is empty if they are too small or too irregular to compare.
pub struct Marks(Vec<Mark>);

impl Marks {
    pub fn new(picture: &Picture, candidate: &Candidate) -> Self {
        let grid = &candidate.grid;
        if matches!(grid.lattice, Lattice::Triangles | Lattice::Graph) || grid.cell_width() < MIN_INKED_PITCH {
            return Self(Vec::new());
        }
        let sampler = Sampler::new(picture, grid);
        let mark = |(cell, color): (Cell, &Option<usize>)| color.map(|_| Mark::of(sampler, candidate, cell));
        let marks: Vec<_> = grid.cells().zip(&candidate.cells).map(|cell| mark(cell).unwrap_or_default()).collect();
        Self(if stats::share(&marks, |mark| mark.is_textured) > TEXTURED_BOARD { Vec::new() } else { marks })
    }

    /// The cells that have any ink.
    pub fn inked(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&cell| !self.0[cell].is_plain()).collect()
    }

    /// The cells whose marks are unlike the usual one of their color.
    pub fn odd(&self, candidate: &Candidate) -> Vec<usize> {
        let odd_of = |color: usize| self.part_by_usual_mark(self.cells_of(candidate, color)).1;
        (0..candidate.colors.len()).flat_map(odd_of).collect()
    }

    /// A cell of the one region that has a dot or a star on every cell, on a board that is otherwise plain.
    pub fn marked_region(&self, regions: &[Vec<usize>]) -> Option<usize> {
        let inked = self.inked();
        let first = inked.iter().copied().find(|&cell| self.0[cell].is_centered())?;
        let region = regions.iter().find(|region| region.contains(&first))?;
        let is_alike = |&cell: &usize| self.0[cell].is_like(self.0[first]) && region.contains(&cell);
        let alike = inked.iter().copied().filter(is_alike).count();
        // A pointer may lie on one or two other cells.
        (inked.len() <= alike + 2 * usize::from(alike > 2) && (alike == 1 || alike + 1 >= region.len()))
            .then_some(first)
    }

    /// Groups of cells that have the shade of a color, but all another symbol than its usual one.
    pub fn other_symbols(&self, candidate: &Candidate) -> Vec<Vec<usize>> {
        let mut groups = Vec::new();
        for color in 0..candidate.colors.len() {
            let cells = self.cells_of(candidate, color);
            let min_cells = MIN_SYMBOL_CELLS.max((MIN_SYMBOL_SHARE * cells.len() as f32) as usize);
            let mut rest = self.part_by_usual_mark(cells).1;
            loop {
                let (alike, others) = self.part_by_usual_mark(rest);
                if alike.len() < min_cells {
                    break;
                }
                groups.push(alike);
                rest = others;
            }
        }
        groups
    }

    fn cells_of(&self, candidate: &Candidate, color: usize) -> Vec<usize> {
        (0..self.0.len()).filter(|&cell| candidate.cells[cell] == Some(color)).collect()
    }

    /// Those of `cells` that have their commonest mark, and the others.
    fn part_by_usual_mark(&self, cells: Vec<usize>) -> (Vec<usize>, Vec<usize>) {
        let models = cells.iter().step_by(cells.len().div_ceil(MAX_MODELS).max(1)).map(|&cell| self.0[cell]);
        let usual = stats::best(models, |model| stats::share(&cells, |&cell| self.0[cell].is_like(*model)));
        cells.into_iter().partition(|&cell| self.0[cell].is_like(usual.unwrap_or_default()))
    }
}
