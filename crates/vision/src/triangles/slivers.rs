//! Reads the board's corner cells where a tall phone leaves only their tips in view.
//!
//! A tip of a few pixels is blurred with the bar or the bezel beside it. It must not make a color of its own.

use floodq_common::Cell;

use super::thresholds::{SAME, SLIVER};
use crate::candidate::Candidate;
use crate::colors::lab::{self, Rgb, contrast};
use crate::grid::Grid;
use crate::picture::Picture;
use crate::stats;

pub fn is_sliver(grid: &Grid, cell: Cell) -> bool {
    let is_cut = match grid.lattice.touches_left(cell) {
        true => cell.col == 0 && grid.hidden[0] > SLIVER,
        false => cell.col + 1 == grid.size.cols && grid.hidden[1] > SLIVER,
    };
    is_cut && [0, grid.size.rows - 1].contains(&cell.row)
}

/// Gives each sliver the color of its one neighbor, unless it plainly shows another.
pub fn fill_in(picture: &Picture, candidate: &mut Candidate) {
    let grid = candidate.grid;
    for cell in grid.cells().filter(|&cell| is_sliver(&grid, cell)) {
        let Some(neighbor) = grid.neighbors(cell).next() else { continue };
        let beside = picture.pixels_at(grid.sample_points(neighbor));
        let beside = [0, 1, 2].map(|channel| stats::median(beside.iter().map(|pixel| f32::from(pixel[channel]))));
        let pixels = picture.pixels_at(grid.points_in(cell, 0.8, 8));
        let showing = |color: Rgb| stats::share(&pixels, |pixel| contrast(pixel.map(f32::from), color) < 1.5 * SAME);
        let shown = |&color: &usize| showing(lab::to_rgb(candidate.colors[color].shade.median));
        let is_like_neighbor = showing(beside) > 0.15;
        let other =
            stats::best(0..candidate.colors.len(), shown).filter(|color| !is_like_neighbor && shown(color) > 0.3);
        candidate.cells[grid.index(cell)] = other.or(candidate.cells[grid.index(neighbor)]);
        candidate.doubtful.remove(&cell);
        candidate.doubtful.extend((!is_like_neighbor).then_some(cell));
    }
}
