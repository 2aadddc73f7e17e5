//! Corrects the outer rows and columns of a board, once its colors are known.
//!
//! Lines are dropped for being highlighted, flooded or under text, and a row of buttons can pass for one.

use floodq_common::Cell;

use super::block::Side;
use super::thresholds::{JOINING_CELLS, JOINING_PIXELS, MAX_JOINED};
use crate::candidate::Candidate;
use crate::colors::lab::{Rgb, contrast};
use crate::games::KAMI_1;
use crate::grid::Grid;
use crate::hints::{Crop, Size};
use crate::picture::Picture;
use crate::sampler::Sampler;
use crate::stats;
use crate::work_image::Axis;

/// The candidate's grid, with every further line of cells that has the board's colors. `None` if there is no such line.
pub fn grid(picture: &Picture, area: Crop, candidate: &Candidate) -> Option<Grid> {
    let colors = candidate.rgb_colors();
    let apart = colors
        .iter()
        .enumerate()
        .flat_map(|(index, &one)| colors[..index].iter().map(move |&other| contrast(one, other)));
    let tolerance = (0.5 * apart.fold(f32::MAX, f32::min)).min(40.0);
    let sampler = Sampler::new(picture, &candidate.grid);
    let color_of = |grid: &Grid, cell: Cell| {
        // Out to the rim, so that a button that is smaller than a cell does not pass for one.
        let points = grid.points_in(cell, 0.8, 8);
        let pixels = sampler.pixels_at(points.iter().copied().filter(|&point| area.holds(point)));
        let count = |&color: &usize| {
            pixels.iter().filter(|pixel| shaded_contrast(pixel.map(f32::from), colors[color]) < tolerance).count()
                as f32
        };
        stats::best(0..colors.len(), count).filter(|color| count(color) > JOINING_PIXELS * points.len() as f32)
    };
    let joins = |grid: &Grid, side: Side| {
        let seen: Vec<_> = border(grid, side).map(|cell| color_of(grid, cell)).collect();
        let mut runs: Vec<_> = seen.iter().flatten().collect();
        runs.dedup();
        // A line of one color may be the page, and one that shows each color once the palette.
        let recurs = (1..runs.len()).any(|run| runs[usize::from(run + 1 == runs.len())..run].contains(&runs[run]));
        let carries_on = border(grid, side).zip(&seen).filter(|&(cell, &color)| {
            let [col, row] = side.opposite().of([cell.col as isize, cell.row as isize]);
            color.is_some() && color == color_of(grid, Cell::new(row as usize, col as usize))
        });
        let known = stats::share(&seen, Option::is_some);
        (known >= JOINING_CELLS[0] || (known >= JOINING_CELLS[1] && recurs && runs.len() >= 4))
            && runs.len() >= 2
            && (recurs || runs.len() < colors.len() && carries_on.count() * 3 >= seen.len())
    };
    let mut grid = candidate.grid;
    for _ in 0..MAX_JOINED {
        let Some(side) = Side::ALL.into_iter().find(|&side| joins(&extended(grid, side), side)) else { break };
        grid = extended(grid, side);
    }
    (grid != candidate.grid).then_some(grid)
}

/// The contrast that is left when `pixel` is made somewhat lighter or darker to match `color`, and a part of that change.
fn shaded_contrast(pixel: Rgb, color: Rgb) -> f32 {
    let gain = (color.iter().sum::<f32>() / pixel.iter().sum::<f32>().max(1.0)).clamp(0.85, 1.5);
    0.75 * contrast(pixel.map(|value| value * gain), color) + 0.25 * contrast(pixel, color)
}

/// The candidate's grid without outer lines of one color that it has nowhere else: a frame, or the page.
pub fn without_frame(candidate: &Candidate) -> Option<Grid> {
    let (grid, color_of) = (candidate.grid, |cell: Cell| candidate.cells[candidate.grid.index(cell)]);
    let inside = |color: usize| {
        let is_frame = |side: Side| usize::from(border(&grid, side).all(|cell| color_of(cell) == Some(color)));
        let [left, right, top, bottom] = Side::ALL.map(is_frame);
        let size = Size::new(grid.size.rows.checked_sub(top + bottom)?, grid.size.cols.checked_sub(left + right)?);
        let inner = Grid { origin: grid.at(left as f32, top as f32), size, ..grid };
        let is_absent =
            || inner.cells().all(|cell| color_of(Cell::new(cell.row + top, cell.col + left)) != Some(color));
        (size != grid.size && size.rows.min(size.cols) >= 4 && is_absent()).then_some(inner)
    };
    // Kami's designs do have such frames.
    (0..candidate.colors.len()).filter(|_| !KAMI_1.contains(&grid.size)).find_map(inside)
}

fn extended(grid: Grid, side: Side) -> Grid {
    let [cols, rows] = side.axis.arrange(1, 0);
    let origin = if side.sign < 0 { grid.at(-(cols as f32), -(rows as f32)) } else { grid.origin };
    let mut shifts = grid.shifts;
    shifts[side.axis as usize] =
        if side.sign < 0 { shifts[side.axis as usize].after_one_more() } else { shifts[side.axis as usize] };
    Grid { origin, shifts, size: Size::new(grid.size.rows + rows, grid.size.cols + cols), ..grid }
}

/// The outermost cells on one side.
pub fn border(grid: &Grid, side: Side) -> impl Iterator<Item = Cell> + use<> {
    let [along, across] = side.axis.arrange(grid.size.cols, grid.size.rows);
    let line = if side.sign < 0 { 0 } else { along - 1 };
    (0..across).map(move |index| if side.axis == Axis::X { Cell::new(index, line) } else { Cell::new(line, index) })
}
