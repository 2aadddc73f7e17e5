//! Finds a Kami 1 board: 160 squares of folded paper.
//!
//! Its levels are designs, with stripes, frames and wide fields that say little about the size of a square. The folds
//! do, so this goes by them and not by the borders between colors.

mod folds;
mod thresholds;

use floodq_common::{Cell, Lattice};

use self::folds::Folds;
use self::thresholds::{
    DEEPEST_FOLD, EVEN_EDGE, FOLDED, FOLDED_EDGE, MAX_COLORS, MIN_ALIKE, MIN_FACET, OVERHANG, SMALLEST_PITCH,
    SMALLEST_SHARE, UNEVEN,
};
use crate::candidate::Candidate;
use crate::colors::lab::contrast;
use crate::games::KAMI_1;
use crate::grid::Grid;
use crate::hints::{Hints, Size};
use crate::picture::Picture;
use crate::point::Point;
use crate::work_image::{Axis, WorkImage};
use crate::{fit, squares, stats};

/// The side of a square toward its next neighbor along an axis.
type Side = (Cell, Axis);

pub fn find(picture: &Picture, image: &WorkImage, hints: &Hints) -> Option<Candidate> {
    let sizes = || KAMI_1.into_iter().filter(|&size| hints.size.is_none_or(|given| given == size));
    let fitting = |size: Size| (image.width as f32 / size.cols as f32).min(image.height as f32 / size.rows as f32);
    let largest = 1.06 * sizes().map(fitting).reduce(f32::max).filter(|&pitch| pitch > SMALLEST_PITCH)?;
    let folds = Axis::BOTH.map(|axis| Folds::new(image, axis));
    let [x, y] = folds::lattice(&folds, [(SMALLEST_SHARE * largest).max(SMALLEST_PITCH), largest])?;

    let starts = |lines: folds::EvenLines, axis: Axis, cells: usize| {
        let last = image.length(axis) - (cells as f32 - OVERHANG) * lines.pitch;
        let all = (-1..).map(move |line| lines.offset + line as f32 * lines.pitch);
        all.take_while(move |&start| start <= last).filter(move |&start| start >= -OVERHANG * lines.pitch)
    };
    let places = sizes().flat_map(|size| {
        let origins = starts(y, Axis::Y, size.rows)
            .flat_map(move |top| starts(x, Axis::X, size.cols).map(move |left| Point::new(left, top)));
        origins.map(move |origin| Grid::new(Lattice::Squares, size, origin, Point::new(x.pitch, y.pitch)))
    });
    let shows = |grid: &Grid, (cell, axis): Side| {
        let [from, to] = [0.15, 0.85].map(|share| {
            let [x, y] = axis.arrange(1.0, share);
            let at = grid.at(cell.col as f32 + x, cell.row as f32 + y);
            axis.arrange(at.x, at.y)
        });
        folds[axis as usize].shows(from[0], [from[1], to[1]], 0.3 * x.pitch)
    };
    let evidence = |grid: &Grid| stats::share(sides(grid), |side| shows(grid, side));
    let spoiled = |grid: &Grid| stats::share(grid.cells(), |cell| !is_even(image, grid, cell));
    let grid =
        stats::best(places, |grid| evidence(grid) - 2.0 * spoiled(grid)).filter(|grid| evidence(grid) > FOLDED)?;
    // Neither the bar of buttons nor what lies around the screen has folds in step with the board's.
    let is_folded = |is_in_line: &dyn Fn(Cell) -> bool, along: Axis| {
        let line = sides(&grid).filter(|&(cell, axis)| is_in_line(cell) && axis == along);
        stats::share(line, |side| shows(&grid, side)) > FOLDED_EDGE * evidence(&grid)
            && stats::share(grid.cells().filter(|&cell| is_in_line(cell)), |cell| is_even(image, &grid, cell))
                > EVEN_EDGE
    };
    let is_whole = [0, grid.size.rows - 1].into_iter().all(|row| is_folded(&|cell| cell.row == row, Axis::X))
        && [0, grid.size.cols - 1].into_iter().all(|col| is_folded(&|cell| cell.col == col, Axis::Y));
    if !is_whole {
        return None;
    }

    let cells: Vec<_> = grid.cells().collect();
    let candidate = Candidate::of_cells(picture, image.to_picture(grid), &cells, hints.colors, true)?;
    let is_alike = |&(cell, axis): &Side| {
        let [right, down] = axis.arrange(1, 0);
        !candidate.differs(cell, down, right)
    };
    let alike: Vec<_> = sides(&grid).filter(is_alike).collect();
    let is_kami = (2..=MAX_COLORS).contains(&candidate.colors.len())
        && stats::share(sides(&grid), |side| is_alike(&side)) > MIN_ALIKE
        && stats::share(&alike, |&side| shows(&grid, side)) > FOLDED
        && looks_like_paper(image, &grid, &alike)
        && candidate.doubtful.len() * 10 <= cells.len()
        // Kami 2 has upright folds too, and one of its wide fields could hold all these squares.
        && squares::open_sides(picture, &candidate).len() < 2
        && fit::continuing_sides(picture, &candidate).is_empty();
    fit::check(picture, is_kami.then_some(candidate)?)
}

/// The sides between the board's squares.
fn sides(grid: &Grid) -> impl Iterator<Item = Side> + use<> {
    let Size { rows, cols } = grid.size;
    let all = grid.cells().flat_map(|cell| Axis::BOTH.map(|axis| (cell, axis)));
    all.filter(move |&(cell, axis)| if axis == Axis::X { cell.col + 1 < cols } else { cell.row + 1 < rows })
}

/// Whether the quarters of a square are alike.
fn is_even(image: &WorkImage, grid: &Grid, cell: Cell) -> bool {
    let quarter = |(x, y): (f32, f32)| {
        let center = grid.at(cell.col as f32 + x, cell.row as f32 + y);
        image.mean_around(center, Point::new(0.12 * grid.pitch.x, 0.12 * grid.pitch.y)).unwrap_or_default()
    };
    let [a, b, c, d] = [(0.27, 0.27), (0.73, 0.27), (0.73, 0.73), (0.27, 0.73)].map(quarter);
    contrast(a, c).max(contrast(b, d)) < UNEVEN
}

/// Whether squares of one color differ a little, and have no more than a fold between them.
fn looks_like_paper(image: &WorkImage, grid: &Grid, alike: &[Side]) -> bool {
    let color = |(cell, axis): Side, [from, to]: [f32; 2]| {
        let [start, end] = [axis.arrange(from, 0.25), axis.arrange(to, 0.75)]
            .map(|[x, y]| grid.at(cell.col as f32 + x, cell.row as f32 + y));
        image.mean([[start.x, end.x], [start.y, end.y]]).unwrap_or_default()
    };
    let usual_contrast = |part: [f32; 2]| {
        stats::median(alike.iter().map(|&side| contrast(color(side, [0.25, 0.75]), color(side, part))))
    };
    usual_contrast([1.25, 1.75]) >= MIN_FACET && usual_contrast([0.97, 1.03]) < DEEPEST_FOLD
}
