//! Finds boards by the way that their cells repeat: hexagons, and squares that have no straight edges to go by.

mod period;
mod sites;
mod thresholds;

use floodq_common::{Cell, Lattice};

pub use self::period::Repeats;
use self::thresholds::FULL_LINE;
use crate::grid::Grid;
use crate::hints::Size;
use crate::work_image::WorkImage;

/// Boards of hexagons with their points up, each with the cells that are not blank.
pub fn hexagons(image: &WorkImage, repeats: &Repeats) -> Vec<(Grid, Vec<Cell>)> {
    repeats
        .grids(Lattice::Hexagons)
        .into_iter()
        .filter_map(|cover| around(cover, &sites::board(image, &cover)))
        .collect()
}

/// The smallest part of a grid of hexagons that holds `cells`, which come row by row, and those cells in it.
pub fn around(grid: Grid, cells: &[Cell]) -> Option<(Grid, Vec<Cell>)> {
    // In half cells from the left. The top row must come out even, whichever way it is shifted.
    let half_steps = |cell: &Cell| (2 * cell.col + cell.row % 2) as isize;
    let top = cells.first()?.row;
    let left = cells.iter().map(|cell| half_steps(cell) - ((cell.row - top) % 2) as isize).min()?;
    let cells: Vec<_> =
        cells.iter().map(|cell| Cell::new(cell.row - top, (half_steps(cell) - left) as usize / 2)).collect();
    let size = Size::new(cells.last()?.row + 1, cells.iter().map(|cell| cell.col).max()? + 1);
    Some((Grid { size, origin: grid.at(left as f32 / 2.0, top as f32), ..grid }, cells))
}

/// Whole rectangles of squares.
pub fn squares(image: &WorkImage, repeats: &Repeats) -> Vec<Grid> {
    let board = |cover: Grid| {
        let cells = sites::board(image, &cover);
        let span = |line_of: fn(&Cell) -> usize, lines: usize| {
            let mut counts = vec![0.0; lines];
            cells.iter().for_each(|cell| counts[line_of(cell)] += 1.0);
            let least = FULL_LINE * counts.iter().copied().fold(1.0, f32::max);
            let first = counts.iter().position(|&count| count >= least)?;
            Some((first as f32, counts.iter().rposition(|&count| count >= least)? + 1 - first))
        };
        let ((top, rows), (left, cols)) =
            (span(|cell| cell.row, cover.size.rows)?, span(|cell| cell.col, cover.size.cols)?);
        Some(Grid { size: Size::new(rows, cols), origin: cover.at(left, top), ..cover })
    };
    repeats.grids(Lattice::Squares).into_iter().filter_map(board).collect()
}
