//! One way to read a picture: a grid, the colors of its cells, and what is doubtful about them.

use std::collections::BTreeSet;

use floodq_common::{Cell, Lattice};

use crate::colors::cell_color::BoardColor;
use crate::colors::lab::{self, Rgb};
use crate::colors::sorting::{self, Samples, Sorting};
use crate::flaw::Flaw;
use crate::grid::Grid;
use crate::hints::{Crop, Size};
use crate::picture::Picture;
use crate::point::{self, Point};
use crate::sampler::Sampler;
use crate::stats;
use crate::thresholds::{
    CELLS_PER_DOUBT, CLEAR_MISFIT, COLOR_FLAW_WEIGHT, CUT_CELL, FLAW_WEIGHT, MIN_CLEAR_CELLS, MISFIT_WEIGHT,
    RAGGED_WEIGHT,
};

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
    /// The share of its pixels that have the wrong color when it is drawn back.
    pub misfit: f32,
    /// Whether this is Kami, which is played under free rules on unevenly lit paper.
    pub is_paper: bool,
    /// For a graph, whose grid is one row over the board's box.
    pub graph: Option<PatchGraph>,
}

/// The nodes of a board that has no lattice.
#[derive(Clone, Debug)]
pub struct PatchGraph {
    pub edges: Vec<[usize; 2]>,
    pub outlines: Vec<Vec<Point>>,
    /// A point well inside each node.
    pub centers: Vec<Point>,
    /// Every node reaches this far from its center.
    pub radius: f32,
}

impl Candidate {
    /// Reads every cell, as `count` colors if that is given.
    pub fn of(picture: &Picture, grid: Grid, count: Option<usize>) -> Option<Self> {
        Self::of_cells(picture, grid, &grid.cells().collect::<Vec<_>>(), count, false)
    }

    /// Reads `cells`, and leaves the others blank.
    pub fn of_cells(
        picture: &Picture,
        grid: Grid,
        cells: &[Cell],
        count: Option<usize>,
        is_paper: bool,
    ) -> Option<Self> {
        let Size { rows, cols } = grid.size;
        let across = |at: usize, all: usize| (2 * at + 1) as f32 / all as f32 - 1.0;
        let mut indexes = vec![None; rows * cols];
        cells.iter().enumerate().for_each(|(index, &cell)| indexes[grid.index(cell)] = Some(index));
        let pairs = cells.iter().enumerate().flat_map(|(index, &cell)| {
            grid.neighbors(cell).filter_map(|next| indexes[grid.index(next)]).map(move |next| [index, next])
        });
        let sampler = Sampler::new(picture, &grid);
        let samples = Samples {
            pixels: cells.iter().map(|&cell| sampler.pixels_at(grid.sample_points(cell))).collect(),
            places: cells.iter().map(|cell| Point::new(across(cell.col, cols), across(cell.row, rows))).collect(),
            pairs: pairs.filter(|[one, other]| one < other).collect(),
            is_paper,
        };
        Some(Self::sorted(grid, cells, sorting::sort(&samples, count)?, is_paper))
    }

    /// The board on which `cells` are sorted so, and the others are blank.
    pub fn sorted(grid: Grid, cells: &[Cell], sorting: Sorting, is_paper: bool) -> Self {
        let mut labels = vec![None; grid.size.rows * grid.size.cols];
        cells.iter().zip(sorting.labels).for_each(|(&cell, label)| labels[grid.index(cell)] = Some(label));
        Self {
            grid,
            cells: labels,
            colors: sorting.colors,
            doubtful: sorting.doubtful.into_iter().map(|index| cells[index]).collect(),
            flaws: sorting.flaws,
            separation: sorting.separation,
            is_paper,
            misfit: 0.0,
            graph: None,
        }
    }

    /// Sorts the same cells into the number of colors that the user gave.
    pub fn sort_into(&mut self, picture: &Picture, count: usize) {
        self.flaws.retain(|flaw| !flaw.is_about_colors());
        if count == self.colors.len() && (self.is_paper || self.closest_colors() == 0.0) {
            return;
        }
        let cells: Vec<_> = self.colored_cells().map(|(cell, _)| cell).collect();
        let sort = |count| Self::of_cells(picture, self.grid, &cells, count, self.is_paper);
        let Some((natural, sorted)) = self.graph.is_none().then(|| sort(None).zip(sort(Some(count)))).flatten() else {
            return;
        };
        // What made a cell doubtful apart from its color still holds, if the colors stay as they were.
        self.doubtful.retain(|cell| !natural.doubtful.contains(cell) && (self.is_paper || count == self.colors.len()));
        self.doubtful.extend(sorted.doubtful);
        self.flaws.retain(|flaw| !matches!(flaw, Flaw::MayBeObstacle(_)));
        self.cells = sorted.cells;
        self.colors = sorted.colors;
        self.separation = sorted.separation;
    }

    /// The cells that are not blank, with their colors.
    pub fn colored_cells(&self) -> impl Iterator<Item = (Cell, usize)> {
        self.grid.cells().zip(&self.cells).filter_map(|(cell, &color)| Some((cell, color?)))
    }

    /// Each color's median shade.
    pub fn rgb_colors(&self) -> Vec<Rgb> {
        self.colors.iter().map(|color| lab::to_rgb(color.shade.median)).collect()
    }

    /// Adds `flaw`, unless the candidate has it.
    pub fn add_flaw(&mut self, flaw: Flaw) {
        if !self.flaws.contains(&flaw) {
            self.flaws.push(flaw);
        }
    }

    /// Gives `cells`, which have one color, a new color of the same shade.
    pub fn split_off(&mut self, cells: &[usize]) {
        self.colors.extend(self.cells[cells[0]].map(|color| self.colors[color]));
        for &cell in cells {
            self.cells[cell] = Some(self.colors.len() - 1);
            self.doubtful.remove(&self.grid.cell(cell));
        }
    }

    pub fn make_blank(&mut self, color: usize) {
        self.colors.remove(color);
        for cell in &mut self.cells {
            *cell = cell.filter(|&own| own != color).map(|own| own - usize::from(own > color));
        }
        self.doubtful.retain(|&cell| self.cells[self.grid.index(cell)].is_some());
        let renumbered = |own: usize| (own != color).then(|| own - usize::from(own > color));
        let flaws = self.flaws.iter().filter_map(|&flaw| match flaw {
            Flaw::CloseColors(one, other) => Some(Flaw::CloseColors(renumbered(one)?, renumbered(other)?)),
            Flaw::MayBeObstacle(own) => renumbered(own).map(Flaw::MayBeObstacle),
            flaw => Some(flaw),
        });
        self.flaws = flaws.collect();
    }

    /// Whether it has `size`, as a user would count: without the blanks that put rows of hexagons in step.
    pub fn has_size(&self, size: Size) -> bool {
        let Size { rows, cols } = self.grid.size;
        let is_padded = self.cells.iter().flatten().count() == size.rows * size.cols;
        match self.grid.lattice {
            Lattice::Hexagons if is_padded && size == Size::new(rows, cols - 1) => true,
            Lattice::HexagonColumns if is_padded && size == Size::new(rows - 1, cols) => true,
            Lattice::Graph => true,
            _ => size == self.grid.size,
        }
    }

    /// The corners of the box around the colored cells, as far as they are in view.
    pub fn extremes(&self) -> [Point; 2] {
        point::extremes(self.colored_cells().flat_map(|(cell, _)| self.grid.outline(cell)))
    }

    /// The sides at which the edge of `area` cuts through the board's cells.
    pub fn cut_sides(&self, area: Crop) -> Vec<&'static str> {
        let ([start, end], [first, _, last, _]) = (self.extremes(), area.corners());
        let (x, y) = (self.grid.pitch.x, self.grid.pitch.y);
        let overhangs = [
            ("left", (first.x - start.x) / x),
            ("right", (end.x - last.x) / x),
            ("top", (first.y - start.y) / y),
            ("bottom", (end.y - last.y) / y),
        ];
        overhangs.into_iter().filter(|&(_, cells)| cells > CUT_CELL).map(|(side, _)| side).collect()
    }

    /// The pixels that it explains, less a share for each doubt. This ranks the readings of one picture.
    pub fn score(&self) -> f32 {
        let weight = |flaw: &Flaw| match flaw {
            Flaw::Misfit | Flaw::Repeats => MISFIT_WEIGHT,
            Flaw::Ragged => RAGGED_WEIGHT,
            flaw if flaw.is_about_colors() => COLOR_FLAW_WEIGHT,
            _ => FLAW_WEIGHT,
        };
        let cells = self.cells.len() as f32;
        // Kami's folds vouch for it, where another reader may see coarser cells in its designs.
        let known = if self.is_paper { 2.0 } else { 1.0 };
        known * cells * self.grid.cell_area() * self.flaws.iter().map(weight).product::<f32>()
            / (1.0 + 10.0 * self.misfit + 20.0 * self.doubtful.len() as f32 / cells)
    }

    /// The signs that a part of the board is out of view, if the cells that are in view fit well.
    pub fn signs_of_more(&self) -> Vec<Flaw> {
        let signs = self.flaws.iter().filter(|flaw| matches!(flaw, Flaw::GoesOn(_) | Flaw::Covered));
        signs.copied().filter(|_| self.misfit < 3.0 * CLEAR_MISFIT).collect()
    }

    /// Whether the cells are surely in the right place. A pointer or a mark may still make a few of them doubtful.
    pub fn is_clear(&self) -> bool {
        let is_harmless = |flaw: &Flaw| {
            (!self.is_paper && flaw.is_about_colors() && self.doubtful.is_empty())
                || (self.is_paper && (flaw.is_about_colors() || *flaw == Flaw::Backdrop))
                || matches!(flaw, Flaw::SecondBoard(_) | Flaw::OtherSize(_))
        };
        self.flaws.iter().all(is_harmless)
            && self.doubtful.len() * CELLS_PER_DOUBT <= self.cells.len()
            && self.cells.len() >= MIN_CLEAR_CELLS
            && self.misfit < CLEAR_MISFIT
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

    /// The regions of one color, each as places among `cells`.
    pub fn regions(&self) -> Vec<Vec<usize>> {
        let members = self.cells.iter().map(Option::is_some).collect();
        let alike = |index: usize| self.neighbors(index).filter(move |&next| self.cells[next] == self.cells[index]);
        stats::connected_groups(members, alike)
    }

    /// Whether each row is an earlier one, shifted. Then the board is a pattern, and was not dealt.
    pub fn is_periodic(&self) -> bool {
        let cols = self.grid.size.cols;
        let repeats = |down: isize, right: isize| self.grid.cells().all(|cell| !self.differs(cell, down, right));
        (1..=2).any(|down| (-(cols as isize) / 2..=cols as isize / 2).any(|right| repeats(down, right)))
    }

    /// How many colors are not gray.
    pub fn vivid_colors(&self) -> usize {
        self.colors.iter().filter(|color| !lab::is_gray(color.shade.median)).count()
    }

    /// The distance between the two colors that are most alike.
    pub fn closest_colors(&self) -> f32 {
        let distances = self
            .colors
            .iter()
            .enumerate()
            .flat_map(|(index, one)| self.colors[..index].iter().map(|other| one.shade.distance(other.shade)));
        distances.fold(f32::MAX, f32::min)
    }

    /// Whether the board would be in one piece if `color` were blank.
    pub fn is_connected_without(&self, color: usize) -> bool {
        let members = self.cells.iter().map(|cell| cell.is_some_and(|own| own != color)).collect();
        stats::connected_groups(members, |index| self.neighbors(index)).len() == 1
    }

    /// The places among `cells` of the neighbors of the one at `index`.
    pub fn neighbors(&self, index: usize) -> impl Iterator<Item = usize> {
        self.grid.neighbors(self.grid.cell(index)).map(|next| self.grid.index(next))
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
