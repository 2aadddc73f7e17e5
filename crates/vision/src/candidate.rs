//! One way to read a picture: a grid, the colors of its cells, and what is doubtful about them.

use std::collections::BTreeSet;

use floodq_common::{Cell, Lattice, Rules};

use crate::colors::cell_color::BoardColor;
use crate::colors::sorting::{self, Samples};
use crate::flaw::Flaw;
use crate::grid::Grid;
use crate::hints::Size;
use crate::picture::Picture;
use crate::point::Point;

/// A board as it is read through one grid.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub grid: Grid,
    /// Row by row: an index into `colors`, or blank.
    pub cells: Vec<Option<usize>>,
    pub colors: Vec<BoardColor>,
    pub doubtful: BTreeSet<Cell>,
    pub flaws: Vec<Flaw>,
    /// The distance between the closest two colors, in spreads.
    pub separation: f32,
    /// The rules, if the game was recognized.
    pub known_rules: Option<Rules>,
}

impl Candidate {
    /// Reads every cell, as `count` colors if that is given.
    pub fn of(picture: &Picture, grid: Grid, count: Option<usize>) -> Option<Self> {
        Self::of_cells(picture, grid, &grid.cells().collect::<Vec<_>>(), count)
    }

    /// Reads `cells`, and leaves the others blank.
    pub fn of_cells(picture: &Picture, grid: Grid, cells: &[Cell], count: Option<usize>) -> Option<Self> {
        let Size { rows, cols } = grid.size;
        let across = |at: usize, all: usize| (2 * at + 1) as f32 / all as f32 - 1.0;
        let samples = Samples {
            pixels: cells.iter().map(|&cell| picture.pixels_at(grid.sample_points(cell))).collect(),
            places: cells.iter().map(|cell| Point::new(across(cell.col, cols), across(cell.row, rows))).collect(),
            is_paper: grid.lattice == Lattice::Triangles,
        };
        let sorting = sorting::sort(&samples, count)?;
        let mut labels = vec![None; rows * cols];
        cells.iter().zip(sorting.labels).for_each(|(&cell, label)| labels[grid.index(cell)] = Some(label));
        Some(Self {
            grid,
            cells: labels,
            colors: sorting.colors,
            doubtful: sorting.doubtful.into_iter().map(|index| cells[index]).collect(),
            flaws: sorting.flaws,
            separation: sorting.separation,
            known_rules: (samples.is_paper || grid.size == Size::new(10, 16)).then_some(Rules::Free),
        })
    }

    /// How many things are in doubt.
    pub fn doubt_count(&self) -> usize {
        self.doubtful.len() + self.flaws.len()
    }

    /// How many squares differ from the one on their left, and how many from the one above.
    pub fn borders(&self) -> usize {
        self.grid.cells().map(|cell| self.differs(cell, 0, -1) as usize + self.differs(cell, -1, 0) as usize).sum()
    }

    /// How many squares differ both from one beside them and from one above or below.
    pub fn corners(&self) -> usize {
        let differs =
            |cell, down: isize, right: isize| self.differs(cell, down, right) || self.differs(cell, -down, -right);
        self.grid.cells().filter(|&cell| differs(cell, 0, 1) && differs(cell, 1, 0)).count()
    }

    /// How many regions of one color there are.
    pub fn regions(&self) -> usize {
        let (index, mut unseen) = (|cell: Cell| self.grid.index(cell), self.cells.clone());
        let mut flood = |&first: &Cell| {
            let (color, mut open) = (unseen[index(first)].take(), vec![first]);
            while let Some(cell) = open.pop().filter(|_| color.is_some()) {
                let neighbors = self.grid.neighbors(cell);
                open.extend(neighbors.filter(|&next| unseen[index(next)].take_if(|own| Some(*own) == color).is_some()));
            }
            color.is_some()
        };
        self.grid.cells().filter(|cell| flood(cell)).count()
    }

    /// Whether `cell` differs from the one that is `down` and `right` of it, if there is one.
    pub fn differs(&self, cell: Cell, down: isize, right: isize) -> bool {
        let size = self.grid.size;
        let (row, col) = (cell.row.wrapping_add_signed(down), cell.col.wrapping_add_signed(right));
        row < size.rows
            && col < size.cols
            && self.cells[row * size.cols + col] != self.cells[cell.row * size.cols + cell.col]
    }
}
